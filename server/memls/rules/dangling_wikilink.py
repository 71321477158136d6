import re
from collections.abc import Iterator

from memls.model.finding import Finding, Related
from memls.rules.rule import Context, Fix, Rule, as_written, target_span
from memls.rules.support.repairs import creation, near_spellings, unlinking
from memls.store import keys
from memls.store.repository import former_names
from memls.store.store import Store
from memls.syntax.document import Link
from memls.text import paths
from memls.text.prose import loose

_SHORTEST = 4
_LETTERS_PER_SLIP = 12


class DanglingWikilink(Rule):
    """A wikilink matches no file.

    A near miss of an existing name is a warning, and so is a link to a page that git shows was removed. Any other
    is a wish for a page that was never written: one info for each missing page, at its first link.
    A wikilink is tried as a path, a file stem, a `name`, `id` or alias, a title, a raw source and a skill.

        Deploys follow [[relase-checklist]].

    Fixes, none of them safe: a near spelling; create the note from the layout's template; remove the link.
    """

    name = "dangling-wikilink"
    level = "warning"
    roles = ("entry", "index", "page")

    def check(self, context: Context) -> Iterator[Finding]:
        wished = set()
        for link in context.broken_links:
            if link.kind != "wiki" or link.start in context.rows or link == context.entry.successor:
                continue
            store, span, name = context.store, target_span(link), loose(paths.stem(link.target))
            message = f"No note matches `[[{as_written(context, link)}]]`"
            if meant := _near_miss(store, link.target):
                help = f"Correct it to `{paths.stem(meant)}`, or write that note"
                yield self.finding(context, span, message, help, Related(meant, "A near spelling")).caused_by(meant)
            elif name in former_names(store):
                help = "That note was removed or renamed. Link what replaced it, or remove the link"
                yield self.finding(context, span, message, help).caused_by(paths.join(store.layout.pages, link.target))
            elif link.embed:
                yield self.finding(context, span, message, "Nothing is shown here. Correct the name, or add the file")
            elif name not in wished and _is_first_link(context, link):
                wished.add(name)
                yield self.finding(context, span, message, "Write that note, or remove the link", severity="info")

    def other_fixes(self, context: Context, finding: Finding) -> Iterator[Fix]:
        link, _ = context.link_at(finding)
        fixes = (*near_spellings(context, link), *creation(context, link), *unlinking(context, link))
        # Nothing is wrong with a wish, so only its author may decide what becomes of it.
        return (fix._replace(needs_choice=finding.severity == "info") for fix in fixes)


def _is_first_link(context: Context, link: Link) -> bool:
    return min(context.store.wikilinking(link.target), default=context.entry.path) == context.entry.path


def _near_miss(store: Store, written: str) -> str | None:
    """The live entry whose name is one typo from `written`, or two for a long name.

    Its first letter and its numbers must match.
    """
    # Most runs never get here, and the import is slow.
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    store.depend_on(keys.NOTE_NAMES)
    name = loose(paths.stem(written))
    if len(name) < _SHORTEST:
        return None
    store.read_all()
    alike = store.cached_by_facts(_names).get(_key(name), {})
    slips = 1 + (len(name) >= _LETTERS_PER_SLIP)
    found = process.extractOne(name, list(alike), scorer=OSA.distance, score_cutoff=slips)
    return alike[found[0]] if found else None


def _key(name: str) -> tuple[str, ...]:
    return name[0], *re.findall(r"\d+", name)


def _names(store: Store) -> dict[tuple[str, ...], dict[str, str]]:
    """The loose names of the live entries, grouped so that only names that could be near are compared."""
    names: dict[tuple[str, ...], dict[str, str]] = {}
    for path in store.documents():
        if (facts := store.known_facts(path)) and facts.is_live:
            for name in filter(None, map(loose, (paths.stem(path), *facts.names, *facts.aliases))):
                names.setdefault(_key(name), {}).setdefault(name, path)
    return names
