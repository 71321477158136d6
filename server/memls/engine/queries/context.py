"""The queries about what an agent reads."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from memls.agents import AGENTS
from memls.agents.agent import CodingAgent
from memls.compare.similarity import wording
from memls.discovery import context
from memls.discovery.instructions import read_text
from memls.discovery.loaded import Loaded
from memls.discovery.stores import project_of
from memls.engine.commands.query import Call, Query
from memls.engine.workspace.selection import shown_from_home
from memls.layouts.agent import Agent
from memls.model.answers import Cut, LoadedFile, NoteForPrompt, PromptContext, Repeat
from memls.model.arguments import EVERYONE, Argument
from memls.model.errors import Refusal
from memls.model.host import Host
from memls.model.settings import Settings
from memls.store.index.budget import byte_cut, instruction_cut, usage
from memls.store.store import Store
from memls.syntax.markdown import parse
from memls.syntax.rule_files import rule_field
from memls.system.folders import cache_folder, located, resolved
from memls.text import paths
from memls.text.edits import Edit, apply_edits
from memls.text.lines import LineIndex
from memls.text.prose import list_first_few

_BYTES_PER_TOKEN = 4
_SHORTEST_REPEAT = 6
"""In words."""


@dataclass(frozen=True, kw_only=True)
class ShowContext(Query[list[LoadedFile] | PromptContext]):
    """Show every file that an agent loads when it works at PATH: in order, with why, when and how much."""

    name = "context"
    title_in_menus = "Show What the Agent Reads"
    callers = EVERYONE
    agent_help = "List the instruction, rule and memory files that an agent loads at a path, with their sizes and cuts."
    answer_key = "files"

    path: Annotated[str, Argument("A file or a folder. Default: the working folder.", "path", is_positional=True)] = ""
    agent: Annotated[str, Argument("The agent. Default: claude.", choices=tuple(AGENTS))] = ""
    prompt: Annotated[
        str,
        Argument("Show the notes that the hook would bring for this prompt, and why.", callers=("terminal",)),
    ] = ""

    def run(self, call: Call) -> list[LoadedFile] | PromptContext:
        if self.prompt:
            return _for_prompt(self.prompt, located(call.folder, self.path or "."), self.agent or "claude")
        host, target = call.workspace.host, located(call.folder, self.path or ".")
        project = project_of(host, call.folder)
        if not paths.within(resolved(target), resolved(project)):
            if call.caller == "agent":
                raise Refusal("protected", f"{self.path} is outside the project. Name a path inside it.")
            project = project_of(host, target if os.path.isdir(target) else paths.parent(target))
        loading = context.AgentContext(host, AGENTS[self.agent or "claude"], project, call.folder, target)
        files = list(_Measurer(host, loading.agent).describe(loading.load()))
        for file in files:
            file["marks"] = list(_marks(file, call.folder))
        return files


def _for_prompt(prompt: str, place: str, agent: str) -> PromptContext:
    """The agent starts at `place`."""
    from memls.delivery.catalogue import Catalogue
    from memls.delivery.wording import brought
    from memls.engine.delivery import build_catalogue

    folder = place if os.path.isdir(place) else paths.parent(place)
    catalogue = Catalogue.open(folder, agent)
    if not (catalogue and catalogue.has_history) or catalogue.has_changed_notes() or catalogue.has_changed_code():
        del catalogue  # Windows replaces no open file.
        build_catalogue(folder, agent)
        catalogue = Catalogue.open(folder, agent)
    if catalogue is None:
        remedy = "Make that folder writable, or set XDG_CACHE_HOME to one that is."
        raise Refusal("unsupported", f"No note can be brought, since {cache_folder()} cannot be written. {remedy}")
    notes = catalogue.for_prompt(prompt)
    text = brought(notes, folder)
    described: list[NoteForPrompt] = [
        {
            "path": note.path,
            "line": note.line,
            "passage": note.passage,
            "age_days": note.age,
            "type": note.type or None,
            "outdated": note.outdated,
            "why": note.why,
        }
        for note in notes
    ]
    return {"is_on": catalogue.is_on, "notes": described, "text": text, "tokens": _tokens(text)}


def _tokens(text: str) -> int:
    return -(-len(text.encode(errors="replace")) // _BYTES_PER_TOKEN)


def _marks(file: LoadedFile, folder: str) -> Iterator[str]:
    if file["cut_at_line"]:
        yield f"CUT at line {file['cut_at_line']}"
    if file["shadows"]:
        yield f"SHADOWS {list_first_few([shown_from_home(path, folder) for path in file['shadows']])}"
    if repeats := file["repeats"]:
        lines = list_first_few([str(repeat["line"]) for repeat in repeats])
        first = shown_from_home(repeats[0]["first_in"], folder)
        yield f"REPEATS {first} at {'lines' if repeats[1:] else 'line'} {lines}"


class _Measurer:
    def __init__(self, host: Host, agent: CodingAgent) -> None:
        self._host = host
        self._agent = agent
        self._room = agent.project_bytes
        self._said: dict[str, str] = {}
        """The first file that holds each statement."""

    def describe(self, files: list[Loaded]) -> Iterator[LoadedFile]:
        for loaded in files:
            text = "" if loaded.is_foreign else read_text(self._host, loaded.path)
            cut = self._cut(loaded, text)
            sent = self._sent(loaded, text[:cut])
            yield {
                "path": loaded.path,
                "kind": loaded.kind,
                "reason": loaded.reason,
                "when": loaded.when,
                "tokens": _tokens(sent),
                "cut_at_line": None if cut is None else LineIndex(text).line(cut) + 1,
                "imported_by": loaded.imported_by or None,
                "shadows": [
                    path
                    for path in loaded.shadows
                    if not any(resolved(path) == resolved(other.path) for other in files)
                ],
                "repeats": self._repeats(loaded, text[:cut]),
                "marks": [],
            }

    def _cut(self, loaded: Loaded, text: str) -> int | None:
        agent = self._agent
        if loaded.kind == "memory" and agent.memory_bytes:
            return byte_cut(text, agent.memory_bytes)
        if loaded.kind == "memory":
            store = Store(Agent.at(self._host, paths.parent(loaded.path)), self._host, Settings({}))
            return used.cut if (used := usage(store, store.entry(loaded.path))) else None
        if not (agent.project_bytes and loaded.is_budgeted):
            return None
        room, self._room = self._room, self._room - len(text.encode(errors="replace"))
        return byte_cut(text, room)

    def _sent(self, loaded: Loaded, text: str) -> str:
        """The part of the text that reaches the model."""
        if loaded.kind == "skill":
            fields = (rule_field(text, key) for key in ("name", "description", "when_to_use"))
            return " ".join(field.value for field in fields if field)[: self._agent.skill_characters]
        if not (self._agent.drops_comments and paths.is_markdown(loaded.path)):
            return text
        document = parse(text)
        comments = (
            block for block in document.blocks if block.kind == "html" and text.startswith("<!--", block.content_start)
        )
        return apply_edits(
            text, [Edit(0, document.content_start, ""), *(Edit(block.start, block.end, "") for block in comments)]
        )

    def _repeats(self, loaded: Loaded, text: str) -> list[Repeat]:
        """The statements that an earlier file has already made."""
        if loaded.kind == "skill" or loaded.when == "on demand" or not paths.is_markdown(loaded.path):
            return []
        document, repeats = parse(text), list[Repeat]()
        for block in (block for block in document.blocks if block.kind in ("paragraph", "item")):
            words = wording(document.words(block))
            if (
                words.count(" ") + 1 >= _SHORTEST_REPEAT
                and (first := self._said.setdefault(words, loaded.path)) != loaded.path
            ):
                repeats.append({"line": document.lines.line(block.start) + 1, "first_in": first})
        return repeats


@dataclass(frozen=True, kw_only=True)
class FindCut(Query[Cut | None]):
    """Find the line of an index or an instruction file at which an agent stops reading."""

    name = "cut"
    title_in_menus = ""
    callers = ("editor",)

    path: Annotated[str, Argument("The file.", "path")]
    agent: Annotated[str, Argument("The agent. Default: any that is set up here.", choices=tuple(AGENTS))] = ""

    def run(self, call: Call) -> Cut | None:
        line = self._line_for_agent(call)
        return {"line": line} if line else self._known_cut(call)

    def _line_for_agent(self, call: Call) -> int | None:
        """The line that `context` gives, which does not depend on whether the agent is set up here."""
        agent, path = AGENTS.get(self.agent), located(call.folder, self.path)
        if not (agent and (agent.project_bytes or agent.memory_bytes) and paths.is_markdown(path)):
            return None
        files = ShowContext(path=path, agent=self.agent).run(call)
        assert isinstance(files, list)
        return next((file["cut_at_line"] for file in files if file["path"] == path), None)

    def _known_cut(self, call: Call) -> Cut | None:
        if (note := call.workspace.note_at(located(call.folder, self.path))) is None:
            return None
        store, entry = note
        used = usage(store, entry)
        cut = used.cut if used else instruction_cut(store, entry)
        return None if cut is None else {"line": entry.document.lines.line(cut) + 1}
