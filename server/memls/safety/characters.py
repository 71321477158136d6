"""Character classes and cheap views of a text, shared by the scanners."""

ZERO_WIDTH = "\u00ad\u034f\u115f\u1160\u17b4\u17b5\u180e\u200b-\u200d\u2060-\u2064\u3164\ufeff\uffa0\ufff9-\ufffb"
DIRECTIONAL = "\u061c\u200e\u200f\u202a-\u202e\u2066-\u206f"
SELECTORS = "\ufe00-\ufe0f\U000e0100-\U000e01ef"
TAGS = "\U000e0000-\U000e007f"
INVISIBLE = f"[{ZERO_WIDTH}{DIRECTIONAL}{SELECTORS}{TAGS}]"

_ASCII = bytes(range(128))


def non_ascii(text: str) -> str:
    """The characters of `text` beyond ASCII, several times faster than a regular expression finds them."""
    if text.isascii():
        return ""
    return text.encode("utf-8", "surrogatepass").translate(None, _ASCII).decode("utf-8", "surrogatepass")


def ascii_view(text: str) -> bytes:
    """`text` with one byte for each code point, so that offsets carry over. `str.lower` can change the length."""
    return text.encode("ascii", "replace")


def shape_table(**classes: str) -> bytes:
    """A `bytes.translate` table that turns each class's characters into its one-letter name, the rest into `.`."""
    table = bytearray(b"." * 256)
    for name, members in classes.items():
        for member in members:
            table[ord(member)] = ord(name)
    return bytes(table)
