"""Text to Document. Parsing never fails."""

from memls.syntax.document import Dialect, Document

MAX_NESTING = 100
"""A list level counts twice. The library's default drops the rest of a file at ten levels."""

_COMMON = Dialect()


def parse(text: str, dialect: Dialect = _COMMON, shortcuts: bool = True) -> Document:
    # A run that finds everything in its cache never loads the parser.
    from memls.syntax.blocks import read_document

    return read_document(text, dialect, shortcuts)
