"""Two notes that may disagree: on how far some work is, on a figure, or by a negation."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, product

from memls.audit.items import Item, Quote
from memls.audit.neighbours import Neighbours
from memls.audit.notes import Note, Rarity
from memls.audit.opposition import opposition
from memls.audit.statements import State, Statement
from memls.store.resolve import resolved_links
from memls.text.prose import plain

Said = tuple[Note, Statement]

_RAREST_WORDS = 4
_MOST_ALIKE = 12
"""A sentence that more statements resemble comes from a template."""
_MOST_NOTES_PER_REFERENCE = 30
_OVERRULES = re.compile(
    r"\b(?:supersed(?:es|ed by|ing)|overrides|overrules|obsoletes|reverses|contradicts|replaces|replaced by|corrects)"
    r"(?: \w+){0,4}\W{0,6}\Z|(?:推翻|取代|作废)[^。；，]{0,12}\Z",
    re.IGNORECASE,
)


def state_conflicts(notes: list[Note], neighbours: Neighbours) -> Iterator[Item]:
    """One note has a ticket, a change or a branch as open, and another has it as done."""
    told: dict[str, dict[State, list[Said]]] = defaultdict(lambda: {"open": [], "done": []})
    for note in notes:
        for name, (state, statement) in last_states(note).items():
            told[name][state].append((note, statement))
    for name, by_state in told.items():
        few = (by_state[state][:_MOST_NOTES_PER_REFERENCE] for state in ("open", "done"))
        for (behind, opened), (ahead, closed) in product(*few):
            closeness = neighbours.closeness(behind, ahead)
            # "#88" means one thing in a project. "M1" or "P2" is given anew in each list of findings.
            is_unique = not name.isalnum() or _is_about(behind, name) or _is_about(ahead, name)
            if is_unique or closeness > 0.25:
                score = (0.55 if is_unique else 0.35) + 0.15 * (opened in behind.opening) + 0.5 * min(closeness, 0.5)
                quotes = (Quote(behind, opened.start, opened.words), Quote(ahead, closed.start, closed.words))
                yield Item(
                    "conflict", score, f"One has {_as_written(name, opened)} as open, the other as done.", quotes
                )


def last_states(note: Note) -> dict[str, tuple[State, Statement]]:
    """The state in which a note leaves each reference. A note that follows some work to its end has it as done."""
    found: dict[str, tuple[State, Statement]] = {}
    for statement in note.statements:
        for name, state in statement.references.items():
            if state and (name not in found or (state, found[name][0]) == ("done", "open")):
                found[name] = state, statement
    return found


def _is_about(note: Note, name: str) -> bool:
    return name in re.split(r"[\W_]+", note.entry.stem.lower())


def _as_written(name: str, statement: Statement) -> str:
    found = re.search(re.escape(name), statement.words, re.IGNORECASE)
    return found[0] if found else name


def statement_conflicts(notes: list[Note], rarity: Rarity, neighbours: Neighbours) -> Iterator[Item]:
    """Two notes say nearly the same words, but with another figure, a negation or another state."""
    worded = {note: {each.words for each in note.statements} for note in notes}
    for (one, mine), (other, theirs) in _alike_statements(notes, rarity):
        found = opposition(mine, theirs, rarity)
        # A note that holds both statements lists cases, and does not disagree.
        if found and mine.words not in worded[other] and theirs.words not in worded[one]:
            prominence = (mine in one.opening) + (theirs in other.opening)
            score = found.strength * (0.5 + 0.1 * prominence + 0.5 * min(neighbours.closeness(one, other), 0.5))
            quotes = (Quote(one, mine.start, mine.words), Quote(other, theirs.start, theirs.words))
            yield Item("conflict", score, found.reason, quotes[::-1] if theirs.state == "open" else quotes)


def _alike_statements(notes: list[Note], rarity: Rarity) -> Iterator[tuple[Said, Said]]:
    """The statements of different notes that have two of their rarest words in common."""
    said = [(note, statement) for note in notes for statement in note.statements]
    groups: dict[tuple[str, str], list[int]] = defaultdict(list)
    for number, (_, statement) in enumerate(said):
        shared = sorted((count, word) for word in statement.subject if (count := rarity.holders[word]) > 1)
        for (_, first), (_, second) in combinations(shared[:_RAREST_WORDS], 2):
            groups[first, second].append(number)
    pairs = {pair for group in groups.values() if len(group) <= _MOST_ALIKE for pair in combinations(group, 2)}
    yield from ((said[one], said[other]) for one, other in sorted(pairs) if said[one][0] is not said[other][0])


def overruled_notes(notes: list[Note]) -> Iterator[Item]:
    """A note says that it replaces another, or is replaced by it, and both are still live."""
    by_path = {note.path: note for note in notes}
    for note in (note for note in notes if note.entry.is_live):
        for link, found in resolved_links(note.store, note.entry):
            other = by_path.get(found.path or "")
            words = _OVERRULES.search(plain(note.text[max(0, link.start - 80) : link.start]))
            said = next((each for each in reversed(note.statements) if each.start <= link.start), None)
            if other and other is not note and other.statements and words and said:
                first = other.statements[0]
                quotes = (Quote(other, first.start, first.words), Quote(note, said.start, said.words))
                is_passive = " by" in words[0].lower()
                reason = "One says that it overrules the other, or is overruled, and both are live."
                yield Item("conflict", 0.7, reason, quotes[::-1] if is_passive else quotes)
