"""Dated reports: lint results, journals, meeting notes. Each records its day, and is not kept up to date."""

import re

from memls.text import paths
from memls.text.patterns import regex

_DAY = regex(r"(?<!\d)(20\d\d)([-._]?)(0[1-9]|1[0-2])\2(0[1-9]|[12]\d|3[01])(?!\d)")
_RECORD_FOLDER = regex(r"(?i)(?:^|/)_?(?:archive[sd]?|releases|release[-_]notes|changelogs?)/")
_REPORT_WORD = regex(
    r"(?<![a-z])(?:report|audit|lint|journal|diary|daily|weekly|session|stand-?up|meeting|minutes|retro|log|snapshot"
    r"|digest|scratch)s?(?![a-z])"
)


def is_report(name: str, title: str) -> bool:
    """Whether a file is a dated report. `name` is its path within its store.

    A date in a name often only says when a note was written. It marks a report where it is the whole name, where
    the name or its folder says "report" or the like, or where the title ends or starts with that date. What lies in an
    archive, or among the notes on releases, needs no date.
    """
    if _RECORD_FOLDER.search(name):
        return True
    day = _DAY.search(paths.stem(name))
    if day is None:
        return False
    rest = paths.stem(name).replace(day[0], "")
    iso = f"{day[1]}-{day[3]}-{day[4]}"
    is_titled_by_day = title.startswith(iso) or bool(re.search(rf"{iso}\w?\Z", title))
    return len(re.sub(r"[\W\d_]", "", rest)) < 2 or bool(_REPORT_WORD.search(name.lower())) or is_titled_by_day
