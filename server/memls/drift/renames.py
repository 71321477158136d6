"""Whether a rename is beyond doubt. Git pairs any two files that are half alike, which a licence header can do."""

import re
from functools import lru_cache

from memls.drift.code_names import MAX_CODE_BYTES, definitions_in, is_code, is_compound, without_comments, words_in
from memls.system.git.commits import Change, listed_commits, read_blobs, renames_in
from memls.text import paths
from memls.text.patterns import regex
from memls.text.prose import loose

_LINES_KEPT = 0.8
_NAMES_KEPT = 0.95
_BLOCK_COMMENT = regex(
    r"""^[ \t]*(?:/\*.*?(?:\*/|\Z)|<!--.*?(?:-->|\Z)|("{3}|'{3}).*?(?:\1|\Z))""", re.MULTILINE | re.DOTALL
)


def is_sure_rename(repository: str, commit: str, old: str, new: str, lacks_blobs: bool) -> bool:
    """Whether what was `old`'s own went to `new`, and to no other file that `commit` added."""
    changes, renamed = _commit(repository, commit, lacks_blobs)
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
def _commit(repository: str, commit: str, lacks_blobs: bool) -> tuple[dict[str, Change], set[str]]:
    """A commit's changes by path, and the paths to which git sees a rename."""
    (listed,) = listed_commits(repository, "--max-count=1", commit)
    renames = {} if lacks_blobs else renames_in(repository, [listed])
    return {change.path: change for change in listed.changes}, set(renames.values())


def _lives_on(path: str, old: str, new: str) -> bool:
    """Whether `new` has nearly all the lines and names of `old`, apart from comments and the file's own name."""
    if is_code(path):
        old, new = (without_comments(_BLOCK_COMMENT.sub("", text)) for text in (old, new))
    lines, defined = _lines(old), definitions_in(old) if is_code(path) else set()
    stem = loose(paths.name(path).partition(".")[0])
    names = {name for name in (*defined, *filter(is_compound, _words(old))) if loose(name) != stem}
    # Without definitions, nothing tells a page that was edited from another one with the same frame.
    least_lines = _LINES_KEPT if defined else 1
    has_lines = bool(lines) and len(lines & _lines(new)) >= least_lines * len(lines)
    return has_lines and len(names & (_words(new) | definitions_in(new))) >= _NAMES_KEPT * len(names)


def _lines(text: str) -> set[str]:
    return {line.strip() for line in text.splitlines() if any(map(str.isalnum, line))}


def _words(text: str) -> set[str]:
    return {word.decode() for word in words_in(text.encode())}
