"""Refusals and remedies, worded for an editor."""

from collections.abc import Iterator
from contextlib import contextmanager

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from memls.engine.api import signatures
from memls.engine.text import mask_secrets
from memls.frontends.lsp.session import Session
from memls.model.errors import Refusal, UnsavedChanges
from memls.model.remedy import Remedy


def wording(remedy: Remedy) -> str:
    """An editor has buttons and menus, and no flags."""
    command = signatures("editor").get(remedy.command)
    return f"To {remedy.action}, use “{command.title}”." if command else f"You can {remedy.action}."


@contextmanager
def refusals_as_errors(session: Session) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        remedy, message = refusal.remedy, mask_secrets(str(refusal))
        unsaved = refusal.files if isinstance(refusal, UnsavedChanges) else []
        data = {"code": refusal.code, "remedy": remedy and remedy._asdict(), "unsaved": list(map(session.uri, unsaved))}
        consent = (
            {"consent": remedy.argument, "question": message} if remedy and refusal.code == "needs-consent" else {}
        )
        # A client offers a switch as a button.
        worded = f"{message} {wording(remedy)}" if remedy and not remedy.is_switch else message
        raise JsonRpcException(worded, types.LSPErrorCodes.RequestFailed.value, {**data, **consent}) from None
