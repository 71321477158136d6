"""What a Plan would change, for people to read. No secret is ever shown."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import dropwhile
from typing import NamedTuple

from memls.model.plan import Create, Move, Plan, Rewrite
from memls.safety.secrets import find_secrets, mask_secrets
from memls.text import paths
from memls.text.lines import split_lines

CONTEXT_LINES = 3


@dataclass(frozen=True)
class FilePreview:
    """One file's change.

    `before` is None for a new file, `after` for a deleted one, and both for one that only moves.
    """

    path: str
    old_path: str | None
    """The earlier path of a file that moves, or else None."""
    before: str | None
    after: str | None


class _Change(NamedTuple):
    """Old lines `start:end` become new lines `new_start:new_end`."""

    start: int
    end: int
    new_start: int
    new_end: int


def file_previews(plan: Plan) -> list[FilePreview]:
    return [_masked(file) for file in _files(plan)]


def unified_diff(plan: Plan, base_folder: str) -> str:
    return "".join(line for file in _files(plan) for line in file_diff(file, base_folder))


def changed_lines(plan: Plan, base_folder: str) -> list[str]:
    """The diff without its context, for where there is little room. Files that are no notes are left out."""
    lines: list[str] = []
    for file in (file for file in _files(plan) if paths.is_markdown(file.path)):
        names = (paths.relative(path, base_folder) for path in (file.old_path, file.path) if path)
        hunks = dropwhile(lambda line: not line.startswith("@@"), split_lines("".join(file_diff(file, base_folder))))
        if (changed := [line.rstrip("\r\n") for line in hunks if line[0] in "+-"]) or file.old_path:
            lines += (f"In {' → '.join(names)}:", *changed)
    return lines or ["No note is changed."]


def _files(plan: Plan) -> list[FilePreview]:
    """The net effect on each file, in the order in which the Plan first touches them."""
    files: list[FilePreview] = []
    position: dict[str, int] = {}
    for step in plan.steps:
        index = position.pop(step.path, len(files))
        if index == len(files):
            files.append(FilePreview(step.path, None, None, None))
        file = files[index]
        is_unread = file.before is None and file.after is None
        if isinstance(step, Move):
            origin = file.old_path or file.path
            is_new = file.before is None and not is_unread
            file = replace(file, path=step.to, old_path=None if is_new or origin == step.to else origin)
        elif isinstance(step, Create):
            file = replace(file, after=step.text)
        else:
            file = replace(file, before=step.before if is_unread else file.before)
            if isinstance(step, Rewrite):
                file = replace(file, after=step.after)
            else:
                file = FilePreview(file.old_path or file.path, None, file.before, None)
        files[index] = file
        position[file.path] = index
    return [file for file in files if file.old_path or file.before != file.after]


def _masked(file: FilePreview) -> FilePreview:
    # A value is often known by its label, and an edit to the label must not reveal it on the other side.
    sides = (file.before or "", file.after or "")
    values = {text[secret.start : secret.end] for text in sides for secret in find_secrets(text)}

    def mask(text: str | None) -> str | None:
        if text is None or not values:
            return text
        text = mask_secrets(text)
        for value in sorted(values, key=len, reverse=True):
            text = text.replace(value, "".join(char if char in "\r\n" else "*" for char in value))
        return text

    return replace(file, before=mask(file.before), after=mask(file.after))


def file_diff(file: FilePreview, base_folder: str) -> Iterator[str]:
    old_name, name = (paths.relative(path, base_folder) for path in (file.old_path or file.path, file.path))
    yield f"diff --git {_quoted('a/' + old_name)} {_quoted('b/' + name)}\n"
    if file.old_path:
        yield f"rename from {_quoted(old_name)}\nrename to {_quoted(name)}\n"
    elif file.before is None:
        yield "new file mode 100644\n"
    elif file.after is None:
        yield "deleted file mode 100644\n"
    old, new = split_lines(file.before or ""), split_lines(file.after or "")
    if old == new:
        return
    yield _header("---", None if file.before is None else f"a/{old_name}")
    yield _header("+++", None if file.after is None else f"b/{name}")
    # The real lines are compared and the masked ones shown, so that a change within a secret is still a change.
    masked = _masked(file)
    shown_old, shown_new = _cut_like(old, masked.before or ""), _cut_like(new, masked.after or "")
    for hunk in _hunks(old, new):
        yield from _hunk_lines(hunk, shown_old, shown_new)


def _quoted(name: str) -> str:
    escaped = "".join(f"\\{ord(char):03o}" if char < " " or char in '"\\' else char for char in name)
    return name if escaped == name else f'"{escaped}"'


def _header(sign: str, name: str | None) -> str:
    if name is None:
        return f"{sign} /dev/null\n"
    return f"{sign} {_quoted(name)}" + ("\t\n" if " " in name else "\n")


def _cut_like(lines: list[str], masked: str) -> list[str]:
    shown = []
    start = 0
    for line in lines:
        length = len(line.rstrip("\r\n"))
        shown.append(masked[start : start + length] + line[length:])
        start += len(line)
    return shown


def _hunks(old: list[str], new: list[str]) -> list[list[_Change]]:
    # Most runs never get here, and the import is slow.
    from rapidfuzz.distance import Levenshtein

    hunks: list[list[_Change]] = []
    # The hint makes the cost follow the size of the change rather than the square of the file's.
    for tag, start, end, new_start, new_end in Levenshtein.opcodes(old, new, score_hint=64).as_list():
        if tag == "equal":
            continue
        change = _Change(start, end, new_start, new_end)
        if not hunks or start - hunks[-1][-1].end > 2 * CONTEXT_LINES:
            hunks.append([change])
        elif start == hunks[-1][-1].end:
            hunks[-1][-1] = hunks[-1][-1]._replace(end=end, new_end=new_end)
        else:
            hunks[-1].append(change)
    return hunks


def _hunk_lines(hunk: list[_Change], old: list[str], new: list[str]) -> Iterator[str]:
    first, last = hunk[0], hunk[-1]
    lead, tail = min(CONTEXT_LINES, first.start), min(CONTEXT_LINES, len(old) - last.end)
    done = first.start - lead
    yield f"@@ -{_range(done, last.end + tail)} +{_range(first.new_start - lead, last.new_end + tail)} @@\n"
    for change in hunk:
        yield from _signed(" ", old[done : change.start])
        yield from _signed("-", old[change.start : change.end])
        yield from _signed("+", new[change.new_start : change.new_end])
        done = change.end
    yield from _signed(" ", old[done : done + tail])


def _range(start: int, end: int) -> str:
    return str(end) if end - start == 1 else f"{start + (end > start)},{end - start}"


def _signed(sign: str, lines: list[str]) -> Iterator[str]:
    for line in lines:
        if line.endswith("\n"):
            yield sign + line
        else:
            yield f"{sign}{line}\n" + ("" if line.endswith("\r") else "\\ No newline at end of file\n")
