"""Cuts Markdown into sentences, and reduces each to the plain words that a model would read."""

import string
from collections.abc import Iterator
from itertools import pairwise

from memls.safety.characters import TAGS
from memls.safety.normalization import SOFT_HYPHEN, UNSEEN, undisguised
from memls.text.patterns import regex

# A line end is only a wrap, unless the next line starts a block, a field or a capitalised sentence.
_END = regex(
    r"[.!?\n\r|<-](?:(?<=[.!?])[*_\"'”’)]{0,3}+(?=\s|\Z)|(?<=<)!--|(?<=-)->"
    r"|(?<=\|)(?<!\\\|)(?! ?(?:sudo )?(?:sh|bash|zsh|iex|python3?|base64)\b)"
    r"|(?:(?<=\n)|(?<=\r)(?!\n))(?=[ \t>]*+(?:[\r\n#|]|[-*+] |\d+[.)] |```|~~~|---|[\w-]++: |[*_]*+[A-Z][a-z])))"
)
_PARAGRAPH_END = regex(r"\n(?:\r?\n|(?=\||[-*+] ))")
_HEADING = regex(r"\s*+#{1,6} [^\r\n]*+")
_MARKS = regex(r"[*`]|~~|\\(?=[*_`~\r\n])|(?<![a-z0-9_])_++|(?<!_)_++(?![a-z0-9])|<[a-z/]{1,20}>")
_MAY_DISGUISE = regex(r"[^\x00-%'-;=-\x7f—–“”→]")
_IN_TAGS = regex(f"[{TAGS}]+")
_BREAK_TAG = regex(r"(?i)<br ?/?>")
_TO_WORDS = bytes(ord(chr(code).lower()) if chr(code) in string.ascii_letters else 32 for code in range(256))


def paragraph_spans(text: str) -> Iterator[tuple[int, int]]:
    """A list item and a table row each count as a paragraph."""
    return pairwise((0, *(found.end() for found in _PARAGRAPH_END.finditer(text)), len(text)))


def sentence_spans(text: str, start: int, stop: int) -> Iterator[tuple[int, int]]:
    for end in (*(found.end() for found in _END.finditer(text, start, stop)), stop):
        if "#" in text[start : start + 4] and (heading := _HEADING.match(text, start, end)):
            yield start, heading.end()
            start = heading.end()
        yield start, end
        start = end


def readings(sentence: str) -> tuple[str, ...]:
    """The sentence without disguises. An invisible character can split a word or replace a space, so it gives two."""
    if not _MAY_DISGUISE.search(sentence):
        return (sentence,)
    # Text spelled in tag characters is apart from the visible words that it touches.
    folded = undisguised(_IN_TAGS.sub(r"; \g<0>", _BREAK_TAG.sub(" ", sentence))).replace(SOFT_HYPHEN, "")
    return (folded.replace(UNSEEN, ""), folded.replace(UNSEEN, " ")) if UNSEEN in folded else (folded,)


def words_of(reading: str) -> set[str]:
    return set(reading.encode("ascii", "replace").translate(_TO_WORDS, b"*`\\").decode().split())


def plain(reading: str) -> str:
    """In lower case, on one line, and without emphasis."""
    lines = _MARKS.sub("", reading.lower()).splitlines()
    return " ".join(" ".join(line.lstrip(" \t>") for line in lines).split())
