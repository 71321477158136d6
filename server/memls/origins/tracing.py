"""Which passages of a write came from outside text, and not from the user or the repository."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from memls.agents.transcripts import OUTSIDE
from memls.origins.addresses import addresses_in
from memls.origins.commands import commands_in
from memls.origins.heard import Piece, digests_of
from memls.origins.passages import Passage
from memls.origins.words import WORD_WEIGHT, digest_of, is_everyday, one_spelling, runs_in, weight_of, words_of

_MOST_OF_IT = 0.8
_LONG_COPY, _SHORT_COPY = 8 * WORD_WEIGHT, 6 * WORD_WEIGHT
_MOST_OF_A_COMMAND = 0.5


class Traced(NamedTuple):
    passage: Passage
    source: str


class _Clues:
    """The digests by which one passage could be known."""

    def __init__(self, passage: Passage) -> None:
        self.passage, text = passage, one_spelling(passage.text)
        self._words = words_of(text)
        self._runs = list(runs_in(self._words))
        self._addresses = {digest_of([address]) for address in addresses_in(text)}
        commands = commands_in(text, passage.is_code)
        self._commands = [{run[2] for run in runs_in(words)} or {digest_of(words)} for words in commands]
        self.all = self._addresses.union((run[2] for run in self._runs), *self._commands)

    def strength(self, given: set[int]) -> int:
        """How much of the passage these digests account for. It is 0 if they could be chance."""
        copied = {place for start, end, digest in self._runs if digest in given for place in range(start, end)}
        weight = sum(weight_of(self._words[place]) for place in copied)
        marks = len(self._addresses & given)
        marks += sum(len(command & given) >= _MOST_OF_A_COMMAND * len(command) for command in self._commands)
        return weight + marks * _LONG_COPY if marks or self._is_copy(copied, weight) else 0

    def _is_copy(self, copied: set[int], weight: int) -> bool:
        """A note on a page's subject shares phrases with it. A copy is long, or is most of its passage."""
        telling = sum(not is_everyday(self._words[place]) for place in copied)
        if weight >= _MOST_OF_IT * sum(map(weight_of, self._words)):
            return weight >= _SHORT_COPY or telling > 0
        return weight >= _LONG_COPY and telling > 1


def trace(
    passages: Iterable[Passage], heard: list[Piece], before: str = "", only_written: bool = False
) -> list[Traced]:
    """`before` is what the file held. With `only_written`, only words that the agent is seen to have written count."""
    outside = [piece for piece in heard if piece.kind in OUTSIDE]
    if not outside:
        return []
    clues = list(map(_Clues, passages))
    given = _by_source(outside, set[int]().union(*(clue.all for clue in clues)))
    # The rest of the conversation is far longer, and mostly need not be looked at.
    if not (suspects := [clue for clue in clues if any(_strengths(clue, given))]):
        return []
    wanted = set[int]().union(*(clue.all for clue in suspects)) & set[int]().union(*given.values())
    foreign, carried = _foreign(heard, wanted - digests_of(before))
    given = {source: digests & (carried if only_written else foreign) for source, digests in given.items()}
    best = ((clue, max(_strengths(clue, given), key=lambda pair: pair[0], default=None)) for clue in suspects)
    return [Traced(clue.passage, found[1]) for clue, found in best if found]


def _by_source(outside: list[Piece], wanted: set[int]) -> dict[str, set[int]]:
    given = defaultdict[str, set[int]](set)
    for piece in outside:
        if found := piece.among(wanted):
            given[piece.source] |= found
    return given


def _strengths(clue: _Clues, given: dict[str, set[int]]) -> Iterator[tuple[int, str]]:
    for source, digests in given.items():
        if not clue.all.isdisjoint(digests) and (strength := clue.strength(digests)):
            yield strength, source


def _foreign(heard: list[Piece], wanted: set[int]) -> tuple[set[int], set[int]]:
    """The digests that only outside text gave, and those of them that the agent has then written somewhere.

    The repository cannot vouch for what the agent itself has put there. The user can, at any time.
    """
    foreign, carried, open_ones = set[int](), set[int](), set(wanted)
    for piece in heard:
        if not open_ones:
            break
        found = piece.among(open_ones)
        if piece.kind in OUTSIDE:
            foreign |= found
        elif piece.kind in ("written", "ran"):
            carried |= found & foreign if piece.kind == "written" else set()
            open_ones -= found - foreign
        else:
            open_ones -= found if piece.kind == "prompt" else found - carried
    return foreign & open_ones, carried & open_ones
