"""The web addresses, hosts and mail addresses in a text, each in one spelling."""

import re
from collections.abc import Iterator
from zlib import crc32

from memls.text.patterns import regex

ADDRESS_MARK = "0at"
"""How the word that stands for an address begins."""

_ADDRESS = regex(
    r"(?<![\w.+-])(?P<scheme>[a-z]{2,12}+://)?(?:(?P<user>[\w.+:-]{1,64}+)@)?"
    r"(?P<host>[a-z\d][\w-]{0,62}+(?:\.[a-z\d][\w-]{0,62}+){1,12}+)(?P<port>:\d{1,5})?"
    r"(?P<path>/[\w.~%+=:@!$&,;/-]{0,400}+)?",
    re.ASCII | re.IGNORECASE,
)
_NUMBERS = regex(r"(?:\d{1,3}\.){3}\d{1,3}")
_USUAL_ENDINGS = """
com org net edu gov io dev app ai co info biz xyz top site online tech cloud tools blog email link club shop store page
wiki news live me tv eu us uk de fr es it nl be ch at se no dk fi cz hu ro gr pt ie tr ua ru cn jp kr tw hk sg th vn in
au nz ca br mx ar cl za ir il example invalid onion
"""
_ENDINGS = frozenset(_USUAL_ENDINGS.split())
"""Without a scheme or a user, only these tell a host from a file or a name in code. `.py` and `.md` are not here."""
_EVERYBODYS = regex(
    r"(?:[\w-]+\.)*(?:github\.com|githubusercontent\.com|gitlab\.com|bitbucket\.org|npmjs\.(?:com|org)|pypi\.org"
    r"|crates\.io|docker\.(?:com|io)|google\.com|stackoverflow\.com|wikipedia\.org)"
    r"|(?:www\.)?example\.(?:com|org|net)|127\.0\.0\.1|0\.0\.0\.0|asp\.net|socket\.io"
)
"""Such a host says nothing without its path."""


def addresses_in(text: str) -> Iterator[str]:
    """A web address gives both itself and its host."""
    for found in _ADDRESS.finditer(text):
        if whole := _spelled(found):
            host = found["host"].lower().removeprefix("www.")
            if whole != host:
                yield whole
            if not (_EVERYBODYS.fullmatch(host) or "@" in whole.partition("/")[0]):
                yield host


def with_addresses_as_words(text: str) -> str:
    def as_word(found: re.Match[str]) -> str:
        return f" {ADDRESS_MARK}{crc32(whole.encode()):08x} " if (whole := _spelled(found)) else found[0]

    return _ADDRESS.sub(as_word, text)


def _spelled(found: re.Match[str]) -> str:
    """Empty for what only looks like an address, such as `setup.py` or `left-pad@1.3.0`."""
    host = found["host"].lower().removeprefix("www.")
    ending = host.rpartition(".")[2]
    if found["user"] and not found["scheme"] and ending.isalpha():
        return f"{found['user'].lower().rpartition(':')[2]}@{host}"
    if not (found["scheme"] or ending in _ENDINGS or _NUMBERS.fullmatch(host)):
        return ""
    return host + (found["path"] or "").rstrip(".,:;!/").lower().removesuffix(".git")
