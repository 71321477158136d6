"""Adding to a wiki's log in the form that its entries already have."""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from itertools import pairwise

from memls.model.layout import appended
from memls.model.records import Event
from memls.syntax.document import Document
from memls.text.edits import Edit
from memls.text.lines import line_end, next_line, to_lf
from memls.text.prose import literal, table_cell

_DATED_LINE = re.compile(
    r"(?<![^\r\n\ufeff])(?P<marker>#{1,6} |[-*+] |\| ?|)(?P<open>[\[*`]{0,3})(?P<day>\d{4}-\d\d-\d\d)"
    r"(?P<time>[ T]\d\d:\d\d(?::\d\d)?)?Z?(?P<close>[\]*`]{0,3})(?P<rest>[^\r\n]*)"
)
_SEPARATORS = r"""[^\w\[(*`#<"'“‘（【「《]*"""
"""What parts a date from the words after it, in any script: all but letters and the marks that open something."""
_VERB = re.compile(
    rf"(?P<before>{_SEPARATORS}[\[*`]{{0,2}})(?P<verb>[^\W\d_][\w-]*)(?: \(\d+\))?"
    r"(?P<after>[\]*`]{0,2} ?[|｜:：—–·][*`]{0,2} ?|[\]*`]{0,2} - |[\]*`]{1,2} )"
)
_LEAD = re.compile(_SEPARATORS)
_LABEL = re.compile(r"[^\W\d_][\w ]{0,25}: ")
_RECENT = 20
"""A log's form drifts, so only this many of its latest entries count."""


def detail_lines(event: Event) -> str:
    return "".join(f"- {key}: {literal(value)}\n" for key, value in event.details if value)


def edit_like_others(log: Document, event: Event, now: datetime) -> Edit | None:
    """The edit that logs `event`, or None if the log has no entries to go by."""
    dated = [found for found in _DATED_LINE.finditer(log.text) if not log.in_code(found.start("day"))]
    if not dated:
        return None
    shape = _commonest(map(_shape, dated))
    entries = [found for found in dated if _shape(found) == shape]
    is_newest_first = entries[0]["day"] > entries[-1]["day"]
    model = entries[0 if is_newest_first else -1]
    opening = model["marker"] + model["open"] + _moment(model, now) + model["close"]
    is_heading = model["marker"].startswith("#")
    if not model["rest"].strip():
        return _under_its_day(log, entries, opening, event, is_newest_first)
    rests = [found["rest"] for found in (entries[::-1] if is_newest_first else entries)[-_RECENT:]]
    if is_heading:
        gap = _gap_below(log, model) if detail_lines(event) else ""
        lines = f"{opening}{_statement(rests, event.verb, literal(event.subject))}\n{gap}{detail_lines(event)}"
    else:
        lines = opening + _one_line(rests, event, is_table=model["marker"].startswith("|")) + "\n"
    is_spaced = is_heading or _are_spaced(log, entries)
    if is_newest_first:
        return _inserted(log, model.start(), lines + "\n" if is_spaced else lines)
    if model["marker"].startswith("|") and (below := next_line(log.text, model.end())) < len(log.text):
        return _inserted(log, below, lines)
    return appended(log, lines, gap=is_spaced)


def _shape(found: re.Match[str]) -> str:
    return f"{found['marker']}{found['open']}{bool(found['rest'].strip())}"


def _commonest(values: Iterable[str]) -> str:
    """Of two values that are as common, the later wins."""
    return next((value for value, _ in Counter(reversed(list(values))).most_common(1)), "")


def _moment(model: re.Match[str], now: datetime) -> str:
    time = model["time"] or ""
    zone = model.string[model.end("time") : model.start("close")] if time else ""
    return f"{now.date()}{time[:1]}{now.strftime('%H:%M:%S')[: max(0, len(time) - 1)]}{zone}"


def _statement(rests: list[str], verb: str, subject: str) -> str:
    """The verb and the subject, with the punctuation and the capitals of the other entries."""
    verbs = [found for rest in rests if (found := _VERB.match(rest))]
    if 2 * len(verbs) <= len(rests):
        lead = _commonest(found[0] for rest in rests if (found := _LEAD.match(rest)))
        is_lower = rests[-1].removeprefix(lead)[:1].islower()
        return f"{lead}{verb if is_lower else verb.capitalize()}: {subject}"
    before, _, after = _commonest(f"{found['before']}\n{found['after']}" for found in verbs).partition("\n")
    last = verbs[-1]["verb"]
    return (
        before + (verb.upper() if last.isupper() else verb.capitalize() if last.istitle() else verb) + after + subject
    )


def _particulars(event: Event) -> str:
    details = "; ".join(f"{key.lower()}: {value}" for key, value in event.details if value)
    return literal(", ".join(event.pages) or details)


def _one_line(rests: list[str], event: Event, is_table: bool) -> str:
    """An entry on one line. Where the others have a column after the subject, the particulars go there."""
    subject, particulars = literal(event.subject), _particulars(event)
    rows = [re.split(r"(?<!\\)\|", rest.strip().strip("|")) for rest in rests]
    columns = int(_commonest(str(len(row)) for row in rows))
    if columns > 1 or is_table:
        subject, particulars = table_cell(subject), table_cell(particulars)
    if columns < 3:
        line = _statement(rests, event.verb, f"{subject} ({particulars})" if particulars else subject)
        return f"{line} |" if is_table else line
    labels = [found[0] if (found := _LABEL.match(row[2].strip())) else "" for row in rows if len(row) > 2]
    label = _commonest(labels) if event.pages else ""
    line = _statement(rests, event.verb, subject)
    if is_table:
        return f"{line} | {label}{particulars}" + " |" * (columns - 2)
    return f"{line} | {label}{particulars}" if particulars else line


def _under_its_day(log: Document, days: list[re.Match[str]], heading: str, event: Event, is_newest_first: bool) -> Edit:
    """Add an item to a log that has a heading for each day, and a list below it."""
    items = [block for block in log.blocks if block.kind == "item" and log.text[block.start] in "-*+"]
    rests = [log.text[block.content_start : line_end(log.text, block.content_start)] for block in items]
    latest, particulars = days[0 if is_newest_first else -1], _particulars(event)
    subject = f"{literal(event.subject)} ({particulars})" if particulars else literal(event.subject)
    marker = log.text[items[-1].start] if items else "-"
    item = f"{marker} {_statement(rests or [''], event.verb, subject)}\n"
    end = days[1].start() if is_newest_first else len(log.text)
    if latest[0].strip() == heading:
        last = next_line(log.text, len(log.text[:end].rstrip()))
        return _inserted(log, last, item) if is_newest_first else appended(log, item)
    block = f"{heading}\n{_gap_below(log, latest)}{item}"
    return _inserted(log, latest.start(), block + "\n") if is_newest_first else appended(log, block, gap=True)


def _gap_below(log: Document, line: re.Match[str]) -> str:
    return "\n" if to_lf(log.text[line.end() : line.end() + 4]).startswith("\n\n") else ""


def _are_spaced(log: Document, entries: list[re.Match[str]]) -> bool:
    gaps = ["\n\n" in to_lf(log.text[upper.end() : lower.start()]) for upper, lower in pairwise(entries)]
    return 2 * sum(gaps) > len(gaps) if gaps else not entries[0]["marker"]


def _inserted(log: Document, offset: int, lines: str) -> Edit:
    return Edit.insert(offset, lines.replace("\n", log.newline))
