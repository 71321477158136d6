"""Merge two entries into one."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from memls.changes.content import log_event, logged_path
from memls.changes.draft import Draft
from memls.changes.merging import merge
from memls.model.arguments import EVERYONE, Argument
from memls.model.errors import Refusal
from memls.model.plan import Plan
from memls.model.records import Event
from memls.operations.base.operation import Operation, live_entry, refuse_unsafe
from memls.operations.base.prompts import Answers, AskEntry, Prompt, is_usable
from memls.trust.cascade import finish


@dataclass(frozen=True, kw_only=True)
class Merge(Operation):
    """Merge LOSER into WINNER, keeping every fact and origin, and repoint the links to it."""

    name = "merge"
    title_in_menus = "Merge Entry into Another"
    callers = EVERYONE
    agent_help = (
        "Merge two entries on one subject. The loser is retired; its facts, sources and links go to the winner."
    )
    repairs_links = True

    loser: Annotated[str, Argument("The entry that is merged and retired.", "entry", is_positional=True)]
    winner: Annotated[str, Argument("The entry that takes in its text.", "entry", is_positional=True)]

    @classmethod
    def prompts(cls, answers: Answers) -> Iterator[Prompt]:
        yield AskEntry("loser", "Which entry should be merged and retired?", is_usable)
        yield AskEntry("winner", "Into which entry?", is_usable)

    def plan(self, draft: Draft) -> Plan:
        name = draft.original.display
        title = merge_checked(draft, self.loser, self.winner)
        audit: dict[str, object] = {"op": "consolidate", "updated": 1, "archived": 1}
        log_event(draft, Event("merge", title, (("Into", logged_path(draft, self.winner)),), audit))
        return finish(draft, f"Merge {name(self.loser)} into {name(self.winner)}", self.winner, {"path": self.winner})


def merge_checked(draft: Draft, loser: str, winner: str) -> str:
    """Merge two entries after checking that they may be merged. Returns the loser's title."""
    store = draft.store
    if loser == winner:
        raise Refusal("invalid-argument", f"{store.display(loser)} cannot be merged into itself. Name two entries.")
    old = live_entry(draft, loser, "be merged")
    live_entry(draft, winner, "take in another")
    refuse_unsafe(old.text, store.display(loser))
    merge(draft, loser, winner)
    return old.title
