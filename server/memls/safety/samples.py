"""Tells a sample's password by its words, which only repeat its label and the names around it."""

from memls.safety.labels import names_a_secret
from memls.safety.placeholders import is_stand_in
from memls.text.patterns import regex

_REACH = 200
_PLAIN_WORDS = regex(r"(?:[^\W\d]|[.-]){1,64}+(?:123)?")
_WORD = regex(r"[A-Z]?[a-z]{2,}+|[A-Z]{2,}(?![a-z])")
_LABEL = regex(r"pass|pw|secret")
_USER_NAME = regex(r"(?i)(?:user(?:name)?|login)\W{1,6}([\w.-]++)")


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
