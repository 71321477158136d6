"""Reduces text to what a model would read in it: lower-case ASCII wherever a character stands for some."""

import re
import string
import unicodedata
from bisect import bisect_right
from functools import lru_cache
from html import unescape

from memls.safety.characters import INVISIBLE, TAGS, non_ascii

# Invisible characters fold to a stand-in rather than to nothing, since one can split a word or replace a space.
SOFT_HYPHEN = "\x00"
UNSEEN = "\x01"

_LOOK_ALIKES = {
    "a": "аАαΑɑ",
    "b": "ВвЬьΒβ",
    "c": "сСϲϹς",
    "d": "ԁԀ",
    "e": "еЕєЄΕεҽ",
    "f": "Ϝϝ",
    "g": "ɡԌԍց",
    "h": "һҺНнΗհ",
    "i": "іІιΙıɩӀ",
    "j": "јЈϳͿȷ",
    "k": "кКκΚ",
    "l": "ӏǀ",
    "m": "мМΜ",
    "n": "пηΝո",
    "o": "оОοΟσօՕ",
    "p": "рРρΡ",
    "q": "ԛԚ",
    "r": "г",
    "s": "ѕЅՏ",
    "t": "тТτΤ",
    "u": "υμսՍ",
    "v": "νѵѴ",
    "w": "ԝԜωѡ",
    "x": "хХχΧ",
    "y": "уУүҮγΥ",
    "z": "Ζ",
    "'": "’",
    " ": "\u0085\u1680\u2028\u2029\u2800",
}
_STANDS_FOR = {char: plain for plain, chars in _LOOK_ALIKES.items() for char in chars}
_LETTER_NAME = r"(?:LATIN (?:SMALL |CAPITAL )?LETTER(?: SMALL CAPITAL)?|INDICATOR SYMBOL LETTER) ([A-Z])(?: WITH |$)"
_ENTITY = r"&(?:#[0-9]{1,10};?|#[xX][0-9a-fA-F]{1,8};?|[A-Za-z][A-Za-z0-9]{1,31};)"
_INLINE_TAG = r"</?(?i:b|i|u|s|em|strong|code|span|mark|br|wbr) ?/?>"
_ESCAPED_MARK = r"\\[*_`~]"
_FOLDABLE = rf"{_ENTITY}|{_INLINE_TAG}|{_ESCAPED_MARK}|[^\x00-\x7f]"
_NOT_LETTERS = bytes(code for code in range(256) if chr(code) not in string.ascii_letters)
_TO_LOWER = bytes(range(256)).lower()
_TAG_BASE = 0xE0000
# Up to this many distinct characters, one `str.replace` each beats `str.translate`.
_FEW = 24


@lru_cache(maxsize=16384)
def _fold_character(char: str) -> str:
    if char.isascii():
        return char.lower()
    if char in _STANDS_FOR:
        return _STANDS_FOR[char]
    if " " <= chr(max(0, ord(char) - _TAG_BASE)) <= "~":
        return chr(ord(char) - _TAG_BASE).lower()
    if re.compile(INVISIBLE).match(char):
        return SOFT_HYPHEN if char == "\u00ad" else UNSEEN
    if unicodedata.category(char) in ("Mn", "Me"):
        return ""
    decomposed = unicodedata.normalize("NFKD", char)
    # "™" decomposes to letters, but does not continue the word before it.
    if decomposed != char and char not in "™℠":
        return "".join(map(_fold_character, decomposed))
    named = re.compile(_LETTER_NAME).search(unicodedata.name(char, ""))
    return named[1].lower() if named else char


def _decode_markup(markup: str) -> str:
    if markup.startswith("<"):
        return " " if markup.lower().startswith("<br") else "*"
    return unescape(markup.removeprefix("\\"))


def letters_of(text: str) -> str:
    """The folded text's ASCII letters and nothing else: a phrase absent from these is absent from the text."""
    return undisguised(text).encode("ascii", "ignore").translate(_TO_LOWER, _NOT_LETTERS).decode()


def undisguised(text: str) -> str:
    """The text without entities, inline tags and look-alike letters. Unlike `Folded`, it keeps no offsets."""
    if "&" in text:
        text = re.compile(_ENTITY).sub(lambda found: _decode_markup(found[0]), text)
    if "<" in text:
        text = re.compile(_INLINE_TAG).sub("", text)
    disguised = {char: plain for char in set(non_ascii(text)) if (plain := _fold_character(char)) != char}
    if len(disguised) > _FEW:
        text = text.translate({ord(char): plain for char, plain in disguised.items()})
    else:
        for char, plain in disguised.items():
            text = text.replace(char, plain)
    return text


class Folded:
    """A folded text, and the way back from its offsets to the original's."""

    def __init__(self, original: str) -> None:
        parts: list[str] = []
        # For each piece that changed length: where it ends in the folded text, and its start there and span here.
        self._ends: list[int] = []
        self._pieces: list[tuple[int, int, int]] = []
        is_tag = re.compile(f"[{TAGS}]").match
        done = growth = 0
        for found in re.compile(_FOLDABLE).finditer(original):
            start, end = found.span()
            piece = "".join(map(_fold_character, found[0] if end - start == 1 else _decode_markup(found[0])))
            if is_tag(found[0]):
                # Text spelled in tags is apart from the visible word it touches.
                piece = piece if start and is_tag(original, start - 1) else UNSEEN + piece
                piece = piece if is_tag(original, end) else piece + UNSEEN
            parts += (original[done:start].lower(), piece)
            done = end
            if len(piece) != 1 or end - start != 1:
                self._pieces.append((start + growth, start, end))
                growth += len(piece) - (end - start)
                self._ends.append(end + growth)
        self.text = "".join(parts) + original[done:].lower()

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        return self._source(start)[0], self._source(end - 1)[1]

    def _source(self, offset: int) -> tuple[int, int]:
        passed = bisect_right(self._ends, offset)
        if passed < len(self._pieces) and self._pieces[passed][0] <= offset:
            return self._pieces[passed][1:]
        if passed:
            offset += self._pieces[passed - 1][2] - self._ends[passed - 1]
        return offset, offset + 1
