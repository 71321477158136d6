"""The recall query."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Annotated

from memls.discovery.stores import project_of
from memls.engine.commands.query import Call, Query
from memls.engine.queries.outdated import remarks_on
from memls.engine.workspace.selection import chosen_stores, instructions_at, some_stores, stores_of_all_projects
from memls.ingest.writer import Writer
from memls.ingest.writer_prompts import ask_for_answer
from memls.model.answers import Hit, HitInProject, WrittenAnswer
from memls.model.arguments import EVERYONE, Argument, ForAgents
from memls.model.errors import Refusal
from memls.operations.base.arguments import AllProjects, Everywhere
from memls.operations.base.command import StoreName
from memls.operations.base.prompts import Answers, AskText, Prompt
from memls.search.about import CodeFile, notes_about
from memls.search.keywords import Filters
from memls.search.own_names import namesakes, own_names
from memls.search.recall import recall
from memls.store.unread import report_unread
from memls.system.folders import config_folder, located, resolved
from memls.text import paths
from memls.trust.view import hits_for_agents, sanitised

_NOTES_PER_ANSWER = 6
_OUTDATED_PER_HIT = 3
_SINGLE = ForAgents(is_single=True)


@dataclass(frozen=True, kw_only=True)
class Recall(Query[list[Hit] | WrittenAnswer]):
    """Find what the stores know about QUERY, the best first. A query is plain words, never syntax."""

    name = "recall"
    title_in_menus = "Recall"
    callers = EVERYONE
    agent_help = (
        "Search memory, the best hit first. Each has an excerpt, its trust, source and age, and any claims that are "
        "`outdated`; `read` gives the rest. A hit with a `relevance` far below 0.5 is probably on another subject."
    )
    answer_key = "hits"

    query: Annotated[str, Argument("Plain words. There is no query syntax.", "words", is_positional=True)] = ""
    about: Annotated[str, Argument("Only the notes that cite this file, or a name that only it defines.", "path")] = ""
    store: StoreName = ""
    all: Everywhere = False
    all_projects: AllProjects = False
    type: Annotated[
        tuple[str, ...], Argument("Only entries of one of these types.", metavar="TYPE,…", for_agents=_SINGLE)
    ] = ()
    tag: Annotated[
        tuple[str, ...],
        Argument("Only entries with all of these tags.", metavar="TAG,…", aliases=("tags",), for_agents=_SINGLE),
    ] = ()
    trust: Annotated[
        tuple[str, ...],
        Argument("Only entries in this state: verified or unverified.", metavar="STATE", for_agents=_SINGLE),
    ] = ()
    answer: Annotated[
        bool, Argument("Have your writer answer from the hits, with citations.", callers=("terminal",))
    ] = False
    limit: Annotated[int, Argument("The most hits to give.", for_agents=ForAgents(default=5))] = 10

    @classmethod
    def prompts(cls, answers: Answers) -> Iterator[Prompt]:
        if not answers.get("about"):
            yield AskText("query", "What do you want to recall?")

    def run(self, call: Call) -> list[Hit] | WrittenAnswer:
        workspace, is_agent = call.workspace, call.caller == "agent"
        instructions = [] if self.store else instructions_at(workspace, call.folder)
        if self.all_projects:
            stores = [*stores_of_all_projects(workspace, call.folder, self.store), *instructions]
        else:
            chosen = chosen_stores if instructions else some_stores
            stores = [*chosen(workspace, call.folder, self.store, self.all or is_agent), *instructions]
        if self.about:
            file = _code_file(call, self.about)
            hits = notes_about(stores, file, self.query, self._filters(), workspace.now.date())[: self.limit]
        elif self.query.strip():
            hits = recall(stores, self.query, self._filters(), self.limit, workspace.now.date())
        else:
            raise Refusal("missing-argument", "There is nothing to look for. Give some words.")
        for store in stores:
            report_unread(store)
        if self.answer:
            return {"answer": _written_answer(call, self.query, hits)}
        hits = hits_for_agents(workspace, hits) if is_agent else hits
        remarks = remarks_on(call, (hit["path"] for hit in hits), _OUTDATED_PER_HIT)
        hits = [{**hit, **remarks[hit["path"]]} for hit in hits]
        return [_with_store_name(call, hit) for hit in hits] if self.all_projects else hits

    def _filters(self) -> Filters:
        states = tuple(state for state in _listed(self.trust) if state != "any")
        if unknown := next((state for state in states if state not in ("verified", "unverified")), None):
            raise Refusal(
                "invalid-argument", f"Recall cannot return {unknown!r} text. Filter by verified or unverified."
            )
        return Filters(_listed(self.type), _listed(self.tag), states)


def _with_store_name(call: Call, hit: Hit) -> HitInProject:
    store = call.workspace.store_for(hit["path"])
    return {**hit, "store_name": call.workspace.name_of(store) if store and store.layout.is_store else hit["store"]}


def _code_file(call: Call, written: str) -> CodeFile:
    """A file that is gone can still be asked about, by its path alone."""
    host, path = call.workspace.host, located(call.folder, written)
    project = project_of(host, call.folder if call.caller == "agent" else paths.parent(path))
    if call.caller == "agent" and not paths.within(resolved(path), resolved(project)):
        raise Refusal("protected", f"{written} is outside the project. Name a file inside it.")
    if host.kind(path) in ("folder", "linked folder"):
        raise Refusal("invalid-argument", f"{written} is a folder. Name a file.")
    name = paths.relative(path, project)
    return CodeFile(name, partial(own_names, host, project, name), namesakes(project, name))


def _listed(values: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(word.strip().lower() for value in values for word in value.split(",") if word.strip())


def _written_answer(call: Call, question: str, hits: list[Hit]) -> str:
    """The answer that the user's writer gives from the hits."""
    own = call.workspace.discovery.user
    if not own.writer:
        raise Refusal("unsupported", f"An answer needs a model. Set `writer` in {config_folder()}/config.toml.")
    if not hits:
        raise Refusal("not-found", "Nothing was found to answer from. Try other words.")
    found = ((hit, call.workspace.store_for(hit["path"])) for hit in hits[:_NOTES_PER_ANSWER])
    entries = [(hit["title"], store.entry(hit["path"])) for hit, store in found if store]
    # An answer cites articles, and falls back on raw sources only where there are none.
    entries = [(title, entry) for title, entry in entries if entry.role != "source"] or entries
    remarks = remarks_on(call, (entry.path for _, entry in entries))
    notes = []
    for title, entry in entries:
        warnings = "".join(f"Outdated: {message}\n" for message in remarks[entry.path].get("outdated", ()))
        warnings += "".join(f"Unverified: {said}\n" for said in remarks[entry.path].get("from_outside", ()))
        notes.append((entry.path, title, warnings + sanitised(entry)[entry.prose_start :]))
    return ask_for_answer(Writer(own.writer, own.writer_timeout), question, notes, call.folder)
