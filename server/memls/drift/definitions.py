"""The literals that a file gives a name: as a constant, a field, a key, or a default."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from memls.drift.code_names import without_comments
from memls.drift.literals import BARE, KEYWORD, NUMBER, QUOTED
from memls.text import paths
from memls.text.patterns import regex

ANNOTATION = r"""(?:\??[ \t]*+:[ \t]*+(?:[\w.&|?' ]|\[[^\n=]{0,80}\]|<[^<>\n=]{0,80}>){1,60}?| [a-z]\w{2,8})?"""
"""The type between a name and its `=`."""
DECLARATION = (
    r"(?:(?:export|pub(?:\(\w+\))?|public|private|protected|internal|static|final|readonly|const|constexpr|let|var|val"
    r"|mut|local|declare|ENV|ARG)[ \t]++){1,5}+(?:[\w.<>\[\]?]{1,40}+[ \t]++(?=[\w$]))?"
)
"""The keywords and the type before a name."""
HEADER = r"\b(?:def|function|fun|func|fn|constructor|class|public|private|protected)\b[^()\n]{0,100}+\("
"""What comes before a function's parameters."""

_LONGEST_LINE = 400
_WITH_BARE_TEXTS = regex(r"(?i)\.(?:ya?ml|ini|cfg|conf|properties|sh|mk)$|(?:^|\.)(?:env|vars)\b|dockerfile|makefile")
_ENDING = r"(?:_?[fiu](?:8|16|32|64|size)|[fFLlUudDmn]{1,2})?(?=[ \t]*+(?:[,;)}\]]|as |$))"
# What stands between the name and the value.
_FORMS = (
    r"""(?:^[ \t]*+(?:{declaration})?(?:self\.|this\.|[$@])?["']?{name}["']?|{header}.*?(?<![\w.]){name}){annotation}"""
    r"[ \t]*+(?:[:?]?=|=>)[ \t]*+(?:(?:\w+\.)?[Ff]ield\((?:default ?= ?)?)?",
    r"""(?:^[ \t]*+|[{{,][ \t]*+)["']?{name}["']?[ \t]*+:[ \t]*+""",
    r"^[ \t]*+(?:#[ \t]*define|ENV)[ \t]++{name}[ \t]++",
    r"^[ \t]*+- {name}=",
    # The fallback of an environment variable.
    r"""(?i:env)[\w.:]{{0,20}}+\(["']{name}["'], ?(?:default ?= ?)?""",
    r"""(?i:env)[\w.:(\["']{{1,20}}?{name}["')\]]{{0,3}}+ ?(?:\|\||\?\?|or) ?""",
    r"\$\{{{name}:?[-=]",
)


class Definition(NamedTuple):
    literal: str
    line: int


def definitions_of(name: str, path: str, text: str) -> list[Definition]:
    """Those whose value is computed are left out, and so are the arguments of a call on one line."""
    if name not in text:
        return []
    pattern = _pattern(name, bool(_WITH_BARE_TEXTS.search(paths.name(path))))
    return [
        Definition(found["literal"], text.count("\n", 0, start) + 1)
        for start, line in _lines_with(name, text)
        if len(line) <= _LONGEST_LINE
        for found in pattern.finditer(without_comments(line).rstrip())
    ]


def _lines_with(name: str, text: str) -> Iterator[tuple[int, str]]:
    """Each line that holds the name, with its offset."""
    end = 0
    while (found := text.find(name, end)) >= 0:
        start, end = text.rfind("\n", 0, found) + 1, text.find("\n", found) + 1 or len(text)
        yield start, text[start:end].removesuffix("\n")


@lru_cache(maxsize=64)
def _pattern(name: str, has_bare_texts: bool) -> re.Pattern[str]:
    parts = {"name": re.escape(name), "declaration": DECLARATION, "header": HEADER, "annotation": ANNOTATION}
    forms = "|".join(form.format(**parts) for form in _FORMS)
    bare = f"|{BARE}" if has_bare_texts else ""
    return re.compile(rf"(?:{forms})(?P<literal>{NUMBER}|{KEYWORD}|{QUOTED}{bare}){_ENDING}")
