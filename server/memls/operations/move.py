"""Move a file or a folder within its store, repairing links in both directions."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from memls.changes.content import in_manual_notes, log_event, logged_path
from memls.changes.draft import Draft
from memls.changes.index.listing import ensure_listed
from memls.changes.index.row_update import follow_folder
from memls.changes.links import editable_links, possible_linkers
from memls.changes.moving import move_files
from memls.changes.renaming import rename_identity
from memls.model.arguments import EVERYONE, Argument
from memls.model.errors import Refusal
from memls.model.host import Host
from memls.model.plan import Plan
from memls.model.records import Event
from memls.model.remedy import Remedy
from memls.operations.base.operation import Operation
from memls.operations.base.prompts import Answers, AskEntry, AskPath, Prompt
from memls.store.index.rows import listed_paths
from memls.store.store import Store
from memls.text import paths
from memls.text.prose import portability_problem
from memls.trust.cascade import finish


@dataclass(frozen=True, kw_only=True)
class MovePath(Operation):
    """Move a file or folder, and repair the links to it and in it."""

    name = "move"
    title_in_menus = "Move Entry"
    callers = EVERYONE
    opens_result = False
    repairs_links = True
    is_mechanical = True

    old: Annotated[str, Argument("The entry, file or folder.", "path", is_positional=True)]
    new: Annotated[str, Argument("Its new path, in the same store.", "path", is_positional=True)]

    @classmethod
    def prompts(cls, answers: Answers) -> Iterator[Prompt]:
        yield AskEntry("old", "Which file should move?")
        yield AskPath("new", "Its new path", str(answers.get("old", "")))

    def plan(self, draft: Draft) -> Plan:
        name = draft.original.display
        moves = move(draft, self.old, self.new)
        audit: dict[str, object] = {"op": "write", "updated": len(moves)}
        log_event(draft, Event("move", logged_path(draft, self.old), (("To", logged_path(draft, self.new)),), audit))
        return finish(draft, f"Move {name(self.old)} to {name(self.new)}", moves.get(self.old), {"path": self.new})


def move(draft: Draft, old: str, new: str) -> dict[str, str]:
    """Move a file or a folder. Returns the new path of each moved file, by its old path."""
    store, name = draft.original, draft.original.display
    is_folder = old not in store.files
    moves = {path: new + path[len(old) :] for path in _all_files(store.host, old)} if is_folder else {old: new}
    if not moves:
        raise Refusal("wrong-state", f"{name(old)} holds no files. Move it yourself.")
    _check_places(store, old, new)
    for path, to in moves.items():
        _check_file(store, path, to)
    to_relist = frozenset() if is_folder else listed_paths(store)
    inbound = _count_links(draft, set(moves))
    move_files(draft, moves, {old: new} if is_folder else {})
    if _count_links(draft, set(moves.values())) < inbound:
        raise Refusal(
            "wrong-state", f"The links to {name(old)} have no way to spell {name(new)}. Choose a plainer name."
        )
    for path, to in moves.items():
        if paths.is_markdown(to) and draft.entry(to).is_live:
            if draft.entry(to).value("id") == paths.stem(path) != paths.stem(to):
                rename_identity(draft, to, "id", paths.stem(to))
            if path in to_relist:
                ensure_listed(draft, to)
                if paths.parent(path) != paths.parent(to):
                    follow_folder(draft, to, paths.parent(path))
    return moves


def _check_places(store: Store, old: str, new: str) -> None:
    """Refuse to move a part of the layout, or to move anything to a path that the store cannot have."""
    layout, name = store.layout, store.display
    if any(path and paths.within(path, old) for path in (layout.pages, layout.index, layout.log, layout.sources)):
        raise Refusal(
            "protected", f"{name(old)} is part of the {layout.name} layout itself, and must stay where it is."
        )
    if not store.owns(new) or paths.within(new, old):
        about = (("entry", old),) if old in store.files else ()
        raise Refusal(
            "invalid-argument",
            f"{name(new)} is outside the store or inside what is moved.",
            Remedy("carry an entry to another store", command="promote", about=about),
        )
    if reason := portability_problem(paths.relative(new, store.root)):
        raise Refusal("invalid-argument", f"{name(new)} {reason}. Choose another name.")


def _check_file(store: Store, path: str, to: str) -> None:
    """Refuse a move that changes the file's role, or whose new name is taken in any letter case."""
    layout, name = store.layout, store.display
    changes_role = paths.is_markdown(to) and layout.role(path) != layout.role(to)
    if changes_role or paths.is_markdown(path) != paths.is_markdown(to):
        raise Refusal(
            "wrong-state", f"{name(to)} would be another kind of file than {name(path)}. Choose another place."
        )
    siblings = store.host.listing(paths.parent(to))
    if clash := next((other for other in siblings if other.casefold() == paths.name(to).casefold()), None):
        if paths.join(paths.parent(to), clash) != path or path == to:
            raise Refusal("exists", f"{clash} already exists there, and memls never overwrites. Choose another name.")


def _count_links(draft: Draft, targets: set[str]) -> int:
    """How many links to `targets` memls must keep working in the Draft's own store."""
    return sum(
        found.resolution.path in targets and not in_manual_notes(found.entry.text, found.link.start)
        for found in editable_links(draft, lambda store: possible_linkers(store, targets))
        if found.store is draft.store
    )


def _all_files(host: Host, folder: str) -> Iterator[str]:
    """Every file below `folder`, including hidden ones, since a folder moves whole."""
    for name, kind in host.listing(folder).items():
        if kind == "linked folder" or name == ".git":
            raise Refusal(
                "wrong-state",
                f"{paths.name(folder)}/{name} is a link or a repository, which memls does not move. Move it first.",
            )
        if kind == "file":
            yield paths.join(folder, name)
        else:
            yield from _all_files(host, paths.join(folder, name))
