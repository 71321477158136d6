"""The user's leave for a project to lead memls outside itself."""

import os
from collections.abc import Sequence

from memls.engine.workspace.workspace import Workspace
from memls.model.errors import Refusal
from memls.model.plan import Create, Plan, Rewrite
from memls.store.index.rows import listed_paths
from memls.system.boundary import Exit, allowed_file, allowed_text, read_allowed
from memls.system.folders import located, resolved
from memls.text import paths
from memls.text.edits import edits_between

_MAX_BYTES = 16 * 1024 * 1024


def allow_plan(workspace: Workspace, folder: str, chosen: Sequence[str]) -> Plan:
    """The Plan that allows the places to which the project at `folder` leads, or those of them that are `chosen`."""
    exits = _exits(workspace)
    if chosen:
        exits = {path: way for written in chosen for path, way in _named(exits, folder, written).items()}
    file, title = allowed_file(), "Allow places outside the project"
    if not exits:
        return Plan(title, (file,), notes=("This project leads to nothing outside that waits for your leave.",))
    notes = [
        f"{way.place} lies outside the project."
        if path == way.place
        else f"{paths.relative(path, folder)} leads to {way.place}."
        for path, way in exits.items()
    ]
    notes.append("memls will read these places for this project, and may copy their text into it or change them.")
    text = allowed_text(read_allowed(), exits.values())
    step: Create | Rewrite = Create(file, text)
    if os.path.exists(file):
        before = workspace.host.read(file, _MAX_BYTES)
        step = Rewrite(file, before, tuple(edits_between(before, text)))
    return Plan(title, (file, resolved(file)), (step,), notes=tuple(notes))


def _exits(workspace: Workspace) -> dict[str, Exit]:
    """What a check would leave unread. Discovery has met the folders, and the files are tried here."""
    exits = dict(workspace.host.boundary.refused)
    for store in workspace.checked_stores:
        for path in filter(paths.is_markdown, (*store.files, *listed_paths(store))):
            if not store.may_read(path):
                way_out = workspace.host.link_out(path) or path
                exits[way_out] = workspace.host.boundary.refused[way_out]
    return exits


def _named(exits: dict[str, Exit], folder: str, written: str) -> dict[str, Exit]:
    place = resolved(located(folder, written))
    if found := {path: way for path, way in exits.items() if paths.within(way.place, place)}:
        return {path: way._replace(place=place) for path, way in found.items()}
    raise Refusal(
        "not-found", f"This project does not lead to {written}. Run `memls allow --dry-run` to see where it does."
    )
