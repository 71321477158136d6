"""The privacy check that comes before anything is remembered."""

from memls.changes.content import log_event
from memls.changes.draft import Draft
from memls.model.errors import RecordedRefusal, Refusal
from memls.model.records import Event
from memls.model.remedy import Remedy
from memls.operations.base.operation import refuse_unsafe
from memls.safety.personal import find_personal_data
from memls.safety.secrets import find_secrets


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
