"""Matching globs in the syntax of `.gitignore`, extended with braces."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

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


def selects(globs: Sequence[str], path: str, is_like_gitignore: bool) -> bool:
    """Whether the globs of an agent's rule match the relative `path`."""
    if not is_like_gitignore:
        return any(matches(glob, path) for glob in globs)
    parts = path.split("/")
    lines = [line for glob in reversed(globs) for line in _gitignore_lines(glob)]
    for depth in range(1, len(parts) + 1):
        is_folder, here = depth < len(parts), "/".join(parts[:depth])
        # The last line that matches decides, and nothing is taken back out of a folder that has matched.
        last = next((line for line in lines if (is_folder or not line.is_for_folders) and line.matches(here)), None)
        if last and not last.is_negated:
            return True
    return False


def covers_everything(globs: Sequence[str], is_like_gitignore: bool) -> bool:
    """Whether an agent loads a rule with these globs without waiting for a file."""
    if is_like_gitignore:
        return all(glob.removesuffix("/**") in ("", "**") for glob in globs)
    return "**" in globs


class _Line(NamedTuple):
    matches: Callable[[str], bool]
    is_negated: bool
    is_for_folders: bool


@lru_cache(maxsize=1024)
def _gitignore_lines(glob: str) -> list[_Line]:
    from wcmatch import glob as wcmatch

    lines = []
    for alternative in _alternatives(glob):
        line = alternative.removesuffix("/**")
        body = line.removeprefix("!")
        pattern = ("" if "/" in body.rstrip("/") else "**/") + body.strip("/")
        if body and not body.startswith("./"):
            flags = wcmatch.GLOBSTAR | wcmatch.DOTGLOB | wcmatch.FORCEUNIX | wcmatch.IGNORECASE
            lines.append(_Line(wcmatch.compile(pattern, flags=flags).match, line != body, body.endswith("/")))
    return lines


def _alternatives(glob: str) -> list[str]:
    """With its braces expanded. There are none of a glob that would take too long to match."""
    # Most runs match no glob, and the import is slow.
    import bracex

    if not glob or glob.endswith("\\") or len(_WILDCARD.findall(glob)) > _MOST_WILDCARDS:
        return []
    try:
        return list(bracex.expand(glob, keep_escapes=True, limit=_MOST_ALTERNATIVES))
    except (bracex.ExpansionLimitException, RecursionError):
        return []


@lru_cache(maxsize=1024)
def _matcher(glob: str) -> Callable[[str], bool] | None:
    from wcmatch import glob as wcmatch

    # Agents let `**` cross folders even inside a name, as in `src/**.ts`.
    body = _STARS_IN_NAME.sub("{*,*/**/*}", glob.removeprefix("./").strip("/"))
    if not (alternatives := _alternatives(body)):
        return None
    start = "" if "/" in glob.rstrip("/") else "**/"
    patterns = [start + alternative + below for alternative in alternatives for below in ("", "/**")]
    return wcmatch.compile(patterns, flags=wcmatch.GLOBSTAR | wcmatch.DOTGLOB | wcmatch.FORCEUNIX).match
