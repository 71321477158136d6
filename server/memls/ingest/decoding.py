"""Turns a source's bytes into text."""

import webencodings

from memls.model.errors import Refusal

_UNREADABLE = "\ufffd"


def decode(data: bytes, charset: str | None, uri: str) -> tuple[str, str]:
    """The text, and what is wrong with its encoding if any bytes do not fit.

    As in a browser, a byte order mark counts more than `charset`, and Latin-1 stands for Windows-1252.
    """
    named = webencodings.lookup(charset or "")
    text, used = webencodings.decode(data, named or webencodings.UTF8)
    if "\0" in text:
        raise Refusal("unreadable", f"{uri} is binary, not text. Convert it to UTF-8 text, then retry.")
    if text.count(_UNREADABLE) <= data.count(_UNREADABLE.encode()):
        return text, ""
    fault = f"is not {used.name.upper()} text"
    return text, f"{uri} {fault}" if named else f"{uri} names no encoding and {fault}"
