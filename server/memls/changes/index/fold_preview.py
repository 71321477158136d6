"""What a fold changes for an agent, in short sentences for the preview."""

from collections.abc import Iterator

from memls.changes.index.sub_indexes import Page, contents
from memls.model.entry import Entry
from memls.store.index.budget import Usage, lost_entries, usage
from memls.store.index.parts import Part, Rank, parts_of
from memls.store.store import Store
from memls.text import paths
from memls.text.lines import to_lf
from memls.text.prose import count_with_noun, list_first_few, plain, shorten

_MOST_PAGES = 5
_LONGEST_QUOTE = 40


def account(store: Store, before: Entry, parts: list[Part], pages: list[Page], shortened: int) -> Iterator[str]:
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
    loaded = [part for part in parts_of(store, after) if now.cut is None or part.end <= now.cut]
    keys = {_identity(after, part) for part in loaded}
    gained = [part for part in late if _identity(before, part) in keys]
    yield from _gains(store, before, gained)
    yield from _rules(before, [part for part in parts if part.rank == Rank.STANDING], keys)
    for page in pages[:_MOST_PAGES]:
        yield f"Moved to {store.display(page.path)}: {contents(page)}."
    if rest := pages[_MOST_PAGES:]:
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
    characters = f", {used.units:,} of {limits.index_units:,} characters" * _is_cut(store)
    return f"{used.lines:,} of {limits.index_lines:,} lines{characters}"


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
