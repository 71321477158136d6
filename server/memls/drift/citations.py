"""The files, names and scripts that a note cites."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from memls.compare.records import is_record, retired_in_prose
from memls.drift.code_names import is_code, is_compound
from memls.language.sentences import sentences
from memls.language.words import any_word, spaced
from memls.model.entry import Entry
from memls.model.history import CitedKind
from memls.syntax.document import Block
from memls.text.lines import LINE_END
from memls.text.patterns import regex

_FILE = regex(
    r"(?<![\w./\\@~$*{}>:-])(?:\./)?((?:[\w.@\[\]-]{1,100}/){0,20}[\w.@\[\]-]{1,100}\.[A-Za-z]\w{0,9})(?![\w/*{(-]|\.\w)",
    re.ASCII,
)
_SLASH_BEFORE_DOT = regex(r"/(?=[^\s.]{0,200}+\.)")
_SCRIPT = regex(
    r"\b(?:(?:npm|pnpm|yarn|bun) run(?:-script)?|pnpm|yarn) +(?P<npm>\w[\w:.-]*+)(?![*{<])"
    r"|\bmake +(?P<make>\w[\w./-]*+)(?!=)"
)
_WORD = regex(r"(?<![\w*-])[^\W\d](?:[\w-]*\w)?(?![\w*{-])")
_PATH_OR_TEXT = regex(r"""\S*/\S*|[\w.-]+\.(?:[a-z]{1,4}|phtml|swift|scala)(?=`)|"[^"]*"|'[^']*'""")
_REMOVAL = regex(rf"{any_word('removed')}|~~|\[ \]", re.IGNORECASE)
_PAST_OR_PLAN = regex(any_word("past", "plans", "examples"), re.IGNORECASE)
_REACH = 80
_WINDOW = 1000
_LONGEST_PATH = 200
_DENIAL = regex(rf"(?i)\b{spaced('negations', 'absence')}(?: [\w-]+){{0,2}} (?:`[^`]*`(?:/|, | or ))*`?\Z")
_TYPES_OF_WORK = ("task", "plan", "requirement", "analysis", "critique", "review")
_STATUSES_OF_WORK = ("draft", "proposed", "planned", "pending", "todo", "done", "complete", "completed", "rejected")
_NOT_PROSE = regex(r"`[^`]*`|\]\([^()\0]*\)")


class Cited(NamedTuple):
    kind: CitedKind
    name: str
    """A path, a word, or a script as `npm run NAME` or `make NAME`."""
    start: int
    end: int
    in_code: bool = True


@lru_cache(maxsize=1)  # Two rules ask in a row.
def cited_code(entry: Entry) -> list[Cited]:
    """Names count in code spans, scripts also in code blocks, and a path with a folder also in prose."""
    text, document = entry.text, entry.document
    found = [cited for block in document.blocks for cited in _in_code(entry, block)]
    # A link's target is for the link rules to judge.
    taken = bytearray(len(text))
    _mark(taken, ((link.start, link.end) for link in entry.links))
    for slash in _SLASH_BEFORE_DOT.finditer(text, entry.body_start):
        if not taken[slash.start()]:
            found += _in_prose(entry, slash.start())
    if found:
        # A secret is never repeated.
        _mark(taken, (secret[:2] for secret in entry.secrets))
    free = {cited for cited in found if not any(taken[cited.start : cited.end])}
    return sorted(free, key=lambda cited: (cited.start, cited.kind))


def _mark(taken: bytearray, spans: Iterable[tuple[int, int]]) -> None:
    for start, end in spans:
        taken[start:end] = b"\1" * (end - start)


def _in_prose(entry: Entry, slash: int) -> list[Cited]:
    """The path that the slash at this offset is a part of, if any."""
    text, block = entry.text, entry.document.block_at(slash)
    if not block or block.kind == "html" or entry.document.in_code(slash):
        return []
    start, end = max(block.start, slash - _LONGEST_PATH), min(block.end, slash + _LONGEST_PATH)
    start, space = max(start, text.rfind(" ", start, slash)), text.find(" ", slash, end)
    near = _files(text, start, end if space < 0 else space)
    return [file._replace(in_code=False) for file in near if file.start < slash < file.end]


def _in_code(entry: Entry, block: Block) -> Iterator[Cited]:
    text = entry.text
    if block.kind == "code":
        yield from _scripts(text, block.start, block.end)
    elif block.kind != "html" and text.find("`", block.start, block.end) >= 0:
        for start, end in entry.document.code_spans(block):
            scripts = list(_scripts(text, start, end))
            yield from (*scripts, *_files(text, start, end), *_names(text, start, end, scripts))


def _files(text: str, start: int, end: int) -> Iterator[Cited]:
    """A bare name such as `README.md` may mean any project's file, so only that of a source file counts."""
    found = (path for path in _FILE.finditer(text, start, end) if "/" in path[1] or is_code(path[1]))
    return (Cited("file", path[1], *path.span(1)) for path in found)


def _scripts(text: str, start: int, end: int) -> Iterator[Cited]:
    for found in _SCRIPT.finditer(text, start, end):
        name = f"npm run {found['npm']}" if found["npm"] else f"make {found['make']}"
        yield Cited("script", name.rstrip(".:"), *found.span())


def _names(text: str, start: int, end: int, scripts: list[Cited]) -> Iterator[Cited]:
    skipped = [found.span() for found in _PATH_OR_TEXT.finditer(text, start, end)]
    skipped += [(script.start, script.end) for script in scripts]
    for found in _WORD.finditer(text, start, end):
        word = found[0]
        is_whole_span = len(word) + 2 == end - start
        is_name = is_compound(word) or text.startswith("(", found.end()) or (is_whole_span and not word.islower())
        if is_name and not any(first <= found.start() < last for first, last in skipped):
            yield Cited("name", word, *found.span())


def is_current(entry: Entry) -> bool:
    """Whether an agent reads this file as today's truth."""
    return entry.role_in_checks in ("entry", "index", "instruction") and not entry.facts.retired


def current_citations(entry: Entry, is_wanted: Callable[[Cited], object]) -> list[Cited]:
    """The wanted citations that the note gives as true today."""
    wanted = list(filter(is_wanted, cited_code(entry))) if is_current(entry) and not _is_past_or_plan(entry) else []
    if not wanted or retired_in_prose(entry):
        return []
    spoken = [(cited, *_words_around(entry, cited)) for cited in wanted]
    # A note that says once that something is gone need not say so at each mention.
    gone = {cited.name for cited, near, following in spoken if _REMOVAL.search(f"{near} {following}")}
    return [
        cited
        for cited, near, _ in spoken
        if cited.name not in gone and not _PAST_OR_PLAN.search(near) and not _is_denied(entry, cited)
    ]


def _is_past_or_plan(entry: Entry) -> bool:
    """Whether the whole note is about the past or a plan, by its type, its status or its name."""
    is_marked = entry.facts.type.lower() in _TYPES_OF_WORK or entry.value("status").lower() in _STATUSES_OF_WORK
    return is_record(entry) or is_marked or bool(_REMOVAL.search(entry.stem.replace("_", " ")))


def _is_denied(entry: Entry, cited: Cited) -> bool:
    return bool(_DENIAL.search(entry.text, max(0, cited.start - _REACH), cited.start))


def _words_around(entry: Entry, cited: Cited) -> tuple[str, str]:
    """The heading above a citation with its own sentence, and then what follows on its line. Neither holds code.

    A line can be a whole paragraph about many things, so only the words within reach count.
    """
    text, heading = entry.text, entry.document.heading_above(cited.start)
    # Only a part of a long line is read, or a line of many citations would take quadratic time.
    first, last = max(0, cited.start - _WINDOW), cited.end + _WINDOW
    left, right = LINE_END.split(text[first : cited.start])[-1], LINE_END.split(text[cited.end : last], 1)[0]
    is_cut_in_code = len(left) == _WINDOW and entry.document.in_code(first - 1) and entry.document.in_code(first)
    line = f"{'`' if is_cut_in_code else ''}{left}\0{right}"
    before, _, after = _NOT_PROSE.sub(lambda found: "X\0" if "\0" in found[0] else "X", line).rpartition("\0")
    opening, ending = (sentences(before[-_REACH:] + "X") or [""])[-1], (sentences(after[:_REACH]) or [""])[0]
    return f"{heading.text if heading else ''}\n{opening} {ending}", after[:_REACH]
