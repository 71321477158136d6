"""A Refusal as a protocol error."""

from collections.abc import Iterator
from contextlib import contextmanager

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from memls.lsp.session import Session
from memls.model.errors import NeedsConsent, Refusal
from memls.safety.secrets import mask_secrets
from memls.workspace.pending import UnsavedChanges


@contextmanager
def refusals_as_errors(session: Session) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        unsaved = refusal.files if isinstance(refusal, UnsavedChanges) else []
        data: dict[str, object] = {"unsaved": [session.uri(path) for path in unsaved]}
        if isinstance(refusal, NeedsConsent):
            data |= {"consent": refusal.argument, "question": refusal.question}
        raise JsonRpcException(mask_secrets(str(refusal)), types.LSPErrorCodes.RequestFailed.value, data) from None
