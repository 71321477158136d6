"""Two notes that may disagree: on how far some work is, on a figure, or by a negation."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations, product

from memls.audit.neighbours import Neighbours
from memls.audit.notes import AuditedNote, Suspicion, quote
from memls.compare.conflict import Strength, conflict
from memls.compare.similarity import Rarity
from memls.compare.statements import State, Statement, is_warned_of
from memls.store.links.resolve import resolved_links
from memls.text.patterns import regex
from memls.text.prose import plain

Stated = tuple[AuditedNote, Statement]

_RAREST_WORDS = 4
_MOST_ALIKE = 12
"""A sentence that more statements resemble comes from a template."""
_MOST_USES = 3
"""So does a subject that more notes have word for word."""
_MOST_NOTES_PER_REFERENCE = 30
_SAME_WORK = 0.25
_FOR_UNIQUE_NAME, _FOR_REUSED_NAME, _FOR_OPEN_IN_SUMMARY, _PER_GUESSED_STATE = 0.55, 0.35, 0.15, -0.15
_FOR_STATEMENTS, _PER_OPENING = 0.5, 0.1
_FOR_CLOSENESS, _FULL_CLOSENESS = 0.25, 0.5
_FOR_OVERRULING = 0.7
_OVERRULES = regex(
    r"\b(?:supersed(?:es|ed by|ing)|overrides|overrules|obsoletes|reverses|replaces|replaced by|corrects)"
    r"(?: \w+){0,4}\W{0,6}\Z|(?:推翻|取代|作废)[^。；，]{0,12}\Z",
    re.IGNORECASE,
)


def state_conflicts(notes: list[AuditedNote], neighbours: Neighbours) -> Iterator[Suspicion]:
    """One note has a ticket, a change or a branch as open, and another has it as done."""
    told: dict[str, dict[State, list[Stated]]] = defaultdict(lambda: {"open": [], "done": []})
    for note in (note for note in notes if not note.is_record):
        for name, (state, statement) in _last_states(note).items():
            told[name][state].append((note, statement))
    for name, by_state in told.items():
        few = (by_state[state][:_MOST_NOTES_PER_REFERENCE] for state in ("open", "done"))
        for (behind, opened), (ahead, closed) in product(*few):
            # "#88" means one thing in a project. "M1" or "P2" is given anew in each list of findings.
            is_unique = not name.isalnum() or _is_about(behind, name) or _is_about(ahead, name)
            if (is_unique or neighbours.similarity(behind, ahead) > _SAME_WORK) and behind.is_read_with(ahead):
                score = _FOR_UNIQUE_NAME if is_unique else _FOR_REUSED_NAME
                score += _FOR_OPEN_IN_SUMMARY if opened in behind.opening else 0
                score += _for_closeness(neighbours, behind, ahead)
                score += _PER_GUESSED_STATE * [opened.references[name], closed.references[name]].count(None)
                reason = f"One has {_as_written(name, opened)} as open, the other as done."
                yield Suspicion("conflict", score, reason, (quote(behind, opened), quote(ahead, closed)))


def _for_closeness(neighbours: Neighbours, one: AuditedNote, other: AuditedNote) -> float:
    return _FOR_CLOSENESS * min(neighbours.similarity(one, other) / _FULL_CLOSENESS, 1)


def _last_states(note: AuditedNote) -> dict[str, tuple[State, Statement]]:
    """The state in which a note leaves each reference. A note that follows some work to its end has it as done."""
    found: dict[str, tuple[State, Statement]] = {}
    for statement in note.statements:
        for name, state in statement.references.items():
            if state and (name not in found or (state, found[name][0]) == ("done", "open")):
                found[name] = state, statement
    # Failing that, a statement's only state holds for all that it names. For an open one that is a guess, which is
    # worth making only where the note sums itself up.
    for statement in note.statements:
        is_summary = statement in note.opening
        if state := "open" if is_summary and "open" in statement.states else statement.state:
            names = statement.references if is_summary or state == "done" else ()
            found |= {name: (state, statement) for name in names if name not in found}
    return found


def _is_about(note: AuditedNote, name: str) -> bool:
    return name in re.split(r"[\W_]+", note.entry.stem.lower())


def _as_written(name: str, statement: Statement) -> str:
    found = re.search(re.escape(name), statement.words, re.IGNORECASE)
    return found[0] if found else name


def statement_conflicts(notes: list[AuditedNote], rarity: Rarity, neighbours: Neighbours) -> Iterator[Suspicion]:
    """Two notes say nearly the same words, but with another figure, a negation or another state."""
    notes = [note for note in notes if not note.is_record]
    worded = {note: {said.words for said in note.statements} for note in notes}
    uses = Counter(subject for note in notes for subject in {said.subject for said in note.statements})
    for (one, mine), (other, theirs) in _alike_statements(notes, rarity):
        found = conflict(mine, theirs, rarity)
        if found.strength < Strength.LIKELY or max(uses[mine.subject], uses[theirs.subject]) > _MOST_USES:
            continue
        note, affirmed = (other, theirs) if mine.negations else (one, mine)
        if mine.negations != theirs.negations and is_warned_of(note.entry, affirmed.start):
            continue
        prominence = (mine in one.opening) + (theirs in other.opening)
        # Two words name a subject only at the top of a note. Further down, they take it from what is around them.
        is_vague = len(mine.subject & theirs.subject) < 3 and prominence < 2
        # A note that holds both statements lists cases, and does not disagree.
        is_list = mine.words in worded[other] or theirs.words in worded[one]
        if one.is_read_with(other) and not (
            is_vague or is_list or _tell_of_different_things((one, mine), (other, theirs))
        ):
            score = found.score * (_FOR_STATEMENTS + _PER_OPENING * prominence + _for_closeness(neighbours, one, other))
            quotes = (quote(one, mine), quote(other, theirs))
            yield Suspicion("conflict", score, found.reason, quotes[::-1] if theirs.state == "open" else quotes)


def _tell_of_different_things(first: Stated, second: Stated) -> bool:
    """Whether each statement is about its own note's topic, like the price on the pages of two products."""
    (one, mine), (other, theirs) = first, second
    shared = mine.subject & theirs.subject
    if (mine.subject - shared) & (one.topic - other.topic) and (theirs.subject - shared) & (other.topic - one.topic):
        return True
    has_one_form = len(one.headings & other.headings) > 1 and not (one.is_always_read and other.is_always_read)
    return one.is_in_series_with(other) or (has_one_form and not shared & one.topic & other.topic)


def _alike_statements(notes: list[AuditedNote], rarity: Rarity) -> Iterator[tuple[Stated, Stated]]:
    """The statements of different notes that have two of their rarest words in common."""
    said = [(note, statement) for note in notes for statement in note.statements]
    groups: dict[tuple[str, str], list[int]] = defaultdict(list)
    for number, (_, statement) in enumerate(said):
        shared = sorted((count, word) for word in statement.subject if (count := rarity.holders[word]) > 1)
        for (_, first), (_, second) in combinations(shared[:_RAREST_WORDS], 2):
            groups[first, second].append(number)
    pairs = {pair for group in groups.values() if len(group) <= _MOST_ALIKE for pair in combinations(group, 2)}
    yield from ((said[one], said[other]) for one, other in sorted(pairs) if said[one][0] is not said[other][0])


def overruled_notes(notes: list[AuditedNote]) -> Iterator[Suspicion]:
    """A note says that it replaces another, or is replaced by it, and both are still live."""
    by_path = {note.path: note for note in notes}
    for note in (note for note in notes if note.entry.is_live):
        for link, found in resolved_links(note.store, note.entry):
            other = by_path.get(found.path or "")
            said = note.statement_at(link.start)
            if other is None or other is note or said is None or note.is_record != other.is_record:
                continue
            if words := _OVERRULES.search(plain(note.text[max(said.start, link.start - 80) : link.start])):
                quotes = (quote(other), quote(note, said))
                is_passive = " by" in words[0].lower()
                reason = "One says that it overrules the other, or is overruled, and both are live."
                yield Suspicion("conflict", _FOR_OVERRULING, reason, quotes[::-1] if is_passive else quotes)
