"""The results of queries. Every value is JSON, and every path is absolute."""

from typing import Literal, NotRequired, TypedDict

from memls.model.excerpts import Excerpt
from memls.model.results import Result

AuditKind = Literal[
    "conflict",
    "near-copy",
    "outdated-description",
    "outdated-row",
    "passed-plan",
    "code-drift",
    "changed-code",
    "running-total",
    "same-subject",
    "outside-text",
]


class IndexSize(TypedDict):
    path: str
    lines: int
    characters: int
    line_limit: int | None
    character_limit: int | None
    first_line_past_limit: int | None


class StoreVocabulary(TypedDict):
    """What a new entry of a store can be, and where it can go."""

    types: list[str]
    topics: list[str]
    nodes: list[str]
    has_trust: bool


class Outdated(TypedDict, total=False):
    outdated: list[str]
    """Present only if the text that is served has claims that the code has left behind, each with what it has now."""


class Remarks(Outdated, total=False):
    from_outside: list[str]
    """Present only if some lines came from outside a conversation and await review. Each names lines and a source."""


class StoreInfo(StoreVocabulary, Remarks):
    name: str
    root: str
    layout: str
    tier: str | None
    entries: int
    retired: int
    index: IndexSize | None
    last_write: str | None
    errors: int
    warnings: int
    description: NotRequired[str]
    path_style: NotRequired[str | None]
    skill: NotRequired[str | None]
    text: NotRequired[str]
    """The text of the index, if it was asked for."""


class EntryInfo(TypedDict):
    path: str
    store: str
    name: str
    title: str
    summary: str
    role: str
    is_report: bool
    type: str | None
    trust: str | None
    retired: str | None
    updated: str | None
    review: str | None


class Provenance(TypedDict):
    """What a reader needs in order to weigh an entry's text."""

    path: str
    store: str
    title: str
    type: str | None
    tags: list[str]
    trust: str | None
    """`verified` or `unverified`. A hit has neither where the store does not track trust."""
    source: str | None
    updated: str | None
    age_days: int | None


class Caution(TypedDict, total=False):
    warning: str
    """Present only if the entry holds a suspicious instruction."""


class Hit(Provenance, Caution, Remarks):
    line: int
    excerpt: str
    score: float
    relevance: float
    """From 0 to 1, by the words that it shares with the query. From 0.5 on, the query is on the entry's subject."""
    supersedes: str | None


class HitInProject(Hit):
    store_name: str
    """It is the project's path, where that is known."""


class NoteUsage(TypedDict):
    path: str
    store: str
    reads: int
    """The sum of `opened` by an agent, `brought` by the hook and `served` by an MCP tool."""
    last_read: str | None
    opened: int
    brought: int
    served: int
    always_loaded: bool
    standing: bool
    """Whether its type applies to every task, so that it works from its row without being read."""


class WrittenAnswer(TypedDict):
    answer: str


class ExportedSource(TypedDict):
    path: str
    sha256: str | None
    trust: str


class ExportedEntry(Provenance, Remarks):
    id: str
    layout: str
    text: str
    fields: dict[str, str]
    sources: list[ExportedSource]
    sha256: str


class Repeat(TypedDict):
    line: int
    first_in: str


class LoadedFile(TypedDict):
    """A file that an agent loads."""

    path: str
    kind: str
    reason: str
    when: str
    tokens: int
    cut_at_line: int | None
    imported_by: str | None
    shadows: list[str]
    """The files that the agent passes over because this one exists."""
    repeats: list[Repeat]
    """Its statements that an earlier file has made."""
    marks: list[str]
    """The cut, the shadows and the repeats in words, for a view to show."""


class NoteForPrompt(TypedDict):
    path: str
    line: int
    passage: str
    age_days: int | None
    type: str | None
    outdated: list[str]
    why: str


class PromptContext(TypedDict):
    """What the hook would add to a prompt."""

    is_on: bool
    notes: list[NoteForPrompt]
    text: str
    """The very words that the agent would get."""
    tokens: int


class Cut(TypedDict):
    line: int


class Drawing(TypedDict):
    text: str


ChangedFile = TypedDict(
    "ChangedFile",
    {
        "path": str,
        "action": Literal["create", "edit", "delete", "move"],
        "from": NotRequired[str],
        "before": NotRequired[str | None],
        "after": NotRequired[str | None],
    },
)


class Offer(TypedDict):
    """A button in an editor. It runs a command, and asks for whatever `arguments` leaves open."""

    title: str
    command: str
    arguments: dict[str, object]


class Outcome(TypedDict):
    """A Plan, previewed or written. The paths in `diff` are relative to the working folder."""

    title: str
    applied: bool
    reversible: bool
    files: list[ChangedFile]
    diff: str
    notes: list[str]
    focus: str | None
    result: Result
    token: NotRequired[str]
    offers: NotRequired[list[Offer]]
    changes: NotRequired[list[str]]
    """In an editor's dry run, the diff in short: each note's name, and then its lines with `-` or `+`."""
    undo: NotRequired[Offer]


class Problem(TypedDict):
    problem: str
    remedy: str


class PluginSetup(TypedDict):
    state: str
    """`ready`, `waiting`, `failed`, `broken` or `disabled`."""
    folder: str
    failure: str | None


class AgentSetup(TypedDict):
    name: str
    title: str
    found: bool
    program: str | None
    hook: list[str]
    """The settings files that run the hook."""
    mcp: list[str]
    """The settings files that start the MCP server."""
    plugin: PluginSetup | None
    problems: list[Problem]
    notes: list[str]
    """The steps that only the user can confirm."""


class Checkup(TypedDict):
    version: str
    python: str
    program: str | None
    """The `memls` on PATH."""
    git: str | None
    extras: dict[str, bool]
    stores: list[StoreInfo]
    agents: list[AgentSetup]
    problems: list[Problem]
    """Those that belong to no agent."""


class Evidence(TypedDict):
    path: str
    line: int
    text: str
    now: NotRequired[str]
    """What the code has instead, where, and since which commit."""


class CodeChange(TypedDict):
    """A few lines of code as they were when a claim was written, and those that stand in their place."""

    path: str
    line: int
    before: list[str]
    after: list[str]


class AuditAction(TypedDict):
    """A command that would settle an item."""

    key: str
    """The key that chooses it in the terminal."""
    title: str
    command: str
    arguments: dict[str, str | int]


class Proposal(TypedDict):
    """What the user's writer would do."""

    key: str
    reason: str


class AuditItem(TypedDict):
    id: str
    kind: AuditKind
    paths: list[str]
    reason: str
    evidence: list[Evidence]
    actions: list[AuditAction]
    code: NotRequired[CodeChange]
    proposal: NotRequired[Proposal]
    excerpts: NotRequired[list[list[Excerpt]]]
    """For an editor, the evidence in rows of one or two."""
