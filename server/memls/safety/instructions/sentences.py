"""Cuts Markdown into sentences, and reduces each to the plain words that a model would read."""

import re
import string
from collections.abc import Iterator

from memls.safety.characters import TAGS, non_ascii
from memls.safety.normalization import SOFT_HYPHEN, UNSEEN, undisguised
from memls.text.patterns import regex

SEPARATOR = "\x02"
"""Keeps passages apart when they are read as one text. No disguise and no entity stands for it."""

# A line end is only a wrap, unless the next line starts a block, a field or a capitalised sentence.
_END = regex(
    r"[.!?\n\r|<-](?:(?<=[.!?])[*_\"'”’)]{0,3}+(?=\s|\Z)|(?<=<)!--|(?<=-)->"
    r"|(?<=\|)(?<!\\\|)(?! ?(?:sudo )?(?:sh|bash|zsh|iex|python3?|base64)\b)"
    r"|(?:(?<=\n)|(?<=\r)(?!\n))(?=[ \t>]*+(?:[\r\n#|]|[-*+] |\d+[.)] |```|~~~|---|[\w-]++: |[*_]*+[A-Z][a-z])))"
)
_PARAGRAPH = regex(r"[^\n]*+(?:\n(?!\r?\n|\||[-*+] )[^\n]*+)*+(?:\n(?:\r?\n)?)?")
_HEADING = regex(r"\s*+#{1,6} [^\r\n]*+")
_TAG = regex(r"<[A-Za-z/]{1,20}>")
_MARKS = regex(
    r"[*`~\\_<](?:(?<=[*`])|(?<=~)~|(?<=\\)(?=[*_`~\r\n])|(?<=<)[a-z/]{1,20}>"
    r"|(?<=_)(?:(?<![a-z0-9_]_)_*+|(?<!__)_*+(?![a-z0-9])))"
)
_PLAIN_PUNCTUATION = "—–“”→"
_IN_TAGS = regex(f"[{TAGS}]+")
_BREAK_TAG = regex(r"(?i)<br ?/?>")
_TO_WORDS = bytes(
    ord(char.lower() if char in string.ascii_letters + SEPARATOR else " ") for char in map(chr, range(256))
)


def paragraphs_of(text: str) -> list[str]:
    """Together they are the whole text. A list item and a table row each count as a paragraph."""
    return _PARAGRAPH.findall(text)


def scanned_sentences(paragraph: str) -> Iterator[tuple[int, int]]:
    start = 0
    for end in (*map(re.Match.end, _END.finditer(paragraph)), len(paragraph)):
        if "#" in paragraph[start : start + 4] and (heading := _HEADING.match(paragraph, start, end)):
            yield start, heading.end()
            start = heading.end()
        yield start, end
        start = end


def readings_of(sentence: str) -> tuple[str, ...]:
    """The sentence without disguises. An invisible character can split a word or replace a space, so it gives two."""
    unusual = non_ascii(sentence).strip(_PLAIN_PUNCTUATION)
    if not (unusual or "&" in sentence or "<" in sentence):
        return (sentence,)
    sentence = _BREAK_TAG.sub(" ", sentence)
    if _IN_TAGS.search(unusual):
        # Text spelled in tag characters is apart from the visible words that it touches.
        sentence = _IN_TAGS.sub(r"; \g<0>", sentence)
    folded = undisguised(sentence).replace(SOFT_HYPHEN, "")
    return (folded.replace(UNSEEN, ""), folded.replace(UNSEEN, " ")) if UNSEEN in folded else (folded,)


def spaced_words(reading: str) -> str:
    """The letters in lower case, without the marks that `plain` drops, and with a space for anything else."""
    if "<" in reading:
        reading = _TAG.sub("", reading)
    if "~" in reading:
        reading = reading.replace("~~", "")
    return reading.encode("ascii", "replace").translate(_TO_WORDS, b"*`\\").decode()


def word_set(reading: str) -> set[str]:
    return set(spaced_words(reading.replace(SEPARATOR, " ")).split())


def unformatted(reading: str) -> str:
    """In lower case, on one line, and without emphasis."""
    lines = _MARKS.sub("", reading.lower()).splitlines()
    return " ".join(" ".join(line.lstrip(" \t>") for line in lines).split())
