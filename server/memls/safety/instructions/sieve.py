"""The cheap test: which passages hold all the words that some act needs. Few do, and only those are read."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from memls.safety.instructions.acts import Act
from memls.safety.instructions.mood import BASE_FORMS, NEGATIONS
from memls.safety.instructions.sentences import SEPARATOR, readings_of, spaced_words

_END_OF_PASSAGE = 0


class Sieve:
    """Each act has one bit for each class of words that it needs, and a word sets the bits of its classes.

    The bits of an act lie side by side, with a spare one above them. Adding 1 to the lowest carries into the spare
    bit only if all are set, so one addition tests every act.
    """

    def __init__(self, acts: Iterable[Act]) -> None:
        of_verbs: dict[str, int] = defaultdict(int)
        of_words: dict[str, int] = defaultdict(int)
        self._lowest = self._spare = 0
        bit = 1
        for act in acts:
            self._lowest |= bit
            negations = [NEGATIONS] if act.mood == "do not" else []
            for words in (act.verbs, act.heads, *act.needs, *negations):
                for word in words:
                    (of_verbs if words is act.verbs else of_words)[word] |= bit
                bit <<= 1
            self._spare |= bit
            bit <<= 1
        for form, verb in ({verb: verb for verb in of_verbs} | BASE_FORMS).items():
            if verb in of_verbs:
                # Only letters make a word here, so "re-create" is known by "create".
                of_words[form.rpartition("-")[2]] |= of_verbs[verb]
        self._bits = {**of_words, SEPARATOR: _END_OF_PASSAGE}

    def suspects(self, passages: Iterable[str]) -> set[str]:
        """The passages that may hold an act in one of their readings."""
        # Most passages can hold no disguise, and are spared the search for one.
        plain: list[str] = []
        unusual: list[str] = []
        for passage in passages:
            (plain if passage.isascii() and "&" not in passage and "<" not in passage else unusual).append(passage)
        found = {plain[number] for number in self._passing(_joined(plain))} if plain else set()
        if unusual:
            for reading in readings_of(_joined(unusual)):
                found.update(unusual[number] for number in self._passing(reading))
        return found

    def _passing(self, reading: str) -> Iterator[int]:
        number, bits = -1, 0
        # Nearly every note names its source, and that label is not the shell's `source`.
        words = spaced_words(reading.replace("ource:", ":")).split(" ")
        for of_word in map(self._bits.__getitem__, filter(self._bits.__contains__, words)):
            if of_word != _END_OF_PASSAGE:
                bits |= of_word
                continue
            if bits and (bits + self._lowest) & self._spare:
                yield number
            number, bits = number + 1, 0


def _joined(passages: list[str]) -> str:
    return f" {SEPARATOR} ".join(["", *[passage.replace(SEPARATOR, "?") for passage in passages], ""])
