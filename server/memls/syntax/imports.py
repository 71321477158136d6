"""The `@path` imports of an instruction file, as each agent finds them."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from typing import Literal

from memls.syntax.document import Document, Link
from memls.text.patterns import regex

ImportSyntax = Literal["markdown", "words"]

# An import starts a run of text: it follows a space, or the markup that ends the run before.
_IN_MARKDOWN = regex(r"(?<![^\s*\[`>|])@((?:[A-Za-z0-9._/-]|~/)(?:[^\s\\*`<|\]]|\\ )*)")
_CLOSING_PUNCTUATION = ".,;:!?)"
# An opening that nothing closes is matched too, so that the rest of the text is searched only once.
_COMMENT = regex(r"<!--(?:.*?(-->)|.*)", re.DOTALL)
_WORD = regex(r"(?<!\S)@([A-Za-z./]\S*)")
_BACKTICKS = regex(r"(`{1,8}).*?\1", re.DOTALL)


def in_markdown(document: Document) -> Iterator[Link]:
    """Claude Code's way. It reads the Markdown, and leaves out code, HTML, a fragment and closing punctuation."""
    text = document.text
    comments = [edge for found in _COMMENT.finditer(text) if found[1] for edge in found.span()]
    for found in _IN_MARKDOWN.finditer(text, document.content_start):
        block = document.block_at(found.start())
        is_commented = bisect_right(comments, found.start()) % 2
        if not (is_commented or (block and block.kind == "html") or document.in_code(found.start())):
            if written := _without_punctuation(found[1].partition("#")[0]):
                yield _import(found.start(), written, written.replace("\\ ", " "))


def _without_punctuation(word: str) -> str:
    """After any name but a `.md` file's, punctuation is taken for a part of it."""
    bare = word.rstrip(_CLOSING_PUNCTUATION)
    return bare if not bare or bare.lower().endswith(".md") else word


def in_words(document: Document) -> Iterator[Link]:
    """Gemini CLI's way. An import is a whole word, with any punctuation, and only backticks hide one."""
    code = [edge for found in _BACKTICKS.finditer(document.text) for edge in found.span()]
    for found in _WORD.finditer(document.text):
        if not bisect_right(code, found.start()) % 2:
            yield _import(found.start(), found[1], found[1])


def _import(start: int, written: str, target: str) -> Link:
    end = start + 1 + len(written)
    return Link("import", start, end, start + 1, end, end, target, "", "", tentative=True)


FINDERS: dict[ImportSyntax, Callable[[Document], Iterator[Link]]] = {"markdown": in_markdown, "words": in_words}
