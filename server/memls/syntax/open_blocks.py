"""Code fences and HTML blocks that a text leaves open. Such a block swallows whatever is put after it."""

import re

from memls.syntax.markdown import parse
from memls.text.lines import newline_of
from memls.text.patterns import regex

_OPENING = regex(r"(`{3,}|~{3,})|<(pre|script|style|textarea)\b|<!--|<!\[CDATA\[|<\?|<!", re.IGNORECASE)
_CLOSING = {"<!--": "-->", "<![CDATA[": "]]>", "<?": "?>", "<!": ">"}


def open_block_start(text: str) -> int | None:
    if not _OPENING.search(text):
        return None
    followed = parse(f"{text}\n\n# More\n")
    is_swallowed = not followed.headings or followed.headings[-1].start < len(text)
    return followed.blocks[-1].start if is_swallowed and followed.blocks else None


def with_blocks_closed(text: str) -> str:
    start = open_block_start(text)
    if start is None or not (opening := _OPENING.search(text, start)):
        return text
    fence, tag = opening.groups()
    closing = fence or (f"</{tag}>" if tag else _CLOSING[opening[0].upper()])
    return text.rstrip() + newline_of(text) + closing
