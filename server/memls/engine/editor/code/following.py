"""Updating the notes that cite a file, a folder or a name which has been renamed."""

import os
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated

from memls.changes.content import in_manual_notes
from memls.changes.draft import Draft
from memls.delivery.cited_files import ProjectFiles
from memls.drift.citations import note_text
from memls.drift.claims import Cited, defines
from memls.drift.kinds import KINDS
from memls.drift.path_table import PathTable
from memls.drift.recording import code_text
from memls.drift.second_opinion import opinion_on
from memls.engine.commands.prepared import Prepared
from memls.engine.commands.query import Call
from memls.engine.editor.code.citing import NAMES, CitingNote
from memls.model.arguments import Argument
from memls.model.errors import Refusal
from memls.model.history import Loss
from memls.model.plan import Plan
from memls.operations.base.operation import Operation
from memls.store.authorship import is_vendored_or_generated
from memls.system.folders import located
from memls.text import paths
from memls.text.edits import Edit
from memls.text.prose import list_first_few
from memls.trust.cascade import finish


class Moves:
    """Files and folders that have moved within a project. `files` may have been listed before or after that."""

    def __init__(self, files: Collection[str], moves: Mapping[str, str]) -> None:
        self._moves, back = moves, {new: old for old, new in moves.items()}
        self._before = PathTable({paths.moved(path, back) for path in files})
        self._after = PathTable({paths.moved(path, moves) for path in files})

    def edits(self, note: CitingNote) -> Iterator[Edit]:
        """A citation that still fits, such as the bare name of a moved file, stays."""
        for cited in note.paths:
            meant = note.paths_meant(cited, self._before)
            if len(meant) != 1 or (new := paths.moved(meant[0], self._moves)) == meant[0]:
                continue
            if new not in note.paths_meant(cited, self._after) and _may_follow(note, cited):
                yield from filter(None, [KINDS["path"].correction(cited, Loss("", "", meant[0], new))])


def name_edits(note: CitingNote, renames: Mapping[str, str]) -> Iterator[Edit]:
    cited = (cited for cited in note.citations if cited.kind in NAMES and cited.name in renames)
    return (Edit(each.start, each.end, renames[each.name]) for each in cited if _may_follow(note, each))


def _may_follow(note: CitingNote, cited: Cited) -> bool:
    """A sentence that tells of the past needs the old name."""
    entry = note.entry
    is_protected = in_manual_notes(entry.text, cited.start) or is_vendored_or_generated(note.store, entry, cited.start)
    return not is_protected and opinion_on(note_text(entry), cited) != "past"


@dataclass(frozen=True, kw_only=True)
class Follow(Operation):
    """Update what notes cite, after code was renamed or moved. An offer gives the arguments."""

    name = "follow"
    title_in_menus = ""
    callers = ("editor",)
    opens_result = False
    is_mechanical = True

    notes: Annotated[tuple[str, ...], Argument("The notes to update.", "path")]
    old: Annotated[tuple[str, ...], Argument("The old names, or paths from the project's root.", "verbatim")]
    new: Annotated[tuple[str, ...], Argument("The new ones, in the same order.", "verbatim")]
    file: Annotated[str, Argument("For names, the file that defines them, from the project's root.", "verbatim")] = ""
    moves: Moves | None = field(default=None, compare=False)

    def plan(self, draft: Draft) -> Plan:
        renames, left = dict(zip(self.old, self.new, strict=True)), list[str]()
        for store in (draft.original, *draft.other_stores):
            for path in (path for path in self.notes if path in store.files):
                note = CitingNote(store, store.entry(path))
                if edits := _apart(self.moves.edits(note) if self.moves else name_edits(note, renames)):
                    draft.allow(store.root if store.layout.is_store else path)
                    draft.edit(path, edits)
                kept = (each for each in note.citations if each.name in renames and not _may_follow(note, each))
                left += (f"{store.display(path)}:{note.entry.document.lines.line(each.start) + 1}" for each in kept)
        if left:
            places = list_first_few(list(dict.fromkeys(left)))
            draft.note(f"The old name stays at {places}, which tells of the past or is protected.")
        return finish(draft, f"Follow {list_first_few(list(self.old))} to {list_first_few(list(self.new))}")


def _apart(edits: Iterator[Edit]) -> list[Edit]:
    """Two kinds of claim can find the same words."""
    kept: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: (edit.start, -edit.end)):
        kept += [edit] if not kept or kept[-1].end <= edit.start else []
    return kept


def prepare_follow(call: Call, request: Follow) -> Prepared:
    if not request.old or len(request.old) != len(request.new):
        raise Refusal("invalid-argument", "Give one new name for each old one.")
    found = list(filter(None, (call.workspace.note_at(located(call.folder, note)) for note in request.notes)))
    store = max((store for store, _ in found), key=lambda store: store.layout.is_store, default=None)
    if store is None or store.project is None:
        raise Refusal("not-found", "Those notes are gone. Nothing was written.")
    root, text = store.project, code_text(store.project, request.file) if request.file else ""
    for new in request.new:
        if not (defines(text, new) if request.file else os.path.lexists(paths.join(root, new))):
            raise Refusal("stale", f"The code has changed again, and no longer has `{new}`. Nothing was written.")
    moves = None if request.file else Moves(ProjectFiles(root).files, dict(zip(request.old, request.new, strict=True)))
    return Prepared.of(
        call.workspace, store, replace(request, notes=tuple(entry.path for _, entry in found), moves=moves)
    )
