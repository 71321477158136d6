"""The base class of operations, and the checks that many of them share."""

from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple

from memls.changes.content import log_event
from memls.changes.draft import Draft
from memls.model.entry import Entry
from memls.model.errors import RecordedRefusal, Refusal
from memls.model.layout import Layout
from memls.model.plan import Plan
from memls.model.records import Event
from memls.model.remedy import Remedy
from memls.operations.base.command import Command, StoreName
from memls.operations.base.prompts import Answers
from memls.safety.hidden import find_hidden
from memls.safety.personal import find_personal_data
from memls.safety.screen import ordering_markers
from memls.safety.secrets import find_secrets
from memls.store.store import Store
from memls.text.prose import list_first_few


class CodeAction(NamedTuple):
    title: str
    arguments: Answers


@dataclass(frozen=True, kw_only=True)
class Operation(Command):
    """A command that writes. It turns a Draft of one store into a Plan, and does no I/O of its own."""

    effect: ClassVar[Literal["reads", "adds", "changes"]] = "changes"
    opens_result: ClassVar[bool] = True
    """Whether an editor opens the Plan's `focus` afterwards."""
    repairs_links: ClassVar[bool] = False
    """Whether the operation may rewrite links in neighbouring stores."""
    is_mechanical: ClassVar[bool] = False
    """Whether it neither states nor confirms anything, so that every note stays as old as it was."""

    store: StoreName = ""
    folder: str = ""
    """The user's working folder, which the engine fills in."""

    @property
    def matches_partly(self) -> bool:
        """Whether part of a name or title is enough to name an entry, if only one entry has it."""
        return False

    @classmethod
    def code_action(cls, store: Store, entry: Entry) -> CodeAction | None:
        """How an editor offers this operation in the open file, if it applies there."""
        return None

    def plan(self, draft: Draft) -> Plan:
        raise NotImplementedError


def shown_entries(draft: Draft, entries: tuple[str, ...]) -> str:
    return list_first_few([draft.original.display(path) for path in entries])


def live_entry(draft: Draft, path: str, purpose: str) -> Entry:
    """The entry at `path`, which is refused unless it is live. `purpose` completes "only a live entry can …"."""
    draft.text(path)
    entry, name = draft.entry(path), draft.original.display(path)
    if entry.facts.retired:
        raise Refusal("wrong-state", f"{name} is already {entry.facts.retired}. Only a live entry can {purpose}.")
    if entry.role != "entry":
        raise Refusal(
            "wrong-state",
            f"{name} is {'an' if entry.role[0] in 'aeiou' else 'a'} {entry.role}. Only an entry can {purpose}.",
        )
    return entry


def require_trust(draft: Draft, action: str) -> None:
    layout = draft.original.layout
    if not layout.has_trust:
        raise unfit_layout(layout, f"has no raw sources or trust states, so it cannot {action}. Use a wiki.")


def refuse_unsafe(text: str, what: str) -> None:
    """Refuse text with a secret, an injection marker or hidden characters. `what` names it in the message."""
    if secrets := find_secrets(text):
        raise Refusal(
            "secret", f"{what} holds what looks like a secret ({secrets[0].category}). Remove it, then retry."
        )
    if marker := next(iter(ordering_markers(text)), None):
        raise Refusal(
            "unsafe-text", f"{what} holds the prompt-injection marker “{marker.phrase}”. Reword it, then retry."
        )
    if hidden := find_hidden(text):
        raise Refusal("unsafe-text", f"{what} holds hidden {hidden[0].kind} characters. Remove them, then retry.")


def unfit_layout(layout: Layout, lack: str, remedy: Remedy | None = None) -> Refusal:
    return Refusal("wrong-layout", f"{layout.a_store.capitalize()} {lack}", remedy)


def require_place_for_notes(layout: Layout) -> None:
    if not layout.takes_notes:
        raise unfit_layout(layout, "has no place for a new note.", Remedy("choose another store", argument="store"))


def check_privacy(draft: Draft, text: str, allow_personal: bool, is_shared: bool = False) -> None:
    store = draft.original
    if categories := sorted({secret.category for secret in find_secrets(text)}):
        record = Draft(store, draft.now)
        named = ", ".join(categories)
        log_event(record, Event("refuse", named, audit={"op": "write", "added": 0, "refused": categories}))
        message = f"This holds what is never stored ({named}). Remember where it is kept, not the value."
        raise RecordedRefusal("secret", message, record.plan("Record a refusal"))
    refuse_unsafe(text, "The text")
    if personal := ", ".join(sorted({found.category for found in find_personal_data(text)})):
        if (is_shared or store.layout.tier == "project-shared") and not allow_personal:
            remedy = Remedy("store it all the same", argument="allow_personal", is_switch=True)
            raise Refusal(
                "needs-consent", f"This holds personal data ({personal}), and others will read it there.", remedy
            )
        draft.note(f"This holds personal data ({personal}).")
