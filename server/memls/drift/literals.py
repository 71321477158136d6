"""The literals of notes and of code, which are equal however they are spelled."""

import re
from decimal import Decimal
from math import prod

from memls.safety.screen import is_spotless
from memls.text.patterns import regex

_FACTOR = (
    r"(?:0[xX][\da-fA-F_]{1,20}+|(?:[1-9]\d{0,2}(?:,\d{3}){1,6}(?!\d)|\d[\d_]{0,24}+)(?:\.\d{1,20}+)?+"
    r"(?:[eE][+-]?\d\d?+)?+)"
)
NUMBER = rf"-?{_FACTOR}(?: ?[*×] ?{_FACTOR}){{0,5}}+"
KEYWORD = r"(?:[Tt]rue|[Ff]alse|TRUE|FALSE|None|null|nil)\b"
QUOTED = r"""(?:"[^"\n]{0,200}+"|'[^'\n]{0,200}+')"""
BARE = r"[\w./~@][\w./:@%+~?=&-]{0,200}+"
"""A text without quotes, as configuration files have them."""

_NUMBER = regex(NUMBER, re.ASCII)
_KEYWORDS = {"true": "true", "false": "false", "none": "null", "null": "null", "nil": "null"}
_PLAIN = regex(r"(?:-?[A-Za-z\d]|\.{0,2}/)[\w./:%+-]{0,60}(?<!_)", re.ASCII)
_GENERATED = regex(r"(?=[A-Za-z]*\d)(?=\d*[A-Za-z])[A-Za-z\d]{12}")
_SECRET_NAME = regex(r"(?i)secret|pass|pwd?(?![a-z])|credential|salt|dsn|webhook|(?:key|token|auth|pin)(?![a-z])")
_MEASURE = regex(r"(?i)max|min|len|size|count|limit|ttl|time|expir|age|rounds|budget|sec(?!ret)|days|hours|_ms")


def unquoted(literal: str) -> str:
    return literal[1:-1] if literal[:1] in ("'", '"') else literal


def meaning(literal: str) -> str:
    """One spelling for `60,000`, `6e4` and `"60000"`, and for `true` and `True`."""
    text = unquoted(literal)
    if not _NUMBER.fullmatch(text):
        return _KEYWORDS.get(text.lower(), text)
    digits = (factor.strip() for factor in re.split("[*×]", re.sub("[,_-](?<![eE]-)", "", text)))
    number = prod((Decimal(int(each + "0", 16) // 16 if "x" in each.lower() else each) for each in digits), start=1)
    return format(Decimal(-number if text[0] == "-" else number).normalize(), "f")


def is_number(literal: str) -> bool:
    return bool(_NUMBER.fullmatch(unquoted(literal)))


def may_be_secret(name: str, literal: str) -> bool:
    """It errs towards yes, since all that is lost is a warning."""
    if meaning(literal) in _KEYWORDS or (is_number(literal) and _MEASURE.search(name)):
        return False
    return bool(_SECRET_NAME.search(name) or (not is_number(literal) and _GENERATED.search(literal)))


def fit_to_show(name: str, literal: str) -> str:
    """A literal of the code without its quotes, or nothing if it is long, could be markup or may be a secret."""
    text = unquoted(literal)
    if "*" in text and is_number(text):
        text = meaning(text)
    return text if _PLAIN.fullmatch(text) and not may_be_secret(name, text) and is_spotless(text) else ""


def spelled_like(model: str, value: str) -> str:
    """A value with the quotes, the digit groups or the capitals of the literal that it replaces."""
    old, new = unquoted(model), meaning(value)
    if is_number(old) and is_number(value):
        separator = next((sign for sign in ",_" if sign in old), "")
        value = f"{Decimal(new):,f}".replace(",", separator)
    elif {meaning(old), new} == {"true", "false"}:
        value = new.upper() if old.isupper() else new.title() if old.istitle() else new
    return value if old == model else f"{model[0]}{value}{model[0]}"
