from collections.abc import Iterator
from itertools import islice

from memls.model.entry import Entry
from memls.model.finding import Finding
from memls.rules.rule import Context, Rule
from memls.text import paths
from memls.text.lines import lines_from
from memls.text.patterns import regex

_LINKING_ROW = regex(r"\s*+(?:[-*+|]|\d+\.)[^\[]{0,200}+\[(?:\[|[^\]]{0,200}+\]\([^):]{1,300}+\))")


class UncompiledSource(Rule):
    """No article draws on this raw source.

    It was collected, but agents read the articles. `check --strict` fails on it. A table of contents needs no article.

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
        if not store.layout.is_wiki or entry.facts.is_quarantined or store.citing(entry.path):
            return
        if not _is_table_of_contents(entry):
            message, help = "No article draws on this source", "Compile it into an article"
            yield self.finding(context, entry.span(), message, help).caused_by(_collection(context))


def _is_table_of_contents(entry: Entry) -> bool:
    """By its name, or because most of its lines are rows that link other local files."""
    if entry.stem.lower() in ("readme", "index", "_index") or entry.stem == "SUMMARY":
        return True
    text = entry.text
    written = (line for line in lines_from(text, entry.body_start) if line.strip() and line[0] != "#")
    # With twice as many lines as links, the rest of a long source need not be read.
    lines = list(islice(written, 2 * (text.count("](") + text.count("[["))))
    return len(lines) > 2 and 2 * sum(bool(_LINKING_ROW.match(line)) for line in lines) > len(lines)


def _collection(context: Context) -> str:
    """The folder directly below the raw folder that holds this source, or else the raw folder."""
    sources = context.store.layout.sources or context.store.root
    top, is_below, _ = paths.relative(context.entry.path, sources).partition("/")
    return paths.join(sources, top) if is_below else sources
