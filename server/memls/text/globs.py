"""Matching globs in the syntax of `.gitignore`, extended with braces."""

import re
from functools import lru_cache

from memls.text.patterns import regex

_TOKEN = regex(r"(?:\*\*/)+|\*+|\?|\[!?[^\]/]+\]|[{},]|[^*?\[{},]+|\[")
_MOST_WILDCARDS = 12


def matches(glob: str, path: str) -> bool:
    """Whether `glob` matches the relative `path`, or a folder above it. Without a `/` it matches at any depth."""
    return bool(_pattern(glob).fullmatch(path))


@lru_cache(maxsize=1024)
def _pattern(glob: str) -> re.Pattern[str]:
    anywhere = "" if "/" in glob.rstrip("/") else "(?:.*/)?"
    body = translate(glob.removeprefix("./").strip("/"))
    return re.compile(f"{anywhere}{body}(?:/.*)?", re.DOTALL)


def translate(glob: str) -> str:
    """The regular expression for a glob.

    A malformed glob, or one with too many wildcards to match in time, matches nothing.
    """
    tokens, depth, parts = _TOKEN.findall(glob), 0, []
    if sum(token.startswith("*") for token in tokens) > _MOST_WILDCARDS or glob.count("{") != glob.count("}"):
        return "(?!)"
    for token in tokens:
        depth += (token == "{") - (token == "}")
        if depth < 0 or token == "[":
            return "(?!)"
        parts.append(_translated(token, in_braces=depth > 0))
    try:
        return re.compile("".join(parts)).pattern
    except re.error:
        return "(?!)"


def _translated(token: str, in_braces: bool) -> str:
    if token.startswith("**"):
        return "(?:.*/)?" if token.endswith("/") else ".*"
    if token.startswith("["):
        return "[" + re.sub(r"^!", "^", token[1:-1].replace("\\", "\\\\").replace("[", "\\[")) + "]"
    fixed = {"*": "[^/]*", "?": "[^/]", "{": "(?:", "}": ")", ",": "|" if in_braces else ","}
    return fixed.get(token) or re.escape(token)
