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
    fault = ""
    if text.count(_UNREADABLE) > data.count(_UNREADABLE.encode()):
        fault = f"{uri} {'is' if named else 'names no encoding and is'} not {used.name.upper()} text"
    if "\0" in text:
        cause = fault or f"{uri} is binary, not text"
        raise Refusal("unreadable", f"{cause}. Convert it to UTF-8 text, then retry.")
    return text, fault
