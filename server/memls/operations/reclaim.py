"""Bring over the memory that an agent kept for the project's earlier path."""

from dataclasses import dataclass
from typing import Annotated

from memls.changes.draft import Draft
from memls.changes.taking_over import Takeover, take_over
from memls.model.arguments import Argument
from memls.model.plan import Plan
from memls.model.results import Result
from memls.operations.base.operation import Operation
from memls.store.store import Store
from memls.text import paths
from memls.text.prose import count_with_noun, list_first_few
from memls.trust.cascade import finish


@dataclass(frozen=True, kw_only=True)
class Reclaim(Operation):
    """Bring over the memory that an agent kept for this project under an earlier path."""

    name = "reclaim"
    title_in_menus = "Reclaim Memory of an Earlier Path"
    callers = ("terminal",)
    opens_result = False
    is_mechanical = True

    old: Annotated[
        str, Argument("The project's earlier folder, or its memory's. Default: the one that memls found.", "path")
    ] = ""
    dismiss: Annotated[bool, Argument("Leave that memory where it is, and say no more of it.")] = False
    earlier: Store | None = None
    """That memory. The engine fills in this field and those below."""
    earlier_project: str = ""
    dismissal: str = ""
    """The file whose presence stops the notice."""

    def plan(self, draft: Draft) -> Plan:
        assert self.earlier
        if self.dismiss:
            self._stop_notice(draft, self.earlier)
            draft.note(f"`memls reclaim --old {self.earlier.root}` can still bring it over.")
            return draft.plan("Leave the earlier memory where it is")
        takeover = take_over(draft, self.earlier, self.earlier_project)
        _describe(draft, self.earlier, takeover)
        if any(map(paths.is_markdown, takeover.left)):
            self._stop_notice(draft, self.earlier)
        texts = ((path, text) for path, text in draft.texts.items() if text and self.earlier_project)
        if naming := [draft.original.display(path) for path, text in texts if f"{self.earlier_project}/" in text]:
            draft.note(f"The earlier path still stands in the text of {list_first_few(naming)}.")
        result: Result = {"paths": sorted(takeover.moved.values()), "same": {**takeover.equal, **takeover.joined}}
        result["taken_from"] = self.earlier.root
        return finish(draft, f"Bring over the memory of {self.earlier_project or self.earlier.root}", result=result)

    def _stop_notice(self, draft: Draft, earlier: Store) -> None:
        if not draft.exists(self.dismissal):
            draft.allow(self.dismissal)
            draft.create(self.dismissal, f"{earlier.root} is not brought over to {draft.original.project}.\n")


def _describe(draft: Draft, old: Store, takeover: Takeover) -> None:
    name = draft.original.display
    draft.note(f"Moves {count_with_noun(len(takeover.moved), 'file')} from {old.root} to {draft.original.root}.")
    if takeover.equal:
        draft.note(f"The same in both, and kept once: {list_first_few(list(map(name, takeover.equal.values())))}.")
    for path, to in takeover.moved.items():
        if old.display(path) != name(to):
            draft.note(f"Both have a {old.display(path)}, and they differ. The earlier one is now {name(to)}.")
    if takeover.joined:
        draft.note(f"The earlier rows are added to {list_first_few(list(map(name, takeover.joined.values())))}.")
    if takeover.left:
        draft.note(f"Left in {old.root}: {list_first_few(list(map(old.display, takeover.left)))}.")
