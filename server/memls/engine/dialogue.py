"""What `Engine.run` asks of a front end on the way from a request to a written Plan."""

from collections.abc import Callable
from typing import ClassVar, Generic, NamedTuple, TypeVar

from memls.checking.workers import Status
from memls.commit.gate import check_plan
from memls.commit.journal import reversible
from memls.commit.transaction import commit
from memls.engine.commands.prepared import Prepared
from memls.model.answers import ChangedFile, Outcome
from memls.model.errors import RecordedRefusal
from memls.model.plan import Plan
from memls.model.remedy import Wording
from memls.model.results import OpenField
from memls.operations.base.command import Command
from memls.queries.diff import changed_lines, file_previews, unified_diff

FetchProgress = Callable[[int, int, str], object]
"""A callback that is given how many sources are read, how many there are, and which one is next."""
Fetcher = Callable[[FetchProgress | None], Command]
"""A function that reads a request's sources, and returns the request with them. It touches no store."""


class FileChange:
    """A Plan for files outside any store, such as an agent's settings."""

    def __init__(self, plan: Plan) -> None:
        check_plan(plan)
        self._plan = plan

    def plan(self) -> Plan:
        return self._plan

    def commit(self, previewed: Plan | None = None) -> Plan:
        commit(self._plan)
        return self._plan


ChangeT = TypeVar("ChangeT", bound=Prepared | FileChange)


class Ending(NamedTuple, Generic[ChangeT]):
    change: ChangeT
    """What can still be committed, if only a preview was made."""
    plan: Plan
    is_applied: bool


class Dialogue:
    """One request's talk with whoever made it. This one asks nothing and shows nothing."""

    is_at_terminal = False
    """Whether a person answers at once. Only then are fields asked for, and a preview's refusal put on record."""
    lists_items: ClassVar[bool] = True
    """Whether the items of a Plan are among its notes."""

    def __init__(self, folder: str, wording: Wording, previews: bool = False, is_dry_run: bool = False) -> None:
        self.folder = folder
        self.wording = wording
        self.previews = previews or is_dry_run
        """Whether `approves` sees the Plan before it is written."""
        self.is_dry_run = is_dry_run
        """Whether nothing may be written, not even the rest of an interrupted write."""

    async def fetch(self, fetcher: Fetcher) -> Command:
        """This may take long, so a server runs it on another thread."""
        return fetcher(None)

    async def stores_ready(self) -> None:
        """Return once the stores may be used."""

    def tell(self, note: str) -> None:
        """Pass on what became of an interrupted write."""

    def warm_up(self, check: Callable[[Status], None]) -> None:
        """Call `check`, unless the stores' findings are kept current anyway."""

    def ask_fields(self, fields: list[OpenField]) -> list[str]:
        """Values for the fields that a new page would lack, each as `key=value`."""
        return []

    async def write_prose(self, ask_writer: Callable[[], None]) -> None:
        """This may take long, so a server runs it on another thread."""
        ask_writer()

    async def approves(self, preview: Plan) -> bool:
        """Show the Plan, and say whether to write it."""
        return True

    def commit(self, change: Prepared | FileChange, previewed: Plan | None) -> Plan:
        return change.commit(previewed)

    def changed_lines(self, plan: Plan) -> list[str]:
        return changed_lines(plan, self.folder)

    def describe(self, plan: Plan, applied: bool, with_texts: bool = False) -> Outcome:
        """A Plan as JSON, the same for the command line, editors and agents."""
        files: list[ChangedFile] = []
        for file in file_previews(plan):
            changed: ChangedFile = {"path": file.path, "action": "edit"}
            if file.old_path is not None:
                changed["action"], changed["from"] = "move", file.old_path
            elif file.before is None or file.after is None:
                changed["action"] = "create" if file.before is None else "delete"
            files.append({**changed, "before": file.before, "after": file.after} if with_texts else changed)
        if plan.vouches and not files:
            # A review of lines from outside may change no text, and must not look like nothing to do.
            files = [{"path": step.path, "action": "edit"} for step in plan.steps]
        return {
            "title": plan.title,
            "applied": applied,
            "reversible": reversible(plan),
            "files": files,
            "diff": unified_diff(plan, self.folder),
            "notes": plan.worded_notes(self.wording, self.lists_items),
            "focus": plan.focus,
            "result": plan.result,
        }


async def preview_and_commit(change: ChangeT, dialogue: Dialogue) -> Ending[ChangeT]:
    preview = None
    if dialogue.previews:
        try:
            preview = change.plan()
        except RecordedRefusal:
            if dialogue.is_at_terminal:
                change.commit()
            raise
        if not await dialogue.approves(preview) or dialogue.is_dry_run or not preview.steps:
            return Ending(change, preview, is_applied=False)
    plan = dialogue.commit(change, preview)
    return Ending(change, plan, is_applied=bool(plan.steps))
