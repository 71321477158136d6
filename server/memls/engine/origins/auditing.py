"""The audit's items on lines that came from outside."""

from collections.abc import Iterator

from memls.agents import AGENTS
from memls.audit.notes import AuditedNote, Suspicion, notes_of
from memls.audit.outside_text import outside_text
from memls.engine.commands.query import Call
from memls.engine.origins.serving import outside_texts
from memls.engine.write_guard import lone_store
from memls.origins.ledger import Ledger
from memls.system.folders import resolved
from memls.text import paths


def outside_items(call: Call, notes: list[AuditedNote], with_users_own: bool) -> Iterator[Suspicion]:
    ledger = Ledger.open()
    if not ledger.origins:
        return
    own = _users_own_instructions(call, ledger) if with_users_own and call.caller == "terminal" else ()
    for note in {note.path: note for note in (*own, *notes)}.values():
        if passages := [passage for passage in outside_texts(ledger, note.entry) if not passage.is_reviewed]:
            yield outside_text(note, passages)


def _users_own_instructions(call: Call, ledger: Ledger) -> Iterator[AuditedNote]:
    """They belong to no project, and are loaded in all."""
    homes = [resolved(agent.home()) for agent in AGENTS.values()]
    for path in dict.fromkeys(origin.path for origin in ledger.origins if not origin.review):
        is_own = any(paths.parent(path) == home or paths.within(path, f"{home}/rules") for home in homes)
        if is_own and call.workspace.host.kind(path) == "file":
            yield from notes_of(lone_store(path))
