"""Parsing Markdown text into a Document. Parsing never fails."""

from functools import partial

from memls.syntax.blocks import read_structure
from memls.syntax.document import Dialect, Document
from memls.syntax.frontmatter import read_frontmatter

_COMMON = Dialect()


def parse(text: str, dialect: Dialect = _COMMON, shortcuts: bool = True) -> Document:
    frontmatter = read_frontmatter(text)
    return Document(text, frontmatter, partial(read_structure, frontmatter, dialect, shortcuts))
