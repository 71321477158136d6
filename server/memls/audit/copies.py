"""Notes that repeat each other, and notes that only share a subject."""

from collections.abc import Iterator

from memls.audit.items import Item, Quote, opening_quote
from memls.audit.neighbours import Neighbours
from memls.audit.notes import Note, Rarity
from memls.audit.statements import Statement
from memls.store.similarity import terms, wording

_MOST_WORDS = 0.55
_HELD_WITHIN = 0.85
_NEAR_IN_MEANING = 0.88
_FEWEST_WORDS = 4
_SAME_SUBJECT = 0.1
_MOST_STATEMENTS = 80


def near_copies(neighbours: Neighbours, rarity: Rarity) -> Iterator[Item]:
    for pair in neighbours.pairs:
        lesser, greater = sorted(pair, key=lambda note: len(note.words))
        if not all(map(_can_be_copy, pair)) or (closeness := neighbours.closeness(*pair)) < 0.3:
            continue
        mine, theirs = frozenset(lesser.words), frozenset(greater.words)
        share = rarity.overlap(mine, theirs)
        is_held = rarity.of_all(mine & theirs) >= _HELD_WITHIN * rarity.of_all(mine)
        is_reworded = neighbours.meaning.get(pair, 0.0) >= _NEAR_IN_MEANING and closeness >= 0.6
        if share >= _MOST_WORDS or is_held or is_reworded:
            yield copy_item(lesser, greater, rarity, 0.4 + 0.4 * share)
        elif _have_one_name(lesser, greater):
            quotes = (opening_quote(lesser), opening_quote(greater))
            yield Item("near-copy", 0.3 + 0.5 * closeness, "They have nearly the same name and subject.", quotes)


def _can_be_copy(note: Note) -> bool:
    # A saved answer repeats its articles on purpose.
    return note.entry.is_live and not note.entry.is_saved_answer and len(note.words) >= _FEWEST_WORDS


def _have_one_name(one: Note, other: Note) -> bool:
    return wording(one.entry.title) == wording(other.entry.title)


def _shares_name(one: Note, other: Note) -> bool:
    """Whether one file's name is the other's with words added, as in `vent` and `vent-v2`."""
    fewer, more = sorted((set(terms(note.entry.stem)) for note in (one, other)), key=len)
    return len(fewer) > 1 and fewer <= more


def copy_item(lesser: Note, greater: Note, rarity: Rarity, score: float) -> Item:
    """Its evidence is where the two differ, since that is what a merge has to settle."""
    mine, theirs = _missing_from(lesser, greater), _missing_from(greater, lesser)
    if not mine and not theirs:
        return Item("near-copy", score, "They say the same.", (opening_quote(lesser), opening_quote(greater)))
    if not mine or not theirs:
        short, long = (greater, lesser) if mine else (lesser, greater)
        added = (mine or theirs)[0]
        quotes = (opening_quote(short), Quote(long, added.start, added.words))
        return Item("near-copy", score, "The second says all that the first does, and more.", quotes)
    quotes = _most_alike(lesser, mine, greater, theirs, rarity)
    return Item("near-copy", score + 0.05, "They say much the same, and differ here.", quotes)


def _missing_from(note: Note, other: Note) -> list[Statement]:
    known = {wording(each.words) for each in other.statements}
    return [each for each in note.statements if wording(each.words) not in known]


def _most_alike(
    one: Note, mine: list[Statement], other: Note, theirs: list[Statement], rarity: Rarity
) -> tuple[Quote, Quote]:
    def likeness(pair: tuple[Statement, Statement]) -> float:
        shared = pair[0].subject & pair[1].subject
        return rarity.of_all(shared) * rarity.overlap(pair[0].subject, pair[1].subject) if len(shared) > 1 else 0.0

    pairs = ((first, second) for first in mine[:_MOST_STATEMENTS] for second in theirs[:_MOST_STATEMENTS])
    first, second = max(pairs, key=likeness)
    return Quote(one, first.start, first.words), Quote(other, second.start, second.words)


def same_subjects(neighbours: Neighbours, rarity: Rarity) -> Iterator[Item]:
    """Pairs that are worth reading side by side, though no line of them is known to disagree."""
    for one, other in neighbours.pairs:
        closeness = neighbours.closeness(one, other)
        if closeness >= _SAME_SUBJECT and one.statements and other.statements:
            # A note on unfinished work is the kind that a neighbour overtakes.
            is_unfinished = any(each.state == "open" for note in (one, other) for each in note.opening)
            score = 0.2 * neighbours.kinship(one, other) * (1.5 if is_unfinished or _shares_name(one, other) else 1)
            quotes = _most_alike(one, one.statements, other, other.statements, rarity)
            yield Item("same-subject", score, "They share a subject.", quotes)
