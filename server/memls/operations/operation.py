"""What an operation is, and the checks that many of them share."""

from dataclasses import dataclass
from typing import ClassVar

from memls.changes.draft import Draft
from memls.model.entry import Entry
from memls.model.errors import Refusal
from memls.model.plan import Plan
from memls.safety.hidden import find_hidden
from memls.safety.markers import find_markers, orders_reader
from memls.safety.secrets import find_secrets


@dataclass(frozen=True, kw_only=True)
class Operation:
    """The fields of a subclass are its arguments, the same on the command line and over LSP."""

    name: ClassVar[str]
    entry_fields: ClassVar[tuple[str, ...]] = ()
    """The arguments that name an existing entry. The workspace turns them into absolute paths."""
    matches_partly: ClassVar[bool] = False
    """Part of a name or title is enough to name an entry, if only one has it."""
    repairs_links: ClassVar[bool] = False
    """It may rewrite links in neighbouring stores."""

    def plan(self, draft: Draft) -> Plan:
        raise NotImplementedError


def live_entry(draft: Draft, path: str, purpose: str) -> Entry:
    """`purpose` completes "only a live entry can …"."""
    draft.text(path)
    entry, name = draft.entry(path), draft.original.display(path)
    if entry.facts.retired:
        raise Refusal(f"{name} is already {entry.facts.retired}. Only a live entry can {purpose}.")
    if entry.role != "entry":
        raise Refusal(f"{name} is {'an' if entry.role == 'index' else 'a'} {entry.role}. Only an entry can {purpose}.")
    return entry


def require_trust(draft: Draft, action: str) -> None:
    layout = draft.original.layout
    if not layout.has_trust:
        raise Refusal(
            f"{layout.a_store.capitalize()} has no raw sources or trust states, so it cannot {action}. Use a wiki."
        )


def refuse_unsafe(text: str, what: str) -> None:
    """Text that would go straight into trusted memory must pass the sanitizer."""
    if secrets := find_secrets(text):
        raise Refusal(f"{what} holds what looks like a secret ({secrets[0].category}). Remove it, then retry.")
    if marker := next((marker for marker in find_markers(text) if orders_reader(text, marker)), None):
        raise Refusal(f"{what} holds the prompt-injection marker “{marker.phrase}”. Reword it, then retry.")
    if hidden := find_hidden(text):
        raise Refusal(f"{what} holds hidden {hidden[0].kind} characters. Remove them, then retry.")
