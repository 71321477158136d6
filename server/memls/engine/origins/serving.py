"""The origins of a note's lines, for each query that serves or lists it and each Plan that reviews it."""

from collections.abc import Iterable
from weakref import WeakKeyDictionary

from memls.commit.journal import newest
from memls.engine.workspace.workspace import Workspace
from memls.model.answers import Remarks
from memls.model.entry import Entry
from memls.model.origins import OutsideText
from memls.model.plan import Plan
from memls.origins.ledger import Found, Ledger, take_back, vouch
from memls.origins.wording import remarks
from memls.record.database import RecordError

# An editor lists every entry again after each edit.
_already_found: WeakKeyDictionary[Entry, tuple[int, list[Found]]] = WeakKeyDictionary()


def found_in(ledger: Ledger, entry: Entry) -> list[Found]:
    """A raw source is outside text as a whole, and has a trust of its own."""
    if not ledger.origins or entry.role in ("source", "log"):
        return []
    state, found = _already_found.get(entry, (None, []))
    if state != ledger.state:
        _already_found[entry] = ledger.state, (found := ledger.found_in(entry.path, entry.text))
    return found


def unverified_in(ledger: Ledger, entry: Entry) -> list[Found]:
    return [found for found in found_in(ledger, entry) if not found.is_reviewed]


def from_outside(workspace: Workspace, files: Iterable[str]) -> dict[str, Remarks]:
    """The field to add to the answer about each file."""
    ledger, fields = Ledger.open(), {path: Remarks() for path in files}
    for path in fields if ledger.origins else ():
        if (note := workspace.note_at(path)) and (found := unverified_in(ledger, note[1])):
            fields[path]["from_outside"] = remarks(found, note[1].text)
    return fields


def outside_texts(ledger: Ledger, entry: Entry) -> list[OutsideText]:
    return [OutsideText(*found.passage[:2], found.source, found.is_reviewed) for found in found_in(ledger, entry)]


def origins_by_line(path: str, text: str) -> dict[int, Found]:
    """By the line's number, from 1. A line with several passages has the first that awaits review."""
    found = sorted(Ledger.open().found_in(path, text), key=lambda each: each.is_reviewed)
    return {line: each for each in reversed(found) for line in each.lines_in(text)}


def note_review(plan: Plan) -> list[str]:
    """Keep what a written Plan vouches for, or takes back. The result says what went wrong."""
    try:
        if plan.undoes:
            take_back(plan.undoes)
        elif plan.vouches:
            journal = newest(plan.roots)
            vouch(plan.vouches, journal.id if journal else "without a journal")
    except RecordError as error:
        return [f"{error} The review of lines from outside is as it was."]
    return []
