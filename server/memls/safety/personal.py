"""Finds contact details: memory may hold them, but the user should know."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memls.safety.characters import ascii_view, shape_table
from memls.text.keywords import offsets_of

_LOCAL_PART = r"(?<![A-Za-z0-9._%+-])[._]*+([A-Za-z0-9][A-Za-z0-9._%+-]*+)\Z"
_LONGEST_LOCAL_PART = 64
# A colon and a path after the host make it a remote.
_DOMAIN = r"@((?:[A-Za-z0-9][A-Za-z0-9-]{0,62}+\.){1,8}[A-Za-z]{2,24}+)(?![A-Za-z0-9@(-]|\.[A-Za-z0-9]|:[\w~/]|/\w)"
_LOGIN_BEFORE = r"(?:://[^\s/]*|\b(?:ssh|scp|sftp|rsync|mosh|ssh-copy-id)(?: +-\w+(?: +[^\s@-]\S*)?)* +|[/\\])\Z"
_NOBODY = (
    r"git|hg|root|ubuntu|ec2-user|user|username|you|your[\w.-]*|name|email|someone|foo|bar|test"
    r"|.*(?:no-?reply|do-?not-?reply).*"
    r"|admin|support|team|info|hello|help|contact|sales|billing|security|privacy|abuse|press|jobs|office|ops|dev"
    r"|alerts?|notifications?|postmaster|webmaster|bot|attacker"
)
_NOWHERE = (
    r"(?:.*\.)?(?:example|noreply|domain|your-?\w+|my-?(?:company|domain|site|app)|company|test|foo|bar|host|evil)\..*"
    r"|.*\.(?:example|test|invalid|localhost|local|internal|gserviceaccount\.com|service|socket|timer"
    r"|png|jpe?g|gif|svg|webp|js|mjs|ts|css|json|md|txt|patch|tgz|ya?ml|html|x)|[0-9.]+\.[a-z]+|openssh\.com"
)

_DIGITS = shape_table(d="0123456789")
_NUMBER_END = r"(?![\w]|[-.:/][0-9])"
_INTERNATIONAL = (
    rf"\+(?<![\w+/=.]\+)[1-9][0-9]{{0,14}}+(?:[ .-]?\([0-9]{{1,4}}\))?(?:[ .-]?[0-9]{{1,10}}+){{0,6}}+{_NUMBER_END}"
)
_NORTH_AMERICAN = (
    rf"(?<![\w./+=#-])(?:1-)?(?:\([2-9][0-9]{{2}}\) ?[2-9][0-9]{{2}}[ .-]|[2-9][0-9]{{2}}([.-])[2-9][0-9]{{2}}\1)"
    rf"[0-9]{{4}}{_NUMBER_END}"
)
_PHONE_LABELS = ("phone", "tel", "mobile", "cell", "fax", "whatsapp", "call ")
_LABELLED_PHONE = (
    r"(?i:\b(?:phone|telephone|tel|mobile|cell|fax|whatsapp|call (?:me|her|him|them) (?:on|at))"
    r"(?:[ _]number)?(?: is)?)[*_\"':.= \t]{1,8}+"
    rf"(\(?[0-9]{{2,12}}+\)?(?:[ .-]?[0-9]{{2,8}}+){{0,5}}+){_NUMBER_END}"
)
# Dates, decimals, and the numbers set aside for fiction.
_NOT_A_PHONE = r"^[0-9]{4}-[0-9]{2}-[0-9]{2}|^\+?[0-9]+\.[0-9]+$|555[ .-]?01[0-9]{2}$|123[ .-]?456[ .-]?789|0{6}"

_STREET_TYPES = (
    "Street|St|Avenue|Ave|Road|Rd|Boulevard|Blvd|Lane|Ln|Drive|Dr|Court|Ct|Place|Terrace|Parkway|Pkwy|Square|Way"
    "|Crescent"
)
_STREET = (
    r"(?<![\w.,:/#$-])[0-9]{1,5}[A-Ba-b]? (?:[NSEW]{1,2}\.? )?"
    r"(?:(?!(?:The|A|An|One|Two|In|On|To|Of|For|Google|Hard|Flash|Supreme|Wall|Test|Best|First|Right)\b)"
    rf"(?:[A-Z][a-z'’]{{1,20}}+|[0-9]{{1,3}}(?:st|nd|rd|th)) ){{1,3}}(?:{_STREET_TYPES})\b(?![-'’]\w)"
    r"(?:,? (?:Apt|Apartment|Suite|Unit)\.? #?\w{1,6})?"
)
_CONTINENTAL_STREET = (
    r"\b[A-ZÄÖÜ][a-zäöüß]{2,30}(?:straße|strasse|str\.|straat|gasse|gatan) [0-9]{1,4}[a-z]?\b"
    r"|\b[0-9]{1,4},? (?:rue|boulevard|avenue) (?:de la |de |du |des )?[A-ZÉ][\w-]{1,30}"
)
# Patterns that start with a literal scan many times faster than the full ones.
_STREET_HINT = rf" (?:{_STREET_TYPES})\b"
_CONTINENTAL_HINT = r" (?:[0-9](?<=[a-z.] [0-9])|rue |boulevard |avenue )"
_EXAMPLE_STREET = r"1234? (?:Main|Fake|Any)|\d+ (?:Example|Sample) "


class Personal(NamedTuple):
    start: int
    end: int
    category: str


def find_personal_data(text: str) -> list[Personal]:
    """The e-mail addresses, phone numbers and street addresses in `text`. They are sorted and never overlap."""
    findings: list[Personal] = []
    for found in sorted((*_emails(text), *_phones(text), *_streets(text))):
        if not findings or found.start >= findings[-1].end:
            findings.append(found)
    return findings


def _emails(text: str) -> Iterator[Personal]:
    for at in offsets_of("@", text):
        domain = re.compile(_DOMAIN).match(text, at)
        local = domain and re.compile(_LOCAL_PART).search(text, max(0, at - _LONGEST_LOCAL_PART), at)
        if not domain or not local:
            continue
        start = local.start(1)
        if not (
            re.compile(_NOBODY).fullmatch(local[1].lower())
            or re.compile(_NOWHERE).fullmatch(domain[1].lower())
            or re.compile(_LOGIN_BEFORE).search(text, max(0, start - 80), start)
        ):
            yield Personal(start, domain.end(), "e-mail address")


def _phones(text: str) -> Iterator[Personal]:
    digits = ascii_view(text).translate(_DIGITS, b" .-()")
    # Every date has eight digits, so a number that short counts only beside its label.
    if b"d" * 10 not in digits and not (b"d" * 7 in digits and _has_phone_label(text.lower())):
        return
    for pattern, group, fewest_digits in ((_INTERNATIONAL, 0, 10), (_NORTH_AMERICAN, 0, 10), (_LABELLED_PHONE, 1, 7)):
        for found in re.compile(pattern).finditer(text):
            number = found[group]
            if fewest_digits <= sum(map(str.isdigit, number)) <= 15 and not re.compile(_NOT_A_PHONE).search(number):
                yield Personal(*found.span(group), "phone number")


def _has_phone_label(lowered: str) -> bool:
    return any(label in lowered for label in _PHONE_LABELS)


def _streets(text: str) -> Iterator[Personal]:
    for hint, pattern in ((_STREET_HINT, _STREET), (_CONTINENTAL_HINT, _CONTINENTAL_STREET)):
        if not re.compile(hint).search(text):
            continue
        for found in re.compile(pattern).finditer(text):
            if not re.compile(_EXAMPLE_STREET).match(found[0]):
                yield Personal(*found.span(), "street address")
