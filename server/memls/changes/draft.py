"""A Draft collects the changes for a Plan. Reading from it shows the store as it will be."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime

from memls.model.entry import Entry
from memls.model.errors import Refusal
from memls.model.host import Unreadable
from memls.model.plan import Create, Delete, Move, Plan, Rewrite, Step
from memls.model.remedy import Remedy
from memls.model.results import Result
from memls.store.store import Store
from memls.syntax.protected import alters_manual_notes
from memls.text import paths
from memls.text.edits import Edit, apply_edits, edits_between, in_order


class Draft:
    def __init__(self, store: Store, now: datetime, neighbours: Sequence[Store] = ()) -> None:
        self.original = store
        self.now = now
        self.neighbours = neighbours
        """The other stores whose links into this one must keep working."""
        self.other_stores: Sequence[Store] = ()
        """Every other store in reach, instruction files included, for an erasure to search."""
        self.outside_stores: list[Store] = []
        """A plain store over the repository's other Markdown, once a move has had to read it."""
        self.roots = [store.root]
        self.notes: list[str] = []
        self.remedies: dict[str, Remedy] = {}
        self.is_review = False
        """Whether the Draft is for a review, which alone may end a quarantine."""
        self.reworded: set[str] = set()
        """The files in which more has changed than the path in a link."""
        self.texts: dict[str, str | None] = {}
        """What each touched file will hold; None once it is gone."""
        self.moved_from: dict[str, str] = {}
        self._renewed: set[str] = set()
        """The files with a change that is not mechanical."""
        self._keeps_ages = False
        self._originals: dict[str, str] = {}
        self._before: dict[str, str | None] = {}
        self._edits: dict[str, list[Edit] | None] = {}
        self._view = store
        self._unapplied: dict[str, str | None] = {}

    @property
    def store(self) -> Store:
        """The store as it will be once the changes so far are written."""
        if self._unapplied:
            if self._view is self.original:
                self._view = self.original.fork(self._unapplied)
            else:
                for path, text in self._unapplied.items():
                    self._view.update(path, text is not None, text)
            self._unapplied = {}
        return self._view

    def entry(self, path: str) -> Entry:
        return (self.store if path in self._unapplied else self._view).entry(path)

    def origin_of(self, path: str) -> str:
        """The file on disk that `path` was copied or moved from, or else `path` itself."""
        path = self._originals.get(path) or path
        return self.moved_from.get(path, path)

    def exists(self, path: str) -> bool:
        return self.texts[path] is not None if path in self.texts else self.original.locate(path) is not None

    def text(self, path: str) -> str:
        if (text := self.texts.get(path)) is not None:
            return text
        try:
            if path not in self.original.files or not paths.is_markdown(path):
                return self.original.host.read(path, self.original.settings.limits.file_bytes)
            if reason := self.original.entry(path).unreadable:
                raise Unreadable(reason)
        except Unreadable as reason:
            raise Refusal(
                "unreadable", f"Cannot change {self.original.display(path)}: {reason}. Repair it first."
            ) from None
        return self.original.entry(path).text

    def edit(self, path: str, edits: Iterable[Edit], repath: bool = False) -> None:
        """Apply edits to a file. With `repath` they only change link paths, which keeps a review valid."""
        before = self.text(path)
        wanted = [edit for edit in in_order(edits) if before[edit.start : edit.end] != edit.text]
        if not wanted:
            return
        after = apply_edits(before, wanted)
        if alters_manual_notes(before, after):
            raise Refusal(
                "protected",
                f"That would change the Manual Notes of {self.original.display(path)}. Edit those yourself.",
            )
        self._edits[path] = None if path in self._edits else wanted
        self._before.setdefault(path, before)
        self._set(path, after)
        if not repath:
            self.reworded.add(path)
        if not self._keeps_ages:
            self._renewed.add(path)

    @contextmanager
    def keeping_ages(self) -> Iterator[None]:
        """The edits inside the block are mechanical: a file that gets no others stays as old as it was."""
        outer, self._keeps_ages = self._keeps_ages, True
        try:
            yield
        finally:
            self._keeps_ages = outer

    def replace(self, path: str, text: str) -> None:
        self.edit(path, edits_between(self.text(path), text))

    def create(self, path: str, text: str, copy_of: str = "") -> None:
        if self.exists(path):
            raise Refusal("exists", f"{self.original.display(path)} already exists. Choose another name.")
        self._originals[path] = copy_of
        self._before.setdefault(path, None)
        self._edits[path] = None
        self._set(path, text)

    def delete(self, path: str) -> None:
        self._before.setdefault(path, self.text(path))
        self._set(path, None)

    def move(self, path: str, to: str) -> None:
        """Rename a file and nothing else. `moving.move_files` also repairs the links."""
        if self.exists(to):
            raise Refusal(
                "exists",
                f"{self.original.display(to)} already exists, and memls never overwrites. Choose another name.",
            )
        is_readable = paths.is_markdown(path) and not self.entry(path).unreadable
        text = self.text(path) if is_readable else ""
        before = self._before.pop(path, text)
        if before is not None:
            self.moved_from[to] = self.moved_from.pop(path, path)
        self._before[to] = before
        if path in self._edits:
            self._edits[to] = self._edits.pop(path)
        for marked in (self.reworded, self._renewed):
            if path in marked:
                marked.add(to)
        self._set(path, None)
        self._set(to, text)

    def free_path(self, path: str) -> str:
        """`path` if it is free, or else the same with `-2`, `-3` and so on.

        Letter case is ignored, as some disks do.
        """
        folder = paths.parent(path)
        taken = {paths.join(folder, name).casefold() for name in self.original.host.listing(folder)}
        taken |= {other.casefold() for other, text in self.texts.items() if text is not None}
        stem, dot, suffix = path.rpartition(".")
        number, candidate = 1, path
        while candidate.casefold() in taken or self.original.layout.role(candidate) in ("index", "log"):
            number += 1
            candidate = f"{stem}-{number}{dot}{suffix}"
        return candidate

    def allow(self, root: str) -> None:
        """Declare a folder or file outside the store that the Plan may touch."""
        if root not in self.roots:
            self.roots.append(root)

    def note(self, message: str, remedy: Remedy | None = None) -> None:
        if remedy:
            self.remedies[message] = remedy
        if message not in self.notes:
            self.notes.append(message)

    def steps(self) -> list[Step]:
        steps: list[Step] = [Move(origin, path) for path, origin in self.moved_from.items()]
        for path, before in self._before.items():
            after = self.texts[path]
            if before is None:
                steps += [Create(path, after, self._originals.get(path, ""))] if after is not None else []
            elif after is None:
                steps.append(Delete(path, before))
            elif after != before:
                edits = tuple(self._edits.get(path) or edits_between(before, after))
                steps.append(Rewrite(path, before, edits, keeps_age=path not in self._renewed))
        return sorted(steps, key=self._write_order)

    def plan(self, title: str, focus: str | None = None, result: Result | None = None, erases: bool = False) -> Plan:
        """The Plan of the changes so far. Operations call `cascade.finish` instead, which updates trust first."""
        roots, steps, notes = tuple(self.roots), tuple(self.steps()), tuple(self.notes)
        return Plan(title, roots, steps, notes, focus, erases, result or {}, dict(self.remedies))

    def _write_order(self, step: Step) -> int:
        role = self.original.layout.role(step.path)
        if isinstance(step, Rewrite):
            return {"index": 3, "log": 5}.get(role, 2)
        return {Create: 0, Move: 1, Delete: 4}[type(step)]

    def _set(self, path: str, text: str | None) -> None:
        self.texts[path] = self._unapplied[path] = text
