"""A note whose cited files have changed much since the note last did."""

from collections.abc import Iterator
from datetime import date

from memls.audit.items import Item, quote
from memls.audit.notes import Note
from memls.compare.statements import Statement
from memls.drift.citations import cited_code
from memls.model.history import FileChanges, History
from memls.text import paths
from memls.text.patterns import regex
from memls.text.prose import count_with_noun, list_first_few

_LINE_NUMBER = regex(r"\.[A-Za-z]\w{0,7}`?(?::|#L|,? \(?lines? ~?)\d")
_LASTING = ("feedback", "user")
"""These types cite a file only as an example."""
_DATA = (".json", ".lock", ".toml", ".mdx", ".txt", ".sum", ".mod")
"""Manifests, translations and manuals grow with every feature, while what a note says of them stays true."""
_LEAST_CHANGE = 0.2
_FEWEST_COMMITS = 3
_MANY_COMMITS = 10
_BASE_SCORE, _FOR_CHANGE, _PER_FILE, _FOR_LINE_NUMBERS = 0.3, 0.15, 0.02, 0.08
_MOST_FILES = 4


def changed_code(note: Note, history: History, written: date | None) -> Iterator[Item]:
    if not note.entry.is_live or note.entry.facts.type in _LASTING:
        return
    cited = _cited_files(note, history, written)
    # A file that always changes says little. What counts is the share of its life that is new.
    weights = {
        file: min(file.since_note / _MANY_COMMITS, 1) * file.since_note / file.in_all
        for file in cited
        if _FEWEST_COMMITS <= file.since_note < file.in_all
    }
    if weights and (change := sum(weights.values()) / len(cited)) >= _LEAST_CHANGE:
        busiest = sorted(weights, key=lambda file: -weights[file])
        changes = list_first_few([f"{file.path} in {count_with_noun(file.since_note, 'commit')}" for file in busiest])
        # Several changed files say more than one, and a line number does not outlast many commits.
        score = _BASE_SCORE + _FOR_CHANGE * change + _PER_FILE * min(len(weights), _MOST_FILES)
        if any(_LINE_NUMBER.search(cited[file].words) for file in weights):
            score += _FOR_LINE_NUMBERS
        reason = f"What it cites has changed since: {changes}."
        yield Item("changed-code", score, reason, (quote(note, cited[busiest[0]]),))


def _cited_files(note: Note, history: History, written: date | None) -> dict[FileChanges, Statement]:
    files: dict[FileChanges, Statement] = {}
    for cited in cited_code(note.entry):
        if cited.kind == "file" and not cited.name.lower().endswith((*paths.MARKDOWN_SUFFIXES, *_DATA)):
            # What is struck out or withheld is in no statement.
            said = note.statement_at(cited.start)
            if said and cited.name in said.words and (file := history.changes_of(cited.name, note.path, written)):
                files.setdefault(file, said)
    return files
