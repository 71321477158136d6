"""The little that source files get. A client never opens them here, so it asks memls for nothing else about them."""

from collections.abc import Sequence
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from memls.frontends.lsp.session import ClientSession, path_of

LENSES, SAVED, RENAMED = "memls/sourceLenses", "memls/sourceSaved", "memls/codeRenamed"


async def lenses(session: ClientSession, parameters: Any) -> Sequence[object]:
    path, text = _source(parameters, "text")
    return await session.editor.citing_notes.lenses(path, text) if path and session.serves_sources else []


async def saved(session: ClientSession, parameters: Any) -> None:
    path, before = _source(parameters, "before")
    if path and session.serves_sources:
        offer = await session.editor.citing_notes.saved(path, before)
        session.editor.scheduler.disk_changed([path])
        if offer:
            session.server.protocol.notify(RENAMED, offer)


async def offer_after_moves(session: ClientSession, moves: list[tuple[str, str]]) -> None:
    is_wanted = session.serves_sources and session.options.get("clientCommands")
    if is_wanted and (offer := await session.editor.citing_notes.moved(moves)):
        session.server.protocol.notify(RENAMED, offer)


def _source(parameters: Any, key: str) -> tuple[str | None, str]:
    uri, text = getattr(parameters, "uri", None), getattr(parameters, key, None)
    if not (isinstance(uri, str) and isinstance(text, str)):
        raise JsonRpcException(f"Give the strings `uri` and `{key}`.", types.ErrorCodes.InvalidParams.value)
    return path_of(uri), text
