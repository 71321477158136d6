"""The queries for what changed, and for the text of one version."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from memls.engine.commands.query import Call, Query
from memls.engine.history.naming import (
    changes_by_session,
    changes_to,
    changes_with,
    find_change,
    find_note,
    timeline_for,
)
from memls.engine.history.timeline import PastChange, Timeline, moment
from memls.engine.history.ways_back import ways_back
from memls.engine.workspace.selection import stores_of_all_projects
from memls.model.arguments import Argument
from memls.model.errors import Refusal
from memls.model.past import LoggedChange, VersionText
from memls.operations.base.arguments import AllProjects
from memls.operations.base.command import StoreName
from memls.operations.base.prompts import Answers, AskEntry, Prompt
from memls.queries.diff import FilePreview, file_diff
from memls.record.versions import SECOND
from memls.text.dates import read_date

PastEntry = Annotated[str, Argument("The entry or instruction file. It may be deleted.", "entry", is_positional=True)]


@dataclass(frozen=True, kw_only=True)
class Log(Query[list[LoggedChange]]):
    """List what changed in memory, the newest first."""

    name = "log"
    title_in_menus = "Recent Changes"

    entry: PastEntry = ""
    since: Annotated[str, Argument("Only from this day or time on.", metavar="DATE")] = ""
    session: Annotated[str, Argument("Only what this session of an agent wrote.", metavar="ID")] = ""
    patch: Annotated[bool, Argument("Also show each change as a diff.")] = False
    limit: Annotated[int, Argument("At most this many. 0 is all.", limits=(0, sys.maxsize))] = 0
    store: StoreName = ""
    all_projects: AllProjects = False

    def run(self, call: Call) -> list[LoggedChange]:
        if self.all_projects:
            stores_of_all_projects(call.workspace, call.folder, self.store)
        earliest = _start_of(self.since) if self.since else 0
        timeline = timeline_for(call, self.store, self.entry)
        if self.entry:
            changes = changes_to(call, timeline, find_note(call, timeline, self.entry, self.store))
        else:
            changes = changes_by_session(timeline, self.session) if self.session else timeline.changes()
        if self.entry and self.session:
            own = {change.id for change in changes_by_session(timeline, self.session)}
            changes = [change for change in changes if change.id in own]
        if not changes and timeline.why_off:
            raise Refusal("not-found", timeline.why_off)
        changes = [change for change in changes if change.time >= earliest]
        # A change can be found long after it was made. The sort is stable, and commits keep their order.
        changes.sort(key=lambda change: change.time // SECOND, reverse=True)
        return [self._logged(call, timeline, change) for change in changes[: self.limit or None]]

    def _logged(self, call: Call, timeline: Timeline, change: PastChange) -> LoggedChange:
        logged: LoggedChange = {
            "id": change.id,
            "time": moment(change.time // SECOND),
            "path": change.path,
            "change": change.change,
            "by": change.by or None,
            "session": change.session or None,
            "old_path": change.old_path or None,
            "summary": change.summary or None,
        }
        if self.patch:
            logged["patch"] = _patch(call, timeline, change)
        return logged


def _start_of(written: str) -> int:
    """A day, or a time without a zone, is the user's own."""
    try:
        day = None if ":" in written else read_date(written)
        return int(datetime.fromisoformat(day.isoformat() if day else written).timestamp()) * SECOND
    except (ValueError, OverflowError, OSError):
        raise Refusal("invalid-argument", f"{written!r} is not one certain date. Write it as YYYY-MM-DD.") from None


def _patch(call: Call, timeline: Timeline, change: PastChange) -> str | None:
    before, after = timeline.text(change.before), timeline.text(change.after)
    if (change.before and not before) or (change.after and not after):
        return None
    texts = before.text if before else None, after.text if after else None
    return "".join(file_diff(FilePreview(change.path, change.old_path or None, *texts), change.store))


@dataclass(frozen=True, kw_only=True)
class ShowVersion(Query[VersionText]):
    """Print ENTRY as it was after the change ID."""

    name = "show-version"
    title_in_menus = ""

    entry: PastEntry
    id: Annotated[str, Argument("An id from `log`.", is_positional=True)]
    store: StoreName = ""

    @classmethod
    def prompts(cls, answers: Answers) -> Iterator[Prompt]:
        yield AskEntry("entry", "Which entry?")

    def run(self, call: Call) -> VersionText:
        timeline = timeline_for(call, self.store, self.entry)
        changes = changes_with(call, timeline, self.entry, self.id, self.store)
        change = find_change(changes, self.id)
        before, after = timeline.text(change.before), timeline.text(change.after)
        if change.after and not after:
            raise Refusal("not-found", f"The text of version {change.id} is not kept.")
        version: VersionText = {
            "id": change.id,
            "path": change.path,
            "text": after.text if after else None,
            "before": before.text if before else None,
            "is_masked": bool(after and after.is_masked),
        }
        return {**version, "offers": list(ways_back(change, changes))} if call.caller == "editor" else version
