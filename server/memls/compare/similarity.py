"""How alike two texts are, by the words they share."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import TYPE_CHECKING, TypeVar
from zlib import crc32

from memls.language.stems import stems_of
from memls.language.words import NUMBERS, STOP_WORDS, listed_words
from memls.text.patterns import regex

# The prompt's hook needs `terms`, and must not wait for the parser's model.
if TYPE_CHECKING:
    from memls.model.entry import Entry

Key = TypeVar("Key")

LONGEST_COMPARED = 100_000
"""Only this many characters of an entry's prose are compared with other entries."""

# Korean has spaces, but joins particles and endings to its words.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\u0e00-\u0eff\uac00-\ud7a3"
_KOREAN_PARTICLE = regex("은|는|이|가|을|를|의|에|에서|에게|에는|로|으로|와|과|도|만|부터|까지|처럼|보다|마다")
# The scripts of India and South-East Asia write their vowels as marks, which `\w` does not take for letters.
_VOWELS = "\u0900-\u0963\u0971-\u0dff\u0e31-\u0e3a\u0e47-\u0e4e\u0eb1-\u0ecd\u0f71-\u0fbc\u102b-\u103e\u17b6-\u17d3"
_LETTER = rf"[^\W_{_UNSPACED}]"
_WORD = regex(
    rf"[{_UNSPACED}]+|\d+(?:\.\d+)+|[a-z](?:\+\+|#)(?![a-z+#])|{_LETTER}++(?:(?![{_UNSPACED}])[{_VOWELS}]{_LETTER}*+)*+"
)
_SCHEME = regex(r"(?<!\]\()\bhttps?://")
_UNSPACED_START = regex(f"[{_UNSPACED}]")
_INNER_CAPITAL = regex(r"[A-Z](?<=[A-Za-z\d].)")
_CAMEL_CASE = regex(r"\b(?=[A-Za-z\d]{0,60}?(?:[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}))[A-Za-z\d]{3,80}\b")
_HUMP = regex(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_WORD_OR_SIGN = regex(
    rf"(?:(?<![\w-])[-+−±])?\d+(?:[.,:]\d+)*|[^\W_]++(?:[{_VOWELS}][^\W_]*+)*+[+#]*"
    r"|[<>=!~]=+|=>|&&|\|\||[<=%$€£≤≥≠×÷]"
    r"|(?<=\S )[+*/>](?= )|(?<=\w)>|>(?=[\d$€£])|[~^](?=\d)"
)
# A contraction falls apart into two words.
_NEGATIONS = frozenset(word.rpartition("'")[2] for word in listed_words("negations", "absence"))
_CYRILLIC_STEM = 5
_MOST_REMEMBERED = 500_000
_NOT_WORDS = regex(r"\]\([^()\s]*\)|https?://\S+")


def terms(text: str, keep_stop_words: bool = False) -> list[str]:
    """The stemmed content words of `text`. Scripts without spaces give each pair of neighbouring characters."""
    if text.isascii() and text.isalpha() and text.islower():
        return stems_of([text]) if keep_stop_words or text not in STOP_WORDS else []
    words: list[str] = []
    for word in _WORD.findall(_NOT_WORDS.sub(" ", text).casefold()):
        if not word.isascii() and _UNSPACED_START.match(word):
            words += [word[at : at + 2] for at in range(max(1, len(word) - 1))]
            # No pair of characters holds a noun of one syllable without its particle.
            words += [word[0]] if _KOREAN_PARTICLE.fullmatch(word, 1) else []
        elif keep_stop_words or word not in STOP_WORDS:
            words.append(word)
    return stems_of(words)


class Rarity:
    """How telling each word is: the fewer notes hold it, the more."""

    def __init__(self, holders: Mapping[str, int], note_count: int) -> None:
        self.holders = Counter(holders)
        # In a handful of notes every word would seem common.
        size = note_count + 10
        self._weights = {word: math.log(size / min(count, note_count)) for word, count in holders.items()}
        self._unseen = math.log(2 * size)

    def of(self, word: str) -> float:
        return self._weights.get(word, self._unseen)

    def of_all(self, words: Iterable[str]) -> float:
        return math.fsum(map(self.of, words))

    def overlap(self, one: frozenset[str], other: frozenset[str]) -> float:
        """The share of their weight that two sets of words have in common, from 0 to 1."""
        shared = one & other
        return self.of_all(shared) / self.of_all(one | other) if shared else 0.0

    def vector(self, counts: Counter[str]) -> dict[str, float]:
        """The TF-IDF weights of a text's terms, as a vector of length 1."""
        weights = {word: (1 + math.log(count)) * self.of(word) for word, count in counts.items()}
        length = math.hypot(*weights.values()) or 1.0
        return {word: weight / length for word, weight in weights.items()}


def cosine(one: dict[str, float], other: dict[str, float]) -> float:
    return math.fsum(one[word] * other[word] for word in one.keys() & other.keys())


def content_of(entry: "Entry") -> str:
    return f"{entry.facts.title}\n{entry.value('description', 'summary')}\n{entry.body}"


def best_described(text: str, descriptions: Mapping[Key, str]) -> Key | None:
    """The one choice whose description clearly fits `text`. A word that all of them share decides nothing."""
    described = {choice: set(terms(description)) for choice, description in descriptions.items()}
    common = set.intersection(*described.values()) if len(described) > 1 else set()
    wanted = set(terms(text)) - common
    ranked = sorted(((len(wanted & words), choice) for choice, words in described.items()), key=lambda pair: -pair[0])
    runner_up = ranked[1][0] if len(ranked) > 1 else 0
    return ranked[0][1] if ranked and ranked[0][0] > 0 and ranked[0][0] >= 2 * runner_up + (runner_up > 0) else None


def wording(text: str) -> str:
    """`text` without case, spacing or punctuation, for telling whether two statements are the same."""
    return " ".join(_WORD_OR_SIGN.findall(text.casefold()))


def figures_and_signs(text: str) -> set[str]:
    """The numbers, operators and negations in `text`. Two statements that differ in one state different facts."""
    found = _WORD_OR_SIGN.findall(_NOT_WORDS.sub(" ", text).casefold())
    spelled_out = {str(NUMBERS[word]) for word in found if NUMBERS.get(word, 0) > 1}
    return spelled_out | {word for word in found if not word.isalpha() or word in _NEGATIONS}


class _Hashes(dict[bytes, tuple[int, ...]]):
    def __missing__(self, word: bytes) -> tuple[int, ...]:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        stems = terms(word.decode(errors="replace"))
        hashes = self[word] = tuple(crc32(stem.encode()) // min(len(stem), 8) ** 3 + 1 for stem in stems)
        return hashes


_hashes = _Hashes()
_TO_SPACES = bytes(code if code > 127 or chr(code).isalnum() or code == ord(".") else ord(" ") for code in range(256))


def term_hashes(text: str) -> frozenset[int]:
    """`terms` as numbers that are the same in every process. Long words, which tend to be rare, get low ones."""
    words = (_NOT_WORDS.sub(" ", text) if "](" in text or "://" in text else text).encode(errors="replace")
    return frozenset(
        chain.from_iterable(map(_hashes.__getitem__, words.lower().translate(_TO_SPACES).replace(b". ", b" ").split()))
    )


def search_terms(text: str, keep_stop_words: bool = True) -> list[str]:
    """`terms` for search, where `parseHttpDate` is found whole and by its parts, `3.11` by `3`, and a bare address."""
    text = _SCHEME.sub("", text) if "://" in text else text
    if _INNER_CAPITAL.search(text):
        text = _CAMEL_CASE.sub(lambda found: f"{found[0]} {_HUMP.sub(' ', found[0])}", text)
    found = terms(text, keep_stop_words)
    if not text.isascii():
        # No stemmer knows all the languages of this script, and their words have many endings.
        found = [term[:_CYRILLIC_STEM] if "\u0430" <= term[0] <= "\u04ff" else term for term in found]
    return found + [term.partition(".")[0] for term in found if "." in term and keep_stop_words]
