"""The names and bold terms that an entry mentions, which may deserve pages of their own."""

import re
from zlib import crc32

from memls.compare.peers import MENTION
from memls.compare.similarity import LONGEST_COMPARED, STOP_WORDS
from memls.model.entry import Entry
from memls.text.patterns import regex
from memls.text.prose import loose

_NAME = regex(
    r"(?=[A-Z])(?<![\w-])"
    rf"(?!(?i:{'|'.join(sorted(STOP_WORDS))}|see|whether|although|though|unless|until|since|both|every) )"
    r"(?:[A-Z][a-z]+[ -]){1,4}[A-Z][a-z]+(?![\w-])"
    r"|(?<=\*\*)[A-Za-z][\w -]{3,38}\w(?=\*\*(?!:))"
)


def mentions(entry: Entry) -> dict[str, re.Match[str]]:
    """The first use of each name in running text, and of each term in bold, by its loose form."""
    found = _NAME.finditer(entry.text, entry.prose_start, entry.prose_start + LONGEST_COMPARED)
    return {loose(name[0]): name for name in reversed(list(found)) if _is_in_sentence(entry, name)}


def _is_in_sentence(entry: Entry, name: re.Match[str]) -> bool:
    block = entry.document.block_at(name.start())
    return (
        block is not None
        and block.kind in ("paragraph", "item")
        and (" " in name[0] or entry.text.startswith("*", name.end()))
    )


def mention_key(name: str) -> int:
    return crc32(name.encode()) | MENTION
