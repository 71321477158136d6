import re
from collections.abc import Iterator
from datetime import timedelta
from itertools import islice
from typing import NamedTuple

from memls.changes.content import in_manual_notes
from memls.changes.draft import Draft
from memls.language.dates import dates_with_year
from memls.language.sentences import spans_of_clauses
from memls.language.words import NUMBER, spaced
from memls.model.entry import Entry
from memls.model.finding import Finding
from memls.model.history import History
from memls.rules.rule import Context, Fix, Rule
from memls.text.edits import Edit, Span
from memls.text.patterns import regex
from memls.text.prose import list_first_few

_PERIOD = rf"(?:week|weekend|month|quarter|year|sprint|{spaced('weekdays')})"
_AMOUNT = rf"(?:\d{{1,3}}|a|a few|a couple of|{NUMBER})"
_RELATIVE = regex(
    r"(?<![\w/.=#@-])(?:(?:the day (?:before|after) )?(?:yesterday|tomorrow)(?: (?:morning|afternoon|evening))?"
    rf"|today|tonight|last night|this (?:morning|afternoon|evening)|(?:next|last|this) {_PERIOD}"
    rf"|{_AMOUNT} (?:day|week|month)s? ago)(?![\w/'’=-]|\.\w| of\b)",
    re.IGNORECASE,
)
_HINTS = ("day", "tomorrow", "night", "this ", "last ", "next ", " ago")
_DAYS_AHEAD = {
    "the day before yesterday": -2,
    "yesterday": -1,
    "last night": -1,
    "today": 0,
    "tonight": 0,
    "this": 0,
    "tomorrow": 1,
    "the day after tomorrow": 2,
}
_DATE_FIELDS = ("updated", "modified", "created", "date", "published", "collected", "timestamp", "generated")
_QUOTATION = regex(r"\"[^\"]{1,300}\"|“[^”]{1,300}”|(?<!\w)['‘][^'’]{1,80}['’](?!\w)|<!--.{0,2000}?-->", re.DOTALL)
_HABIT = regex(
    r"\b(?:always|never|every|each|daily|nightly|weekly|if|when|whenever|unless|such as|e\.g|like|means?|defaults?)\b",
    re.IGNORECASE,
)
"""In a sentence with one of these, "yesterday" is the reader's and not the writer's."""
_NOT_A_TIME = regex(r"\b(?:the|a|its|their|our|your|than) \Z|\w's \Z", re.IGNORECASE)
_CONTRAST = regex(r"\btoday\b.*\bagain \Z", re.IGNORECASE)
"""As in "run it today and again next month", which means any two times."""
_EVENT = regex(
    r"\b(?:was|were|had|did|went|got|made|ran|broke|found|sent|met|said|told|wrote|began|due|earlier|later"
    r"|(?:I|we|they|he|she) \w+(?<!e)ed)\b|\A[\W_]*\w+(?<!e)ed\b",
    re.IGNORECASE,
)
_LONGEST_SENTENCE = 300


class RelativeDate(Rule):
    """A note says "yesterday" or "next week", and gives no date to count from.

    An agent reads it months later as if it were written that day. A date in the note's fields, in its file name or
    earlier in its text is enough. Quotations, code and habits ("always check the logs from yesterday") do not count,
    and nor does a "today" that only means "at present". A note gets one finding.

        The certificate expires next week.

    Fix, not safe: add the date after each phrase, counted from the commit that wrote its line. A line that is not
    committed, or is older than a shallow clone's history, is left as it is.
    """

    name = "relative-date"
    level = "info"
    roles = ("entry", "index")
    conventional = True

    def check(self, context: Context) -> Iterator[Finding]:
        entry = context.entry
        if (entry.is_live or entry.is_memory_file) and (phrases := _undated_phrases(entry)):
            words = list(dict.fromkeys(f"“{entry.text[start:end]}”" for start, end, _ in phrases))
            message = f"There is no date to count {list_first_few(words)} from"
            yield self.finding(context, phrases[0][:2], message, "Write the date")

    def other_fixes(self, context: Context, finding: Finding) -> Iterator[Fix]:
        if history := context.store.history:
            yield Fix("Add the date from git", lambda draft: _add_dates(draft, history, finding.path))


def _add_dates(draft: Draft, history: History, path: str) -> None:
    entry = draft.entry(path)
    edits = []
    for start, end, days_ahead in _undated_phrases(entry):
        written = age.day if (age := history.age_of(path, entry.text, start)) else None
        if written and not in_manual_notes(entry.text, start):
            day = f"as of {written}" if days_ahead is None else written + timedelta(days_ahead)
            edits.append(Edit.insert(end, f" ({day})"))
    draft.edit(path, edits)


class _Phrase(NamedTuple):
    start: int
    end: int
    days_ahead: int | None
    """How many days after the day of writing it is. None unless it is one certain day."""


def _undated_phrases(entry: Entry) -> list[_Phrase]:
    """The relative dates in the entry's own prose and description for which it gives no date."""
    if entry.facts.updated or any(key in entry.fields for key in _DATE_FIELDS) or _first_date(entry.stem) is not None:
        return []
    lowered = entry.text.lower()
    if not any(hint in lowered for hint in _HINTS):
        return []
    return [phrase for passage in _undated_passages(entry) for phrase in _phrases_in(entry, passage)]


def _undated_passages(entry: Entry) -> Iterator[Span]:
    """A date in a note holds for all that follows it. In an index it holds for its own row or section only."""
    text, document = entry.text, entry.document
    first_date = _first_date(text)
    if first_date is None and (field := entry.fields.get("description")):
        quote = 1 if text.startswith(("'", '"'), field.start) else 0
        yield Span(field.start + quote, field.end - quote)
    for block in document.blocks:
        if block.start < entry.body_start or block.quoted or block.kind not in ("paragraph", "item", "row"):
            continue
        if entry.role != "index":
            is_dated = first_date is not None and first_date < block.end
        else:
            heading = document.heading_above(block.start)
            is_dated = _first_date(f"{heading.text if heading else ''}\n{text[block.start : block.end]}") is not None
        if not is_dated:
            yield Span(block.content_start, block.end)


def _phrases_in(entry: Entry, passage: Span) -> Iterator[_Phrase]:
    text = entry.text
    matches = list(_RELATIVE.finditer(text, *passage))
    if not matches:
        return
    cited = [found.span() for found in _QUOTATION.finditer(text, *passage)]
    cited += [(link.start, link.end) for link in entry.links if passage.start <= link.start < passage.end]
    for found in matches:
        start, end = found.span()
        if entry.document.in_code(start) or any(first <= start < last for first, last in cited):
            continue
        before, after = _clause_around(text, passage, Span(start, end))
        if _names_a_time(before, found[0], after):
            day = re.sub(r" (?:morning|afternoon|evening)$", "", found[0].lower())
            yield _Phrase(start, end, _DAYS_AHEAD.get(day))


def _first_date(text: str) -> int | None:
    starts = [written.start for written in islice(dates_with_year(text), 1)]
    return min([*starts, text.index("(as of ")] if "(as of " in text else starts, default=None)


def _clause_around(text: str, passage: Span, phrase: Span) -> tuple[str, str]:
    """What stands before and after the phrase, in its clause and its table cell."""
    first = max(passage.start, phrase.start - _LONGEST_SENTENCE)
    clauses = spans_of_clauses(text[first : min(passage.end, phrase.end + _LONGEST_SENTENCE)])
    start, end = next(clause for clause in clauses if first + clause.end > phrase.start)
    return text[first + start : phrase.start].rpartition("|")[2], text[phrase.end : first + end].partition("|")[0]


def _names_a_time(before: str, words: str, after: str) -> bool:
    """Whether `words`, in the sentence around them, count from the day of writing."""
    is_name = words[0].isupper() and bool(re.search(r"\w[*_]* [*_]*\Z", before))
    if is_name or _NOT_A_TIME.search(before) or _HABIT.search(f"{before} {after}"):
        return False
    if words.lower() != "today" and _CONTRAST.search(before):
        return False
    # "Today" and "this year" mostly mean "at present", which every note implies. They count if they date an event.
    return words.lower() not in ("today", "this year") or bool(
        _EVENT.search(before) or _EVENT.search(after.strip(", "))
    )
