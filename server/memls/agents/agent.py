"""How a coding agent is declared: what it loads, how it runs the hook, and how it is started as a writer."""

import os
import re
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self, dataclass_transform

from memls.model.instructions import Imports, Rules

if TYPE_CHECKING:
    from memls.agents.launch import Launch, WriterCall
    from memls.agents.transcripts import Transcript
    from memls.model.host import Host

MAX_SETTINGS_BYTES = 1024 * 1024


class Files(NamedTuple):
    """Instruction files of one folder, in load order."""

    names: tuple[str, ...]
    takes_first: bool = False
    """Only the first of them that exists is loaded."""
    is_fallback: bool = False
    """They are loaded only where the agent finds none of its other `Files`."""
    is_top_only: bool = False
    loads_last: bool = False
    """On a read, they come after all other files and rules."""


class Prompts(NamedTuple):
    """A project's folder of subagents or commands. Each file loads only when it is called."""

    folder: str
    suffix: str = ".md"


class SkillListing(NamedTuple):
    """Which skills it names to its model."""

    hiding_key: str = "disable-model-invocation"
    globs_key: str = ""
    """The field that holds a skill back until a file that matches is read."""
    commands: str = ""
    """A folder of commands that it lists among the skills."""
    same_name: Literal["all", "first", "last"] = "all"
    """Which it takes of those with one name. The user's own come first, and then those nearest to the start."""
    is_start_only: bool = False
    """It takes none from the project's folders above the start."""
    looks_deeper: bool = False
    """It adds those of a deeper folder, when it reads a file there."""
    borrows_in_worktree: bool = False
    """A worktree that lacks a folder of skills or of commands gets that of the main checkout."""


class Misplaced(NamedTuple):
    """Files that look like the agent's instructions, and that it passes over."""

    glob: str
    """From the folder that they are meant for."""
    message: str
    help: str


def usual_reply(event: str, answer: dict[str, str]) -> dict[str, object]:
    if "decision" in answer:
        return dict(answer)
    for_user = {key: text for key, text in answer.items() if key == "systemMessage"}
    own = {key: text for key, text in answer.items() if key not in for_user}
    return {**for_user, "hookSpecificOutput": {"hookEventName": event, **own}} if own else dict(for_user)


@dataclass_transform(kw_only_default=True)
class _Declaration:
    """Used and type-checked like a dataclass. Making a real one would slow down every call of the hook."""

    def __init__(self, **fields: object) -> None:
        vars(self).update(fields)

    def replace(self, **fields: object) -> Self:
        return type(self)(**vars(self) | fields)


class Hooks(_Declaration):
    """How it calls the hook, and where that is set. Its files lie in its own folder, the user's or a project's."""

    file: str
    tools: dict[str, str]
    """The tools that memls must see, each as "read", "write", "patch" or "shell"."""
    mcp_step: str
    """How the user gives it the memls tools."""
    mcp_file: str = ""
    other_mcp_files: Callable[[str, str], list[str]] = staticmethod(lambda folder, project: [])
    local_files: tuple[str, ...] = ()
    """A project's further files with hooks, which win over `file`."""
    switch_files: tuple[str, ...] = ()
    """Files that hold no hooks, but can switch them off."""
    switches: tuple[tuple[tuple[str, ...], bool], ...] = ()
    """The keys of each setting that switches all hooks off, and the value that does."""
    start_event: str = "SessionStart"
    before_event: str = "PreToolUse"
    after_event: str = "PostToolUse"
    failure_event: str = ""
    """For a shell command that failed, where that has an event of its own."""
    prompt_event: str = ""
    takes_text_at_prompt: bool = True
    end_event: str = ""
    """For the end of a turn."""
    compaction_event: str = ""
    compaction_trigger: str = ""
    """The only trigger with which that event means a compaction, where it also comes without one."""
    compaction_mark: str = ""
    """What a compaction adds to its transcript, where some have no event."""
    background_folder: str = ""
    """Where, in its own folder, it runs a helper that no user talks to."""
    reply: Callable[[str, dict[str, str]], dict[str, object]] = staticmethod(usual_reply)
    """Turns an event's answer, which has the fields of Claude Code, into the JSON that it reads."""
    always_needs_reply: bool = False
    """It may take silence for a failure, and block the call."""
    room: int = 9500
    """How many characters of an answer reach the model."""
    can_ask: bool = False
    """A hook can put a call to the user."""
    deletes_line_end: bool = False
    """An edit that deletes the end of a line takes the line end too."""
    runs_others_hooks: bool = False
    """It also runs the hooks in another agent's settings, so it is known by the names of its events."""
    reads_start_folder_only: bool = False
    allows_comments: bool = False
    is_flat: bool = False
    """An event lists its commands directly, and not in groups."""
    next_step: str = ""
    """What the user must do before a new hook runs."""
    project_step: str = ""
    """What a project's hook needs besides."""

    @property
    def matchers(self) -> dict[str, str]:
        """The tools to hook at each event."""
        # Nothing runs before a read, so nothing can hold one up.
        guarded = (name for name, kind in self.tools.items() if kind != "read")
        matchers = {self.before_event: "|".join(guarded), self.after_event: "|".join(self.tools)}
        if self.failure_event:
            matchers[self.failure_event] = "|".join(name for name, kind in self.tools.items() if kind == "shell")
        return matchers

    @property
    def conversation_events(self) -> dict[str, str]:
        """The events to hook that concern no tool, each with its matcher, if it needs one."""
        events = {self.prompt_event: "", self.end_event: "", self.compaction_event: self.compaction_trigger}
        return {event: matcher for event, matcher in events.items() if event}

    @property
    def settings_names(self) -> tuple[str, ...]:
        return self.file, *self.local_files, *self.switch_files


class Memories(_Declaration):
    """Where, in its own folder, it keeps its memory of all projects."""

    projects: str
    """This has a folder for each project, with the notes in `memory`."""
    transcripts: str
    """A glob for the conversations in such a folder."""
    project_of: Callable[["CodingAgent", "Host", str, list[str]], str]
    """The path that a memory's project has or had, or nothing. It also gets the projects that memls has seen."""
    of_subagents: tuple[str, ...] = ()
    """These have a folder of notes for each subagent."""


class CodingAgent(_Declaration):
    name: str
    """Also the name of its program and, after a dot, of its own folder."""
    title: str
    source: str
    """The version, or the documents, from which these facts were read."""
    in_project: tuple[Files | Rules, ...]
    """What it loads from each folder, from the top down to the one that it starts in."""
    signs: tuple[str, ...]
    """Files and folders which show that a project uses it."""
    other_programs: tuple[str, ...] = ()
    home_variable: str = ""
    """The variable that moves the user's own folder for it."""
    below_variable: str = ""
    """The way from the folder that this variable names to that one."""
    hooks: Hooks | None = None
    as_writer: Callable[["WriterCall"], "Launch"] | None = None
    """How to start it without tools, hooks or memory, when the user's `writer` names it."""
    transcripts: Callable[[], type["Transcript"]] | None = None
    """Imports the reader of its transcripts."""
    in_home: tuple[Files | Rules, ...] = ()
    managed: tuple[str, ...] = ()
    """Files that an administrator sets."""
    reads_above_repository: bool = False
    loads_on_access: bool = True
    """It also loads the instructions of a deeper folder, when it reads a file there."""
    worktree_shares: tuple[str, ...] = ()
    """In a worktree that lies inside the main checkout, it takes only files of these names from that checkout."""
    sorts_by_path: bool = False
    """It sorts the files of the start by their paths, and not from the top folder down."""
    loads_memory_first: bool = False
    """Its memory comes before the project's files."""
    imports: Imports | None = None
    memory_imports: bool = False
    """It follows the imports in the index of its memory too."""
    repeats_imports: bool = False
    """It follows the imports of a file each time that it is imported."""
    asks_beyond_start: bool = False
    """An import from outside its start folder needs approval. Other agents refuse one from outside the repository."""
    drops_comments: bool = False
    file_bytes: int = sys.maxsize
    """A larger file is skipped."""
    project_bytes: int = 0
    """How much it reads of a project's files together. 0 is no limit."""
    skills: tuple[str, ...] = ()
    """Folders of skills, in the user's home and in the project."""
    skill_listing: SkillListing = SkillListing()
    skill_characters: int = sys.maxsize
    prompts: tuple[Prompts, ...] = ()
    misplaced: tuple[Misplaced, ...] = ()
    memories: Memories | None = None
    subagent_memories: Callable[["CodingAgent", "Host", str], list[str]] = staticmethod(lambda agent, host, top: [])
    """The folders in which the subagents of a project keep their notes. They may not exist."""
    generates_memory: bool = False
    """It writes the index of its memory anew by itself, for all projects, so nothing else may edit that."""
    memory_setting: str = ""
    """The setting that can move its memory to any folder."""
    configure: Callable[["CodingAgent", "Host", str], "CodingAgent"] = staticmethod(lambda agent, host, folder: agent)
    """Applies its own settings, for a start in that folder. They set the fields below, and may change those above."""
    excluded: tuple[str, ...] = ()
    """Globs on absolute paths."""
    memory: str = ""
    """The index of its memory, which it loads at start-up."""
    memory_bytes: int = 0
    """How much it reads of that. With 0, the memory's own layout says."""

    def home(self) -> str:
        """The user's own folder for it."""
        from memls.system.folders import own_folder

        return own_folder(self.native_home())

    def settings_files(self, folder: str) -> list[str]:
        """The native paths that can hold the hook or switch it off when it starts in `folder`, there or not."""
        names = self.hooks.settings_names if self.hooks else ()
        places = (os.path.join(folder, f".{self.name}"), self.native_home())
        return [os.path.join(place, name) for place in places for name in names]

    def native_home(self) -> str:
        moved = os.environ.get(self.home_variable)
        return os.path.expanduser(os.path.join(moved, self.below_variable) if moved else f"~/.{self.name}")


def read_settings(host: "Host", folder: str, name: str, allows_comments: bool = False) -> dict[str, Any]:
    """The settings in a JSON or TOML file. A missing or damaged file has none, which is how agents treat it too."""
    import json
    import tomllib

    from memls.model.host import Unreadable
    from memls.text import json_edits, paths

    parse_json = json_edits.parsed if allows_comments else json.loads
    try:
        text = host.read(paths.join(folder, name), MAX_SETTINGS_BYTES).removeprefix("\ufeff")
        settings = tomllib.loads(text) if name.endswith(".toml") else parse_json(text)
    except (Unreadable, ValueError, RecursionError):
        return {}
    return settings if isinstance(settings, dict) else {}


def nested(value: object, *keys: str) -> object:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def strings(value: object) -> tuple[str, ...]:
    """A setting that is a string or a list of them. Anything else is ignored."""
    items = value if isinstance(value, list) else [value]
    return tuple(item for item in items if isinstance(item, str))


def file_names(value: object) -> tuple[str, ...]:
    """A repository's settings must not lead memls out of the folder."""
    return tuple(name for name in strings(value) if re.fullmatch(r"\.?\w[\w. -]*", name))
