"""Which text of an instruction file is its project's own to mend."""

from memls.model.entry import Entry
from memls.store.store import Store
from memls.text import paths
from memls.text.edits import Span
from memls.text.patterns import regex

_OPENING = 500
_COMMENT = regex(r"<!--([^<>]{1,500})-->")
_WHOLE_FILE = regex(r"(?i)\bauto(?:matically )?-?generated\b|\bgenerated (?:by|from|file)\b|\bdo not edit\b")
_EDGE = regex(r"(?i)(?<![a-z])(?:(start|begin)|end)(?![a-z])")
_GENERATED = regex(r"(?i)generated\b|\bdo not edit\b|\bmanaged by\b")
_TEMPLATE = regex(r"(?i)(?<![a-z])(?:template|example|sample|asset|fixture)s?(?![a-z])")


def is_vendored(store: Store, path: str) -> bool:
    return (known := store.settings.instructions.get(path)) is not None and known.is_vendored


def is_vendored_or_generated(store: Store, entry: Entry, offset: int) -> bool:
    """Whether the text at `offset` came from another project or from a program, which would undo a correction."""
    if (known := store.settings.instructions.get(entry.path)) is None:
        return False
    return known.is_vendored or any(start <= offset < end for start, end in store.cached(_generated_parts, entry))


def is_skill_material(store: Store, path: str) -> bool:
    """Whether the file only lies in a skill's folder: `SKILL.md` does not name it, or it is a pattern for output."""
    known = store.settings.instructions.get(path)
    if not known or not known.skill or path == (main := paths.join(known.skill, "SKILL.md")):
        return False
    name, text = paths.relative(path, known.skill), store.entry(main).text
    return bool(_TEMPLATE.search(name)) or (name not in text and f"`{paths.name(path)}`" not in text)


def _generated_parts(store: Store, entry: Entry) -> list[Span]:
    """What a comment at the top, or a pair like `<!-- x:start -->` and `<!-- x:end -->`, says is a program's."""
    text, parts, opened = entry.text, [], None
    for comment in _COMMENT.finditer(text):
        if entry.document.in_code(comment.start()):
            continue
        if (edge := _EDGE.search(comment[1])) is None:
            if not opened and comment.start() < entry.body_start + _OPENING and _WHOLE_FILE.search(comment[1]):
                return [Span(comment.start(), len(text))]
        elif edge[1]:
            opened = comment
        elif opened:
            if _GENERATED.search(text, opened.start(), min(opened.end() + _OPENING // 2, comment.start())):
                parts.append(Span(opened.start(), comment.end()))
            opened = None
    return parts
