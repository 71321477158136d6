"""The changes to the notes of some stores as one list, whether the record has them or git."""

import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cached_property, lru_cache
from typing import NamedTuple

from memls.engine.history.observing import INSTRUCTIONS, observe, roots_in_reach
from memls.engine.workspace.selection import reach_everything
from memls.engine.workspace.workspace import Workspace
from memls.model.errors import Refusal
from memls.model.host import Unreadable, repository_of
from memls.model.past import Change
from memls.record.database import Database, RecordError, RecordIsOff, reading
from memls.record.looking import MOST_FILE_BYTES
from memls.record.losses import open_losses
from memls.record.versions import SECOND, TABLES, TOLD, UNTOLD, Version, kept_text, versions_where
from memls.safety.secrets import mask_secrets
from memls.system.folders import signature
from memls.system.git.commits import read_blobs
from memls.system.git.failures import GitFailure
from memls.system.git.note_history import NoteChange, note_changes
from memls.text import paths
from memls.text.dates import timestamp

UNCOMMITTED = "uncommitted"
ID_LENGTH = 12
_LATEST = 32_000_000_000
_CHANGES: dict[str, Change] = {"A": "created", "D": "deleted", "R": "moved"}
_USUAL_INSTRUCTIONS = ("CLAUDE.md", "AGENTS.md", "GEMINI.md")


class Blob(NamedTuple):
    repository: str
    id: str


TextPlace = int | Blob | str
"""A version in the record, a blob, or a file on disk."""


class PastText(NamedTuple):
    text: str
    is_masked: bool


class PastChange(NamedTuple):
    order: tuple[int, int]
    """Changes that were made or found together have the same."""
    id: str
    time: int
    store: str
    path: str
    old_path: str
    change: Change
    by: str
    session: str
    summary: str
    before: TextPlace | None
    after: TextPlace | None
    note: int = 0
    """Its note in the record, if it is from there."""
    is_first_seen: bool = False


@contextmanager
def the_record() -> Iterator[Database]:
    try:
        with reading(*TABLES) as database:
            yield database
    except RecordError as error:
        raise Refusal("io", str(error)) from error


class Timeline:
    def __init__(self, workspace: Workspace, folder: str, roots: Sequence[str] = ()) -> None:
        """Of the stores at `roots`, or else of all in reach. It first takes in what has changed on disk."""
        if not roots:
            reach_everything(workspace, folder)
        self._workspace = workspace
        observe(workspace)
        self.layouts = roots_in_reach(workspace)
        """By each store's root."""
        if roots:
            self.layouts = {root: self.layouts.get(root, INSTRUCTIONS) for root in roots}
        self.why_off = ""

    def recorded(self, condition: str = "1", *values: object) -> list[PastChange]:
        """The record's changes that meet a condition, the newest first."""
        marks = ", ".join("?" * len(self.layouts))
        # Of a file that git holds, the record adds only what a session wrote.
        wanted = f"({condition}) AND +store IN ({marks}) AND (session != '' OR NOT is_in_git)"
        try:
            with reading(*TABLES) as database:
                return list(map(_recorded, reversed(versions_where(database, wanted, *values, *self.layouts))))
        except RecordIsOff as error:
            self.why_off = str(error)
            return []
        except RecordError as error:
            raise Refusal("io", str(error)) from error

    def changes(self) -> list[PastChange]:
        return self._merged(self.recorded(), self._in_git)

    def of_note(self, path: str) -> list[PastChange]:
        """The changes to the note that has this path or had it last, under its earlier names too."""
        last = "SELECT note FROM versions WHERE id = (SELECT version FROM files WHERE path = ?)"
        in_git, name = [], path
        for change in self._in_git if self._may_be_in_git(path) else ():
            if change.path == name:
                in_git.append(change)
                name = change.old_path or name
        return self._merged(self.recorded(f"note = ({last})", path), in_git)

    def losses(self) -> list[PastChange]:
        """Those of the last notice, and any since."""
        with the_record() as database:
            return list(map(_recorded, reversed(open_losses(database, self.layouts, (UNTOLD, TOLD)))))

    def text(self, place: TextPlace | None) -> PastText | None:
        """With its secrets masked. None if there is no such text, or it is not kept."""
        if place is None:
            return None
        if isinstance(place, int):
            with the_record() as database:
                return PastText(*kept[:2]) if (kept := kept_text(database, place)) else None
        try:
            if isinstance(place, str):
                text = self._workspace.host.read_disk(place, MOST_FILE_BYTES)
            else:
                text = dict(read_blobs(place.repository, [place.id], MOST_FILE_BYTES, may_lack=True))[place.id].decode()
        except (Unreadable, GitFailure, KeyError, UnicodeDecodeError):
            return None
        return PastText(masked := mask_secrets(text), masked != text)

    def texts_before(self, change: PastChange, path: str) -> Iterator[str]:
        """What another file held when `change` came, and then each earlier text of it."""
        earlier = (other for other in self.of_note(path) if other.order < change.order)
        return (found.text for other in earlier if (found := self.text(other.after)))

    def _may_be_in_git(self, path: str) -> bool:
        return repository_of(self._workspace.host, paths.parent(path)) is not None

    def _merged(self, recorded: list[PastChange], in_git: list[PastChange]) -> list[PastChange]:
        """A change that is not committed is given once: as the session's, if the record has it."""
        latest = {change.path: change for change in reversed(recorded)}
        for change in (change for change in in_git if change.id == UNCOMMITTED and change.path in latest):
            if self.text(latest[change.path].after) == self.text(change.after):
                in_git = [other for other in in_git if other is not change]
        return sorted((*recorded, *in_git), key=lambda change: change.order, reverse=True)

    @cached_property
    def _in_git(self) -> list[PastChange]:
        places: dict[str, dict[str, str]] = {}
        for root in self.layouts:
            if repository := repository_of(self._workspace.host, root):
                places.setdefault(repository, {}).update(dict.fromkeys(self._places_of(root), root))
        try:
            return [change for repository, own in places.items() for change in self._commits(repository, own)]
        except GitFailure as failure:
            raise Refusal("unsupported", str(failure)) from failure

    def _places_of(self, root: str) -> Iterator[str]:
        for store in (store for store in self._workspace.checked_stores if store.root == root):
            layout = store.layout
            yield from (*layout.folders, *layout.loose_files, *([root] if layout.flat else []))
        if self.layouts[root] == INSTRUCTIONS:
            yield from (paths.join(root, name) for name in _USUAL_INSTRUCTIONS)
        elif not any(store.root == root for store in self._workspace.stores):
            yield root

    def _commits(self, repository: str, places: dict[str, str]) -> Iterator[PastChange]:
        """`places` has the root of the store for each file and folder."""
        stores = {store.root: store for store in self._workspace.stores}
        positions: dict[str, int] = {}
        for change in note_changes(repository, list(places)):
            root = next((places[above] for above in paths.ancestors(change.path) if above in places), "")
            is_own = change.path in places or root not in stores or stores[root].owns(change.path)
            if root and is_own and paths.is_markdown(change.path):
                position = positions.setdefault(change.commit.id, -len(positions))
                yield _committed(repository, root, change, position)


def _recorded(version: Version) -> PastChange:
    return PastChange(
        (version.seen, 0),
        str(version.id),
        version.time,
        version.store,
        version.file,
        version.old_file,
        version.change,
        version.author,
        version.session,
        "first seen" if version.is_first_seen else version.operation,
        None if version.change == "created" else version.previous,
        None if version.change == "deleted" else version.id,
        version.note,
        bool(version.is_first_seen),
    )


def _committed(repository: str, root: str, change: NoteChange, position: int) -> PastChange:
    commit, kind = change.commit, _CHANGES.get(change.letter, "changed")
    after: TextPlace = Blob(repository, change.new_blob) if commit.id else change.path
    on_disk = None if commit.id else signature(change.path) or signature(paths.parent(change.path))
    return PastChange(
        (commit.committed * SECOND, position) if commit.id else (sys.maxsize, 0),
        commit.id[:ID_LENGTH] or UNCOMMITTED,
        commit.time * SECOND if commit.id else on_disk[0] if on_disk else time.time_ns(),
        root,
        change.path,
        change.old_path,
        kind,
        commit.author,
        "",
        mask_secrets(commit.subject),
        None if kind == "created" else Blob(repository, change.old_blob),
        None if kind == "deleted" else after,
    )


@lru_cache(maxsize=256)
def moment(seconds: int) -> str:
    """As JSON gives it. A commit can claim any time at all."""
    return timestamp(datetime.fromtimestamp(min(max(seconds, 0), _LATEST), UTC))
