"""Record that the notes of an audit item are right as they are."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from memls.audit.verdicts import claim_line, verdict_line
from memls.changes.draft import Draft
from memls.changes.standing import record_verdicts
from memls.drift.judging import drift_in, standing_line
from memls.model.arguments import EVERYONE, Argument
from memls.model.errors import Refusal
from memls.model.plan import Plan
from memls.operations.base.arguments import EntryName
from memls.operations.base.operation import Operation
from memls.operations.base.prompts import Answers, AskEntry, Prompt, is_usable
from memls.store.store import Store

_KINDS_OF_ONE_NOTE = ("outdated-description", "passed-plan", "changed-code", "code-drift")


@dataclass(frozen=True, kw_only=True)
class Stand(Operation):
    """Record that ENTRY and OTHER both stand, or that ENTRY does, so that the audit is quiet until one changes."""

    name = "stand"
    title_in_menus = ""
    callers = EVERYONE
    agent_help = "Record that the notes of an `audit` item are right as they are. It holds until one of them changes."
    effect = "adds"
    opens_result = False

    entry: EntryName
    other: Annotated[str, Argument("The other note of a pair, in any store.", "entry", is_positional=True)] = ""
    kind: Annotated[str, Argument("For one note: only the item of this kind.", choices=_KINDS_OF_ONE_NOTE)] = ""
    claim: Annotated[str, Argument("For one note: only this claim, as the audit names it.", metavar="ID")] = ""
    other_store: Store | None = None
    """The store of `other`, which the engine fills in."""

    @classmethod
    def prompts(cls, answers: Answers) -> Iterator[Prompt]:
        yield AskEntry("entry", "Which entry stands?", is_usable)

    def plan(self, draft: Draft) -> Plan:
        store = draft.original
        if self.entry == self.other:
            raise Refusal("invalid-argument", f"{store.display(self.entry)} is named twice. Name it once.")
        if self.other and self.kind:
            raise Refusal("invalid-argument", "A verdict on two notes holds for every kind. Leave the kind out.")
        entries = [store.entry(self.entry), *([self.other_store.entry(self.other)] if self.other_store else [])]
        if self.claim and (self.other or not re.fullmatch(r"[0-9a-f]{8}-[0-9a-f]{8}", self.claim)):
            raise Refusal("invalid-argument", "Give one note, and the claim as an action of `audit` has it.")
        kinds = () if self.claim else (self.kind,) if self.kind else _KINDS_OF_ONE_NOTE
        lines = [verdict_line(store, entries, kind) for kind in kinds if kind != "code-drift"]
        lines += [claim_line(store, entries[0], self.claim)] if self.claim else []
        if "code-drift" in kinds and not self.other:
            lines += (standing_line(store, entries[0], drift) for drift in drift_in(store, entries[0]))
        path = record_verdicts(draft, lines)
        names = " and ".join(store.display(entry.path) for entry in entries)
        return draft.plan(f"Let {names} stand", result={"path": path})
