"""A note's text, cut into the places where it can cite code: prose, code spans and code blocks."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from memls.language.sentences import spans_of_sentences
from memls.model.entry import Entry
from memls.syntax.document import Block
from memls.text.edits import Edit, Span, apply_edits
from memls.text.lines import line_end, line_start, next_line
from memls.text.patterns import regex

_FENCE = regex(r"[ \t>]*+(?:`{3,}|~{3,})[ \t]*+([\w+#-]*)")
_SHELLS = ("", "bash", "sh", "shell", "zsh", "fish", "console", "terminal", "powershell", "ps1", "pwsh", "bat", "cmd")


class CodeBlock(NamedTuple):
    """The lines between the fences."""

    start: int
    end: int
    language: str

    @property
    def is_shell(self) -> bool:
        """A block that names no language usually holds commands."""
        return self.language in _SHELLS


class NoteText:
    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        self.text = entry.text
        self._sentences: dict[Block, list[Span]] = {}

    @cached_property
    def passages(self) -> list[Block]:
        """Its description, headings, paragraphs, items and rows, in order. They include their code spans."""
        document, field = self.entry.document, self.entry.fields.get("description")
        spans = [(heading.text_start, heading.text_end) for heading in document.headings]
        spans += [(field.start, field.end)] if field and field.end <= document.content_start else []
        blocks = [block for block in document.blocks if block.kind not in ("code", "html")]
        return sorted([*blocks, *(Block("paragraph", *span, span[0]) for span in spans)], key=lambda block: block.start)

    @cached_property
    def code_spans(self) -> list[Span]:
        """Each without its backticks."""
        text, document = self.text, self.entry.document
        found = (span for block in self.passages for span in document.code_spans(block)) if "`" in text else ()
        return [Span(start + (ticks := _ticks(text, start)), end - ticks) for start, end in found]

    @cached_property
    def code_blocks(self) -> list[CodeBlock]:
        blocks = []
        for block in self.entry.document.blocks:
            if block.kind == "code":
                fence = _FENCE.match(self.text, block.start) or _FENCE.match(self.text, block.content_start)
                start = next_line(self.text, block.start) if fence else block.start
                blocks.append(CodeBlock(start, block.end, fence[1].lower() if fence else ""))
        return blocks

    def prose(self) -> Iterator[Span]:
        """The parts of its passages that lie between code spans."""
        spans, position = self.code_spans, 0
        for block in self.passages:
            start = block.content_start
            while position < len(spans) and spans[position].start < block.end:
                yield Span(start, spans[position].start)
                start, position = spans[position].end, position + 1
            yield Span(start, block.end)

    @cached_property
    def words(self) -> str:
        """The text with what its code spans hold blanked out, at the same offsets."""
        return apply_edits(self.text, [Edit(start, end, "`" * (end - start)) for start, end in self.code_spans])

    def passage_at(self, offset: int) -> Block | None:
        return block if (block := self.passage_before(offset)) and offset < block.end else None

    def passage_before(self, offset: int) -> Block | None:
        """The last one that starts at or before the offset."""
        position = bisect_right(self.passages, offset, key=lambda block: block.start)
        return self.passages[position - 1] if position else None

    def sentence_at(self, offset: int) -> Span:
        """The whole sentence, however it is wrapped. In a table it is the row, and in a code block the line."""
        block = self.passage_at(offset)
        if block is None or block.kind in ("row", "columns"):
            return Span(line_start(self.text, offset), line_end(self.text, offset))
        if block not in self._sentences:
            first = block.content_start
            found = spans_of_sentences(self.text[first : block.end].rstrip())
            self._sentences[block] = [Span(first + start, first + end) for start, end in found]
        sentences = self._sentences[block]
        return sentences[max(bisect_right(sentences, offset, key=lambda span: span.start) - 1, 0)]


def _ticks(text: str, start: int) -> int:
    opening = text[start : start + 8]
    return len(opening) - len(opening.lstrip("`"))
