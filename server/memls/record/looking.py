"""Finding the files that differ from the record. It goes by sizes and times, and reads only what has changed."""

import os
from collections.abc import Callable, Iterator, Mapping
from hashlib import sha256
from typing import NamedTuple

from memls.record.database import Database
from memls.record.versions import SECOND, Version, latest_at
from memls.safety.secrets import mask_secrets
from memls.system.folders import FileSignature, is_recent, resolved, signature, signature_from
from memls.system.git.note_history import held_by_git, was_committed_since
from memls.text import paths

MOST_FILE_BYTES = 2 * 1024 * 1024
GONE = "gone"


class Place(NamedTuple):
    """A store, or some of its files."""

    root: str
    layout: str
    repository: str | None
    files: Mapping[str, FileSignature | None]
    is_whole: bool = True


class Sighting(NamedTuple):
    """A file that is not as the record has it."""

    path: str
    place: Place
    signature: FileSignature | None
    """None if the file is gone."""
    is_settled: bool
    """Whether any later change will show in the signature."""
    text: str | None
    """With its secrets masked. None if it is not kept."""
    is_masked: bool
    is_in_git: bool

    @property
    def digest(self) -> str:
        if self.signature is None:
            return ""
        return sha256((repr(self.signature) if self.text is None else self.text).encode()).hexdigest()[:32]


def fingerprint(place: Place) -> str:
    """A string that changes with any file of the store. It is empty if that cannot be relied on."""
    latest = max(filter(None, place.files.values()), key=lambda known: max(known[:2]), default=None)
    if not place.is_whole or (latest and is_recent(latest)):
        return ""
    return sha256(repr(sorted(place.files.items())).encode(errors="replace")).hexdigest()[:32]


def differing(database: Database, place: Place) -> dict[str, Version | None]:
    """The files whose size or times are not the recorded ones, each with its last version."""
    if place.is_whole:
        known = dict(database.execute("SELECT path, signature FROM files WHERE store = ?", (place.root,)))
    else:
        query = "SELECT path, signature FROM files WHERE path = ?"
        known = dict(row for path in place.files for row in database.execute(query, (path,)))
    now = {**{path: signature(path) for path in known.keys() - place.files.keys()}, **place.files}
    changed = (path for path, found in now.items() if known.get(path, GONE) != (repr(found) if found else GONE))
    return {path: latest_at(database, path) for path in sorted(changed) if paths.is_unicode(path)}


def sightings(
    place: Place, changed: Mapping[str, Version | None], may_read: Callable[[str], bool], with_git_files: bool
) -> Iterator[Sighting]:
    held = held_by_git(place.repository, place.root, list(changed)) if place.repository and changed else set()
    for path, last in changed.items():
        if (path in held and not with_git_files) or not may_read(path) or _is_second_name(place, path):
            continue
        try:
            yield _read(place, path, path in held)
        except (FileNotFoundError, NotADirectoryError):
            if last and not os.path.islink(path) and (with_git_files or not _went_with_a_branch(place, last)):
                yield Sighting(path, place, None, is_settled=True, text=None, is_masked=False, is_in_git=path in held)
        except OSError:
            continue  # A file that cannot be read is not gone.


def _is_second_name(place: Place, path: str) -> bool:
    return os.path.islink(path) and resolved(path) in place.files


def _went_with_a_branch(place: Place, last: Version) -> bool:
    """Whether git took the file in after its last version here. A checkout may then remove it, and lose nothing."""
    if last.is_in_git or place.repository is None:
        return last.is_in_git
    return was_committed_since(place.repository, last.file, last.time // SECOND)


def _read(place: Place, path: str, is_in_git: bool) -> Sighting:
    status = os.stat(path)
    known = signature_from(status, path)
    is_settled, text = not is_recent(known), None
    if os.path.isfile(path) and status.st_size <= MOST_FILE_BYTES:
        with open(path, "rb") as file:
            data = file.read(MOST_FILE_BYTES)
        # The scan for secrets reads only UTF-8.
        if b"\0" not in data and (decoded := data.decode(errors="replace")).encode() == data:
            text = decoded
    masked = None if text is None else mask_secrets(text)
    return Sighting(path, place, known, is_settled, masked, masked != text, is_in_git)
