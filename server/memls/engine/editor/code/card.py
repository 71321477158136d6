"""The hover on a citation: the code as it is now, and whether it has changed since the line was written."""

import re
from collections import Counter
from collections.abc import Callable
from difflib import unified_diff
from posixpath import splitext
from textwrap import dedent

from memls.drift.code_names import is_code
from memls.drift.definitions import definitions_of
from memls.drift.literals import may_be_secret, unquoted
from memls.engine.editor.code.places import Citation, CodePlace, code_version
from memls.safety.screen import visible_text
from memls.safety.secrets import mask_secrets
from memls.text import paths
from memls.text.patterns import regex
from memls.text.prose import count_with_noun, literal, with_visible_controls

_MOST_LINES, _MOST_CHANGED, _LONGEST_LINE, _MOST_OTHERS = 10, 6, 160, 4
_PRIVATE = regex(
    r"(?i)(?:^|\.)(?:env|vars|npmrc|netrc|pem|key|p12|pfx)(?:rc)?\b|^id_[a-z\d]+$|^\.?(?:credentials|secrets)\b"
)
_LANGUAGES = {"rs": "rust", "kt": "kotlin", "cs": "csharp", "h": "c", "hpp": "cpp", "cc": "cpp", "mjs": "js"}
"""The suffixes that editors do not take for the name of a language."""
_CLOSING = regex(r"[}\]][)\];,]*|end")
_GIVEN = regex(r"""([\w-]+)["']?[^=:\n]{0,3}[=:]""")


def card(found: Citation, places: list[CodePlace], uri: Callable[[str], str]) -> str:
    def linked(place: CodePlace) -> str:
        label, number = literal(paths.relative(place.path, found.code.root)), place.line + 1
        if place.line or place.name:
            return f"[{label}:{number}](<{uri(place.path)}#L{number}>)"
        return f"[{label}](<{uri(place.path)}>)"

    first, others = places[0], places[1:]
    if others and not first.name:
        return f"It can mean {', '.join(map(linked, places))}."
    path = paths.relative(first.path, found.code.root)
    text = found.code.text(path)
    may_show = is_code(path) and not _PRIVATE.search(paths.name(path))
    verdict, change = _since_written(found, first, text)
    parts = [f"{linked(first)} · {verdict}" if verdict else linked(first)]
    if may_show and text.strip():
        extent = _extent(text, first)
        is_closed = len(extent) > 1 and _CLOSING.fullmatch("".join(code_version(text).bare[extent.stop :][:1]))
        lines = _shown_lines(path, text, range(extent.start, extent.stop + bool(is_closed)))
        parts.append(_fenced(lines, _MOST_LINES, _language(path)))
        parts += ["What has changed:", _fenced(change, _MOST_CHANGED, "diff")] if change else []
    if others:
        more = ", …" if others[_MOST_OTHERS:] else ""
        parts.append(f"Also at {', '.join(map(linked, others[:_MOST_OTHERS]))}{more}")
    return "\n\n".join(parts)


def _language(path: str) -> str:
    suffix = re.sub(r"\W", "", splitext(path)[1]).lower()
    return _LANGUAGES.get(suffix, suffix)


def _extent(text: str, place: CodePlace) -> range:
    version = code_version(text)
    if place.name and place.line not in version.heads(place.name):
        return range(place.line, place.line + 1)
    return version.extent(place.line) if place.name else range(place.line, len(version.lines))


def _since_written(found: Citation, place: CodePlace, text: str) -> tuple[str, list[str]]:
    """A verdict, and the changed lines of a definition. To reword a comment is no change."""
    note, history = found.note.entry, found.note.store.history
    if history is None or not text:
        return "", []
    age = history.age_of(note.path, note.text, found.cited.start)
    if age and age.is_uncommitted:
        commit, since = history.head, "the last commit"
    elif age and age.commit:
        commit, since = age.commit, "this line was written" + (f" on {age.day}" if age.day else "")
    else:
        return "The age of this line is unknown.", []
    path = paths.relative(place.path, history.repository)
    then = history.text(path, commit)
    was = _earlier_extent(then, text, place)
    if not then or was is None:
        return f"**Added here** since {since}.", []
    now = _extent(text, place if place.name else place._replace(line=0))
    if _bare(then, was, path) == _bare(text, now, path):
        return f"Unchanged since {since}.", []
    if not place.name:
        lines = _changed(_bare(then, was, path), _bare(text, now, path))
        counts = Counter("added" if line[0] == "+" else "removed" for line in lines)
        words = (f"{count_with_noun(counts[way], 'line')} {way}" for way in sorted(counts))
        return f"**Changed** since {since}: {', '.join(words)}.", []
    return f"**Changed** since {since}.", _changed(_shown_lines(path, then, was), _shown_lines(path, text, now))


def _earlier_extent(then: str, now: str, place: CodePlace) -> range | None:
    version, heads = code_version(then), code_version(now).heads(place.name) if place.name else []
    if not place.name:
        return range(len(version.lines))
    if place.line in heads and (earlier := version.heads(place.name)):
        return version.extent(earlier[min(heads.index(place.line), len(earlier) - 1)])
    # A default or a use has only its line.
    holders = [at for at, line in enumerate(version.bare) if re.search(rf"\b{re.escape(place.name)}\b", line)]
    same = [at for at in holders if version.bare[at] in code_version(now).bare[place.line : place.line + 1]]
    return next((range(at, at + 1) for at in same or holders), None)


def _bare(text: str, extent: range, path: str) -> list[str]:
    lines = code_version(text).bare if is_code(path) else [line.strip() for line in text.split("\n")]
    return list(filter(None, lines[extent.start : extent.stop]))


def _changed(old: list[str], new: list[str]) -> list[str]:
    return [line for line in list(unified_diff(old, new, n=0, lineterm=""))[2:] if line[0] in "+-" and line[1:].strip()]


def _shown_lines(path: str, text: str, extent: range) -> list[str]:
    """The whole file is masked, since a secret may have its label on another line."""
    lines = mask_secrets(text).split("\n")[extent.start : extent.stop]
    shown = (_without_likely_secrets(path, line.rstrip()[: 2 * _LONGEST_LINE]) for line in lines[:400])
    return dedent("\n".join(shown)).strip("\n").split("\n")


def _without_likely_secrets(path: str, line: str) -> str:
    """Drift is stricter than the scan: it shows no value whose name sounds like a secret's."""
    for name in {*_GIVEN.findall(line)}:
        for value, _ in definitions_of(name, path, line):
            if unquoted(value) and may_be_secret(name, value):
                line = line.replace(value, value.replace(unquoted(value), "*" * len(unquoted(value))))
    return line


def _fenced(lines: list[str], most: int, language: str) -> str:
    cut = [f"{line[:_LONGEST_LINE]}…" if len(line) > _LONGEST_LINE else line for line in lines[:most]]
    if len(lines) > most:
        cut.append("…")
    code = with_visible_controls(visible_text("\n".join(cut)))
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}{language}\n{code}\n{fence}"
