"""Judges whether a value looks like a password. The weaker its tie to a label, the more its own shape must show."""

import re

from memls.safety.labels import names_a_secret
from memls.safety.placeholders import is_name, is_stand_in, is_wordy, looks_generated
from memls.text.patterns import regex

# Scripts that put no space between a value and the rest of the sentence: Thai, Japanese, Chinese and Korean.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"

_DATED_WORDS = r"(?:[A-Za-z]++[-_])++[0-9]{2,4}!?"
_WORD_AND_NUMBER = r"(?=.{7})(?:(?:[A-Z][a-z]++[-_]){2,}+|[^\W\d_]{3,}+[!@#$%&*_.]?)[0-9]{2,}+[!@#$%&*?]*+"
_MIXED = r"(?=.*[a-z])(?=.*[A-Z])(?=.*[0-9])"
_WITH_SYMBOL = rf"(?:{_MIXED}(?=.*[!@#$%^&*])|(?=.*[^\W\d_])(?=.*[0-9])(?=.*!))[\w!@#$%^&*+?.~=-]{{8,64}}"
# Where a symbol has a meaning.
_NOTATION = "|".join(
    (
        r"[\w.-]+(?:@v?[0-9]{1,2}(?:\.\w+)*|#[a-z_]+|\$[0-9])",  # versions, members
        r"[\w.-]+#(?!20[0-9]{2})L?[0-9]+(?:-L[0-9]+)?",  # issues and lines, where a password would have a year
        r".*&(?:#x?[0-9][0-9A-Fa-f]*|amp|quot|nbsp|lt|gt)",  # HTML entities
        r"[@#$&*!][\w.-]+|[\w.-]+\*",  # mentions, variables, patterns
        r"\w+![A-Z]{1,2}[0-9]{1,3}|[a-z-]+![0-9]{1,3}",  # spreadsheet cells, merge requests
        r".*(?:%[2-7][0-9A-F]|\.[a-z]{1,4}[#@]|[A-Za-z]{3}=[^=]|[=!]=.).*",  # addresses, assignments, comparisons
    )
)

_REACH = 200
_PLAIN_WORDS = regex(r"(?:[^\W\d]|[.-]){1,64}+(?:123)?")
_WORD = regex(r"[A-Z]?[a-z]{2,}+|[A-Z]{2,}(?![a-z])")
_LABEL = regex(r"pass|pw|secret")
_USER_NAME = regex(r"(?i)(?:user(?:name)?|login)\W{1,6}([\w.-]++)")


def could_be_password(value: str, literal: bool = False) -> bool:
    """Whether a label's own value could be a password.

    Plain words count only as a `literal`, since otherwise they are prose or a type.
    """
    if len(value) < 6 or re.compile(r"\s").search(value) or is_stand_in(value):
        return False
    if value.isdigit():
        return True
    if not value.isascii():
        return _could_be_in_another_script(value) or (literal and _is_one_word(value))
    if not re.compile("[A-Za-z]").search(value):
        return False
    if is_wordy(value.rstrip("!?")) or not re.compile(r"[0-9]|\w[!@#$%^&*]").search(value):
        # `wrong_password` and its like name a password rather than being one.
        literal = literal and "password" not in value.lower()
        return literal or looks_generated(value) or bool(re.compile(_DATED_WORDS).fullmatch(value))
    return True


def is_likely_password(value: str) -> bool:
    """Whether a value is likely to be a password, where it stands in a place that could also hold a name."""
    if re.compile(_WORD_AND_NUMBER).fullmatch(value) and not value.isupper():
        return could_be_password(value)
    return is_random_password(value) or is_complex_password(value)


def is_random_password(value: str) -> bool:
    """Whether the value has digits and letters of both cases that spell nothing. Ids and hashes have only one case."""
    if not re.compile(rf"{_MIXED}[A-Za-z0-9]{{8,40}}").fullmatch(value) or is_name(value):
        return False
    return len(re.compile("[0-9]+").findall(value)) > 1 and not is_stand_in(value)


def is_complex_password(value: str) -> bool:
    """Whether the value has letters, digits and a symbol, as password rules demand. Little else is written that way."""
    if not re.compile(_WITH_SYMBOL).fullmatch(value) or re.compile(_NOTATION).fullmatch(value):
        return False
    return could_be_password(value)


def _is_one_word(value: str) -> bool:
    """In a script without spaces, one word cannot be told from a sentence."""
    return value.isalpha() and not re.compile(f"[{UNSPACED}]").search(value)


def _could_be_in_another_script(value: str) -> bool:
    # Without spaces a whole sentence looks like one value, and sentences hold small numbers.
    if re.compile(f"[{UNSPACED}]").search(value):
        return re.compile(r"[^\W\d][!@#$%&*_-]?[0-9]{4,}+[!@#$%&*]*\Z").search(value) is not None
    # A number with a unit or a range starts with its digits.
    return re.compile(r"[^\W\d].*\d|\d{3,}+[^\W\d]").match(value) is not None


def restates_surroundings(text: str, start: int, end: int) -> bool:
    """Whether the value is like `shop-pass` beside `shop-user`, or is the user name over again."""
    value = text[start:end]
    if not _PLAIN_WORDS.fullmatch(value):
        return False
    if not value.isascii():
        # A form's caption or hint, in the user's language.
        return names_a_secret(value)
    around = f"{text[max(0, start - _REACH) : start]}\0{text[end : end + _REACH]}"
    if value in _USER_NAME.findall(around):
        return True
    if not _LABEL.search(value.lower()):
        return False
    # A second copy of a real password must not vouch for the first.
    words = {word.lower() for word in _WORD.findall(around.replace(value, " "))}
    own = sorted((word for word in words if word in value.lower() and not is_stand_in(word)), key=len, reverse=True)
    rest = value.lower()
    for word in own:
        rest = rest.replace(word, "-")
    return is_stand_in(rest)
