"""Keeps the text of a converted source from being read as Markdown or HTML.

Unlike `text.prose.literal`, it takes a text piece by piece, so it keeps spacing and does not trust a pair of backticks.
"""

import re

from memls.text.patterns import regex

BLOCK_START = regex(r"^\s*(?:\d+(?=[.)](?:\s|$))|(?=[#>+=~|:-]))")
_ACTIVE = regex(r"[\\\[\]`*]|<(?![\s=])|(?<![\w-])_++|(?<!_)_++(?![\w-])|&(?=#?\w+;|#?\w*$)|~(?=~)|%(?=%)")


def escaped(text: str) -> str:
    return _ACTIVE.sub(lambda found: "".join(f"\\{sign}" for sign in found[0]), text)


def at_line_start(markdown: str) -> str:
    """Escape the sign that would open a heading, a list or another block."""
    return BLOCK_START.sub(r"\g<0>\\", markdown)


def backticks(code: str, least: int) -> str:
    """A run of backticks that nothing in `code` can close."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", code))])


def fenced(code: str, language: str = "") -> str:
    fence = backticks(code, 3)
    return f"{fence}{language}\n{code}\n{fence}"
