"""Which notes a turn has made untrue: those that are outdated at its end, and were not when it began."""

import os

from memls.hook.building import Build
from memls.hook.conversation import Conversation, claim_key

_PATIENCE_AT_END = 4
"""In seconds. What takes longer is said at the next prompt."""
_REQUEST = "They held until your changes. Please correct them, or retire those that no longer hold."


def begin_turn(conversation: Conversation, patience: float = 0) -> None:
    call, session = conversation.call, conversation.session
    # A prompt that the user adds while the agent works belongs to the turn that is running.
    if call.subagent or (call.turn and (session.recorded("turn") or ["", ""])[1] == call.turn):
        return
    session.record("turn", [turn := os.urandom(8).hex(), call.turn])
    build = Build(conversation.start, call.agent, call.session, turn, "beginning")
    build.launch_if_needed(patience)


def end_turn(conversation: Conversation) -> str:
    call, session = conversation.call, conversation.session
    turn = (session.recorded("turn") or [""])[0]
    # Without the state at its beginning, there is nothing to wait for.
    is_awaited = call.may_hold_up and session.recorded(f"outdated-{turn}") is not None
    build = Build(conversation.start, call.agent, call.session, turn, "end")
    build.launch_if_needed(_PATIENCE_AT_END if is_awaited else 0)
    return untrue_notes(conversation) if call.may_hold_up else ""


def untrue_notes(conversation: Conversation) -> str:
    """A report of what the last turn made untrue and is still so. It is given once."""
    catalogue = conversation.catalogue()
    if not (catalogue and catalogue.has_history and (keys := conversation.session.take("untrue")) and catalogue.is_on):
        return ""
    from memls.delivery.wording import outdated

    untrue = {
        path: [message for message in messages if claim_key(path, message) in keys]
        for path, messages in catalogue.outdated().items()
    }
    for key in keys:
        conversation.hear(key)
    report = outdated(untrue, conversation.folder)
    return report and f"{report}\n{_REQUEST}"
