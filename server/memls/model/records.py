"""What operations hand to a layout for it to write down in its own way."""

from dataclasses import dataclass, field
from datetime import datetime


@dataclass(frozen=True)
class Note:
    """A new memory. All of it is the user's plain text but `body`, which is Markdown."""

    title: str
    now: datetime
    summary: str = ""
    body: str = ""
    type: str = ""
    source: str = ""
    tags: tuple[str, ...] = ()
    confidence: str = ""


@dataclass(frozen=True)
class Event:
    """One operation, for the store's log."""

    verb: str
    subject: str
    details: tuple[tuple[str, str], ...] = ()
    audit: dict[str, object] = field(default_factory=dict)
    """The record for a ledger, which holds counts and ids but never content. Empty for no record."""
