"""A Plan's steps as actions on real paths, each of which can be performed and reverted after a kill."""

import os
import stat
from dataclasses import dataclass
from typing import Literal

from memls.commit import files
from memls.model.errors import Refusal, StalePlan
from memls.model.plan import Create, Delete, Move, Plan, Rewrite, Step
from memls.system.folders import resolved
from memls.text import paths
from memls.text.edits import Edit, apply_edits, invert


@dataclass(frozen=True)
class FileAction:
    kind: Literal["create", "move", "rewrite", "delete"]
    path: str
    target: str
    """The new name for a move, otherwise `path`."""
    before: str | None
    """The digest of `path` beforehand; None for a free name."""
    after: str | None
    """The digest of `target` afterwards."""
    mode: int | None = None
    restore: tuple[Edit, ...] = ()
    """The edits that turn the new text into the old."""
    modified_before: int | None = None
    """The modification time of `path` beforehand, in nanoseconds."""
    modified_after: int | None = None
    """The modification time that the new content gets; None for that of the write."""

    def stage(self, tag: str, data: bytes) -> None:
        files.write(self.temporary(tag), data, self.mode, self.modified_after)

    def temporary(self, tag: str) -> str:
        """The path at which the new content waits until it is renamed into place."""
        return paths.join(paths.parent(self.target), f".memls-{tag}.tmp")

    def spare(self, tag: str) -> str:
        """The path at which the old content waits when the action is reverted."""
        return paths.join(paths.parent(self.path), f".memls-{tag}-old.tmp")

    def is_ready(self) -> bool:
        is_free = self.kind != "move" or not os.path.lexists(self.target) or files.same_name(self.path, self.target)
        return is_free and files.digest_at(self.path) == self.before

    def perform(self, tag: str) -> None:
        temporary = self.temporary(tag)
        if self.kind == "delete":
            os.unlink(self.path)
        elif self.kind == "rewrite":
            files.replace(temporary, self.path)
        else:
            files.rename(self.path if self.kind == "move" else temporary, self.target, temporary)

    def resume(self, tag: str) -> bool:
        """Perform whatever is left of this action. False if someone else has changed the file."""
        if self.is_ready() and (self.kind in ("move", "delete") or files.digest_at(self.temporary(tag)) == self.after):
            self.perform(tag)
        elif self._is_half_moved():
            os.unlink(self.path)
        return files.digest_at(self.target) == self.after

    def revert(self, tag: str) -> bool:
        """Take back whatever was done of this action. False if someone else has changed the file."""
        if self.kind == "move":
            return self._move_back(tag)
        current = files.content(self.path)
        if files.digest_bytes(current) != self.after:
            return files.digest_bytes(current) == self.before
        if self.kind == "create":
            os.unlink(self.path)
            return True
        spare = self.spare(tag)
        os.makedirs(paths.parent(self.path), exist_ok=True)
        old = apply_edits((current or b"").decode(), self.restore).encode()
        files.write(spare, old, self.mode, self.modified_before)
        if self.kind == "delete":
            files.rename(spare, self.path, spare)
        else:
            files.replace(spare, self.path)
        return True

    def _move_back(self, tag: str) -> bool:
        if self._is_half_moved():
            os.unlink(self.target)
        elif not os.path.lexists(self.target):
            return os.path.lexists(self.path)
        elif os.path.lexists(self.path) and not files.same_name(self.path, self.target):
            return False
        else:
            os.makedirs(paths.parent(self.path), exist_ok=True)
            files.rename(self.target, self.path, self.spare(tag))
        return True

    def _is_half_moved(self) -> bool:
        """Whether a move has made the new name, but not yet removed the old one."""
        return (
            self.kind == "move"
            and files.digest_at(self.path) == files.digest_at(self.target) == self.before
            and not files.same_name(self.path, self.target)
        )


def stale(path: str) -> StalePlan:
    return StalePlan(f"{path} changed after the operation was planned. Nothing was written; run it again.")


def simulate(plan: Plan) -> list[tuple[FileAction, bytes | None]]:
    """Check each step against the disk as the steps before it leave it. Returns the actions and their new content."""
    disk = _SimulatedDisk()
    try:
        return [disk.run(step) for step in plan.steps]
    except UnicodeEncodeError:
        raise Refusal(
            "invalid-argument", "The new text is not valid Unicode. Remove the invalid characters, then retry."
        ) from None
    except OSError as error:
        raise Refusal("io", f"Could not read {error.filename}: {files.reason(error)}. Fix that, then retry.") from error


@dataclass(frozen=True)
class _File:
    data: bytes
    mode: int | None = None
    is_writable: bool = True
    leads_to: str | None = None
    modified: int | None = None


class _SimulatedDisk:
    def __init__(self) -> None:
        self.known: dict[str, _File | None] = {}

    def run(self, step: Step) -> tuple[FileAction, bytes | None]:
        path = files.real_location(step.path)
        file = self._file(path)
        if isinstance(step, Create):
            if file:
                raise StalePlan(f"{step.path} already exists. Nothing was written; run it again or pick another name.")
            data = step.text.encode()
            mode = files.mode_for_copy(step.copy_of) if step.copy_of else None
            self.known[path] = _File(data, mode)
            return FileAction("create", path, path, None, files.digest_bytes(data), mode), data
        if not file:
            raise stale(step.path)
        if isinstance(step, Move):
            return self._move(step, path, file), None
        if file.leads_to:
            if isinstance(step, Delete):
                raise Refusal(
                    "wrong-state", f"{step.path} is a symlink, and deleting it would leave the text. Remove it by hand."
                )
            path = file.leads_to
            file = self._file(path)
        if not file or file.data != step.before.encode():
            raise stale(step.path)
        if not file.is_writable:
            raise Refusal("wrong-state", f"{step.path} is read-only. Make it writable, then retry.")
        before = files.digest_bytes(file.data)
        if isinstance(step, Rewrite):
            data = step.after.encode()
            restore = tuple(invert(step.before, step.edits))
            kept = files.time_just_after(file.modified) if step.keeps_age and file.modified is not None else None
            self.known[path] = _File(data, file.mode, modified=kept)
            action = FileAction(
                "rewrite", path, path, before, files.digest_bytes(data), file.mode, restore, file.modified, kept
            )
            return action, data
        self.known[path] = None
        restore = (Edit.insert(0, step.before),)
        return FileAction("delete", path, path, before, None, file.mode, restore, file.modified), None

    def _move(self, step: Move, path: str, file: _File) -> FileAction:
        target = files.real_location(step.to)
        if self._file(target) and not files.same_name(path, target):
            raise StalePlan(f"{step.to} already exists. Nothing was written; run it again or pick another name.")
        if file.leads_to and resolved(os.path.join(paths.parent(target), os.fsdecode(file.data))) != file.leads_to:
            raise Refusal(
                "wrong-state", f"{step.path} is a relative symlink, which the move would break. Move it by hand."
            )
        self.known[path], self.known[target] = None, file
        digest = files.digest_bytes(file.data)
        return FileAction("move", path, target, digest, digest)

    def _file(self, path: str) -> _File | None:
        if path in self.known:
            return self.known[path]
        data = files.content(path)
        if data is None:
            return None
        if os.path.islink(path):
            return _File(data, leads_to=resolved(path))
        status = os.stat(path)
        return _File(data, stat.S_IMODE(status.st_mode), not files.is_read_only(path), modified=status.st_mtime_ns)
