"""Parsing Markdown text into a Document. Parsing never fails."""

from functools import partial

from memls.syntax.document import Dialect, Document, Link, Metadata, Structure
from memls.syntax.frontmatter import read_frontmatter

_COMMON = Dialect()


def parse(text: str, dialect: Dialect = _COMMON, shortcuts: bool = True) -> Document:
    frontmatter = read_frontmatter(text)
    return Document(text, frontmatter, partial(_structure, frontmatter, dialect, shortcuts))


def _structure(frontmatter: Metadata | None, dialect: Dialect, shortcuts: bool, text: str) -> Structure:
    # A warm check parses nothing, and markdown-it-py is slow to import.
    from memls.syntax.blocks import read_structure

    return read_structure(frontmatter, dialect, shortcuts, text)


def field_link(text: str, start: int, end: int) -> Link:
    """The link that a bare path in metadata stands for."""
    from memls.syntax.inline import path_link

    return path_link("field", text, (start, end), start, end, "")
