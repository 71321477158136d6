"""Changing what an entry says, in place, with the earlier wording kept under History."""

import re
from collections.abc import Iterator

from memls.changes.content import add_to_list, paragraph_at, set_fields, writable_end
from memls.changes.draft import Draft
from memls.changes.index import refresh_dates
from memls.changes.row_update import rewrite_rows
from memls.model.entry import Entry
from memls.model.layout import heading_text
from memls.model.records import Note
from memls.store.reading import FURTHER_READING
from memls.store.similarity import terms, wording
from memls.syntax.fields import Value
from memls.text.edits import Edit, Span
from memls.text.lines import to_lf
from memls.text.prose import literal, literal_block, one_line, plain, sentences

_KEPT_SECTIONS = ("history", "manual notes", *FURTHER_READING)
_LABEL = re.compile(r"\*\*(Why|How to apply):\*\*\s*|(?:Source|Kept verbatim): ")


def statements(entry: Entry, with_rationale: bool = False) -> Iterator[tuple[Span, str]]:
    """Each sentence that the entry asserts now, with its plain words."""
    document = entry.document
    end = writable_end(document, *_KEPT_SECTIONS)
    for block in document.blocks:
        if block.kind not in ("paragraph", "item") or block.quoted or not entry.prose_start <= block.start < end:
            continue
        label = _LABEL.match(entry.text, block.content_start)
        position = label.end() if label else block.content_start
        for sentence in sentences(entry.text[position : block.end].rstrip()) if with_rationale or not label else ():
            position = entry.text.index(sentence, position) + len(sentence)
            yield Span(position - len(sentence), position), plain(sentence)


def revise(draft: Draft, path: str, text: str, note: Note, why: str, how: str) -> None:
    before = draft.entry(path)
    earlier = _replace_body(draft, path, text, note.body) if note.body else _replace_statement(draft, path, text, note)
    earlier += _set_labelled(draft, path, "Why", why) + _set_labelled(draft, path, "How to apply", how)
    entry = draft.entry(path)
    if note.title and (title := _title_span(entry)) and entry.facts.title != note.title:
        earlier.append(entry.text[title.start : title.end])
        draft.edit(path, [Edit(*title, heading_text(note.title))])
    for old in dict.fromkeys(earlier):
        add_to_list(draft, path, "History", f"{draft.now.date()}: {old}")
    layout = draft.original.layout
    given: dict[str, Value | None] = {"type": note.type, "confidence": note.confidence}
    given["tags"] = list(dict.fromkeys((*entry.values("tags"), *note.tags))) if note.tags else ""
    given["title"] = note.title if "title" in entry.fields else ""
    if note.source and note.source not in entry.value("source") and not entry.header:
        is_free_text = "source" not in layout.choices
        given["source"] = "; ".join(filter(None, (entry.value("source") if is_free_text else "", note.source)))
    values = {key: value for key, value in given.items() if value} | layout.touched(entry, draft.now)
    set_fields(draft, path, values | ({"status": None} if entry.value("status").lower() == "stale" else {}))
    after = draft.entry(path)
    if (before.summary, before.title, before.facts.type) != (after.summary, after.title, after.facts.type):
        rewrite_rows(draft, path)
    refresh_dates(draft, path)


def _title_span(entry: Entry) -> Span | None:
    heading = entry.document.headings[0] if entry.document.headings else None
    return Span(heading.text_start, heading.text_end) if heading and heading.level == 1 else None


def _replace_statement(draft: Draft, path: str, text: str, note: Note) -> list[str]:
    """Replace the sentence most like `text`, and the title or description where they say the same."""
    entry, wanted = draft.entry(path), set(terms(text))
    places = list(statements(entry))
    title = _title_span(entry)
    if title and (
        draft.original.layout.states_in_title or any(wording(w) == wording(entry.facts.title) for _, w in places)
    ):
        places.insert(0, (title, entry.facts.title))
    described = next((key for key in ("description", "summary") if entry.value(key)), "")
    wordings = [words for _, words in places] + [entry.value(described)] * bool(described)

    def likeness(words: str) -> float:
        return len(wanted & set(terms(words))) / len(wanted | set(terms(words)) or {""})

    old = max(wordings, key=likeness, default="")
    if wording(old) == wording(text):
        return []
    same = [span for span, words in places if wording(words) == wording(old)]
    as_title = heading_text(note.summary.removesuffix("."))
    edits = [
        Edit(*span, as_title if span == title else literal_block(text))
        for span in same
        if span != title or not note.title
    ]
    if all(span == title for span in same) and (not same or note.title or wording(note.summary) != wording(text)):
        edits.append(paragraph_at(entry.document, entry.prose_start, literal_block(text)))
    earlier = [one_line(entry.text[slice(*same[-1])])] if same else []
    draft.edit(path, edits)
    description = entry.value(described)
    if description and (not same or same[0] == places[0][0] or likeness(description) >= 0.3):
        set_fields(
            draft, path, {described: note.summary.removesuffix(".") if not description.endswith(".") else note.summary}
        )
        earlier += [literal(description)] if not same or wording(description) != wording(old) else []
    return earlier


def _replace_body(draft: Draft, path: str, text: str, body: str) -> list[str]:
    entry = draft.entry(path)
    end = max(entry.prose_start, writable_end(entry.document, *_KEPT_SECTIONS))
    old, newline = to_lf(entry.text[entry.prose_start : end]).strip("\n"), entry.document.newline
    new = f"\n{literal_block(text)}\n\n{body}\n" + "\n" * (end < len(entry.text))
    draft.edit(path, [Edit(entry.prose_start, end, new.replace("\n", newline))])
    quoted = "".join(f"{newline}  > {line}".rstrip(" ") for line in old.split("\n"))
    return [f"the earlier text:{quoted}"] if old.strip() else []


def _set_labelled(draft: Draft, path: str, label: str, text: str) -> list[str]:
    entry = draft.entry(path)
    if not text.strip():
        return []
    end = writable_end(entry.document, *_KEPT_SECTIONS)
    line = f"**{label}:** {literal(text)}"
    for block in entry.document.blocks:
        if block.start < end and entry.text.startswith(f"**{label}:**", block.content_start):
            old = re.split(
                r"\s+(?=\*\*(?:Why|How to apply):\*\*)", entry.text[block.content_start : block.end].rstrip()
            )[0]
            draft.edit(path, [Edit(block.content_start, block.content_start + len(old), line)])
            return [one_line(old)] if one_line(old) != line else []
    draft.edit(path, [paragraph_at(entry.document, end, line)])
    return []
