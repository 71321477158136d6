"""Finding the earlier memory that `reclaim` brings over, and the store that takes it."""

from contextlib import suppress
from dataclasses import replace

from memls.agents.claude_memory import main_checkout
from memls.discovery.known_projects import dismissal_file
from memls.discovery.moved_projects import destination_for, stranded_memories
from memls.discovery.own_memories import OwnMemory, all_own_memories
from memls.discovery.stores import project_of
from memls.engine.commands.prepared import Prepared
from memls.engine.commands.query import Call
from memls.engine.workspace.workspace import Workspace
from memls.model.errors import Refusal
from memls.model.remedy import Remedy
from memls.operations.reclaim import Reclaim
from memls.record.database import RecordError
from memls.store.store import Store
from memls.system.folders import is_link, located, resolved
from memls.text import paths
from memls.text.prose import list_first_few
from memls.usage.taking_in import all_sources, take_in


def prepare_reclaim(call: Call, request: Reclaim) -> Prepared:
    workspace, host = call.workspace, call.workspace.host
    if request.store:
        raise Refusal("invalid-argument", "The notes go where their agent looks for them, so name no store.")
    project = main_checkout(host, project_of(host, call.folder))
    memory = _named(call, located(call.folder, request.old), project) if request.old else _found(call, project)
    destination = destination_for(host, memory.agent, project)
    if not destination:
        raise Refusal("wrong-state", "The agent keeps no memory of this project. Turn that on, or start it here once.")
    if paths.within(resolved(destination), project) and not request.dismiss:
        message = f"The agent's memory of this project lies in the repository, and the notes in {memory.folder} are "
        raise Refusal("protected", message + "private.", Remedy("share them one by one", command="promote"))
    workspace.load_own_memories([OwnMemory(memory.agent, destination, project), memory])
    store, earlier = (_store_at(workspace, folder) for folder in (destination, memory.folder))
    # The transcripts name the notes by their old paths.
    with suppress(RecordError):
        take_in(all_sources(), [memory.project] if memory.project else [])
    request = replace(request, earlier_project=memory.project, dismissal=dismissal_file(project, memory.folder))
    return Prepared.of(workspace, store, replace(request, earlier=earlier))


def _store_at(workspace: Workspace, folder: str) -> Store:
    return next(store for store in workspace.stores if resolved(store.root) == resolved(folder))


def _found(call: Call, project: str) -> OwnMemory:
    found = stranded_memories(call.workspace.host, project)
    if not found:
        message = "No memory of an earlier path of this project was found. `memls stores --all-projects` lists all."
        raise Refusal("not-found", message, Remedy("name one", argument="old"))
    return _only(found)


def _named(call: Call, path: str, project: str) -> OwnMemory:
    host = call.workspace.host
    memories = all_own_memories(host)
    found = [memory for memory in memories if path in (memory.project, memory.folder, paths.parent(memory.folder))]
    if not found:
        raise Refusal("not-found", f"No agent has memory of {path}. `memls stores --all-projects` lists all.")
    memory = _only(found)
    if resolved(memory.folder) == resolved(destination_for(host, memory.agent, project) or project):
        raise Refusal("wrong-state", f"{memory.folder} is this project's memory already.")
    if is_link(memory.folder):
        raise Refusal("wrong-state", f"{memory.folder} is a symlink. Move the link yourself.")
    return memory


def _only(found: list[OwnMemory]) -> OwnMemory:
    if found[1:]:
        folders = list_first_few([memory.folder for memory in found], 12)
        raise Refusal("ambiguous", f"Several memories fit: {folders}.", Remedy("choose one", argument="old"))
    return found[0]
