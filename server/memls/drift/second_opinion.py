"""What a note's own words say against a claim being about today. They can only lower drift to an audit item."""

import re
from typing import Literal

from memls.compare.records import is_record, retired_in_prose
from memls.drift.claims import Cited
from memls.drift.note_text import NoteText
from memls.language.dates import dates_with_year
from memls.language.sentences import sentences
from memls.language.words import any_word, listed_words, spaced, unspaced
from memls.model.entry import Entry
from memls.store.index.passages import headings_over
from memls.text.patterns import regex

Opinion = Literal["", "account", "past", "gone"]
"""The words give an account of some work, or tell of an earlier time, or say that the cited thing is not there.

An account stays true when its subject is removed, but its pointer to a file that has moved is worth mending.
"""

_REMOVAL = regex(rf"{any_word('removed')}|~~", re.IGNORECASE)
_PAST = regex("".join(rf"(?<!\b{word} )" for word in listed_words("present")) + any_word("past"), re.IGNORECASE)
_CHANGELOG = regex(any_word("changelogs"), re.IGNORECASE)
_ACCOUNT = regex(any_word("accounts"), re.IGNORECASE)
_NAMED_ACCOUNT = regex(any_word("accounts", "named accounts"), re.IGNORECASE)
_CHANGE = regex(rf"(?:^|\W\s)[*_]*{spaced('changes')}\b|{unspaced('changes')}", re.IGNORECASE)
_FINISHED = regex(rf"\b{spaced('closed').upper()}\b|✅")
_COMMIT = regex(r"(?<![\w#/-])(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{7,10}(?![\w-])|\bPR ?#\d")
_AHEAD = regex(rf"{any_word('plans', 'examples')}|\[ \]", re.IGNORECASE)
_NEGATION = regex(any_word("negations", "refusals"), re.IGNORECASE)
_DENIAL = regex(rf"(?i)\b{spaced('negations', 'absence')}(?: [\w-]+){{0,2}} (?:`[^`]*`(?:/|, | or ))*`?\Z")
_NOT_PROSE = regex(r"`+|\]\([^()]*\)|(?<!\S)\S*[\w)]/\S*")
_TYPES_OF_WORK = ("task", "plan", "requirement", "analysis", "critique", "review")
_STATUSES_OF_WORK = ("draft", "proposed", "planned", "pending", "todo", "done", "complete", "completed", "rejected")
_STANDING_TYPES = ("feedback", "user", "reference")
_OPENING = 60
_BEFORE_A_DATE = 16
_DENIAL_REACH = 80
_REACH = 400
"""Only this much of a sentence is read on either side, or one of many citations would take quadratic time."""


def opinion_on_note(entry: Entry, name: str) -> Opinion:
    """What its type, its status and its `name` within its store say of the whole note."""
    is_marked = entry.facts.type in _TYPES_OF_WORK or entry.value("status").lower() in _STATUSES_OF_WORK
    if is_record(entry) or is_marked or _REMOVAL.search(entry.stem.replace("_", " ")) or retired_in_prose(entry):
        return "past"
    if _CHANGELOG.fullmatch(entry.stem):
        return "past"
    is_standing = entry.role != "entry" or entry.facts.type in _STANDING_TYPES
    return "account" if not is_standing and _NAMED_ACCOUNT.search(name.replace("_", " ")) else ""


def tells_of_other_times(entry: Entry) -> bool:
    return bool(opinion_on_note(entry, entry.stem))


def opinion_on(note: NoteText, cited: Cited) -> Opinion:
    words = _words_about(note, cited)
    is_denied = _DENIAL.search(note.text, max(0, cited.start - _DENIAL_REACH), cited.start)
    if is_denied or _REMOVAL.search(words) or _REMOVAL.search(_sequel(note, cited)):
        return "gone"
    headings = [note.words[heading.text_start : heading.text_end] for heading in headings_over(note.entry, cited.start)]
    block = note.passage_at(cited.start)
    opening = note.words[block.content_start : min(block.end, block.content_start + _OPENING)] if block else ""
    sentence = note.text[slice(*_within_reach(note, cited))]
    is_logged = any(map(_starts_with_date, (opening, *headings))) or any(map(_CHANGELOG.search, headings))
    if is_logged or _PAST.search(words) or words.startswith("[ ]") or any(dates_with_year(_prose(note, cited))):
        return "past"
    is_dated = any(date for heading in headings for date in dates_with_year(heading)) or _COMMIT.search(sentence)
    tells_of_work = _FINISHED.search(opening) or _CHANGE.search(words) or any(map(_ACCOUNT.search, headings))
    return "account" if is_dated or tells_of_work else ""


def looks_ahead(note: NoteText, cited: Cited) -> bool:
    """Whether it is given as a plan or an example. That counts only where history has nothing to say."""
    return bool(_AHEAD.search(f"{note.entry.stem.replace('_', ' ')} {_words_about(note, cited)}"))


def has_negation(note: NoteText, cited: Cited) -> bool:
    return bool(_NEGATION.search(_words_about(note, cited)))


def beside(note: NoteText, cited: Cited) -> str:
    """The rest of the citation's sentence."""
    start, end = _within_reach(note, cited)
    return f"{note.text[start : cited.start]} {note.text[cited.end : end]}"


def _within_reach(note: NoteText, cited: Cited) -> tuple[int, int]:
    start, end = note.sentence_at(cited.start)
    return max(start, cited.start - _REACH), min(end, cited.end + _REACH)


def _words_about(note: NoteText, cited: Cited) -> str:
    """Its sentence and its heading without code, with the head of its table or the sentence before its code block."""
    document, (start, end) = note.entry.document, _within_reach(note, cited)
    heading, block = document.heading_above(cited.start), document.block_at(cited.start)
    spans = [(start, cited.start), (cited.end, end), *([(heading.text_start, heading.text_end)] if heading else [])]
    if block and block.kind == "row":
        spans.append(document.table_head(block.start)[1:3])
    elif block and block.kind == "code" and (lead := note.passage_before(block.start)):
        first, last = note.sentence_at(lead.end - 1)
        spans.append((max(first, last - _REACH), last))
    return _NOT_PROSE.sub("X", " ".join(note.words[first:last] for first, last in spans))


def _sequel(note: NoteText, cited: Cited) -> str:
    """The next sentence of its paragraph, as in "It has since been deleted", unless that cites something else."""
    block, end = note.passage_at(cited.start), note.sentence_at(cited.start).end
    following = sentences(note.words[end : min(block.end, end + _REACH)].strip())[:1] if block else []
    return "".join(_NOT_PROSE.sub("X", sentence) for sentence in following if "`" not in sentence)


def _prose(note: NoteText, cited: Cited) -> str:
    return _NOT_PROSE.sub("X", note.words[slice(*_within_reach(note, cited))])


def _starts_with_date(words: str) -> bool:
    return any(date.start < _BEFORE_A_DATE for date in dates_with_year(words))
