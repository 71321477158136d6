"""Moving the prose of an index into notes, one for each section."""

import re
from itertools import groupby, pairwise

from memls.changes.content import sibling_of
from memls.changes.draft import Draft
from memls.changes.entry_paths import free_entry_path
from memls.changes.index.row_style import default_row
from memls.language.sentences import sentences
from memls.model.entry import SUMMARY_LENGTH, Entry
from memls.model.records import Note
from memls.store.index.passages import unlinked_passages
from memls.text.edits import Edit, Span
from memls.text.lines import line_start, next_line, to_lf
from memls.text.prose import shorten, slugify

_SHORTEST_MOVED = 2 * SUMMARY_LENGTH
"""Less prose than this stays, because its row would save little."""


def move_prose_to_notes(draft: Draft, path: str) -> None:
    """Each new note's row takes the place of the first passage that it holds."""
    index, edits = draft.entry(path), []
    passages = unlinked_passages(draft.store, index)
    for heading, members in groupby(passages, key=lambda span: index.document.heading_above(span.start)):
        spans = join_adjacent(index.text, list(members))
        if sum(end - start for start, end in spans) >= _SHORTEST_MOVED:
            title = _without_marks(heading.text) if heading and heading.level > 1 else "Notes from the index"
            note = _create_note(draft, index, title, spans)
            (start, end), row = spans[0], default_row(draft.store, path, draft.entry(note))
            edits.append(Edit(start, start + len(index.text[start:end].rstrip("\r\n")), row))
            edits += [passage_removal(index.text, span) for span in spans[1:]]
    draft.edit(path, edits)


def join_adjacent(text: str, spans: list[Span]) -> list[Span]:
    """Join the spans that have only blank lines between them."""
    joined = spans[:1]
    for last, span in pairwise(spans):
        if text[last.end : span.start].strip():
            joined.append(span)
        else:
            joined[-1] = Span(joined[-1].start, span.end)
    return joined


def _create_note(draft: Draft, index: Entry, title: str, spans: list[Span]) -> str:
    layout, document = draft.original.layout, index.document
    body = "\n\n".join(to_lf(index.text[start:end]).rstrip("\n") for start, end in spans)
    blocks = [block for block in document.blocks if any(start <= block.start < end for start, end in spans)]
    prose = filter(None, (document.words(block) for block in blocks if block.kind in ("paragraph", "item")))
    # The row is all that an agent still loads, so it names as many of the subjects as fit.
    subjects = "; ".join(
        shorten(_without_marks(sentences(words)[0]).rstrip(".:"), SUMMARY_LENGTH // 3) for words in prose
    )
    source = layout.source_value(draft.original.display(index.path)) if "source" in layout.required else ""
    note = Note(title, draft.now, shorten(subjects, SUMMARY_LENGTH), body, source=source)
    path = free_entry_path(draft, layout.path_for(slugify(title), note))
    text = layout.compose(path, note, sibling_of(draft, path))
    draft.create(path, text.replace("\n", document.newline), copy_of=index.path)
    return path


def _without_marks(words: str) -> str:
    """Remove the stars and warning signs that open a line."""
    return re.sub(r"^[^\w\s!-~“‘]+\s+", "", words)


def passage_removal(text: str, span: Span) -> Edit:
    """The edit that removes a passage. If it has a blank line on each side, the one above goes too."""
    above = line_start(text, len(text[: span.start].removesuffix("\n").removesuffix("\r")))
    is_spaced = not text[above : span.start].strip() and not text[span.end : next_line(text, span.end)].strip()
    return Edit(above if is_spaced else span.start, span.end, "")
