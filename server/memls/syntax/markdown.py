"""Parsing Markdown text into a Document. Parsing never fails."""

import re
from functools import partial

from memls.syntax.document import Dialect, Document, Link, Metadata, Structure
from memls.syntax.frontmatter import read_frontmatter
from memls.text.lines import newline_of
from memls.text.patterns import regex

_COMMON = Dialect()
_OPENING = regex(r"(`{3,}|~{3,})|<(pre|script|style|textarea)\b|<!--|<!\[CDATA\[|<\?|<!", re.IGNORECASE)
_CLOSING = {"<!--": "-->", "<![CDATA[": "]]>", "<?": "?>", "<!": ">"}


def parse(text: str, dialect: Dialect = _COMMON, shortcuts: bool = True) -> Document:
    frontmatter = read_frontmatter(text)
    return Document(text, frontmatter, partial(_structure, frontmatter, dialect, shortcuts))


def _structure(frontmatter: Metadata | None, dialect: Dialect, shortcuts: bool, text: str) -> Structure:
    # A warm check parses nothing, and markdown-it-py is slow to import.
    from memls.syntax.blocks import StructureReader

    return StructureReader(text, frontmatter, dialect, shortcuts).read()


def field_link(text: str, start: int, end: int) -> Link:
    """The link that a bare path in metadata stands for."""
    from memls.syntax.inline import path_link

    return path_link("field", text, (start, end), (start, end))


def open_block_start(text: str) -> int | None:
    """The start of a code fence or HTML block that is left open, and so swallows whatever is put after it."""
    if not _OPENING.search(text):
        return None
    followed = parse(f"{text}\n\n# More\n")
    is_swallowed = not followed.headings or followed.headings[-1].start < len(text)
    return followed.blocks[-1].start if is_swallowed and followed.blocks else None


def with_blocks_closed(text: str) -> str:
    start = open_block_start(text)
    if start is None or not (opening := _OPENING.search(text, start)):
        return text
    fence, tag = opening.groups()
    closing = fence or (f"</{tag}>" if tag else _CLOSING[opening[0].upper()])
    return text.rstrip() + newline_of(text) + closing
