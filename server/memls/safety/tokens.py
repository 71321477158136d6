"""Secrets that are known by their shape alone: vendor tokens, JWTs and private keys."""

import re
import string
from collections.abc import Iterator

from memls.safety.characters import shape_table
from memls.safety.placeholders import is_made_up
from memls.safety.vendors import SHAPES

_CATEGORIES = tuple(SHAPES)
_TOKEN = "(?<![A-Za-z0-9-])(?<![A-Za-z0-9_]_)(?:{})(?![A-Za-z0-9])".format(
    "|".join(f"({'|'.join(shape.pattern for shape in shapes)})" for shapes in SHAPES.values())
)
_SIGNS = {sign for shapes in SHAPES.values() for shape in shapes for sign in shape.signs}
TOKEN_KEYWORDS = sorted(map(str.lower, _SIGNS))
_TOKEN_CHARACTERS = shape_table(t=string.ascii_letters + string.digits + "_-", j=".:/+=~")
# Most paths and addresses have no such stretch without a joining mark. A token has one, unless it is a short JWT.
_SHORTEST_STRETCH = b"t" * 16
_SHORTEST_JWT_HEADER = b"t" * 11
# What documentation writes after a prefix: `-goes-in-here`.
_SPELLED_OUT = r"(?:[-_][a-z]{3,}+){3}"

_KEY_BEGIN = r"-----BEGIN [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)?-----"
# Lines may be quoted, indented, or joined by a literal `\n` as in JSON.
_KEY_BREAK = r"(?:[\s>]|\\[rn])*+"
_KEY_HEADER = r"(?:Proc-Type|DEK-Info|Version|Comment): [^\r\n\\]{0,120}+"
_KEY_END = r"-----END [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)?-----"
_PRIVATE_KEY = (
    rf"{_KEY_BEGIN}(?:{_KEY_BREAK}{_KEY_HEADER}){{0,4}}+((?:{_KEY_BREAK}[A-Za-z0-9+/=]{{20,}}+)++)"
    rf"(?:(?:{_KEY_BREAK}[A-Za-z0-9+/=.]++){{0,3}}{_KEY_BREAK}{_KEY_END})?"
)


def find_tokens(text: str, view: bytes, keywords: list[tuple[int, str]]) -> Iterator[tuple[int, int, str]]:
    for start, end in _suspect_words(text, view, keywords):
        # Most long words are paths and names. A generated one has a digit or two capitals in a row.
        if re.compile("[A-Z0-9](?:(?<=[0-9])|[A-Z])").search(text, start, end):
            for found in re.compile(_TOKEN).finditer(text, start, end):
                if found.lastindex and not is_made_up(found[0]) and not re.compile(_SPELLED_OUT).search(found[0], 8):
                    yield found.start(), found.end(), _CATEGORIES[found.lastindex - 1]


def _suspect_words(text: str, view: bytes, keywords: list[tuple[int, str]]) -> Iterator[tuple[int, int]]:
    """The spans of the long words that hold a sign of some token."""
    signs = [(sign, offset) for offset, keyword in keywords if (sign := text[offset : offset + len(keyword)]) in _SIGNS]
    if not signs:
        return
    shape = view.translate(_TOKEN_CHARACTERS) + b"."
    shortest = _SHORTEST_JWT_HEADER if any(sign == "eyJ" for sign, _ in signs) else _SHORTEST_STRETCH
    end = 0
    for _, offset in signs:
        if offset >= end:
            start, end = shape.rfind(b".", end, offset) + 1, shape.find(b".", offset)
            if shortest in shape[start:end]:
                yield start, end


def find_private_keys(text: str) -> Iterator[tuple[int, int, str]]:
    """Each whole PEM block, or as much of it as was pasted."""
    if "PRIVATE KEY" in text:
        for found in re.compile(_PRIVATE_KEY).finditer(text):
            if len(set(found[1])) > 8:
                yield found.start(), found.end(), "private key"
