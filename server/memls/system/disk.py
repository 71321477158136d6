"""The real file system as a Host, with the editor's buffers laid over it."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from memls.model.errors import Refusal
from memls.model.host import LEADS_OUT, FileKind, Unreadable
from memls.system.boundary import Boundary, allowed_file
from memls.system.folders import FileSignature, is_junction, is_recent, resolved, signature
from memls.system.git.commands import committed, files_ever_under, ignored, tracks
from memls.system.templates import MAX_TEMPLATE_SIZE, render
from memls.text import paths
from memls.text.prose import loose

_HEAD_BYTES = 8192


class Changes(NamedTuple):
    files: set[str]
    folders: set[str]
    """The folders that appeared, vanished or may have been replaced, with all that is in them."""


class DiskHost:
    def __init__(self, buffers: Mapping[str, str | None] | None = None) -> None:
        given = buffers or {}
        self.buffers = {path: text for path, text in given.items() if text is not None}
        self.hidden = given.keys() - self.buffers.keys()
        """The files to leave out of their folders, as if they had not been written yet."""
        self.signatures: dict[str, FileSignature | None] = {}
        """The signature of each file from just before it was read."""
        self.unsettled: set[str] = set()
        """Files that were read so soon after a write that their signatures prove nothing."""
        self.boundary = Boundary()
        self._allowed = signature(allowed_file())
        self._listings: dict[str, dict[str, FileKind]] = {}
        self._unlistable: set[str] = set()
        self._ignored: dict[str, bool] = {}
        self._former_names: dict[str, frozenset[str]] = {}

    def listing(self, folder: str) -> Mapping[str, FileKind]:
        if (known := self._listings.get(folder)) is None:
            if self.link_out(folder):
                return {}
            known = self._listings[folder] = self._list(folder)
        return known

    def is_unlistable(self, folder: str) -> bool:
        return not self.listing(folder) and (folder in self._unlistable or bool(self.link_out(folder)))

    def link_out(self, path: str) -> str:
        return self.boundary.link_out(path)

    def may_name(self, folder: str, path: str) -> bool:
        return self.boundary.may_name(folder, path)

    def kind(self, path: str) -> FileKind | None:
        return "folder" if path == paths.parent(path) else self.listing(paths.parent(path)).get(paths.name(path))

    def read(self, path: str, limit: int) -> str:
        if (text := self.buffers.get(path)) is not None:
            if len(text) > limit:
                raise Unreadable(_too_large(limit))
            return text
        return self.read_disk(path, limit)

    def read_disk(self, path: str, limit: int) -> str:
        is_refused = self.link_out(path)
        if is_refused or path in self.boundary.followed:
            # The user may give or take back leave at any time, so no cache may keep this answer.
            self.unsettled.add(path)
        if is_refused:
            raise Unreadable(LEADS_OUT)
        known = signature(path)
        # What was worked out from an earlier reading may still be in use, so the earlier signature stands.
        if self.signatures.setdefault(path, known) == known and known and is_recent(known):
            self.unsettled.add(path)
        if known and known[2] > limit:
            raise Unreadable(_too_large(limit))
        if known and self.kind(path) != "file" and not os.path.isfile(path):
            raise Unreadable("it is not a regular file")
        try:
            with open(path, "rb", buffering=0) as file:
                text = file.read().decode()
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise Unreadable(f"it is not UTF-8 text (see line {line})") from None
        except OSError as error:
            raise Unreadable((error.strerror or "it cannot be read").lower()) from None
        if text[:64].count("\0") > 8:
            raise Unreadable("it is not UTF-8 text (it looks like UTF-16 or a binary file)")
        return text

    def head(self, path: str) -> str:
        if path in self.buffers:
            return self.buffers[path][:_HEAD_BYTES]
        if self.link_out(path):
            return ""
        try:
            with open(path, "rb") as file:
                return file.read(_HEAD_BYTES).decode(errors="replace")
        except OSError:
            return ""

    def ignored(self, repository: str, files: Sequence[str]) -> set[str]:
        if unknown := [path for path in files if path not in self._ignored]:
            found = ignored(repository, unknown)
            self._ignored.update((path, path in found) for path in unknown)
        return {path for path in files if self._ignored[path]}

    def former_names(self, repository: str, folder: str) -> frozenset[str]:
        if folder not in self._former_names:
            names = (paths.stem(path) for path in files_ever_under(repository, folder) if paths.is_markdown(path))
            self._former_names[folder] = frozenset(map(loose, names))
        return self._former_names[folder]

    def is_tracked(self, repository: str, path: str) -> bool:
        return tracks(repository, path)

    def committed(self, repository: str, files: Sequence[str]) -> set[str]:
        return committed(repository, files)

    def render(self, template: str, values: Mapping[str, str]) -> str | None:
        if self.kind(template) != "file":
            return None
        try:
            if paths.parent(resolved(template)) != resolved(paths.parent(template)):
                raise ValueError("it is a link that leaves its schema's folder")
            return render(self.read(template, MAX_TEMPLATE_SIZE), values)
        except (Unreadable, ValueError) as reason:
            raise Refusal(
                "unreadable", f"The template {template} cannot be used: {reason}. Correct it, then retry."
            ) from None

    def folders(self) -> list[str]:
        """The folders that have been listed."""
        return list(self._listings)

    def refresh(self, hints: Iterable[str] | None = None) -> Changes:
        """Look again at the paths in `hints`, or at everything, and return what has changed."""
        self.boundary.forget()
        changes = self._refresh_all() if hints is None else self._refresh_paths(set(hints))
        if (allowed := signature(allowed_file())) != self._allowed:
            self._allowed = allowed
            self._look_at_everything_again(changes)
        if hints is None or any(paths.name(path) == ".gitignore" for path in changes.files):
            self._ignored.clear()
        if any(self.kind(path) is None for path in changes.files) or changes.folders:
            self._former_names.clear()
        for path in changes.files:
            self.signatures.pop(path, None)
            self.unsettled.discard(path)
        return changes

    def _look_at_everything_again(self, changes: Changes) -> None:
        changes.files.update(self.signatures, self.unsettled, self.boundary.refused)
        changes.folders.update(self._listings, filter(os.path.isdir, self.boundary.refused))
        self._listings.clear()

    def _refresh_all(self) -> Changes:
        modified = {path for path, known in self.signatures.items() if signature(path) != known}
        changes = Changes(modified | (self.unsettled - self.buffers.keys()), set())
        self._list_again(set(self._listings), changes)
        return changes

    def _refresh_paths(self, hints: set[str]) -> Changes:
        changes = Changes(set(), set())
        self._list_again({above for hint in hints for above in self._nearest_known(hint)}, changes)
        for hint in hints:
            if self.kind(hint) == "file":
                changes.files.add(hint)
            elif self.kind(hint):
                self._drop(hint, changes)
        return changes

    def _list_again(self, folders: set[str], changes: Changes) -> None:
        """Renew the cached listings of `folders`, and add what differs to `changes`."""
        for folder in sorted(folders, key=len):
            if (old := self._listings.get(folder)) is None:
                continue
            was_unlistable = folder in self._unlistable
            new = self._listings[folder] = self._list(folder)
            if was_unlistable != (folder in self._unlistable):
                changes.folders.add(folder)
            for name in {name for name, _ in old.items() ^ new.items()}:
                kinds = {old.get(name), new.get(name)}
                if "file" in kinds:
                    changes.files.add(paths.join(folder, name))
                if kinds - {"file", None}:
                    self._drop(paths.join(folder, name), changes)

    def _nearest_known(self, path: str) -> Iterable[str]:
        """The folders above `path` whose listings may be out of date because of it."""
        for child in paths.ancestors(path):
            folder = paths.parent(child)
            yield folder
            if paths.name(folder) in self._listings.get(paths.parent(folder), ()) and os.path.isdir(folder):
                return

    def _drop(self, folder: str, changes: Changes) -> None:
        """Report a folder as changed, and forget the listings of it and of all below it."""
        changes.folders.add(folder)
        for known in [known for known in self._listings if paths.within(known, folder)]:
            del self._listings[known]

    def _list(self, folder: str) -> dict[str, FileKind]:
        found: dict[str, FileKind] = {}
        self._unlistable.discard(folder)
        if self.link_out(folder):
            return found
        try:
            with os.scandir(folder + "/" if folder.endswith(":") else folder) as children:
                for child in children:
                    if kind := _kind(child):
                        found[child.name] = kind
        except (FileNotFoundError, NotADirectoryError, ValueError):
            pass
        except OSError:
            self._unlistable.add(folder)
        for path in self.hidden:
            if paths.parent(path) == folder:
                found.pop(paths.name(path), None)
        for path in (path for path in self.buffers if path.startswith(folder.rstrip("/") + "/")):
            # A file that is yet to be written may lie in folders that are yet to be made.
            name, below, _ = paths.relative(path, folder).partition("/")
            found[name] = found.get(name, "folder") if below else "file"
        return dict(sorted(found.items()))


def _kind(child: os.DirEntry[str]) -> FileKind | None:
    try:
        if child.is_file():
            return "file"
        if child.is_dir():
            # On Windows the listing already holds each status.
            is_linked = child.is_symlink() or (os.name == "nt" and is_junction(child.stat(follow_symlinks=False)))
            return "linked folder" if is_linked else "folder"
    except OSError:
        return "file"
    # A note that is a symlink to an unmounted drive cannot be read, but it is not gone.
    return "file" if child.is_symlink() and paths.is_markdown(child.name) and not os.path.exists(child) else None


def _too_large(limit: int) -> str:
    return f"it is larger than the limit of {limit:,} bytes"
