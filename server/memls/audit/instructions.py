"""Instruction files that are copies of each other on purpose, such as `CLAUDE.md` and `AGENTS.md`."""

from collections.abc import Iterator
from itertools import combinations, islice

from memls.audit.notes import AuditedNote, Suspicion, quote
from memls.compare.similarity import Rarity, wording
from memls.compare.statements import Statement
from memls.model.history import History
from memls.store.repository import history_of
from memls.text import paths
from memls.text.prose import count_with_noun, plain

_SHARED_BY_COPIES = 0.5
_SAME_LINE = 0.4
_MOST_VERSIONS, _MOST_STATEMENTS = 32, 200
_FEWEST_WORDS = 4
_FOR_PARTED_LINES = 0.5


def parted_copies(notes: list[AuditedNote], rarity: Rarity) -> Iterator[Suspicion]:
    """A line that both files had was changed in only one. Lines that always differed, such as an agent's name, stay."""
    general = [note for note in notes if note.is_instruction and note.is_always_read]
    for pair in combinations(general, 2):
        mine, theirs = ({said.words for said in note.statements} for note in pair)
        if len(mine & theirs) > _SHARED_BY_COPIES * min(len(mine), len(theirs)) and (
            history := history_of(pair[0].store)
        ):
            for behind, ahead in (pair, pair[::-1]):
                yield from _left_behind(behind, ahead, rarity, history)


def _left_behind(behind: AuditedNote, ahead: AuditedNote, rarity: Rarity, history: History) -> Iterator[Suspicion]:
    """One item for the pair. A line to which the other file only added is still true."""
    kept, reworded = _only_in(behind, ahead), _only_in(ahead, behind)
    if not kept or not reworded:
        return
    versions = islice(history.versions(paths.relative(ahead.path, history.repository)), _MOST_VERSIONS)
    earlier = [wording(plain(version.text)) for version in versions]
    parted = []
    for said in (said for said in kept if any(wording(said.words) in text for text in earlier)):
        overlap, position = max((rarity.overlap(said.terms, new.terms), at) for at, new in enumerate(reworded))
        if overlap >= _SAME_LINE and said.terms - reworded[position].terms:
            parted.append((overlap, (quote(behind, said), quote(ahead, reworded[position]))))
    if parted:
        reason = (
            f"These files are copies, and only the second has had a change to {count_with_noun(len(parted), 'line')}."
        )
        yield Suspicion("conflict", _FOR_PARTED_LINES, reason, max(parted, key=lambda found: found[0])[1])


def _only_in(note: AuditedNote, other: AuditedNote) -> list[Statement]:
    known = wording(plain(other.text))
    stated = (said for said in note.statements[: 10 * _MOST_STATEMENTS] if len(said.terms) >= _FEWEST_WORDS)
    return [said for said in stated if wording(said.words) not in known][:_MOST_STATEMENTS]
