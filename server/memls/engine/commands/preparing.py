"""Choosing the store for a checked request, and preparing its operation."""

import os
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Annotated, Any

from memls.agents import AGENTS
from memls.checking.fixing import FixOptions, fix_all, fixes_for, plan_or_refuse
from memls.commit.journal import last_roots, undo_plan
from memls.commit.transaction import recover
from memls.config.toml_file import NAME as CONFIG_NAME
from memls.discovery.context import AgentContext, shadowed_by
from memls.discovery.instructions import is_instruction_name
from memls.discovery.moved_projects import destination_for
from memls.discovery.own_memories import OwnMemory, project_memories_at
from memls.discovery.stores import BASES_NAME, project_of
from memls.engine.check.histories import renew_histories
from memls.engine.commands.prepared import Prepared
from memls.engine.commands.query import Call
from memls.engine.commands.requests import signature_of
from memls.engine.workspace.routing import route, store_and_node
from memls.engine.workspace.selection import (
    chosen_store,
    find_entry,
    instructions_at,
    named_store,
    nearby_stores,
    preferred_stores,
    single_store,
    stores_at,
)
from memls.layouts import LAYOUTS
from memls.layouts.scope import scope_folder
from memls.model.arguments import EVERYONE, Argument
from memls.model.entry import Entry
from memls.model.errors import Refusal, StalePlan
from memls.model.plan import Plan
from memls.model.remedy import Remedy
from memls.operations.archive_answer import ArchiveAnswer
from memls.operations.base.operation import Operation
from memls.operations.init import Init
from memls.operations.move import MovePath
from memls.operations.promote import Promote
from memls.operations.remember import Remember
from memls.store.store import Store
from memls.system.folders import home_folder, located
from memls.text import paths
from memls.text.prose import portability_problem
from memls.trust.view import is_hidden_from_agents

Preparer = Callable[[Call, Any], Prepared]


def prepare_operation(call: Call, operation: Operation, store: Store | None = None) -> Prepared:
    """Prepare an operation in the usual way.

    Its store is that of the entries it names, or else `store`, or else the one at the working folder.
    """
    workspace, folder = call.workspace, call.folder
    store = store or _named(call, operation)
    found: dict[str, Any] = {}
    for parameter in signature_of(type(operation), call.caller).parameters:
        if parameter.argument.kind == "entry" and (given := getattr(operation, parameter.field)):
            is_list, entries = parameter.type == "array", []
            for written in filter(None, given if is_list else [given]):
                store, path = find_entry(workspace, folder, written, store, operation.matches_partly)
                entries.append(path)
            found[parameter.field] = tuple(dict.fromkeys(entries)) if is_list else entries[0]
    store = store or single_store(workspace, folder, preferred_stores(workspace, folder))
    return Prepared.of(workspace, store, replace(operation, folder=folder, **found))


def _named(call: Call, operation: Operation) -> Store | None:
    return named_store(call.workspace, call.folder, operation.store) if operation.store else None


def only_wiki(call: Call) -> Store | None:
    wikis = [store for store in nearby_stores(call.workspace, call.folder) if store.layout.is_wiki]
    return single_store(call.workspace, call.folder, wikis) if wikis else None


def prepare_archive_answer(call: Call, request: ArchiveAnswer) -> Prepared:
    return prepare_operation(call, request, None if request.store else only_wiki(call))


def prepare_remember(call: Call, request: Remember) -> Prepared:
    request = replace(request, standing=tuple(_standing_instructions(call)))
    if request.store:
        store, node = store_and_node(call.workspace, call.folder, request.store)
        return prepare_operation(call, replace(request, node=request.node or node), store)
    if request.update or request.supersedes:
        return prepare_operation(call, request)
    return prepare_operation(call, request, route(call.workspace, call.folder, f"{request.title} {request.text}"))


def _standing_instructions(call: Call) -> Iterator[Entry]:
    """The project's instruction files that load whatever the agent works on. A rule with globs does not."""
    workspace, project = call.workspace, project_of(call.workspace.host, call.folder)
    for agent in AGENTS.values():
        for loaded in AgentContext(workspace.host, agent, project, call.folder, paths.join(call.folder, "_")).load():
            if loaded.when == "at start" and loaded.kind != "memory" and not loaded.is_foreign:
                yield from [note[1]] if (note := workspace.note_at(loaded.path)) else []


def prepare_promote(call: Call, request: Promote) -> Prepared:
    path = located(call.folder, request.to)
    if is_instruction_name(path) or any(path in store.settings.instructions for store in call.workspace.checked_stores):
        host = call.workspace.host
        shadowed = () if host.kind(path) else tuple(shadowed_by(project_of(host, call.folder), path))
        return prepare_operation(call, replace(request, instruction_file=path, shadowed=shadowed))
    destination = named_store(call.workspace, call.folder, request.to)
    return prepare_operation(call, replace(request, destination=destination))


def prepare_move(call: Call, request: MovePath) -> Prepared:
    workspace, folder, new = call.workspace, call.folder, request.new
    store, source = _named(call, request), located(folder, request.old)
    if workspace.host.kind(source):
        workspace.load_stores_at(source)
        if (store := workspace.store_for(source)) is None or not store.layout.is_store:
            raise Refusal("not-found", f"{request.old} is not in a memory store. Move it yourself.")
    else:
        store, source = find_entry(workspace, folder, request.old, store)
    for path in store.files:
        if paths.within(path, source):
            workspace.require_visible(path, store.display(path))
    target = located(folder, new)
    if target == source and (name := os.path.basename(new)).casefold() == paths.name(source).casefold():
        target = paths.join(paths.parent(source), name)  # A change of case alone, on a disk that ignores it.
    if new.endswith(("/", "\\")) or workspace.host.kind(target) == "folder":
        target = paths.join(target, paths.name(source))
    elif paths.is_markdown(source) and "." not in paths.name(target):
        target += ".md"
    return prepare_operation(call, replace(request, old=source, new=target), store)


def prepare_init(call: Call, request: Init) -> Prepared:
    workspace, name = call.workspace, request.layout or ("scope" if request.scope else "")
    project = project_of(workspace.host, call.folder)
    root = _new_root(call, request, name, project)
    workspace.load_stores_at(root)
    same = (store for store in workspace.stores if root in (store.root, store.layout.pages))
    if store := next(same, None) or workspace.store_for(root):
        if store.layout.name != name or root not in (store.root, store.layout.pages):
            message = (
                f"{request.path or request.scope} is already part of {store.layout.a_store}. Choose another folder."
            )
            raise Refusal("exists", message)
        return prepare_operation(call, request, store)
    layout = LAYOUTS[name].at(workspace.host, root)
    config = paths.join(project if paths.within(root, project) else root, BASES_NAME if name == "base" else CONFIG_NAME)
    store = workspace.add_planned_store(layout)
    return prepare_operation(call, request if layout.recognisable() else replace(request, config=config), store)


def _new_root(call: Call, request: Init, layout: str, project: str) -> str:
    if not layout:
        raise Refusal("missing-argument", "A new store needs a layout.", Remedy("choose one", argument="layout"))
    if bool(request.path) == bool(request.scope) or (
        (request.scope or request.tier) and (layout != "scope" or request.path)
    ):
        raise Refusal("invalid-argument", "Give either a folder, or the name of a scope with an optional tier.")
    if request.scope:
        root = scope_folder(request.scope, request.tier or "home", project, home_folder())
    else:
        root = located(call.folder, request.path)
    if layout == "scope":
        scope_folder(paths.name(root), "home", project, project)  # It refuses a name that a scope cannot have.
    if call.workspace.host.kind(root) == "file":
        raise Refusal("exists", f"{request.path} is a file. Name a folder.")
    for folder in paths.ancestors(root):
        if not os.path.lexists(folder) and (reason := portability_problem(paths.name(folder))):
            raise Refusal("invalid-argument", f"{paths.name(folder)} {reason}. Choose another name.")
    return root


@dataclass(frozen=True, kw_only=True)
class Undo(Operation):
    """Take back the last operation, unless its files have changed since."""

    name = "undo"
    title_in_menus = "Undo Last Operation"
    callers = EVERYONE
    agent_help = "Take back your own last operation, unless something else has happened to the store since."
    opens_result = False

    only: Annotated[str, Argument("Refuse unless the last operation has this title.", callers=("editor",))] = ""


def prepare_undo(call: Call, request: Undo) -> Prepared:
    """Prepare an undo from the journal. With no store named, it undoes the latest operation on any store here."""
    named = _named(call, request)
    stores = [named] if named else _stores_to_undo_in(call)
    recover(store.root for store in stores)
    roots = last_roots(store.root for store in stores)
    if roots is None:
        raise Refusal("not-found", "There is nothing to undo here.", Remedy("look in another store", argument="store"))
    if roots[1:] and (emptied := project_memories_at(roots[1:])):
        call.workspace.load_own_memories(emptied)  # The record then sees that the notes go back there.
    store = next((store for store in stores if store.root in roots), stores[0])

    def make(store: Store, now: datetime) -> Plan:
        plan = undo_plan(roots[0])
        if request.only and (last := plan.title.removeprefix("Undo: ")) != request.only:
            raise Refusal("stale", f"Nothing was undone, because the last operation on this store is now “{last}”.")
        return plan

    return Prepared(call.workspace, store.layout, make, is_versioned=True)


def _stores_to_undo_in(call: Call) -> list[Store]:
    """`reclaim` writes to any agent's memory of the project, and may leave it empty."""
    workspace = call.workspace
    project = project_of(workspace.host, call.folder)
    folders = {name: destination_for(workspace.host, name, project) for name, own in AGENTS.items() if own.memories}
    further = {name: folder for name, folder in folders.items() if folder and not stores_at(workspace, folder)}
    if memories := [OwnMemory(name, folder, project) for name, folder in further.items() if last_roots([folder])]:
        workspace.load_own_memories(memories)
    others = (store for store in workspace.stores if store.root in further.values())
    return [*nearby_stores(workspace, call.folder), *instructions_at(workspace, call.folder), *others]


@dataclass(frozen=True, kw_only=True)
class SafeFixes(Operation):
    """Apply the safe fixes for what `check` finds in a store, such as a missing index row or a renamed file."""

    name = "fix"
    title_in_menus = "Fix"
    callers = ("agent",)


def prepare_safe_fixes(call: Call, request: SafeFixes) -> Prepared:
    workspace = call.workspace

    def make(store: Store, now: datetime) -> Plan:
        checker = workspace.checkers[store.layout]
        renew_histories([checker], workspace.options.uses_cache)
        options = FixOptions(lambda path: not workspace.leads_outside(path), logged=True, store_wide=True)
        return fix_all(checker, now, lambda finding: not is_hidden_from_agents(workspace, finding.path), options)

    return Prepared(workspace, chosen_store(workspace, call.folder, request.store).layout, make)


@dataclass(frozen=True, kw_only=True)
class ApplyFix(Operation):
    """Apply a quick fix that does more than edit text. A code action gives the arguments."""

    name = "fix"
    title_in_menus = ""
    callers = ("editor",)

    entry: Annotated[str, Argument("The file.", "path")]
    rule: Annotated[str, Argument("The finding's rule.")] = ""
    line: Annotated[int, Argument("The finding's line, from 0.", limits=(0, sys.maxsize))] = 0
    title: Annotated[str, Argument("The fix's title.", "verbatim")] = ""
    column: Annotated[
        int, Argument("Which finding of that line: its column in code points, from 0.", limits=(0, sys.maxsize))
    ] = 0


def prepare_fix(call: Call, request: ApplyFix) -> Prepared:
    """The fix is found again when it is run, so it cannot go stale."""
    workspace, path = call.workspace, paths.join(call.folder, request.entry)

    def make(store: Store, now: datetime) -> Plan:
        checker = workspace.checkers[store.layout]
        # The audit offers a claim's fix from a history that an editor's server may not have read or judged by yet.
        if request.rule == "code-drift":
            renew_histories([checker], workspace.options.uses_cache)
            checker.store_wide.run(path, checker.context)
        context = checker.context(path)
        for finding in checker.check(path):
            line, column = context.entry.document.lines.position(finding.start)
            if finding.rule == request.rule and line == request.line and column >= request.column:
                for fix in fixes_for(context, finding):
                    if fix.title == request.title:
                        return plan_or_refuse(store, fix, now)
        raise StalePlan("That fix no longer applies. Ask for the fixes again.")

    store = workspace.store_for(path)
    if store is None or workspace.host.kind(path) == "folder":
        raise Refusal("not-found", f"{path} is not in a memory store.")
    prepared = Prepared(workspace, store.layout, make)
    prepared.unsaved_subject = path if workspace.buffers.is_unsaved(path) else ""
    return prepared
