"""Cutting a tool's reply to what an agent needs, since each byte of it takes room in the agent's context."""

from collections.abc import Iterator, Mapping
from typing import Any

from memls.text import paths

_QUOTED = frozenset(("text", "excerpt", "source_text", "diff", "title", "fact", "before", "after"))
"""The fields with a file's own words, which stay as they are."""
_TELLING_NULLS = ("next_offset", "source_text")
"""Null says here that the last page is reached, and that the text is withheld."""


def short_reply(reply: Mapping[str, Any], folder: str) -> dict[str, Any]:
    """The reply without null fields, and with the paths in `folder` relative to it, as the tools take them.

    The records in a list lose their empty lists too. The reply's own stay, since they say that nothing was found.
    """
    kept = ((key, value) for key, value in reply.items() if value is not None or key in _TELLING_NULLS)
    return {key: value if key in _QUOTED else _short(value, folder) for key, value in kept}


def _short(value: Any, folder: str) -> Any:
    if isinstance(value, Mapping):
        return short_reply(value, folder)
    if isinstance(value, list | tuple):
        return [_short(_record(item) if isinstance(item, Mapping) else item, folder) for item in value]
    if isinstance(value, str) and paths.within(value, folder):
        return value[len(folder) :].lstrip("/") or "."
    return value


def _record(fields: Mapping[str, Any]) -> dict[str, Any]:
    record = {key: value for key, value in fields.items() if value != []}
    if "evidence" in record and len(record.get("paths", ())) == 1:
        record["evidence"] = list(_without_repeats(record["evidence"], record["paths"][0]))
    return record


def _without_repeats(evidence: list[dict[str, Any]], path: str) -> Iterator[dict[str, Any]]:
    """The evidence on one note need not name it each time, nor quote a sentence again for its next claim."""
    said = {"path": path}
    for quote in evidence:
        yield {key: value for key, value in quote.items() if key not in said or said[key] != value}
        said["text"] = quote["text"]
