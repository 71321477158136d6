"""The `## Manual Notes` sections, which belong to the user and which memls never edits."""

import re
from functools import lru_cache

from memls.syntax.markdown import parse
from memls.text.edits import Span
from memls.text.patterns import regex

_TITLE = regex(r"manual\s+notes", re.IGNORECASE)


def manual_notes(text: str) -> list[Span]:
    """The span of each such section, from its heading to the next heading of the same or a higher level."""
    return list(_sections(text))


@lru_cache(maxsize=2)
def _sections(text: str) -> tuple[Span, ...]:
    """The result is cached, because every finding in a file needs it."""
    if not _TITLE.search(text):
        return ()
    document = parse(text)
    return tuple(
        document.section(heading)
        for heading in document.headings
        if heading.level > 1 and _TITLE.fullmatch(heading.text.strip(" :"))
    )


def alters_manual_notes(before: str, after: str) -> bool:
    """Whether an edit changes a Manual Notes section.

    Line ends at its very end do not count, because they separate it from what follows.
    """
    old, new = ([text[start:end].rstrip("\r\n") for start, end in manual_notes(text)] for text in (before, after))
    return old != new[: len(old)]
