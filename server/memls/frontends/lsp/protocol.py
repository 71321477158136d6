"""pygls's protocol, less the parts that get in the way."""

from typing import Any

from lsprotocol import types
from pygls.protocol import LanguageServerProtocol

_OURS = (
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_CHANGE,
    types.TEXT_DOCUMENT_DID_CLOSE,
    types.WORKSPACE_EXECUTE_COMMAND,
    types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS,
)


class Protocol(LanguageServerProtocol):
    """pygls's buffers split lines at form feeds and raise on unopened files, and its commands coerce their
    arguments and cannot be cancelled. Our own handlers take those messages directly."""

    _is_initialized = False

    def _get_handler(self, feature_name: str) -> Any:
        return self.fm.features[feature_name] if feature_name in _OURS else super()._get_handler(feature_name)

    def structure_message(self, data: dict[str, Any]) -> Any:
        """A request that cannot be read still gets an answer, or its client would wait for ever."""
        try:
            return super().structure_message(data)
        except Exception:
            self._reject(data, types.ErrorCodes.InvalidParams, f"Invalid {data.get('method')} request")
            raise

    def handle_message(self, message: Any) -> None:
        """pygls serves requests that come too early, and leaves those that come too late unanswered."""
        codes = types.ErrorCodes
        method = getattr(message, "method", None)
        envelope = {"method": method, "id": getattr(message, "id", None)} if method is not None else message
        if getattr(message, "jsonrpc", None) != self.VERSION:
            self._reject(envelope, codes.InvalidRequest, "Not a JSON-RPC 2.0 request")
        elif method in (None, types.EXIT):
            super().handle_message(message)
        elif self._shutdown:
            self._reject(envelope, codes.InvalidRequest, "The server has shut down")
        elif method == types.INITIALIZE and self._is_initialized:
            self._reject(envelope, codes.InvalidRequest, "The server is already initialized")
        elif method != types.INITIALIZE and not self._is_initialized:
            self._reject(envelope, codes.ServerNotInitialized, "Send initialize first")
        else:
            self._is_initialized = True
            super().handle_message(message)

    def _reject(self, data: object, code: types.ErrorCodes, reason: str) -> None:
        """Only a request has an answer; anything else is dropped."""
        if isinstance(data, dict) and "method" in data and isinstance(data.get("id"), int | str):
            self._send_response(data["id"], error=types.ResponseError(code.value, reason))
