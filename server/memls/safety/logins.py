"""Passwords that come with a user name: in a pair, an address or a command line."""

import re
import string
from collections.abc import Iterator

from memls.safety.characters import shape_table
from memls.safety.labels import LOGIN, Label
from memls.safety.passwords import could_be_password, is_complex_password, is_likely_password
from memls.safety.placeholders import is_stand_in

_URL_PASSWORD = r"://([^\s:/@\[\]]{0,128}+):([^\s/?`\"]{1,256})@[\w\[]"

# The user name may be missing, or stand elsewhere in the sentence.
_PAIR = (
    r"(?<![A-Za-z0-9_.@+/:\\-])(?P<user>[`\"']?[A-Za-z][A-Za-z0-9_.@+-]{1,63}+[`\"'*]{0,3}+(?: ?/ ?|:)[`\"'*]{0,3}+)?"
    r"(?P<password>(?!-)(?:[A-Za-z0-9_!@#$%^&+-]|[*?](?=[A-Za-z0-9])){7,64}+)(?![A-Za-z0-9/\\(=:…]|\.[A-Za-z0-9.])"
)
_PAIR_REACH = 80
_LONGEST_PAIR = 140
# Paths and image tags have a pair's shape too, but no one logs in "as" one.
_INTRODUCTION = r"(?i)[\s*]*+[:：(=][\s*]*+|[^\n]*\b(?:as|with|using|are|is):? "
# `user`/`password` and `user:password` need no word to announce them.
_SPANS_PAIR = r"`[\w.@+-]{2,64}+(?:` ?[/:] ?`|:| / )([^`\s]{8,64}+)`"
# Nor does any other pair, if its password is complex.
_PASSWORD_CHARACTERS = shape_table(w=string.ascii_letters + string.digits + "_+-", s="!@#$%^&")
_USER_BEFORE = r"(?<![^\s(`\"'*])[A-Za-z][\w.@+-]{1,63}+(?: / |[/:])\Z"
_GOES_ON = r"[^\s,;.)`\"'*]|\.\w"

# It starts at the dash and looks back for the space, because a search stops at every first character.
_OPTION = (
    r"(-(?<= -)(?:[uUpPaw]|-user|-auth))([ =]?)"
    r"""(?:"([^"\s]{1,256}+)"|'([^'\s]{1,256}+)'|([^\s`"']{1,256}+))"""
)
# Keyed by an option and what follows it: the programs that take a password there.
_PROGRAMS = {
    "-p": "mysql|mysqldump|mysqladmin|mariadb|sshpass",
    "-p ": "sshpass|login|mongo|mongosh|mongodump|mongorestore|cypher-shell",
    "-P ": "sqlcmd|bcp|mosquitto_[ps]ub|ipmitool",
    "-a ": "redis-cli|valkey-cli",
    "-w ": "ldap[a-z]+",
}
# These take `user%password`.
_SAMBA = "smb[a-z]+|rpcclient|samba-tool|net|winexe|wmic"
# Up to the option, without the start of another command. A backslash continues the line.
_ARGUMENTS = r"(?: (?:[^\n|;&`]|(?<=\\)\n|(?<=\\\r)\n)*)?\Z"
_COMMAND_REACH = 200


def find_logins(text: str, view: bytes, labels: list[Label]) -> Iterator[tuple[int, int, str]]:
    for spans in (_in_addresses(text), _in_pairs(text, labels), _in_bare_pairs(text, view), _in_commands(text)):
        yield from ((start, end, "password") for start, end in spans)


def _in_addresses(text: str) -> Iterator[tuple[int, int]]:
    if "@" in text:
        for found in re.compile(_URL_PASSWORD).finditer(text):
            if len(found[2]) >= 4 and found[2] != found[1] and not is_stand_in(found[2]):
                yield found.span(2)


def _in_pairs(text: str, labels: list[Label]) -> Iterator[tuple[int, int]]:
    yield from (pair.span(1) for pair in re.compile(_SPANS_PAIR).finditer(text) if is_complex_password(pair[1]))
    for offset in (label.end for label in labels if _announces_pair(text, label)):
        limit = offset + _PAIR_REACH + _LONGEST_PAIR
        if not re.compile("[0-9]").search(text, offset, limit):
            continue
        for pair in re.compile(_PAIR).finditer(text, offset, limit):
            if pair.start() > offset + _PAIR_REACH:
                break
            is_introduced = pair["user"] and re.compile(_INTRODUCTION).fullmatch(text, offset, pair.start())
            if (is_likely_password if is_introduced else is_complex_password)(pair["password"]):
                yield pair.span("password")


def _in_bare_pairs(text: str, view: bytes) -> Iterator[tuple[int, int]]:
    # Few words have a symbol, so the search starts there.
    shape, end = view.translate(_PASSWORD_CHARACTERS) + b".", 0
    while (symbol := shape.find(b"ws", end)) >= 0:
        start, end = shape.rfind(b".", 0, symbol) + 1, shape.find(b".", symbol)
        value, separator = text[start:end], text[start - 1 : start]
        # `owner/name#branch` and `scope/name@version` are no pairs.
        if separator == "/" and ("#" in value or "@" in value):
            continue
        # Several words with hyphens are a file's name or a slug, whatever symbol is among them.
        if value.count("-") > 1:
            continue
        if is_complex_password(value) and not re.compile(_GOES_ON).match(text, end):
            if re.compile(_USER_BEFORE).search(text, max(0, start - _PAIR_REACH), start):
                yield start, end


def _announces_pair(text: str, label: Label) -> bool:
    # "Credentials" announces a pair. After the word "secret", `a/b` is a namespace and a name.
    return label.category in ("password", "secret", LOGIN) and text[label.start : label.end].lower() != "secret"


def _in_commands(text: str) -> Iterator[tuple[int, int]]:
    for found in re.compile(_OPTION).finditer(text):
        start, end = found.span(found.lastindex or 0)
        if found[1] in ("-u", "-U", "--user", "--auth"):
            is_samba = _is_argument_of(_SAMBA, text, found.start() - 1)
            user, _, password = text[start:end].partition("%" if is_samba or found[1] == "-U" else ":")
            if not password or password == user:
                continue
            # Other programs take `user:group` here.
            is_request = is_samba or _is_argument_of("curl", text, found.start() - 1)
            if could_be_password(password, literal=True) if is_request else is_complex_password(password):
                yield end - len(password), end
        elif (programs := _PROGRAMS.get(found[1] + found[2])) and _is_argument_of(programs, text, found.start() - 1):
            if could_be_password(text[start:end]):
                yield start, end


def _is_argument_of(programs: str, text: str, offset: int) -> bool:
    command = re.compile(rf"(?<![\w-])(?:{programs}){_ARGUMENTS}")
    return command.search(text, max(0, offset - _COMMAND_REACH), offset) is not None
