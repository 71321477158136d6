"""Matching globs in the syntax of `.gitignore`, extended with braces."""

from collections.abc import Callable
from functools import lru_cache

from memls.text.patterns import regex

_WILDCARD = regex(r"(?:\*\*/)+|\*+")
_STARS_IN_NAME = regex(r"\*{2,}(?![*/]|$)|(?<![*/])(?<!^)\*{2,}$")
_MOST_WILDCARDS = 12
_MOST_ALTERNATIVES = 256


def matches(glob: str, path: str) -> bool:
    """Whether `glob` matches the relative `path`, or a folder above it. Without a `/` it matches at any depth.

    A glob with too many wildcards or alternatives to match in time matches nothing.
    """
    matcher = _matcher(glob)
    return matcher is not None and matcher(path)


@lru_cache(maxsize=1024)
def _matcher(glob: str) -> Callable[[str], bool] | None:
    # Most runs match no glob, and the import is slow.
    import bracex
    from wcmatch import glob as wcmatch

    # Agents let `**` cross folders even inside a name, as in `src/**.ts`.
    body = _STARS_IN_NAME.sub("{*,*/**/*}", glob.removeprefix("./").strip("/"))
    if not body or body.endswith("\\") or len(_WILDCARD.findall(body)) > _MOST_WILDCARDS:
        return None
    try:
        alternatives = bracex.expand(body, keep_escapes=True, limit=_MOST_ALTERNATIVES)
    except (bracex.ExpansionLimitException, RecursionError):
        return None
    start = "" if "/" in glob.rstrip("/") else "**/"
    patterns = [start + alternative + below for alternative in alternatives for below in ("", "/**")]
    return wcmatch.compile(patterns, flags=wcmatch.GLOBSTAR | wcmatch.DOTGLOB | wcmatch.FORCEUNIX).match
