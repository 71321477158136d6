"""Refusals and remedies, worded for an editor."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from memls.engine.api import signatures
from memls.engine.editor.offers import offer_for, offer_to_edit
from memls.frontends.lsp.session import ClientSession
from memls.model.answers import Offer
from memls.model.errors import Refusal, StalePlan, UnsavedChanges
from memls.model.remedy import Remedy
from memls.safety.secrets import mask_secrets

_NOT_ABOUT_TEXT = ("not-found", "ambiguous", "wrong-layout", "wrong-state", "quarantined", "unsaved", "stale")


def remedy_as_menu_item(remedy: Remedy) -> str:
    """An editor has buttons and menus, and no flags."""
    command = signatures("editor").get(remedy.command)
    return f"To {remedy.action}, use “{command.title}”." if command else f"You can {remedy.action}."


@contextmanager
def refusals_as_errors(
    session: ClientSession, command: str = "", given: Mapping[str, object] | None = None, is_previewed: bool = False
) -> Iterator[None]:
    """With the command and its arguments, a refusal comes with buttons."""
    try:
        yield
    except Refusal as refusal:
        remedy, message = refusal.remedy, mask_secrets(str(refusal))
        unsaved = refusal.files if isinstance(refusal, UnsavedChanges) else []
        data = {"code": refusal.code, "remedy": remedy and remedy._asdict(), "unsaved": list(map(session.uri, unsaved))}
        offer = offer_for(remedy, command, given or {}) if remedy else None
        typed = session.editor.typed.prompts(command) if refusal.code not in _NOT_ABOUT_TEXT else {}
        offers = [*filter(None, [offer]), *offer_to_edit(command, given or {}, typed)]
        if isinstance(refusal, StalePlan) and is_previewed:
            offers.append(Offer(title="Preview it again", command=command, arguments=dict(given or {})))
        consent = (
            {"consent": remedy.argument, "question": message} if remedy and refusal.code == "needs-consent" else {}
        )
        # A client offers a switch as a button.
        worded = f"{message} {remedy_as_menu_item(remedy)}" if remedy and not remedy.is_switch else message
        details = {**data, **consent, "offers": offers}
        raise JsonRpcException(worded, types.LSPErrorCodes.RequestFailed.value, details) from None
