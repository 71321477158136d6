"""Where in today's code a citation leads. It reads files and may ask git, so it runs on another thread."""

import re
from functools import lru_cache
from typing import NamedTuple

from memls.audit.code_files import CodeVersion
from memls.drift.claims import Cited, places_defining
from memls.drift.kinds.names import places_of_use
from memls.drift.kinds.values import homes_of
from memls.engine.editor.code.citing import VALUES, CitingNote
from memls.engine.editor.code.project import ProjectCode
from memls.text import paths
from memls.text.patterns import regex

_MOST_FILES = 10
_LINE_NUMBER = regex(r"(?::|#L)(\d{1,7})")

code_version = lru_cache(maxsize=16)(CodeVersion)


class CodePlace(NamedTuple):
    path: str
    """It is absolute."""
    line: int = 0
    """From 0."""
    name: str = ""
    before: str = ""
    """What stands on the line before the name."""


class Citation(NamedTuple):
    """A citation with the files that it can mean, as far as they are known without reading any."""

    note: CitingNote
    cited: Cited
    code: ProjectCode
    files: list[str]


def citation(note: CitingNote, cited: Cited, code: ProjectCode) -> Citation:
    files = note.paths_meant(cited, code.table) if cited.kind == "path" else note.definers(cited.name, code)
    return Citation(note, cited, code, [file for file in files if file in code.files][:_MOST_FILES])


def places_of(found: Citation, may_search: bool) -> list[CodePlace]:
    """With `may_search`, git looks for a name that no file is known to define."""
    note, cited, code, files = found
    if cited.kind == "path":
        numbered = _LINE_NUMBER.match(note.entry.text, cited.end)
        return [
            CodePlace(paths.join(code.root, file), max(int(numbered[1]) - 1, 0) if numbered else 0) for file in files
        ]
    lines = [(file, line) for file in files for line in code_version(code.text(file)).heads(cited.name)]
    lines = lines or (_searched(found) if may_search else [])
    return [place_of_name(paths.join(code.root, file), code.text(file), line, cited.name) for file, line in lines]


def _searched(found: Citation) -> list[tuple[str, int]]:
    """A parameter's default and an environment variable are no definitions, and a huge project is not read whole."""
    note, cited, code, _ = found
    if (history := note.store.history) is None:
        return []
    homes = homes_of(history, cited.name) if cited.kind in VALUES else {}
    places = [f"{path}:{definitions[0].line}" for path, definitions in homes.items()]
    if not places and (code.is_partial or not code.is_read):
        places = places_defining(history, cited.name)
    if not places and cited.name.isupper() and "_" in cited.name:
        places = places_of_use(history, cited.name)
    parts = (place.rpartition(":") for place in places[:_MOST_FILES])
    lines = (
        (paths.relative(paths.join(history.repository, path), code.root), int(line) - 1) for path, _, line in parts
    )
    return [(file, line) for file, line in lines if file in code.files]


def place_of_name(path: str, text: str, line: int, name: str) -> CodePlace:
    written = "".join(text.split("\n", line + 1)[line : line + 1])
    found = re.search(rf"(?<!\w){re.escape(name)}(?!\w)", written)
    return CodePlace(path, line, name, written[: found.start()] if found else "")
