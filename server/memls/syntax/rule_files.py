"""The frontmatter of an agent's rule file. Agents accept what is no valid YAML there, such as `globs: *.ts`."""

import re
from typing import NamedTuple

from memls.text.edits import Span
from memls.text.patterns import regex

_FRONTMATTER = regex(r"\ufeff?---[ \t]*\r?\n(.*?)^---", re.DOTALL | re.MULTILINE)
_COMMENT = regex(r"(?:^|\s)#.*")
_GLOB = regex(r"(?:\{(?:[^{}]|\{[^{}]*\})*\}|[^,\r\n\"'])+")


class RuleField(NamedTuple):
    span: Span
    """Where its key is."""
    value: str


def rule_field(text: str, key: str) -> RuleField | None:
    """A top-level key with all that follows it up to the next one."""
    if (block := _FRONTMATTER.match(text)) is None:
        return None
    pattern = re.compile(rf"^({key})[ \t]*:(.*(?:\n(?![A-Za-z_]).*)*)", re.MULTILINE)
    found = pattern.search(text, block.start(1), block.end(1))
    return RuleField(Span(*found.span(1)), _COMMENT.sub("", found[2]).strip()) if found else None


def plain_value(text: str, key: str) -> str:
    """Without quotation marks. It is empty if the key is not there."""
    field = rule_field(text, key) if key else None
    return field.value.strip("\"'") if field else ""


def rule_mode(text: str, key: str) -> str:
    """What a rule's field says of when it loads, in lower case. It is empty for a kind of rule without such a field."""
    return plain_value(text, key).lower() or ("always" if key else "")


def globs_of(field: RuleField | None) -> list[str]:
    """From a list in either of YAML's forms, or from a line of globs with commas between them."""
    value = field.value if field else ""
    if value.startswith("[") and value.endswith("]"):
        value = value[1:-1]
    items = (found[0].strip().removeprefix("- ").strip() for found in _GLOB.finditer(value))
    return [item for item in items if item not in ("", "-", "null", "~", "|", ">")]


def has_value(text: str, key: str) -> bool:
    """Whether the key is there, and is neither empty nor false."""
    return plain_value(text, key).lower() not in ("", "false", "null", "~")
