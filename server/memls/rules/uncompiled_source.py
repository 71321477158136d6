from collections.abc import Iterator

from memls.model.finding import Finding
from memls.rules.rule import Context, Rule
from memls.text import paths


class UncompiledSource(Rule):
    """No article draws on this raw source.

    It was collected, but agents read the articles. `check --strict` fails on it.

        raw/limits/leaky-bucket.md, which no article links or names.
    """

    name = "uncompiled-source"
    level = "info"
    roles = ("source",)
    conventional = True
    about_file = True
    needs_all = True

    def check(self, context: Context) -> Iterator[Finding]:
        store, entry = context.store, context.entry
        is_readme = entry.stem.lower() == "readme"
        if store.layout.is_wiki and not entry.facts.is_quarantined and not is_readme and not store.citing(entry.path):
            message, help = "No article draws on this source", "Compile it into an article"
            yield self.finding(context, entry.span(), message, help).caused_by(_collection(context))


def _collection(context: Context) -> str:
    """The folder directly below the raw folder that holds this source, or else the raw folder."""
    sources = context.store.layout.sources or context.store.root
    top, is_below, _ = paths.relative(context.entry.path, sources).partition("/")
    return paths.join(sources, top) if is_below else sources
