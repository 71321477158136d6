"""When an entry is due for a second look, by its layout's own rule."""

import re
from datetime import date, datetime
from typing import NamedTuple

from memls.model.entry import Entry
from memls.store import keys
from memls.store.store import Store
from memls.text.dates import read_date, read_instant
from memls.text.patterns import regex

_SPEAKS_OF_NOW = regex(
    r"\b(?:as of|currently|at present|at the moment|latest (?:version|release)|this year|recently)\b", re.IGNORECASE
)


class Staleness(NamedTuple):
    field: str
    reason: str


def staleness(store: Store, entry: Entry, now: datetime) -> Staleness | None:
    layout, today = store.layout, now.date()
    if not entry.is_live:
        return None
    if "expires" in entry.fields and (end := read_date(entry.value("expires"))) and _is_past(store, end, 0, today):
        return Staleness("expires", f"expired on {end}")
    if "stale_after" in entry.fields and (instant := read_instant(entry.value("stale_after"))):
        if instant <= now:
            return Staleness("stale_after", f"expired on {instant.date()}")
        store.depend_on(keys.CLOCK)
    can_age = entry.facts.type in layout.ageing_types
    if layout.is_wiki and not entry.facts.type and "updated" in entry.fields:
        # An article on history does not age. One compiled from dated sources does, and so does one about "now".
        can_age = entry.facts.follows_convention or bool(_SPEAKS_OF_NOW.search(entry.body))
    if can_age and entry.updated:
        # Claude Code stamps `modified` on each write and a review sets `updated`, so either can be the later.
        modified = read_date(entry.value("modified"))
        field, day = ("modified", modified) if modified and modified >= entry.updated else ("updated", entry.updated)
        if _is_past(store, day, store.settings.limits.stale_days, today):
            return Staleness(field, f"has not been updated since {day}")
    return None


def _is_past(store: Store, start: date, days: int, today: date) -> bool:
    """Whether more than `days` have passed since `start`. If not, the check depends on the day when they will have."""
    due = start.toordinal() + days + 1
    if due > today.toordinal():
        store.depend_on(keys.day(due))
    return due <= today.toordinal()
