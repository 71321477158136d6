"""The notes and events that operations give a layout to write in its own format."""

from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple


class Note(NamedTuple):
    """A new memory. All of it is the user's plain text but `body`, which is Markdown."""

    title: str
    now: datetime
    summary: str = ""
    body: str = ""
    type: str = ""
    source: str = ""
    tags: tuple[str, ...] = ()
    confidence: str = ""


class Event(NamedTuple):
    """One operation, for the store's log."""

    verb: str
    subject: str
    details: tuple[tuple[str, str], ...] = ()
    audit: Mapping[str, object] = {}
    """The record for a ledger, which holds counts and ids but never content. Empty for no record."""
    pages: tuple[str, ...] = ()
    """The pages that were written. A log with one line for each event names these in place of the details."""
