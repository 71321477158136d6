"""Bringing an index back under its budget, by choosing what to move into sub-indexes.

What an agent can best spare goes first, and of that the bottom, since the bottom is what the agent loses anyway.
"""

from bisect import bisect_left
from collections.abc import Callable
from functools import partial

from memls.changes.content import paragraph_at, writable_end
from memls.changes.draft import Draft
from memls.changes.index.fold_preview import account
from memls.changes.index.row_style import NO_SUMMARY, summary_of, summary_span
from memls.changes.index.sub_indexes import Folding, by_section, page_text, together
from memls.model.entry import Entry
from memls.store.entries import read_entry
from memls.store.index.budget import usage
from memls.store.index.parts import Part, Rank, parts_of
from memls.store.index.passages import headings_over
from memls.store.links.resolve import matching_anchor, resolve
from memls.store.store import Store
from memls.text.edits import Edit, apply_edits
from memls.text.lines import to_lf

_MARGIN = 0.9
"""The share of the budget that a fold aims for, so that the next note does not need another."""
_MOST_PAGES = 12
_FEW_PARTS = 20
"""No more than this many parts follow the rest of their section, so that the section stays together."""
_LEAST_SAVING = 80

FoldStrategy = Callable[[list[Part]], Folding]


def fold(draft: Draft, path: str) -> None:
    """Make the index fit, and say in the Draft's notes what an agent loads before and after."""
    before = draft.entry(path)
    used = usage(draft.store, before)
    if used is None or used.cut is None:
        return
    parts, shortened = parts_of(draft.store, before), 0
    folding = _without_standing_rules(draft, before, parts)
    if folding is None:
        shortened = _shorten_standing_rows(draft, before, parts)
        index = draft.entry(path)
        left = parts_of(draft.store, index)
        folding = _without_standing_rules(draft, index, left) or _at_any_cost(draft, index, left)
    index = draft.entry(path)
    for page, text in [(page, page_text(draft, index, page)) for page in folding.pages]:
        draft.create(page.path, text, copy_of=path)
    draft.edit(path, folding.edits)
    for sentence in account(draft.store, before, parts, folding.pages, shortened):
        draft.note(sentence)


def _without_standing_rules(draft: Draft, index: Entry, parts: list[Part]) -> Folding | None:
    for highest, share in ((Rank.PROSE, _MARGIN), (Rank.ADVICE, _MARGIN), (Rank.ADVICE, 1)):
        order = _in_order(parts, highest)
        for folder in _folders(draft, index, parts):
            if (count := _fewest(draft.store, index, order, folder, share)) is not None:
                folding = folder(_with_rest_of_section(index, order, count))
                if len(folding.pages) <= _MOST_PAGES and _fits(draft.store, index, folding, share):
                    return folding
    return None


def _at_any_cost(draft: Draft, index: Entry, parts: list[Part]) -> Folding:
    """Move the last standing rules too. If not even that is enough, move those that no agent would load."""
    order, folder = _in_order(parts, Rank.STANDING), _folders(draft, index, parts)[-1]
    count = _fewest(draft.store, index, order, folder, 1)
    if count is not None:
        return folder(order[:count])
    fixed = [part for part in parts if part.rank == Rank.FIXED]
    bulk = max(fixed, key=lambda part: part.end - part.start, default=None)
    return folder([part for part in order if part.rank < Rank.STANDING or (bulk and part.start > bulk.start)])


def _in_order(parts: list[Part], highest: Rank) -> list[Part]:
    return sorted((part for part in parts if part.rank <= highest), key=lambda part: (part.rank, -part.start))


def _folders(draft: Draft, index: Entry, parts: list[Part]) -> tuple[FoldStrategy, FoldStrategy]:
    linked = _linked_headings(draft.store, index)
    return partial(by_section, draft, index), partial(together, draft, index, parts=parts, linked=linked)


def _linked_headings(store: Store, index: Entry) -> set[int]:
    """The offsets of the index's headings to which a link leads."""
    anchors = index.document.anchors
    links = ((entry, link) for entry in store.entries() for link in entry.links if link.fragment)
    found = (
        matching_anchor(anchors, link) for entry, link in links if resolve(store, entry.path, link).path == index.path
    )
    return {anchors[anchor].start for anchor in found if anchor}


def _fewest(store: Store, index: Entry, order: list[Part], folder: FoldStrategy, share: float) -> int | None:
    """How many of the parts must move, or None if all of them are not enough."""
    if not _fits(store, index, folder(order), share):
        return None
    return bisect_left(range(len(order)), True, key=lambda count: _fits(store, index, folder(order[:count]), share))


def _fits(store: Store, index: Entry, folding: Folding, share: float) -> bool:
    limits, budget = store.settings.limits, store.layout.budget
    used = usage(store, read_entry(store.layout, index.path, apply_edits(index.text, folding.edits)))
    assert used and budget
    return used.lines <= limits.index_lines * share and (
        used.units <= limits.index_units * share or not budget.truncates
    )


def _with_rest_of_section(index: Entry, order: list[Part], count: int) -> list[Part]:
    def kind(part: Part) -> object:
        return part.rank, index.document.heading_above(part.start)

    rest = [part for part in order[count:] if count and kind(part) == kind(order[count - 1])]
    is_section = rest and headings_over(index, rest[0].start)
    return order[:count] + (rest if is_section and len(rest) <= _FEW_PARTS else [])


def _shorten_standing_rows(draft: Draft, index: Entry, parts: list[Part]) -> int:
    """Move what a long row says to the end of its note, and leave the note's summary. Returns how many there were."""
    edits = []
    for part in parts:
        row = part.row
        if part.rank != Rank.STANDING or row is None or part.block.kind != "item" or part.links != [row.link]:
            continue
        path = resolve(draft.store, index.path, row.link).path
        note = draft.entry(path) if path and (facts := draft.store.facts(path)) and facts.is_live else None
        if note is None or note.facts.type not in draft.store.layout.standing_types or not note.summary:
            continue
        start, end = summary_span(index, row._replace(end=part.end))
        said, summary = to_lf(index.text[start:end]), summary_of(note)
        is_plain = row.link.end < start and not index.text[row.link.end : start].strip(" -–—:")
        if is_plain and summary != NO_SUMMARY and len(said) - len(summary) >= _LEAST_SAVING:
            draft.edit(note.path, [paragraph_at(note.document, writable_end(note.document), f"- {said}")])
            edits.append(Edit(start, end, summary))
    draft.edit(index.path, edits)
    return len(edits)
