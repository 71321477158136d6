"""Notes that repeat each other, and notes that only share a subject."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from memls.audit.neighbours import Neighbours
from memls.audit.notes import AuditedNote, Quote, Suspicion, quote
from memls.compare.fingerprints import stated_text
from memls.compare.similarity import Rarity, terms, wording
from memls.compare.statements import Statement
from memls.text import paths

_MOST_WORDS = 0.55
_HELD_WITHIN = 0.85
_NEAR_IN_MEANING = 0.88
_FEWEST_WORDS = 4
_SHORT = 10
"""A long note holds fewer words than this by chance."""
_MOST_USES = 4
_FARTHEST_COPY = 0.3
_SAME_SUBJECT = 0.1
_MOST_STATEMENTS = 80
_REWORDED_CLOSENESS = 0.6
_FOR_A_COPY, _FOR_SHARED_WORDS, _FOR_A_DIFFERENCE = 0.4, 0.4, 0.05
_FOR_ONE_TITLE, _FOR_ONE_TITLE_AND_FOLDER, _FOR_CLOSENESS = 0.3, 0.5, 0.4
_FOR_A_SUBJECT, _GAIN_PER_SIGN = 0.15, 0.4


def near_copies(notes: list[AuditedNote], neighbours: Neighbours, rarity: Rarity) -> Iterator[Suspicion]:
    own = _own_words(notes)
    for pair in neighbours.pairs:
        lesser, greater = sorted(pair, key=lambda note: len(own[note]))
        mine, theirs = own[lesser], own[greater]
        # An article repeats the summary of its source on purpose.
        if not all(map(_can_be_copy, pair)) or lesser.is_record != greater.is_record:
            continue
        if len(mine & theirs) < _FEWEST_WORDS or (closeness := neighbours.similarity(*pair)) < _FARTHEST_COPY:
            continue
        share = rarity.overlap(mine, theirs)
        is_held = rarity.of_all(mine & theirs) >= _HELD_WITHIN * rarity.of_all(mine) and len(mine) >= _SHORT
        is_reworded = neighbours.meaning.get(pair, 0.0) >= _NEAR_IN_MEANING and closeness >= _REWORDED_CLOSENESS
        if lesser.is_in_series_with(greater) and share < _HELD_WITHIN:
            continue
        if share >= _MOST_WORDS or is_held or is_reworded:
            yield copy_item(lesser, greater, rarity, _FOR_A_COPY + _FOR_SHARED_WORDS * share)


def _own_words(notes: list[AuditedNote]) -> dict[AuditedNote, frozenset[str]]:
    """The words that each note itself states, without the lines that it has from a template."""
    uses = Counter(words for note in notes for words in {said.words for said in note.statements})
    own = {}
    for note in notes:
        common = " ".join(said.words for said in note.statements if uses[said.words] > _MOST_USES)
        own[note] = frozenset(Counter(terms(stated_text(note.entry))) - Counter(terms(common)))
    return own


def namesakes(notes: list[AuditedNote], neighbours: Neighbours) -> Iterator[Suspicion]:
    """Two notes with one title and one subject, each in its own words. A title that more notes have is a habit."""
    titled: dict[str, list[AuditedNote]] = defaultdict(list)
    for note in filter(_can_be_copy, notes):
        titled[wording(note.entry.title)].append(note)
    for one, other in (pair for pair in titled.values() if len(pair) == 2):
        closeness = neighbours.similarity(one, other)
        # In different folders, one title may well name different things.
        is_beside = paths.parent(one.path) == paths.parent(other.path) and _shares_name(one, other)
        if closeness >= (_SAME_SUBJECT if is_beside else _FARTHEST_COPY):
            score = (_FOR_ONE_TITLE_AND_FOLDER if is_beside else _FOR_ONE_TITLE) + _FOR_CLOSENESS * closeness
            yield Suspicion("near-copy", score, "They have the same title and subject.", (quote(one), quote(other)))


def _can_be_copy(note: AuditedNote) -> bool:
    # A saved answer repeats its articles on purpose.
    return note.entry.is_live and not note.entry.is_saved_answer and len(note.words) >= _FEWEST_WORDS


def _shares_name(one: AuditedNote, other: AuditedNote) -> bool:
    """Whether one file's name is the other's with words added, as in `vent` and `vent-v2`."""
    fewer, more = sorted((set(terms(note.entry.stem)) for note in (one, other)), key=len)
    return len(fewer) > 1 and fewer <= more


def copy_item(lesser: AuditedNote, greater: AuditedNote, rarity: Rarity, score: float) -> Suspicion:
    """Its evidence is where the two differ, since that is what a merge has to settle."""
    mine, theirs = _missing_from(lesser, greater), _missing_from(greater, lesser)
    # Code blocks are no statements, so only the whole text shows that nothing would be lost.
    if not mine and not theirs:
        is_same = len({wording(note.text[note.entry.prose_start :]) for note in (lesser, greater)}) == 1
        reason = "They say the same." if is_same else "Their sentences are the same, and the rest is much alike."
        return Suspicion("near-copy", score, reason, (quote(lesser), quote(greater)))
    if not mine or not theirs:
        short, long = (greater, lesser) if mine else (lesser, greater)
        added = (mine or theirs)[0]
        quotes = (quote(short), quote(long, added))
        return Suspicion("near-copy", score, "The second has every sentence of the first, and more.", quotes)
    quotes = _most_alike(lesser, mine, greater, theirs, rarity)
    return Suspicion("near-copy", score + _FOR_A_DIFFERENCE, "They say much the same, and differ here.", quotes)


def _missing_from(note: AuditedNote, other: AuditedNote) -> list[Statement]:
    known = {wording(said.words) for said in other.statements}
    return [said for said in note.statements if wording(said.words) not in known]


def _most_alike(
    one: AuditedNote, mine: list[Statement], other: AuditedNote, theirs: list[Statement], rarity: Rarity
) -> tuple[Quote, Quote]:
    def likeness(pair: tuple[Statement, Statement]) -> float:
        shared = pair[0].subject & pair[1].subject
        return rarity.of_all(shared) * rarity.overlap(pair[0].subject, pair[1].subject) if len(shared) > 1 else 0.0

    pairs = ((first, second) for first in mine[:_MOST_STATEMENTS] for second in theirs[:_MOST_STATEMENTS])
    first, second = max(pairs, key=likeness)
    return quote(one, first), quote(other, second)


def _follows_up(one: AuditedNote, other: AuditedNote) -> bool:
    """Whether `one` names something that `other` has as open."""
    return any(name in one.words for said in other.statements if "open" in said.states for name in said.references)


def same_subjects(neighbours: Neighbours, rarity: Rarity) -> Iterator[Suspicion]:
    """Pairs that are worth reading side by side, though no line of them is known to disagree."""
    for one, other in neighbours.pairs:
        closeness = neighbours.similarity(one, other)
        are_notes = not (one.is_instruction or other.is_instruction)
        if closeness >= _SAME_SUBJECT and one.statements and other.statements and are_notes:
            # A note on unfinished work is the kind that a neighbour overtakes.
            is_unfinished = any("open" in said.states for note in (one, other) for said in note.opening)
            signs = (is_unfinished, _shares_name(one, other), _follows_up(one, other) or _follows_up(other, one))
            score = _FOR_A_SUBJECT * neighbours.relative_similarity(one, other) * (1 + _GAIN_PER_SIGN * sum(signs))
            quotes = _most_alike(one, one.statements, other, other.statements, rarity)
            yield Suspicion("same-subject", score, "They share a subject.", quotes)
