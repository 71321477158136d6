"""The notes that a new text repeats or contradicts. Someone waits for the answer, so only a few notes are parsed."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from heapq import nlargest
from itertools import islice
from typing import NamedTuple

from memls.compare.closest import LiveTexts
from memls.compare.conflict import Strength, conflict
from memls.compare.fingerprints import claims
from memls.compare.records import is_record, retired_in_prose
from memls.compare.similarity import terms, wording
from memls.compare.statements import Sentence, Statement, sentences_of, statement_in
from memls.model.entry import Entry
from memls.store.store import Store

_MOST_STATEMENTS = 6
_PROBES = 5
_MOST_PARSED = 4
_MOST_HOLDERS = 3
"""A sentence that more notes have comes from a template."""
_MOST_SENTENCES = 200
_FEWEST_TERMS = 3
_SAME_WORDS = 0.7
_CHOICES = ("feedback", "user", "preference", "decision")


class Rival(NamedTuple):
    path: str
    own: Statement
    theirs: Statement
    is_opposed: bool
    """Otherwise the other note says the same."""


def rivals_of(store: Store, entry: Entry, earlier: str, may_name: Callable[[Entry], bool]) -> Iterator[Rival]:
    """The other notes that repeat or contradict what `entry` states and its `earlier` text did not."""
    sentences = _new_sentences(entry, earlier) if _is_about_today(entry) else {}
    if not (candidates := _candidates(store, entry.path, sentences.values())):
        return
    new = [statement_in(entry.text, sentence) for sentence in sentences]
    for path in candidates:
        other = store.entry(path)
        if _is_about_today(other) and (rival := _as_rival(entry, new, other)) and may_name(other):
            yield rival


def _is_about_today(entry: Entry) -> bool:
    is_kept_apart = entry.facts.is_report or entry.is_saved_answer or is_record(entry) or retired_in_prose(entry)
    return entry.is_live and not is_kept_apart


def _own_sentences(entry: Entry) -> Iterator[tuple[Sentence, str]]:
    for sentence in islice(sentences_of(entry), _MOST_SENTENCES):
        if sentence.place == "summary" or (sentence.place == "body" and sentence.start >= entry.prose_start):
            yield sentence, entry.text[sentence.start : sentence.end]


def _new_sentences(entry: Entry, earlier: str) -> dict[Sentence, set[str]]:
    """The first few, each with its terms."""
    known = f" {wording(earlier)} "
    new = (
        (sentence, held)
        for sentence, text in _own_sentences(entry)
        if f" {wording(text)} " not in known and not text.endswith((":", "?"))
        if len(held := set(terms(text))) >= _FEWEST_TERMS
    )
    return dict(islice(new, _MOST_STATEMENTS))


def _candidates(store: Store, own: str, sentences: Iterable[set[str]]) -> list[str]:
    """The notes that best hold the longest words of a sentence in one paragraph."""
    scores = Counter[str]()
    for held in sentences:
        live, probes = store.cached(LiveTexts), frozenset(nlargest(_PROBES, sorted(held), key=len))
        for least in range(len(probes), max(1, len(probes) - 3), -1):
            if holders := [path for path in live.holding_together(probes, least) if path != own]:
                if len(holders) <= _MOST_HOLDERS:
                    scores.update(dict.fromkeys(holders, least))
                break
    return [path for path, _ in scores.most_common(_MOST_PARSED)]


def _as_rival(entry: Entry, new: list[Statement], other: Entry) -> Rival | None:
    def is_near(text: str) -> bool:
        held = set(terms(text))
        return any(len(said.subject & held) >= 2 for said in new)

    stated = [statement_in(other.text, sentence) for sentence, text in _own_sentences(other) if is_near(text)]
    same = {said.start: theirs for said in new for theirs in stated if _says_the_same(said, theirs)}
    headlines = [{claim.sentence.start for claim in claims(note) if claim.is_headline} for note in (entry, other)]
    for said in (said for said in new if said.start not in same):
        for theirs in stated:
            are_headlines = said.start in headlines[0] and theirs.start in headlines[1]
            strength = conflict(said, theirs).strength
            is_other_choice = strength and are_headlines and _swaps_a_word(said, theirs)
            if strength >= Strength.LIKELY or (is_other_choice and not _are_siblings(entry, said, other, theirs)):
                return Rival(other.path, said, theirs, is_opposed=True)
    # One shared sentence among many is only context.
    if 2 * len(same) >= len(new):
        said = next(said for said in new if said.start in same)
        return Rival(other.path, said, same[said.start], is_opposed=False)
    return None


def _swaps_a_word(said: Statement, theirs: Statement) -> bool:
    """As in "Install with pnpm" against "Install with yarn"."""
    return len(said.subject - theirs.subject) == len(theirs.subject - said.subject) == 1


def _are_siblings(entry: Entry, said: Statement, other: Entry, theirs: Statement) -> bool:
    """Whether each is named after the word that only it has, and so says the same of another thing.

    A note on what the user wants is named after the choice.
    """
    pairs = ((entry, said.subject - theirs.subject), (other, theirs.subject - said.subject))
    return all(note.facts.type.lower() not in _CHOICES and own <= set(terms(note.stem)) for note, own in pairs)


def _says_the_same(said: Statement, theirs: Statement) -> bool:
    shared = said.terms & theirs.terms
    is_alike = len(shared) >= _SAME_WORDS * len(said.terms | theirs.terms) or shared == said.terms
    return is_alike and said.value == theirs.value and conflict(said, theirs).strength == Strength.NONE
