"""The record of each operation, for recovery and undo. docs/guarantees.md specifies the format."""

import json
import os
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Any

from memls.commit import files
from memls.commit.actions import FileAction
from memls.model.errors import Refusal
from memls.model.plan import Create, Delete, Move, Plan, Rewrite, Step
from memls.safety.secrets import find_secrets, mask_secrets
from memls.system.folders import resolved, state_folder
from memls.system.held_files import patiently
from memls.text import paths
from memls.text.edits import Edit, apply_edits

_VERSION = 1
HISTORY_PER_STORE = 50
HISTORY_IN_ALL = 1000


@dataclass(frozen=True)
class Journal:
    id: str
    title: str
    roots: tuple[str, ...]
    reversible: bool
    erases: bool
    undoes: str | None
    made: list[str]
    """The folders that the operation makes."""
    emptied: list[str]
    """The folders to remove at the end, if they are empty by then."""
    actions: list[FileAction]

    def tag(self, index: int) -> str:
        """The name that sets apart the temporary files of one action."""
        return f"{self.id}-{index}"

    def begin(self) -> None:
        os.makedirs(_folder("pending"), 0o700, exist_ok=True)
        files.write(self._progress_file, b"", 0o600)
        kept = self.actions if self.reversible else [replace(action, restore=()) for action in self.actions]
        replace(self, actions=kept)._save("pending")

    def progress(self) -> int:
        """How many actions were begun; one more than there are once all are done and read back."""
        if os.path.exists(self._progress_file):
            return os.path.getsize(self._progress_file)
        return len(self.actions) if self.reversible else 1  # Recovery then looks at every action.

    def mark(self, progress: int) -> None:
        with suppress(FileNotFoundError):  # A power cut can lose the file, or it could not be written.
            os.truncate(self._progress_file, progress)  # A length needs no free space, so it works on a full disk.

    def finish(self) -> None:
        """Move the journal into the history. This is safe to repeat after a kill at any point."""
        os.makedirs(_folder("done"), 0o700, exist_ok=True)
        if self.erases:
            purge(self.roots)  # Older journals can hold the erased text, and undo cannot get past this one anyway.
        if self.undoes:
            files.remove(_file("done", self.undoes))
        elif self.reversible:
            patiently(lambda: os.replace(_file("pending", self.id), _file("done", self.id)))
        else:
            replace(self, actions=[], made=[], emptied=[])._save("done")  # A digest could confirm a guess.
        self.discard()
        history = _ids("done")
        of_store = [name for name in history if name.partition("-")[2] == self.id.partition("-")[2]]
        for name in (*of_store[HISTORY_PER_STORE:], *history[HISTORY_IN_ALL:]):
            files.remove(_file("done", name))

    def discard(self) -> None:
        files.remove(_file("pending", self.id))
        files.remove(self._progress_file)

    @property
    def _progress_file(self) -> str:
        return f"{_folder('pending')}/{self.id}.progress"

    def _save(self, state: str) -> None:
        temporary = f"{_folder('pending')}/{self.id}.tmp"
        try:
            files.write(temporary, json.dumps({"version": _VERSION, **asdict(self)}).encode(), 0o600)
            patiently(lambda: os.replace(temporary, _file(state, self.id)))
        finally:
            files.remove(temporary)


def new_journal(plan: Plan, actions: list[FileAction], undone: Journal | None) -> Journal:
    # Ids order the history, so they must rise even if the clock is set back.
    stamps = [int(name.partition("-")[0]) for name in (*_ids("done")[:1], *_ids("pending")[:1])]
    stamp = max([time.time_ns(), *(known + 1 for known in stamps)])
    needed = {folder for action in actions for folder in paths.ancestors(paths.parent(action.target))}
    return Journal(
        id=f"{stamp:020}-{_store_id(plan.roots[0])}",
        title=mask_secrets(plan.title),
        roots=plan.roots,
        reversible=reversible(plan),
        erases=plan.erases,
        undoes=undone.id if undone else None,
        made=sorted(folder for folder in needed if not os.path.lexists(folder)),
        emptied=undone.made if undone else _left_behind(actions, plan.roots),
        actions=actions,
    )


def _store_id(root: str) -> str:
    return str(files.digest_bytes(os.fsencode(resolved(root))))[:12]


def _left_behind(actions: list[FileAction], roots: tuple[str, ...]) -> list[str]:
    real_roots = [resolved(root) for root in roots]
    left = {folder for act in actions if act.kind == "move" for folder in paths.ancestors(paths.parent(act.path))}
    return sorted(
        folder
        for folder in left
        if any(paths.within(folder, root) for root in real_roots)
        and not any(paths.within(root, folder) for root in real_roots)
    )


def reversible(plan: Plan) -> bool:
    """Whether the Plan can be undone. It cannot if that would take a copy of a secret or of erased text."""
    return not plan.erases and not any(map(_removes_secret, plan.steps))


def _removes_secret(step: Step) -> bool:
    if isinstance(step, Rewrite):
        secrets = find_secrets(step.before)
        return any(edit.start < secret.end and secret.start < edit.end for secret in secrets for edit in step.edits)
    return isinstance(step, Delete) and bool(find_secrets(step.before))


def unfinished(roots: Iterable[str]) -> list[Journal]:
    """The journals of interrupted operations, newest first, which is the order to roll back in."""
    return list(_journals("pending", roots))


def newest(roots: Iterable[str]) -> Journal | None:
    return next(_journals("done", roots), None)


def last_roots(folders: Iterable[str]) -> tuple[str, ...] | None:
    """The roots of the operation that an undo in any of these folders would be about."""
    journal = newest(folders)
    return journal.roots if journal else None


def purge(roots: Collection[str]) -> None:
    """Delete the history of these roots, damaged journals included."""
    stores = set(map(_store_id, roots))
    own = [name for name in _ids("done") if name.partition("-")[2] in stores]
    try:
        for name in (*own, *(name for name, _ in _documents("done", roots))):
            files.remove(_file("done", name))
    except OSError as error:
        raise Refusal("io", f"Could not delete {error.filename}: {files.reason(error)}. Delete it by hand.") from error


def remove_strays() -> None:
    """Delete the files that a killed run left without a journal. The caller holds the lock."""
    with suppress(OSError):
        for name in os.listdir(_folder("pending")):
            if name.endswith((".tmp", ".progress")) and not os.path.exists(_file("pending", name.rpartition(".")[0])):
                files.remove(f"{_folder('pending')}/{name}")


def undo_plan(root: str) -> Plan:
    """The inverse of the newest operation on `root` that is not undone yet."""
    journal = newest([root])
    if not journal:
        raise Refusal("not-found", f"There is nothing to undo in {root}. For older changes, use version control.")
    return Plan(
        f"Undo: {journal.title}", journal.roots, inverse(journal), result={"undoes": journal.id}, undoes=journal.id
    )


def inverse(journal: Journal) -> tuple[Step, ...]:
    def expect(path: str, digest: str | None) -> bytes:
        try:
            data = known[path] if path in known else files.content(path)
        except OSError as error:
            raise _cannot_undo(journal, f"{named(path)} is unreadable ({files.reason(error)})") from error
        if files.digest_bytes(data) != digest:
            raise _cannot_undo(journal, f"{named(path)} has changed since")
        return data or b""

    def named(path: str) -> str:
        """The path as the user knows it, through any symlink that leads to its root."""
        return next((root + path[len(real) :] for root, real in roots if paths.within(path, real)), path)

    if not journal.reversible:
        raise _cannot_undo(journal, "it erased text or a secret, of which no copy was kept")
    roots = [(root, resolved(root)) for root in journal.roots]
    known: dict[str, bytes | None] = {}
    steps: list[Step] = []
    for action in reversed(journal.actions):
        data, path = expect(action.target, action.after), named(action.path)
        if action.kind == "move":
            if not files.same_name(action.path, action.target):
                expect(action.path, None)
            steps.append(Move(named(action.target), path))
            known[action.target], known[action.path] = None, data
        elif action.kind == "create":
            steps.append(Delete(path, data.decode()))
            known[action.path] = None
        else:
            old = apply_edits(data.decode(), action.restore)
            steps.append(Create(path, old) if action.kind == "delete" else Rewrite(path, data.decode(), action.restore))
            known[action.path] = old.encode()
    return tuple(steps)


def _cannot_undo(journal: Journal, cause: str) -> Refusal:
    return Refusal("wrong-state", f'Cannot undo "{journal.title}": {cause}. Revert it by hand or from version control.')


def _folder(state: str) -> str:
    return f"{state_folder()}/journals/{state}"


def _file(state: str, name: str) -> str:
    return f"{_folder(state)}/{name}.json"


def _ids(state: str) -> list[str]:
    try:
        names = os.listdir(_folder(state))
    except OSError:
        return []
    ids = (name.removesuffix(".json") for name in names if name.endswith(".json"))
    return sorted((name for name in ids if name.partition("-")[0].isdecimal()), reverse=True)


def _documents(state: str, roots: Iterable[str]) -> Iterator[tuple[str, dict[str, Any]]]:
    """The journals that overlap `roots`, newest first. Only `roots` is read, which every version has."""
    wanted = [resolved(root) for root in roots]
    for name in _ids(state):
        try:
            with open(_file(state, name), "rb") as file:
                document = json.load(file)
            theirs = [resolved(root) for root in document["roots"]]
        except (OSError, ValueError, KeyError, TypeError):
            continue  # A damaged journal names no store, and must not block them all.
        if any(paths.within(one, other) or paths.within(other, one) for one in wanted for other in theirs):
            yield name, document


def _journals(state: str, roots: Iterable[str]) -> Iterator[Journal]:
    for name, document in _documents(state, roots):
        if document.pop("version", None) != _VERSION:
            raise Refusal(
                "unreadable", f"{_file(state, name)} comes from another release of memls. Upgrade memls, or delete it."
            )
        try:
            actions = [
                FileAction(**{**action, "restore": tuple(Edit(*edit) for edit in action["restore"])})
                for action in document["actions"]
            ]
            journal = Journal(**{**document, "roots": tuple(document["roots"]), "actions": actions})
        except (KeyError, TypeError):
            raise Refusal(
                "unreadable", f"The journal {_file(state, name)} is damaged. Delete it, then retry."
            ) from None
        yield journal
