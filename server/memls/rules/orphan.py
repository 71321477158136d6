from collections.abc import Iterator
from itertools import groupby

from memls.model.finding import Finding
from memls.rules.rule import Context, Rule
from memls.store.store import Store
from memls.text import paths
from memls.text.patterns import regex

_DATED = regex(r"(?<!\d)20\d\d-(?:0[1-9]|1[0-2])(?!\d)")
_SAMPLE = 12
_FRONT_PAGES = ("overview", "introduction", "home", "readme")


class Orphan(Rule):
    """No other entry links to this one.

    An agent that follows links from article to article never arrives here. The index does not count.
    A front page, such as `overview.md` at the top of the wiki, needs no link, and neither does a page whose name
    holds a date, which is found by that date. Nor does one in a large folder where most pages have none.
    On by default in wikis only, since other layouts are read through their index.

        An article that no other article mentions or lists under See Also.
    """

    name = "orphan"
    level = "info"
    roles = ("entry",)
    about_file = True
    is_store_wide = True
    needs = ("backlinks",)
    for_wikis = True

    def check(self, context: Context) -> Iterator[Finding]:
        store, entry = context.store, context.entry
        if not entry.is_live or entry.is_saved_answer or not store.has_several_entries:
            return
        is_front_page = entry.stem.lower() in _FRONT_PAGES and paths.parent(entry.path) == store.layout.pages
        if is_front_page or _DATED.search(entry.stem) or context.is_unstarted:
            return
        if entry.stem.isupper() and paths.parent(entry.path) == store.layout.pages:
            return  # It is about the wiki, as `SCHEMA.md` is.
        if not _is_linked(context, entry.path) and not _lies_among_records(context):
            message, help = "No other entry links to this one", "Link it from a related entry"
            yield self.finding(context, entry.span(), message, help).caused_by(paths.parent(entry.path))


def _is_linked(context: Context, path: str) -> bool:
    linking = (context.store.facts(other) for other in context.linked_from(path) if other != path)
    return any(facts and facts.is_live for facts in linking)


def _lies_among_records(context: Context) -> bool:
    """Whether most pages of its folder have no link either, as with transcripts, which are found through the index."""
    folder = paths.parent(context.entry.path)
    beside = context.store.cached_by_facts(_pages_by_folder).get(folder, [])
    if folder == context.store.layout.pages or len(beside) < _SAMPLE:
        return False
    sample = beside[:: len(beside) // _SAMPLE][:_SAMPLE]
    return 2 * sum(_is_linked(context, path) for path in sample) < len(sample)


def _pages_by_folder(store: Store) -> dict[str, list[str]]:
    in_order = sorted(store.all_documents(), key=paths.parent)
    return {folder: list(pages) for folder, pages in groupby(in_order, paths.parent)}
