"""Bringing an index back under its budget, by choosing what to move into sub-indexes.

What an agent can best spare goes first. Of that, it is what agents read least, and then the bottom, since the bottom is
what the agent loses anyway.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import partial

from memls.changes.content import append_prose
from memls.changes.draft import Draft
from memls.changes.index.row_style import NO_SUMMARY, summary_of, summary_span
from memls.changes.index.sub_indexes import Folding, SubIndex, by_section, contents, page_text, together
from memls.model.entry import Entry
from memls.store.entries import read_entry
from memls.store.index.budget import Usage, lost_entries, usage
from memls.store.index.parts import Part, Rank, index_parts
from memls.store.index.passages import headings_over
from memls.store.links.resolve import matching_anchor, resolve
from memls.store.store import Store
from memls.text import paths
from memls.text.edits import Edit, apply_edits
from memls.text.lines import to_lf
from memls.text.prose import count_with_noun, list_first_few, plain, shorten

_MARGIN = 0.9
"""The share of the budget that a fold aims for, so that the next note does not need another."""
_MOST_PAGES = 12
_FEW_PARTS = 20
"""No more than this many parts follow the rest of their section, so that the section stays together."""
_LEAST_SAVING = 80

FoldStrategy = Callable[[list[Part]], Folding]
_MOST_NAMED = 5
_LONGEST_QUOTE = 40


def fold(draft: Draft, path: str) -> None:
    """Make the index fit, and say in the Draft's notes what an agent loads before and after."""
    before = draft.entry(path)
    used = usage(draft.store, before)
    if used is None or used.cut is None:
        return
    reads = draft.original.reads()
    parts, shortened = index_parts(draft.store, before, reads), 0
    folding = _without_standing_rules(draft, before, parts)
    if folding is None:
        shortened = _shorten_standing_rows(draft, before, parts)
        index = draft.entry(path)
        left = index_parts(draft.store, index, reads)
        folding = _without_standing_rules(draft, index, left) or _at_any_cost(draft, index, left)
    index = draft.entry(path)
    for page, text in [(page, page_text(draft, index, page)) for page in folding.pages]:
        draft.create(page.path, text, copy_of=path)
    draft.edit(path, folding.edits)
    for sentence in _preview_notes(draft.store, before, parts, folding.pages, shortened):
        draft.note(sentence)


def _without_standing_rules(draft: Draft, index: Entry, parts: list[Part]) -> Folding | None:
    for highest, share in ((Rank.PROSE, _MARGIN), (Rank.ADVICE, _MARGIN), (Rank.ADVICE, 1)):
        order = _in_order(parts, highest)
        for strategy in _strategies(draft, index, parts):
            if (count := _fewest(draft.store, index, order, strategy, share)) is not None:
                folding = strategy(_with_rest_of_section(index, order, count))
                if len(folding.pages) <= _MOST_PAGES and _fits(draft.store, index, folding, share):
                    return folding
    return None


def _at_any_cost(draft: Draft, index: Entry, parts: list[Part]) -> Folding:
    """Move the last standing rules too. If not even that is enough, move those that no agent would load."""
    order, strategy = _in_order(parts, Rank.STANDING), _strategies(draft, index, parts)[-1]
    count = _fewest(draft.store, index, order, strategy, 1)
    if count is not None:
        return strategy(order[:count])
    fixed = [part for part in parts if part.rank == Rank.FIXED]
    bulk = max(fixed, key=lambda part: part.end - part.start, default=None)
    return strategy([part for part in order if part.rank < Rank.STANDING or (bulk and part.start > bulk.start)])


def _in_order(parts: list[Part], highest: Rank) -> list[Part]:
    return sorted((part for part in parts if part.rank <= highest), key=_importance)


def _importance(part: Part) -> tuple[int, int, int]:
    """A standing rule works from its row, so that it is unread says nothing."""
    return part.rank, part.reads if part.rank < Rank.STANDING else 0, -part.start


def _strategies(draft: Draft, index: Entry, parts: list[Part]) -> tuple[FoldStrategy, FoldStrategy]:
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


def _fewest(store: Store, index: Entry, order: list[Part], strategy: FoldStrategy, share: float) -> int | None:
    """How many of the parts must move, or None if all of them are not enough."""
    if not _fits(store, index, strategy(order), share):
        return None
    return bisect_left(range(len(order)), x=True, key=lambda count: _fits(store, index, strategy(order[:count]), share))


def _fits(store: Store, index: Entry, folding: Folding, share: float) -> bool:
    limits, budget = store.settings.limits, store.layout.budget
    used = usage(store, read_entry(store.layout, index.path, apply_edits(index.text, folding.edits)))
    assert used and budget
    return used.lines <= limits.index_lines * share and (
        used.units <= limits.index_units * share or not budget.truncates
    )


def _with_rest_of_section(index: Entry, order: list[Part], count: int) -> list[Part]:
    def kind(part: Part) -> object:
        return part.rank, part.reads, index.document.heading_above(part.start)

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
            append_prose(draft, note.path, f"- {said}")
            edits.append(Edit(start, end, summary))
    draft.edit(index.path, edits)
    return len(edits)


def _preview_notes(
    store: Store, before: Entry, parts: list[Part], pages: list[SubIndex], shortened: int
) -> Iterator[str]:
    """`store` holds the folded index, and `parts` are those of the index `before`."""
    after = store.entry(before.path)
    was, now = usage(store, before), usage(store, after)
    assert was and now and was.cut is not None
    late = [part for part in parts if part.end > was.cut]
    yield f"Before: {_size(store, was)}."
    yield _describe_unloaded(store, before, was, late)
    if now.cut is None:
        yield f"After: {_size(store, now)}. {'The agent loads all of it.' if _is_cut(store) else 'All of it fits.'}"
    else:
        yield f"After: {_size(store, now)}. {store.display(after.path)} is still over its budget."
        yield "The rest cannot be moved: Manual Notes, imports, footnotes, headings or rows of sub-indexes. Shorten it."
    loaded = [part for part in index_parts(store, after) if now.cut is None or part.end <= now.cut]
    keys = {_identity(after, part) for part in loaded}
    gained = [part for part in late if _identity(before, part) in keys]
    yield from _gains(store, before, gained)
    yield from _rules(before, [part for part in parts if part.rank == Rank.STANDING], keys)
    for page in pages[:_MOST_NAMED]:
        yield f"Moved to {store.display(page.path)}: {contents(page)}."
    if rest := pages[_MOST_NAMED:]:
        yield f"The rest moved to {count_with_noun(len(rest), 'more sub-index', 'more sub-indexes')}."
    if shortened:
        long_rows = count_with_noun(shortened, "long row")
        yield f"Moved to the end of its own note: the text of {long_rows}. The summary stays."
    if now.cut is None or not lost_entries(store, now.cut):
        yield "No text is deleted, and every listed note can be reached from above the cut."


def _is_cut(store: Store) -> bool:
    return bool(store.layout.budget and store.layout.budget.truncates)


def _size(store: Store, used: Usage) -> str:
    limits = store.settings.limits
    lines = f"{used.lines:,} of {limits.index_lines:,} lines"
    return f"{lines}, {used.units:,} of {limits.index_units:,} characters" if _is_cut(store) else lines


def _describe_unloaded(store: Store, index: Entry, used: Usage, late: list[Part]) -> str:
    line = index.document.lines.line(used.cut or 0) + 1
    rules = sum(part.rank == Rank.STANDING for part in late)
    rows = sum(part.rank != Rank.STANDING and part.row is not None for part in late)
    counts = ((rules, "standing rule"), (rows, "row"), (len(late) - rules - rows, "passage"))
    what = ", ".join(count_with_noun(count, noun) for count, noun in counts if count) or "the rest"
    return f"The agent stops at line {line:,} and misses {what}." if _is_cut(store) else f"Past the limit: {what}."


def _gains(store: Store, index: Entry, gained: list[Part]) -> Iterator[str]:
    rules = [_name(index, part) for part in gained if part.rank == Rank.STANDING]
    others = [_name(index, part) for part in gained if part.rank != Rank.STANDING]
    state = "now loaded" if _is_cut(store) else "now within the limit"
    for what, names in (("Standing rules", rules), ("Other rows and passages", others)):
        if names:
            yield f"{what} {state}: {list_first_few(names, 4)}."


def _rules(index: Entry, rules: list[Part], loaded: set[str]) -> Iterator[str]:
    if folded := [_name(index, part) for part in rules if _identity(index, part) not in loaded]:
        yield f"There is no room for every standing rule. These are now one link away: {list_first_few(folded, 4)}."
    elif rules:
        yield f"The index keeps all of its standing rules ({len(rules):,})."


def _identity(index: Entry, part: Part) -> str:
    """A row may have been shortened, so it goes by its link."""
    start, end = (part.start, part.row.link.end) if part.row else (part.start, part.end)
    return to_lf(index.text[start:end]).strip()


def _name(index: Entry, part: Part) -> str:
    if any(part.start <= secret.start < part.end for secret in index.secrets):
        return f"line {index.document.lines.line(part.start) + 1:,}"
    if part.leading_link:
        return paths.stem(part.leading_link.target)
    return f"“{shorten(plain(index.text[max(part.start, part.block.content_start) : part.end]), _LONGEST_QUOTE)}”"
