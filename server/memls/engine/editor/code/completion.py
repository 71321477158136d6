"""The project's paths and names that could be typed inside a code span."""

import re
from heapq import nsmallest

from memls.drift.tracing import distance_from_the_root, is_aside
from memls.engine.editor.code.project import ProjectCode
from memls.model.entry import Entry
from memls.queries.completion import MOST, Completion, Completions
from memls.text import paths
from memls.text.lines import line_start
from memls.text.patterns import regex

_TICKS = regex(r"(?<!\\)`+")
_TYPED = regex(r"[\w./@-]{0,200}\Z")
_REST_OF_PATH, _REST_OF_NAME = regex(r"[\w./@-]*"), regex(r"\w*")


def typed_in_span(entry: Entry, offset: int) -> str | None:
    """The word before the cursor, if that is inside a code span. The span need not be closed yet."""
    text, block = entry.text, entry.document.block_at(offset - 1)
    if block and block.kind == "code":
        return None
    start, opening = block.start if block else line_start(text, offset), None
    for ticks in _TICKS.finditer(text, start, offset):
        opening = ticks if opening is None else None if ticks[0] == opening[0] else opening
    if opening is None or "\n" in (inside := text[opening.end() : offset]):
        return None
    typed = found[0] if (found := _TYPED.search(inside[-200:])) else ""
    # Two backticks are more often the start of a fence, and after a space anything may follow.
    return typed if typed or (not inside and opening[0] == "`") else None


def complete_code(code: ProjectCode, text: str, offset: int, typed: str) -> Completions:
    wanted = typed.removeprefix("./")
    found = _paths(code, wanted)
    name = re.split(r"[.@]", typed)[-1]
    if "/" in typed or (found and name != typed):
        return _replacing(text, offset, wanted, found, _REST_OF_PATH)
    rest = _REST_OF_PATH if name == typed and text.startswith("/", _end(text, offset, _REST_OF_NAME)) else _REST_OF_NAME
    near = [each for each in found if each.text.lower().startswith(name.lower())]
    return _replacing(text, offset, name, [*near, *_names(code, name), *found[len(near) :]], rest)


def _end(text: str, offset: int, rest: re.Pattern[str]) -> int:
    return found.end() if (found := rest.match(text, offset)) else offset


def _replacing(text: str, offset: int, typed: str, found: list[Completion], rest: re.Pattern[str]) -> Completions:
    return Completions(offset - len(typed), found[:MOST], rest=_end(text, offset, rest) - offset, is_partial=True)


def _paths(code: ProjectCode, typed: str) -> list[Completion]:
    """The next step of each path that starts so, and then the files that have it further in."""
    start, steps, inner = typed.lower(), set[str](), list[str]()
    for path in code.files:
        lowered = path.lower()
        if lowered.startswith(start):
            slash = path.find("/", len(typed))
            steps.add(path[: slash + 1] if slash >= 0 else path)
        elif len(start) > 1 and f"/{start}" in lowered and ("/" in start or paths.name(lowered).startswith(start)):
            inner.append(path)
    ordered = nsmallest(MOST, steps, key=lambda step: (step.startswith("."), not step.endswith("/"), step))
    ordered += nsmallest(MOST // 2, inner, key=distance_from_the_root)
    return [Completion(path, "folder" if path.endswith("/") else "file") for path in ordered if "`" not in path]


def _names(code: ProjectCode, typed: str) -> list[Completion]:
    def rank(found: tuple[str, str]) -> tuple[object, ...]:
        name, file = found
        return is_aside(file), not code.is_outer(name, file), not name.startswith(typed), len(name), name

    found = ((name, code.definers(name)[0]) for name in code.names_starting(typed))
    return [Completion(name, "name", file) for name, file in nsmallest(MOST // 2, found, key=rank)]
