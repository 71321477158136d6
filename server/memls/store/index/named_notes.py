"""The notes that an index names without linking them: by file name, by a pattern, or by a range of patterns."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from memls.model.entry import Entry
from memls.store.store import Store
from memls.text import paths
from memls.text.patterns import regex

# A single bare word is too often just a word, so it counts only in a code span or with its suffix.
_NAME = regex(r"`([\w./-]+)`|(?<![\w./-])([\w./-]+\.md|\w+(?:[-_.]\w+)+)(?![\w/])")
_PATTERN = r"`?(\w[\w.-]*(?:\*(?!\*)[\w.-]*)?)`?"
_GLOB = regex(r"`(\w[\w.-]+\*[\w.*-]*)`|(?<![\w*`])(\w[\w.-]*[-_]\*[\w.-]*)")
_RANGE = regex(rf"(?<![\w.-]){_PATTERN} ?(?:…|\.\.\.?|–|through) ?{_PATTERN}")


def named_notes(store: Store, index: Entry, end: int) -> Iterator[str]:
    """The notes that the index names, outside its links, before the offset `end`."""
    starts, ends = [0, *(link.end for link in index.links)], [*(link.start for link in index.links), end]
    text = " ".join(index.text[start : min(stop, end)] for start, stop in zip(starts, ends, strict=True))
    return notes_named_in(store, text)


def notes_named_in(store: Store, text: str) -> Iterator[str]:
    yield from _named_one_by_one(store, text)
    yield from _named_by_pattern(store, text)


def _named_one_by_one(store: Store, text: str) -> Iterator[str]:
    marked = " ".join(word for word in set(text.split()) if not word.rstrip(".,").isalpha())
    for name in {found[1] or found[2] for found in _NAME.finditer(marked)}:
        tail = "/" + paths.without_markdown_suffix(name).removeprefix("./")
        alike = store.files_like(paths.stem(name))
        yield from (path for path in alike if paths.without_markdown_suffix(path).endswith(tail))


def _named_by_pattern(store: Store, text: str) -> Iterator[str]:
    globs = {paths.stem(found[1] or found[2]) for found in _GLOB.finditer(text)} if "*" in text else set()
    ranges = [(paths.stem(found[1]), paths.stem(found[2])) for found in _ranges_in(text)]
    if not globs and not ranges:
        return
    for path in store.all_documents():
        stem = paths.stem(path)
        if any(fnmatchcase(stem, glob) for glob in globs) or any(_is_between(stem, *bounds) for bounds in ranges):
            yield path


def _ranges_in(text: str) -> Iterator[re.Match[str]]:
    return filter(_is_range, _RANGE.finditer(text) if "`" in text or ".m" in text.lower() else ())


def _is_range(found: re.Match[str]) -> bool:
    """Whether both ends are written as file names, and have a number after the same letters."""
    prefixes = [re.match(r"(\D*)\d", end) for end in found.groups()]
    is_written_as_names = found[0].startswith("`") or paths.is_markdown(found[2])
    return is_written_as_names and all(prefixes) and len({prefix[1] for prefix in prefixes if prefix}) == 1


def _is_between(stem: str, first: str, last: str) -> bool:
    low, high, own = (_natural(name.partition("*")[0].rstrip("-_")) for name in (first, last, stem))
    return low <= own and (own <= high or own[: len(high) - 1] == high[:-1])


def _natural(name: str) -> list[tuple[int, str]]:
    """A sort key by which `p9` comes before `p10`."""
    return [(int(part), "") if part.isdecimal() else (-1, part) for part in re.split(r"(\d{1,9})", name)]
