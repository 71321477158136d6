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

    def _get_handler(self, feature_name: str) -> Any:
        return self.fm.features[feature_name] if feature_name in _OURS else super()._get_handler(feature_name)

    def structure_message(self, data: dict[str, Any]) -> Any:
        """A request that cannot be read still gets an answer, or its client would wait for ever."""
        try:
            return super().structure_message(data)
        except Exception:
            if "method" in data and isinstance(data.get("id"), int | str):
                error = types.ResponseError(types.ErrorCodes.InvalidParams.value, f"Invalid {data['method']} request")
                self._send_response(data["id"], error=error)
            raise
