"""Secrets that are assigned to a label, or that follow an authorization scheme."""

import re
from collections.abc import Iterator

from memls.safety.labels import LOGIN, Label
from memls.safety.passwords import UNSPACED, could_be_password, is_complex_password, is_likely_password
from memls.safety.placeholders import is_stand_in, looks_generated

# The end of a label that goes on after its keyword, as in `TOKEN_PROD` and `**Password (admin)**`.
_LABEL_END = r"(?:_(?:prod|production|staging|dev|live|[0-9]))?(?: ?[(（][\w ]{1,20}[)）])?[*_`\"'\]]{0,4}+"
_SIGN = r"(?:: (?:str|string))?[^\S\r\n]{0,40}+(?P<sign>:=|=>|=(?!=)|:(?!:)|[：＝|])(?:[*_]{1,2}(?=[ \t]))?"
_OWNER = r"(?: (?:for|to|of|on|für|voor|pour|de|du|del|do|da|di|para|per|от|для|к)(?: [\w.@/`'()-]{1,40}+){1,4}?)?"
_VERB = (
    r"(?: (?:(?:is|was|has been) )?(?:now |(?:set|reset|changed|rotated|defaults) to |is |was )"
    r"| (?:ist|lautet|est|es|é|è|är|er|to|là|adalah|это|هي|هو) |(?: is| was| ist| lautet| est| es| é| )?: )"
)
_PARTICLE = r" ?(?:(?:[就都]?是|为|為|は|는|은)[:：、]?)"
_LINK = (
    rf"(?i){_LABEL_END}(?:{_SIGN}|(?P<tag>>)|{_OWNER}{_VERB}|{_PARTICLE}|(?P<gap> (?:[-–—→] |-> )?))[^\S\r\n]{{0,40}}+"
)
# A shell's fallback, as in `${TOKEN:-value}`.
_FALLBACK = r"(?<=\w:)-"
_QUOTED_VALUE = (
    r"""(?:\*\*)?(?:"([^"\r\n]{1,4096}+)"|'([^'\r\n]{1,4096}+)'|`([^`\r\n]{1,4096}+)`"""
    r"|[“‘„«「]([^“‘„«「”’»」\r\n]{1,4096}+)[”’“»」])"
)
# Where a bare value gives way to the next parameter, table cell or closing tag.
_NEXT_FIELD = r"[&;,][A-Za-z_][\w .-]{0,30}=|&amp;|</|<br|-->|\|(?!\S)|\\n|\]\("
# A script without spaces goes on with its sentence right after a value.
_VALUE_STOP = rf"[^\w!#-&(-_a-~]|(?<=[!-~])[{UNSPACED}]|{_NEXT_FIELD}"
_TRAILING = ".,;:)]}>*\\"
# A name of several words that ends a statement or says what it holds.
_VARIABLE = (
    r"[a-z]++[0-9]?(?:[A-Z_][a-z]++[0-9]?)++"
    r"(?:(?<=[a-z])[,;)]++(?![^\r\n])|(?i:(?<=pass)|(?<=password)|(?<=pwd)|(?<=hash))(?![\w!@#$%^&*]))"
)
SCHEME_KEYWORDS = ("bearer", "authorization")
_SCHEME = r"bearer|authorization[\"'*:= ]{1,8}(?:basic|token|bot|apikey)"
_SCHEME_VALUE = r"[ \t]{1,4}+([A-Za-z0-9_+/=.~-]{12,}+)"
_REACH = 32


def find_assigned(text: str, labels: list[Label]) -> Iterator[tuple[int, int, str]]:
    # Skipping labels inside a value already judged keeps the scan linear.
    judged: dict[str, int] = {}
    for label in labels:
        if label.category == LOGIN or label.start < judged.get(label.category, 0):
            continue
        if not (link := re.compile(_LINK).match(text, label.end)):
            continue
        before = text[max(0, label.start - _REACH) : label.start]
        is_loose = bool(link["gap"]) and not re.compile(r"--[a-z-]*\Z").search(before)
        if is_loose and label.category != "password":
            continue
        start, end, quoted = _value_at(text, link.end())
        judged[label.category] = start if quoted else end
        if link["sign"] == "|" and not quoted and "|" in text[start:end]:
            end = text.index("|", start)
        value = text[start:end]
        if label.category != "password":
            real = (looks_generated(value) or is_complex_password(value)) and not is_stand_in(value)
        elif is_loose:
            real = _is_adjacent_password(before, value, quoted)
        else:
            real = _is_assigned_password(text, label, link, start, end)
        if real:
            yield start, end, label.category


def find_authorizations(text: str, lowered: str, keywords: list[tuple[int, str]]) -> Iterator[tuple[int, int, str]]:
    for offset, keyword in keywords:
        scheme = keyword in SCHEME_KEYWORDS and re.compile(_SCHEME).match(lowered, offset)
        if scheme and (found := re.compile(_SCHEME_VALUE).match(text, scheme.end())):
            value = found[1].rstrip(".")
            if looks_generated(value) and not is_stand_in(value):
                yield found.start(1), found.start(1) + len(value), "token"


def _value_at(text: str, offset: int) -> tuple[int, int, bool]:
    """The span of the value that starts here, and whether it is quoted."""
    found = re.compile(_QUOTED_VALUE).match(text, offset)
    if found and found.lastindex:
        return *found.span(found.lastindex), True
    opening = re.compile(rf"\*\*(?=[^*])|{_FALLBACK}").match(text, offset)
    start = opening.end() if opening else offset
    stop = re.compile(_VALUE_STOP).search(text, start)
    value = text[start : stop.start() if stop else len(text)]
    # An ellipsis says that the value was cut short, which `is_stand_in` needs to see.
    if stop and stop[0] == "…":
        return start, stop.end(), False
    return start, start + len(value if value.endswith("...") else value.rstrip(_TRAILING) or value), False


def _is_adjacent_password(before: str, value: str, quoted: bool) -> bool:
    """Whether the word straight after a label is a password.

    Without a sign or a verb between them, it is mostly just the rest of the sentence.
    """
    is_given = re.compile(r"(?i)\b(?:with|using) (?:the )?\Z").search(before) is not None
    if (quoted or is_given) and not value.isupper():
        return could_be_password(value, literal=quoted and is_given and value.isalpha())
    return is_likely_password(value)


def _is_assigned_password(text: str, label: Label, link: re.Match[str], start: int, end: int) -> bool:
    value, quote = text[start:end], text[start - 1]
    if link["tag"]:
        return text.startswith("</", end) and could_be_password(value, literal=True)
    if quote in "`\"'" and text[label.start : label.end].lower() == "passphrase" and " " in value:
        return re.compile(r"[a-z]{3,}+(?: [a-z]{3,}+){3,}").fullmatch(value) is not None and not is_stand_in(value)
    if quote == "`":
        # A code span may hold a field's name or type, but hardly one after "password:" that is a single plain word.
        return could_be_password(value, literal=link["sign"] != "|" and value.isalpha() and value.islower())
    if quote in "\"'":
        return could_be_password(value, literal=link["sign"] not in (None, "|"))
    if link[0].endswith("=") and " " not in link[0] and text[label.start : link.end()].isupper():
        return could_be_password(value, literal=True)
    return not re.compile(_VARIABLE).match(text, start) and could_be_password(value)
