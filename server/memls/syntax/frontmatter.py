"""Reading YAML frontmatter, including the mistakes that agents often make in it."""

import re
from collections.abc import Iterator

from memls.syntax.document import Field, Flaw, Metadata
from memls.syntax.yaml_tree import YamlError, read_yaml
from memls.text.lines import line_end, line_start
from memls.text.patterns import regex

_OPENING = regex(r"\ufeff?(?:[ \t]*(?:\r\n?|\n))*+(---[ \t]*(?:\r\n?|\n))")
_CLOSING = regex(r"(?<=[\r\n])(?:---|\.\.\.)[ \t]*(?:\r\n?|\n|\Z)")
_FIRST_KEY = regex(r"""(?:[ \t]*(?:#[^\r\n]*)?(?:\r\n?|\n))*+[ \t]*(?:["']?[^\W\d][\w .-]*["']?[ \t]*:(?:\s|\Z)|\{)""")
# Prose may also open with `**bold**`, or with a `[tag]` or "quotation" that words follow.
_PROSE_START = r"""[^\s"'\[{|>&*!#]|\*\*|(?:\[[^\[\]]*\]|"[^"\\]*")(?=:? +\w)"""
_PLAIN_ENTRY = regex(rf"[ \t]*(?:- )?[^\W\d][\w .-]*:[ \t]+((?:{_PROSE_START}).*?)[ \t]*")
_LOST_AFTER_HASH = regex(r"[ \t]+#[^\s#][^\r\n]*")
_MISPLACED = regex(r"(?<=[\r\n])---[ \t]*\r?\n(?:[ \t]*(?:[a-z_][\w-]*:|- )[^\r\n]*\r?\n){2,}+---")
_RESERVED = {"`": "A backtick", "@": "An `@`", "%": "A `%`"}
"""The signs with which no plain value may start, and which mean nothing else there."""
_MOST_REPAIRS = 20


def read_frontmatter(text: str) -> Metadata | None:
    opening = _OPENING.match(text)
    if opening is None:
        return None
    start, first = opening.span(1)
    closing = _CLOSING.search(text, first)
    if not _FIRST_KEY.match(text, first):
        # Only comments or nothing between the fences is empty frontmatter; anything else is a horizontal rule.
        if closing is None or re.search(r"(?m)^[ \t]*[^\s#]", text[first : closing.start()]):
            return _garbled(text, start, first, closing)
    if closing is None:
        flaw = Flaw(start, start + 3, "The frontmatter is never closed with a `---` line")
        return Metadata(start, first, first, (), (flaw,), readable=False)
    fields, flaws = _read_fields(text, first, closing.start())
    if stacked := _second_block(text, closing.end()):
        flaws.append(stacked)
    readable = fields is not None and not stacked
    return Metadata(start, closing.start(), closing.end(), fields or (), tuple(flaws), readable)


def misplaced_frontmatter(text: str) -> int | None:
    """The offset of frontmatter that no tool reads, because a code fence, a title or a comment comes before it."""
    found = _MISPLACED.search(text, 0, 2000)
    return found.start() if found and len(text[: found.start()].strip().splitlines()) == 1 else None


def _garbled(text: str, start: int, first: int, closing: re.Match[str] | None) -> Metadata | None:
    """Read a block whose first line is not `key: value`. It still counts as frontmatter if later lines are."""
    if closing is None or text[first] in "\r\n" or not re.search(r"[\r\n][a-z_]+: ", text[first : closing.start()]):
        return None
    flaw = Flaw(first, line_end(text, first), "The frontmatter is not valid YAML: this line is not `key: value`")
    return Metadata(start, closing.start(), closing.end(), (), (flaw,), readable=False)


def _second_block(text: str, offset: int) -> Flaw | None:
    opening = _OPENING.match(text, offset)
    closing = opening and _CLOSING.search(text, opening.end())
    if not opening or not closing or not re.match(r"[a-z_][\w-]*:\s", text[opening.end() : opening.end() + 100]):
        return None
    return Flaw(opening.start(1), opening.start(1) + 3, "A second frontmatter block follows the first and is not read")


def _read_fields(text: str, start: int, end: int) -> tuple[tuple[Field, ...] | None, list[Flaw]]:
    source = text[start:end]
    flaws: list[Flaw] = []
    while True:
        try:
            root = read_yaml(source, start)
            break
        except YamlError as error:
            value = _value_to_quote(source, error.offset - start)
            if value is None or len(flaws) >= _MOST_REPAIRS:
                if (space := text.find("\u00a0", start, end)) >= 0:
                    message = "The frontmatter is not valid YAML, and this no-break space may be why"
                    return None, [Flaw(space, space + 1, message)]
                at = min(error.offset, len(text[:end].rstrip()) - 1)
                return None, [Flaw(at, max(at + 1, line_end(text, at)), f"The frontmatter is not valid YAML: {error}")]
            first, last = value
            cause = f"{_RESERVED[source[first]]} at its start" if source[first] in _RESERVED else "An unquoted `: `"
            message = f"{cause} makes this value invalid YAML"
            flaws.append(Flaw(start + first, start + last, message, quotable=True))
            source = source[:first] + "x" * (last - first) + source[last:]
    if root is None:
        return (), flaws
    if root.kind != "map":
        return None, [Flaw(start, line_end(text, start), "The frontmatter is not a list of `key: value` lines")]
    if "#" in source:
        flaws += _cut_by_hash(text, root)
    fields = (
        _with_whole_values(text, root, {flaw.start: flaw.end for flaw in flaws}).children if flaws else root.children
    )
    return fields, flaws + list(duplicate_keys(root))


def _value_to_quote(source: str, offset: int) -> tuple[int, int] | None:
    entry = _PLAIN_ENTRY.fullmatch(source, line_start(source, offset), line_end(source, offset))
    return entry.span(1) if entry and (entry[1][0] in _RESERVED or re.search(r":(?:\s|$)", entry[1])) else None


def _cut_by_hash(text: str, parent: Field) -> Iterator[Flaw]:
    for field in parent.children:
        if field.kind == "map":
            yield from _cut_by_hash(text, field)
        elif field.kind == "scalar" and text[field.start : field.end] == field.text:
            lost = _LOST_AFTER_HASH.match(text, field.end)
            # After a single word, `#todo` is more likely a comment than the rest of a sentence.
            if lost and (" " in field.text or not field.text or lost[0].lstrip()[1].isdigit()):
                start = field.start if field.text else text.index("#", field.end)
                message = "YAML drops everything after the unquoted ` #` in this value"
                yield Flaw(start, lost.start() + len(lost[0].rstrip()), message, quotable=True)


def _with_whole_values(text: str, field: Field, ends: dict[int, int]) -> Field:
    """Read each quotable value as its author meant it."""
    if field.kind == "scalar" and field.start in ends:
        return field._replace(end=ends[field.start], text=text[field.start : ends[field.start]])
    return field._replace(children=tuple(_with_whole_values(text, child, ends) for child in field.children))


def duplicate_keys(parent: Field) -> Iterator[Flaw]:
    seen = set()
    for field in parent.children:
        if parent.kind == "map" and field.key in seen:
            message = f"The key `{field.key}` appears twice, and readers disagree on which value counts"
            yield Flaw(field.key_start, field.key_start + len(field.key), message)
        seen.add(field.key)
        if field.children:
            yield from duplicate_keys(field)
