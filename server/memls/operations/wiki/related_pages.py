"""Correcting other pages from a source, in the change that compiles it."""

from collections.abc import Iterator, Sequence

from memls.changes.draft import Draft
from memls.model.errors import Refusal
from memls.model.source import Prose
from memls.operations.wiki.articles import Wishes
from memls.operations.wiki.prose import checked_writer_prose
from memls.store.links.names import resolve_name
from memls.text import paths
from memls.text.lines import to_lf


def revisions(draft: Draft, raw: str, given: Sequence[str], written: Prose | None, folder: str) -> Iterator[Wishes]:
    """What to do to each page: the corrections that an agent has `given`, or those that the writer has `written`."""
    for revision in given:
        name, _, sections = to_lf(revision).strip().partition("\n")
        if not sections.strip():
            raise Refusal("invalid-argument", "A revision is a page's name, and below it the corrected sections.")
        yield Wishes(sections, _page_named(draft, raw, name.strip(), folder), replaces=True, folder=folder)
    for page, sections in written.revisions if written else ():
        remark = f"The writer has corrected {draft.original.display(page)}"
        if checked := checked_writer_prose(draft, raw, Prose(sections, remark), "That page stays as it is."):
            yield Wishes(checked, page, replaces=True, folder=folder)


def _page_named(draft: Draft, raw: str, name: str, folder: str) -> str:
    store = draft.original
    places = (paths.join(base, name) for base in (folder, store.root))
    page = next((place for place in places if place in store.files), None) or resolve_name(store, raw, name).path
    if page is None or page not in store.files:
        raise Refusal("not-found", f"The wiki has no page {name!r} to revise. Give its path.")
    return page
