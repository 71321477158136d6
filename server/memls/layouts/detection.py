"""Helpers that tell layouts apart from a sample of frontmatter, without parsing it."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from memls.model.host import Host
from memls.text import paths
from memls.text.patterns import regex

_FRONTMATTER = regex(r"\ufeff?\s*---[ \t]*\r?\n(.*?)(?:\n---|\Z)", re.DOTALL)
_KEY = regex(r"^[ \t]*([a-z_]+)[ \t]*:[ \t]*(\S?)", re.MULTILINE | re.IGNORECASE)
_NAMED_FOR_MEMORY = regex(r"(?:^|[-_. ])(?:memory|memories|mem)(?:[-_. ](?:store|bank|local))?$", re.IGNORECASE)
_SAMPLE = 20


def frontmatter_keys(host: Host, path: str) -> dict[str, str]:
    """The keys of a file's frontmatter, each with the first character of its value on that line."""
    block = _FRONTMATTER.match(host.head(path))
    return {key.lower(): first for key, first in _KEY.findall(block[1])} if block else {}


def sample_keys(host: Host, files: Iterable[str]) -> Iterator[dict[str, str]]:
    reserved = ("index", "_index", "log", "memory", "readme")
    notes = (
        path for path in islice(files, 2000) if paths.is_markdown(path) and paths.stem(path).lower() not in reserved
    )
    return (frontmatter_keys(host, path) for path in islice(notes, _SAMPLE))


def own_files(host: Host, folder: str) -> Iterator[str]:
    return (paths.join(folder, name) for name, kind in host.listing(folder).items() if kind == "file")


def is_folder(host: Host, folder: str, name: str) -> bool:
    return host.listing(folder).get(name, "file") != "file"


def named_for_memory(folder: str) -> bool:
    return bool(_NAMED_FOR_MEMORY.search(paths.name(folder)))
