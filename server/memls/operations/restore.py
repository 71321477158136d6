"""Bring back an earlier version of a note, or take back what a session wrote."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, NamedTuple

from memls.changes.content import log_event, logged_path
from memls.changes.draft import Draft
from memls.changes.moving import move_files
from memls.checking.fixing import replay
from memls.model.arguments import Argument
from memls.model.errors import Refusal
from memls.model.plan import Plan
from memls.model.records import Event
from memls.operations.base.operation import Operation
from memls.operations.notes.restoring import put_back, remove, restore_row, unlist_withheld
from memls.record.merging import as_restored, take_back
from memls.safety.secrets import mask_secrets
from memls.store.store import Store
from memls.trust.cascade import finish


class TextChange(NamedTuple):
    """None stands for no file."""

    before: str | None
    after: str | None
    is_kept: bool
    """Whether the history has both texts."""


class Reversal(NamedTuple):
    """What is to be undone in one note. All its texts have their secrets masked."""

    store: str
    path: str
    """The path that it has now, or had last."""
    old_path: str
    """Where it is to move back to, if anywhere."""
    text: str | None
    """The whole text that it is to have. Without one, `changes` are taken back."""
    changes: tuple[TextChange, ...]
    """The newest first."""
    last_text: str
    """What it holds now, or held when it was deleted."""
    is_masked: bool
    earlier_texts: Callable[[str], Iterable[str]]
    """Gives what another file held at that time, and then each earlier text of it."""


@dataclass(frozen=True, kw_only=True)
class Restore(Operation):
    """Bring back ENTRY as it was before its last change, with its index row, or take back a whole session."""

    name = "restore"
    title_in_menus = ""  # Only a list of versions can offer it.
    repairs_links = True

    entry: Annotated[
        str, Argument("The entry or instruction file. It may be deleted.", "entry", is_positional=True)
    ] = ""
    to: Annotated[str, Argument("The version to bring back, from `log`.", metavar="ID")] = ""
    session: Annotated[str, Argument("Take back what this session wrote, and keep later changes.", metavar="ID")] = ""
    lost: Annotated[bool, Argument("Bring back the notes that vanished or shrank much.")] = False
    reversals: tuple[Reversal, ...] = ()
    """The engine finds them in the history."""

    def plan(self, draft: Draft) -> Plan:
        by_store: dict[Store, list[Reversal]] = {}
        for reversal in self.reversals:
            owners = (store for store in (draft.original, *draft.other_stores) if store.owns(reversal.path))
            by_store.setdefault(next(owners, draft.original), []).append(reversal)
        self._reverse(draft, by_store.pop(draft.original, []))
        for store, reversals in by_store.items():
            self._reverse(there := Draft(store, draft.now), reversals)
            replay(draft, finish(there, ""))
        if self.session or self.lost:
            return finish(draft, "Restore the lost notes" if self.lost else f"Take back session {self.session}")
        first = self.reversals[0]
        path = first.old_path if first.old_path in draft.moved_from else first.path
        return finish(draft, f"Restore {draft.original.display(path)}", path, {"path": path})

    def _reverse(self, draft: Draft, reversals: list[Reversal]) -> None:
        """Texts go first, so that rows and links are repaired only where the old texts do not bring them back."""
        texts: dict[Reversal, str | None] = {}
        for reversal in reversals:
            with self._trying(draft, reversal):
                if not draft.original.owns(reversal.path):
                    draft.allow(reversal.path)
                text = _wanted_text(draft, reversal)
                if text is not None:
                    put_back(draft, reversal.path, text, reversal.last_text, reversal.is_masked)
                texts[reversal] = text
        for reversal, text in texts.items():
            with self._trying(draft, reversal):
                _settle(draft, reversal, is_wanted=text is not None)
        unlist_withheld(draft)

    @contextmanager
    def _trying(self, draft: Draft, reversal: Reversal) -> Iterator[None]:
        """One note that cannot be taken back does not hold up the rest."""
        try:
            yield
        except Refusal as refusal:
            if not (self.session or self.lost):
                raise
            draft.note(f"Not taken back in {draft.original.display(reversal.path)}: {refusal}")


def _wanted_text(draft: Draft, reversal: Reversal) -> str | None:
    """None if the file is to be gone."""
    current = draft.text(reversal.path) if draft.exists(reversal.path) else None
    if reversal.text is not None:
        return as_restored(reversal.text, current or "")
    name = draft.original.display(reversal.path)
    for change in reversal.changes:
        current, obstacle = _without(change, current)
        if obstacle:
            draft.note(f"Not all is taken back in {name}: {obstacle}.")
    return current


def _without(change: TextChange, current: str | None) -> tuple[str | None, str]:
    """The text once the change is taken back, and what kept a part of that from happening."""
    before, after, is_kept = change
    if not is_kept:
        return current, "its earlier text is not kept"
    if current is None:
        is_brought_back = after is None and before is not None
        return (as_restored(before or "", ""), "") if is_brought_back else (None, "it is deleted" if before else "")
    if after is None:
        return current, "" if mask_secrets(current) == before else "it was written anew after it was deleted"
    if before is None:
        is_untouched = mask_secrets(current) == after
        return (None, "") if is_untouched else (current, "it was changed after it was created, so it stays")
    text, is_complete = take_back(before, after, current)
    return text, "" if is_complete else "lines that were changed again later stay as they are"


def _settle(draft: Draft, reversal: Reversal, is_wanted: bool) -> None:
    """Delete or move the note, and bring its row and the store's log in step."""
    path = reversal.path
    if not is_wanted:
        remove(draft, path)
    else:
        if reversal.old_path:
            move_files(draft, {path: reversal.old_path})
            path = reversal.old_path
        restore_row(draft, path, reversal.earlier_texts, follows_text=reversal.text is not None)
    if path in draft.texts and draft.original.owns(path) and draft.original.layout.role(path) != "log":
        log_event(draft, Event("restore", logged_path(draft, path), audit={"op": "restore", "updated": 1}))
