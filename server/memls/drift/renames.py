"""Whether a rename is beyond doubt. Git pairs any two files that are half alike, which a licence header can do."""

import re
from collections.abc import Collection
from functools import lru_cache

from memls.drift.code_names import MAX_CODE_BYTES, definitions_in, is_code, is_compound, without_comments, words_in
from memls.system.git.commits import Change, listed_commits, read_blobs
from memls.text import paths
from memls.text.patterns import regex
from memls.text.prose import loose

Rename = tuple[str, str, str]
"""A commit, and a file's path before and after it."""

_LINES_KEPT = 0.8
_NAMES_KEPT = 0.95
_BLOCK_COMMENT = regex(
    r"""^[ \t]*(?:/\*.*?(?:\*/|\Z)|<!--.*?(?:-->|\Z)|("{3}|'{3}).*?(?:\1|\Z))""", re.MULTILINE | re.DOTALL
)


def is_sure_rename(repository: str, rename: Rename, lacks_blobs: bool, renamed: Collection[str]) -> bool:
    """Whether what was the old file's own went to the new one, and to no other file that the commit added.

    `renamed` are all the paths to which git sees a rename in that commit.
    """
    commit, old, new = rename
    changes = _changes(repository, commit)
    before, after = changes[old].old, changes[new].new
    deleted = [change for change in changes.values() if not change.new]
    added = [change for change in changes.values() if not change.old]
    has_twin = sum(change.old == before for change in deleted) > 1 or sum(change.new == after for change in added) > 1
    if has_twin or (lacks_blobs and before != after):
        return False
    if lacks_blobs:
        return True
    suffixes = {path.rpartition(".")[2] for path in (old, new)}
    others = [
        change.new for change in added if change.path not in renamed and change.path.rpartition(".")[2] in suffixes
    ]
    blobs = read_blobs(repository, [before, after, *filter(None, others)], MAX_CODE_BYTES)
    texts = {name: content.decode(errors="replace") for name, content in blobs}
    if before not in texts:
        return before == after
    return [name for name in (after, *others) if _lives_on(old, texts[before], texts.get(name, ""))] == [after]


@lru_cache(maxsize=16)
def _changes(repository: str, commit: str) -> dict[str, Change]:
    (listed,) = listed_commits(repository, "--max-count=1", commit)
    return {change.path: change for change in listed.changes}


def _lives_on(path: str, old: str, new: str) -> bool:
    """Whether `new` has nearly all the lines and names of `old`, apart from comments and the file's own name."""
    old, new = (_bare(text) if is_code(path) else text for text in (old, new))
    lines = _lines(old)
    kept = len(lines & _lines(new))
    if not lines or kept < _LINES_KEPT * len(lines):
        return False
    defined = definitions_in(old) if is_code(path) else set()
    # Without definitions, nothing tells a page that was edited from another one with the same frame.
    if not defined and kept < len(lines):
        return False
    stem = loose(paths.name(path).partition(".")[0])
    names = {name for name in (*defined, *filter(is_compound, _words(old))) if loose(name) != stem}
    return len(names & (_words(new) | definitions_in(new))) >= _NAMES_KEPT * len(names)


@lru_cache(maxsize=256)  # A commit's new files are held against each file that it renamed.
def _bare(code: str) -> str:
    return without_comments(_BLOCK_COMMENT.sub("", code))


@lru_cache(maxsize=256)
def _lines(text: str) -> set[str]:
    return {line.strip() for line in text.splitlines() if any(map(str.isalnum, line))}


def _words(text: str) -> set[str]:
    return {word.decode() for word in words_in(text.encode())}
