"""Changing what an entry says, in place, with the earlier wording kept under History."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from memls.changes.content import add_to_list, in_manual_notes, paragraph_at, set_fields, writable_end
from memls.changes.draft import Draft
from memls.changes.index import refresh_dates, rows_for
from memls.changes.row_style import summary_span
from memls.changes.row_update import rewrite_rows
from memls.model.entry import Entry
from memls.model.layout import heading_text
from memls.model.records import Note
from memls.model.remedy import Remedy
from memls.operations.shaping import labelled, points
from memls.store.entries import FURTHER_READING
from memls.store.similarity import terms, wording
from memls.syntax.fields import Value
from memls.text.edits import Edit, Span
from memls.text.lines import to_lf
from memls.text.patterns import regex
from memls.text.prose import literal, literal_block, one_line, plain, sentences, table_cell

_KEPT_SECTIONS = ("history", "manual notes", *FURTHER_READING)
_SAME_CLAIM = 0.3
_CODE = regex(r"`[^`]+`|(?<![\w-])--?[A-Za-z][\w-]*")
_NEXT_LABEL = regex(r"\s+(?=\*\*(?:Why|How to apply):\*\*)")
_LABEL = regex(r"\*\*(Why|How to apply):\*\*\s*|(?:Source|Kept verbatim): ")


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


def says(entry: Entry, *texts: str) -> bool:
    """Whether the entry holds every sentence of `texts`, but for punctuation and the case of ordinary words."""
    current = entry.text[: writable_end(entry.document, *_KEPT_SECTIONS)].replace("\\", "")
    if any(
        code.strip("` ").replace("\\", "") not in current for text in texts for code in _CODE.findall(one_line(text))
    ):
        return False
    stated = [entry.facts.title, entry.value("description", "summary")]
    stated += [words for _, words in statements(entry, with_rationale=True)]
    wanted = [point for text in texts for point in points(text)]
    return _wordings(wanted) <= _wordings(stated)


def _wordings(texts: list[str]) -> set[str]:
    return {wording(sentence) for text in texts for sentence in sentences(text)} - {""}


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
    values = _stated_fields(draft, entry, note) | draft.original.layout.fields_for_edit(entry, draft.now)
    set_fields(draft, path, values | ({"status": None} if entry.value("status").lower() == "stale" else {}))
    after = draft.entry(path)

    def is_outdated(summary: str) -> bool:
        """Whether a row's summary must change. One that is about more than the changed fact stays."""
        is_generated = wording(summary) in ("", wording(before.summary), wording(before.title))
        has_changed = (before.summary, before.title) != (after.summary, after.title)
        return has_changed and (is_generated or any(_states(summary, plain(old)) for old in earlier))

    rewrite_rows(draft, before, is_outdated)
    if earlier and not note.body:
        _follow_new_value(draft, path, plain(earlier[0]), plain(text))
    refresh_dates(draft, path)


def _follow_new_value(draft: Draft, path: str, old: str, new: str) -> None:
    """Where just one value changed, put it into a description or a row that gives the old one among other things."""
    before, after = (each.rstrip(".").split() for each in (old, new))
    changes = [
        each for each in SequenceMatcher(None, before, after, autojunk=False).get_opcodes() if each[0] != "equal"
    ]
    if len(changes) != 1 or changes[0][0] != "replace":
        return
    _, start, end, new_start, new_end = changes[0]
    was, now = " ".join(before[start:end]).rstrip(",;"), " ".join(after[new_start:new_end]).rstrip(",;")
    subject, value = set(terms(old)) - set(terms(was)), re.compile(rf"(?<![\w.]){re.escape(was)}(?!\w|\.\w)")

    def renewed(summary: str) -> str:
        is_about_it = len(value.findall(summary)) == 1 and now not in summary and not subject.isdisjoint(terms(summary))
        return value.sub(lambda _: now, summary) if is_about_it else summary

    for key in ("description", "summary"):
        if (written := draft.entry(path).value(key)) != renewed(written):
            set_fields(draft, path, {key: renewed(written)})
    for index, row in reversed(rows_for(draft.store, path)):
        span = summary_span(index, row)
        if renewed(written := index.text[slice(*span)]) != written and not in_manual_notes(index.text, row.start):
            escaped = table_cell(literal(now)) if row.block.kind == "row" else literal(now)
            draft.edit(index.path, [Edit(*found.span(), escaped) for found in value.finditer(index.text, *span)])


def _stated_fields(draft: Draft, entry: Entry, note: Note) -> dict[str, Value | None]:
    given: dict[str, Value | None] = {"type": note.type, "confidence": note.confidence}
    given["tags"] = list(dict.fromkeys((*entry.values("tags"), *note.tags))) if note.tags else ""
    given["title"] = note.title if "title" in entry.fields else ""
    stated = {key: value for key, value in given.items() if value}
    return stated | (draft.original.layout.fields_for_source(entry, note.source) if note.source else {})


def _title_span(entry: Entry) -> Span | None:
    heading = entry.document.headings[0] if entry.document.headings else None
    return Span(heading.text_start, heading.text_end) if heading and heading.level == 1 else None


def _likeness(text: str, other: str) -> float:
    ours, theirs = set(terms(text)), set(terms(other))
    return len(ours & theirs) / (len(ours | theirs) or 1)


def _states(summary: str, claim: str) -> bool:
    """Whether most of what `summary` says is `claim`."""
    words = set(terms(summary))
    return 2 * len(words & set(terms(claim))) > len(words)


def _restated(text: str, claims: list[str]) -> str | None:
    """The claim that `text` replaces, if any. In an entry of one or two claims, the two need share no word."""
    distinct = {wording(claim): claim for claim in claims if claim}
    best = max(distinct.values(), key=lambda claim: _likeness(text, claim), default="")
    words = set(terms(text))
    is_alike = _likeness(text, best) >= _SAME_CLAIM or 2 * len(words & set(terms(best))) >= max(len(words), 1)
    return best if is_alike or len(distinct) <= 2 else None


def _claims(draft: Draft, entry: Entry) -> list[tuple[Span, str]]:
    """The entry's statements, preceded by its title if that is a statement too."""
    claims, title = list(statements(entry)), _title_span(entry)
    is_repeated = any(wording(words) == wording(entry.facts.title) for _, words in claims)
    if title and (draft.original.layout.states_in_title or is_repeated):
        claims.insert(0, (title, entry.facts.title))
    return claims


def _replace_statement(draft: Draft, path: str, text: str, note: Note) -> list[str]:
    """Replace the sentence most like `text`, and a title or description that repeats it. Returns the old wordings."""
    entry = draft.entry(path)
    if says(entry, text):
        return []
    claims = _claims(draft, entry)
    description = entry.value("description", "summary")
    old = _restated(text, [*(words for _, words in claims), description])
    if old is None:
        end = writable_end(entry.document, *_KEPT_SECTIONS)
        draft.edit(path, [paragraph_at(entry.document, end, literal_block(text))])
        draft.note("No sentence there is like this one, so it is added.", Remedy("replace the whole text", "body"))
        return []
    same = [span for span, words in claims if wording(words) == wording(old)]
    draft.edit(path, _statement_edits(entry, same, text, note))
    earlier = [one_line(entry.text[slice(*same[-1])])] if same else []
    if _describes(description, old, claims):
        summary = note.summary if description.endswith(".") else note.summary.removesuffix(".")
        set_fields(draft, path, {"description" if entry.value("description") else "summary": summary})
        earlier += [literal(description)] if not same or wording(description) != wording(old) else []
    return earlier


def _statement_edits(entry: Entry, spans: list[Span], text: str, note: Note) -> list[Edit]:
    """Put `text` in place of the statements at `spans`. It opens the body if neither they nor the title can hold it."""
    title = _title_span(entry)
    edits = [Edit(*span, literal_block(text)) for span in spans if span != title]
    retitles = title in spans and not note.title
    title_says_all = retitles and wording(note.summary) == wording(text)
    if not edits and not title_says_all:
        edits.append(paragraph_at(entry.document, entry.prose_start, literal_block(text)))
    if title and retitles:
        edits.append(Edit(*title, heading_text(note.summary.removesuffix("."))))
    return edits


def _describes(description: str, claim: str, claims: list[tuple[Span, str]]) -> bool:
    """Whether the description is about `claim`. A looser likeness is enough if the entry has no other claim."""
    if not description:
        return False
    is_only_claim = len({wording(words) for _, words in claims}) <= 1
    return _states(description, claim) or (is_only_claim and _likeness(claim, description) >= _SAME_CLAIM)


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
    line = labelled(label, text)
    for block in entry.document.blocks:
        if block.start < end and entry.text.startswith(f"**{label}:**", block.content_start):
            old = _NEXT_LABEL.split(entry.text[block.content_start : block.end].rstrip())[0]
            draft.edit(path, [Edit(block.content_start, block.content_start + len(old), line)])
            return [one_line(old)] if one_line(old) != line else []
    draft.edit(path, [paragraph_at(entry.document, end, line)])
    return []
