"""Parsing Markdown text into a Document. Parsing never fails."""

from memls.syntax.blocks import read_document
from memls.syntax.document import Dialect, Document

_COMMON = Dialect()


def parse(text: str, dialect: Dialect = _COMMON, shortcuts: bool = True) -> Document:
    return read_document(text, dialect, shortcuts)
