"""Passwords that stand near a word for a password: before or after it in a sentence, or under it in a table."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator

from memls.safety.labels import Label
from memls.safety.passwords import could_be_password, is_complex_password, is_likely_password, is_random_password

# A whole word, and no part of a path, an address or a call.
_WORD = (
    r"(?<![A-Za-z0-9_!@#$%^&+/\\.=-])[A-Za-z0-9](?:[A-Za-z0-9_!@#$%^&+-]|[*?](?=[A-Za-z0-9])){6,63}+"
    r"(?![A-Za-z0-9/\\(=…]|\.[A-Za-z0-9.])"
)
_CLAUSE_REACH = 100
# What follows one of these words belongs to that word.
_CLAUSE_END = r"(?i)[.!?;]\s|[。；|]|(?<![:：\s])\r?\n\s*[-*#\n]|hash|salt|encod|encrypt|digest|\b(?:id|item|commit)\b"
# Many languages qualify a label after it. In English, "password policy:" is about something else.
_QUALIFIED_LABEL = r"(?i)(?!pass|pw)[\w '’-]{1,50}[:：为為是成][\s`*]*"
_NAMED_BEFORE = rf"({_WORD})[`\"'*”]{{0,3}} (?:is|was|as) (?:[\w'-]++ ){{0,4}}\Z"
# In "the password store" the label only describes the next word.
_ENDS_PHRASE = r"(?! (?!(?:for|of|on|to|in|and|when|there|here|now)\b)\w)"

_CODE_SPAN = r"`([^`\s!@#$%^&*]{0,63}+[!@#$%^&*][^`\s]{0,63}+)`"
_ACCOUNT = r"(?i)\b(?:log(?:s|ged)? ?in|sign(?:s|ed)?[ -]?in|user|account|admin|root\b|the pass\b)"
_ACCOUNT_REACH = 60
# The usual way to meet password rules.
_SYMBOL_AND_YEAR = r"[!@#$%&*]20[0-9]{2}\Z"
_LABEL_REACH = 240

_LONGEST_HEADER = 400
# From a label that ends its cell to the end of the row of dashes below.
_REST_OF_HEADER = (
    rf"s?(?: ?\([\w ]{{1,20}}\))?[*_` \t]{{0,80}}+(?:\|[^\r\n]{{0,{_LONGEST_HEADER}}}+)?\r?\n"
    r"(?=[ \t:-]*+\|)[ \t|:]*+-[ \t|:-]*+(?![^\r\n])"
)
_USER_HEADER = r"(?i)(?:\A|\|)[*_` \t]*+(?:user ?(?:name|id)?|login|account|e-?mail)[*_` \t]*+(?:\||\r?\n)"
_ROW = r"\r?\n(?=[^\r\n|]*+\|)([^\r\n]++)"
_CELL = r"((?:\\.|[^|])*+)(?:\||\Z)"
_CELL_VALUE = r"\s*+(?:\*\*)?(?:`([^`]++)`|([^\s`]+?)(?:\*\*)?\s*+(?:\(|\Z))"


Judge = Callable[[str], bool]


def find_mentioned(text: str, labels: list[Label]) -> Iterator[tuple[int, int, str]]:
    passwords = [label for label in labels if label.category == "password"]
    for label in passwords:
        # Only a value with a digit counts here.
        if re.compile("[0-9]").search(text, max(0, label.start - _CLAUSE_REACH), label.end + 2 * _CLAUSE_REACH):
            yield from _after(text, label)
            yield from _before(text, label)
    yield from _in_code_spans(text, passwords)


def _after(text: str, label: Label) -> Iterator[tuple[int, int, str]]:
    # In `password_file` the label is only a part of a name.
    if text.startswith(("_", "-", "/", "("), label.end):
        return
    stop = re.compile(_CLAUSE_END).search(text, label.end, label.end + _CLAUSE_REACH)
    last_start = stop.start() if stop else label.end + _CLAUSE_REACH
    for word in re.compile(_WORD).finditer(text, label.end, last_start + _CLAUSE_REACH):
        if word.start() >= last_start:
            return
        is_likely = re.compile(_QUALIFIED_LABEL).fullmatch(text, label.start, word.start()) and is_likely_password(
            word[0]
        )
        if is_likely or is_complex_password(word[0]) or is_random_password(word[0]):
            yield *word.span(), "password"
            return


def _before(text: str, label: Label) -> Iterator[tuple[int, int, str]]:
    if re.compile(_ENDS_PHRASE).match(text, label.end):
        found = re.compile(_NAMED_BEFORE).search(text, max(0, label.start - _CLAUSE_REACH), label.start)
        if found and is_likely_password(found[1]):
            yield *found.span(1), "password"


def _in_code_spans(text: str, labels: list[Label]) -> Iterator[tuple[int, int, str]]:
    """Find complex values that fill a code span and have one more sign: talk of passwords or accounts, or a year."""
    for span in re.compile(_CODE_SPAN).finditer(text):
        if is_complex_password(span[1]):
            start, end = span.span(1)
            nearest = bisect_left(labels, (start - _LABEL_REACH,))
            is_near_label = nearest < len(labels) and labels[nearest].start < end + _LABEL_REACH
            is_near_account = re.compile(_ACCOUNT).search(text, max(0, start - _ACCOUNT_REACH), start)
            if is_near_label or is_near_account or re.compile(_SYMBOL_AND_YEAR).search(span[1]):
                yield start, end, "password"


def find_in_columns(text: str, keywords: list[tuple[int, str]], labels: list[Label]) -> Iterator[tuple[int, int, str]]:
    # The columns to read, each with the test of its values, by the offset where their table's rows start.
    tables: dict[int, dict[int, Judge]] = {}
    certain = {label[:2] for label in labels if label.category == "password"}
    doubtful = {(offset, offset + len(keyword)) for offset, keyword in keywords if keyword == "pass"}
    for start, end in sorted(certain | doubtful):
        if header := re.compile(_REST_OF_HEADER).match(text, end):
            before = text[max(0, start - _LONGEST_HEADER) : start].rpartition("\n")[2]
            columns, column = tables.setdefault(header.end(), {}), before.lstrip().removeprefix("|").count("|")
            if (start, end) in certain:
                columns[column] = could_be_password
            elif not before.rpartition("|")[2].strip("*_` \t"):
                has_users = re.compile(_USER_HEADER).search(before + header[0])
                columns[column] = could_be_password if has_users else _is_plainly_password
    starts = [*tables, len(text)]
    # Each table ends where the next starts, at the latest, which keeps the scan linear.
    for (offset, columns), limit in zip(tables.items(), starts[1:], strict=True):
        while row := re.compile(_ROW).match(text, offset, limit):
            yield from _in_row(text, *row.span(1), columns)
            offset = row.end()


def _in_row(text: str, start: int, end: int, columns: dict[int, Judge]) -> Iterator[tuple[int, int, str]]:
    if border := re.compile(r"\s*+\|").match(text, start, end):
        start = border.end()
    for column, cell in enumerate(re.compile(_CELL).finditer(text, start, end)):
        found = re.compile(_CELL_VALUE).match(text, *cell.span(1)) if column in columns else None
        if found and found.lastindex and columns[column](found[found.lastindex]):
            yield *found.span(found.lastindex), "password"


def _is_plainly_password(value: str) -> bool:
    """Without a column of users, "Pass" more often heads the results of tests."""
    return is_complex_password(value) or is_random_password(value)
