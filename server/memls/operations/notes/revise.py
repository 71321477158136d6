"""Changing what an entry says, in place, with the earlier wording kept under History."""

import re
import unicodedata
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from memls.changes.content import add_to_list, append_prose, in_manual_notes, paragraph_at, set_fields, writable_end
from memls.changes.draft import Draft
from memls.changes.index.listing import refresh_dates, row_summaries, rows_for, set_row_summary
from memls.changes.index.row_style import summary_span
from memls.changes.index.row_update import rewrite_rows
from memls.compare.similarity import terms, wording
from memls.compare.statements import sentences_of
from memls.language.sentences import sentences
from memls.model.entry import Entry
from memls.model.errors import Refusal
from memls.model.layout import Layout, heading_text
from memls.model.records import Note
from memls.model.remedy import Remedy
from memls.operations.notes.shaping import (
    KEPT_SECTIONS,
    has_lines,
    labelled,
    prose_sentences,
    summary_for,
    typed_block,
    verbatim_parts,
)
from memls.safety.secrets import mask_secrets
from memls.syntax.fields import Value
from memls.text.edits import Edit, Span
from memls.text.lines import to_lf
from memls.text.patterns import regex
from memls.text.prose import as_typed, list_first_few, one_line, plain, shorten, table_cell, without_stop

_SAME_CLAIM = 0.3
_CODE = regex(r"`[^`]+`|(?<![\w-])--?[A-Za-z][\w-]*")
_NEXT_LABEL = regex(r"\s+(?=\*\*(?:Why|How to apply):\*\*)")
_LABEL = regex(r"\*\*(Why|How to apply):\*\*\s*|(?:Source|Kept verbatim): ")
_NAME_THE_SENTENCE = Remedy("name the sentence by some of its words", argument="replaces")


class Revision(NamedTuple):
    text: str
    why: str = ""
    how: str = ""
    replaces: str = ""
    """Words of the sentence that changes. Without them, it is the one most like the text."""
    is_addition: bool = False


def statements(entry: Entry, with_rationale: bool = False) -> Iterator[tuple[Span, str]]:
    """Each sentence that the entry asserts now, with its plain words."""
    document = entry.document
    end = writable_end(document, *KEPT_SECTIONS)
    for sentence in sentences_of(entry):
        block = document.block_at(sentence.start)
        if block and sentence.place == "body" and entry.prose_start <= block.start < end:
            label = _LABEL.match(entry.text, block.content_start)
            start = max(sentence.start, label.end() if label else 0)
            if start < sentence.end and (with_rationale or not label):
                yield Span(start, sentence.end), plain(entry.text[start : sentence.end])


def says(entry: Entry, *texts: str) -> bool:
    """Whether the entry holds every sentence of `texts`, but for punctuation and the case of ordinary words."""
    current = to_lf(entry.text[: writable_end(entry.document, *KEPT_SECTIONS)]).replace("\\", "")
    wanted = [point for text in texts for point in prose_sentences(text)]
    exact = [code.strip("` ") for point in wanted for code in _CODE.findall(point)]
    if any(code.replace("\\", "") not in one_line(current) for code in exact):
        return False
    if any(f"{part}\n".replace("\\", "") not in f"{current}\n" for text in texts for part in verbatim_parts(text)):
        return False
    stated = [entry.facts.title, plain(as_typed(entry.value("description", "summary")))]
    stated += [words for _, words in statements(entry, with_rationale=True)]
    return _wordings([plain(as_typed(point)) for point in wanted]) <= _wordings(stated)


def _wordings(texts: list[str]) -> set[tuple[str, str]]:
    """The words and the symbols of each sentence, since `*.env` is not `.env`."""
    found = (sentence for text in texts for sentence in sentences(text))
    return {(wording(sentence), "".join(filter(_is_symbol, sentence))) for sentence in found} - {("", "")}


def _is_symbol(character: str) -> bool:
    return character == "*" or (character != "`" and unicodedata.category(character).startswith("S"))


def revise(draft: Draft, path: str, revision: Revision, note: Note) -> None:
    before, text = draft.entry(path), revision.text
    earlier = (
        _replace_body(draft, path, text, note.body) if note.body else _replace_statement(draft, path, revision, note)
    )
    replaced = plain(earlier[0]) if earlier and not note.body else ""
    earlier += _set_labelled(draft, path, "Why", revision.why) + _set_labelled(
        draft, path, "How to apply", revision.how
    )
    entry = draft.entry(path)
    if note.title and (title := _title_span(entry)) and entry.facts.title != note.title:
        earlier.append(entry.text[title.start : title.end])
        draft.edit(path, [Edit(*title, heading_text(note.title))])
    for old in dict.fromkeys(earlier):
        add_to_list(draft, path, "History", f"{draft.now.date()}: {_for_history(old, entry.document.newline)}")
    values = _stated_fields(draft, entry, note) | draft.original.layout.fields_for_edit(entry, draft.now)
    set_fields(draft, path, values | ({"status": None} if entry.value("status").lower() == "stale" else {}))
    after = draft.entry(path)

    def is_outdated(summary: str) -> bool:
        """Whether a row's summary must change. One that is about more than the changed fact stays."""
        is_generated = wording(summary) in ("", wording(before.summary), wording(before.title))
        has_changed = (before.summary, before.title) != (after.summary, after.title)
        return has_changed and (is_generated or any(_states(summary, plain(old)) for old in earlier))

    rewrite_rows(draft, before, is_outdated)
    if replaced:
        _follow_new_value(draft, path, replaced, plain(as_typed(text)))
    if any(_needs_new_fact(summary, replaced, note.summary) for summary in row_summaries(draft.store, path)):
        set_row_summary(draft, path, note.summary)
    refresh_dates(draft, path)


def _needs_new_fact(summary: str, old: str, new: str) -> bool:
    """Whether a row's summary still states the old fact, or gives the new one without its marks."""
    is_old = _states(summary, old) and not set(terms(summary)).isdisjoint(set(terms(old)) - set(terms(new)))
    return is_old or wording(summary) == wording(plain(as_typed(new)))


def _for_history(old: str, newline: str) -> str:
    """One line, or a quote of several, since the lines of code or of a list must stay apart."""
    if not has_lines(old):
        return one_line(old)
    return "the earlier text:" + "".join(f"{newline}  > {line}".rstrip(" ") for line in to_lf(old).split("\n"))


def _follow_new_value(draft: Draft, path: str, old: str, new: str) -> None:
    """Where just one value changed, put it into a description or a row that gives the old one among other things."""
    before, after = (claim.rstrip(".").split() for claim in (old, new))
    changes = [
        change for change in SequenceMatcher(None, before, after, autojunk=False).get_opcodes() if change[0] != "equal"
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
            escaped = table_cell(as_typed(now)) if row.block.kind == "row" else as_typed(now)
            draft.edit(index.path, [Edit(*found.span(), escaped) for found in value.finditer(index.text, *span)])


def _stated_fields(draft: Draft, entry: Entry, note: Note) -> dict[str, Value | None]:
    given: dict[str, Value | None] = {"type": note.type, "confidence": note.confidence}
    given["tags"] = list(dict.fromkeys((*entry.values("tags"), *note.tags))) if note.tags else ""
    given["title"] = note.title if "title" in entry.fields else ""
    stated = {key: value for key, value in given.items() if value}
    return stated | (draft.original.layout.fields_for_source(entry, note.source) if note.source else {})


def _title_span(entry: Entry) -> Span | None:
    return Span(title.text_start, title.text_end) if (title := entry.document.title) else None


def _likeness(text: str, other: str) -> float:
    ours, theirs = set(terms(text)), set(terms(other))
    return len(ours & theirs) / (len(ours | theirs) or 1)


def _states(summary: str, claim: str) -> bool:
    """Whether most of what `summary` says is `claim`."""
    words = set(terms(summary))
    return 2 * len(words & set(terms(claim))) > len(words)


def _restated(text: str, claims: list[str], description: str) -> str | None:
    """The claim that `text` replaces, if that is clear. In an entry of one claim, the two need share no word."""
    text = summary_for(text) if has_lines(text) else text
    distinct = {wording(claim): claim for claim in (*claims, description) if claim}
    best = max(distinct.values(), key=lambda claim: _likeness(text, claim), default=None)
    if best is None or len(set(map(wording, claims))) <= 1:
        return best
    words, likeness = set(terms(text)), _likeness(text, best)
    is_alike = likeness >= _SAME_CLAIM or 2 * len(words & set(terms(best))) >= max(len(words), 1)
    return best if is_alike or (len(distinct) <= 2 and likeness > 0) else None


def _claims(layout: Layout, entry: Entry) -> list[tuple[Span, str]]:
    """The entry's statements, preceded by its title if that is a statement too."""
    claims, title = list(statements(entry)), _title_span(entry)
    is_repeated = any(wording(words) == wording(entry.facts.title) for _, words in claims)
    if title and (layout.states_in_title or is_repeated):
        claims.insert(0, (title, entry.facts.title))
    return claims


def sentences_to_choose_from(layout: Layout, entry: Entry, text: str) -> list[str]:
    """The sentences that `text` may replace, the likeliest first. There are none if it is clear which one it does."""
    claims, description = [words for _, words in _claims(layout, entry)], entry.value("description", "summary")
    if says(entry, text) or _restated(text, claims, description):
        return []
    distinct = {wording(claim): mask_secrets(claim) for claim in (description, *claims) if wording(claim)}
    return sorted(distinct.values(), key=lambda claim: -_likeness(text, claim))


def _replaced_claim(layout: Layout, entry: Entry, revision: Revision) -> str | None:
    """The claim that changes, or None if the text is added. If that is unclear, the user must choose."""
    claims, description = [words for _, words in _claims(layout, entry)], entry.value("description", "summary")
    if revision.replaces:
        return _named_claim(revision.replaces, [*claims, description])
    if revision.is_addition:
        return None
    if choices := sentences_to_choose_from(layout, entry, revision.text):
        message = f"It is not clear which sentence this replaces: {_quoted(choices)}. If none, pass `add`."
        raise Refusal("ambiguous", message, _NAME_THE_SENTENCE)
    return _restated(revision.text, claims, description)


def _named_claim(words: str, claims: list[str]) -> str:
    distinct = {wording(mask_secrets(claim)): claim for claim in reversed(claims)}
    wanted = wording(words)
    found = [distinct[wanted]] if wanted in distinct else [distinct[said] for said in distinct if wanted in said]
    if not (found and wanted):
        raise Refusal("not-found", f"No sentence of the entry has the words “{one_line(words)}”.", _NAME_THE_SENTENCE)
    if found[1:]:
        raise Refusal("ambiguous", f"Several sentences have those words: {_quoted(found)}.", _NAME_THE_SENTENCE)
    return found[0]


def _quoted(claims: list[str]) -> str:
    return list_first_few([f"“{shorten(mask_secrets(claim), 80)}”" for claim in claims], 5)


def _replace_statement(draft: Draft, path: str, revision: Revision, note: Note) -> list[str]:
    """Replace one sentence, and a title or description that repeats it. Returns the old wordings."""
    entry, layout, text = draft.entry(path), draft.original.layout, revision.text
    if says(entry, text):
        return []
    if (old := _replaced_claim(layout, entry, revision)) is None:
        append_prose(draft, path, typed_block(text), *KEPT_SECTIONS)
        return []
    claims, description = _claims(layout, entry), entry.value("description", "summary")
    same = [span for span, words in claims if wording(words) == wording(old)]
    if has_lines(text):
        same = [_with_sequel(entry, span) for span in same]
    draft.edit(path, _statement_edits(entry, same, text, note))
    earlier = [_earlier(entry, same[-1])] if same else []
    if _describes(description, old, claims):
        summary = note.summary if description.endswith(".") else without_stop(note.summary)
        set_fields(draft, path, {"description" if entry.value("description") else "summary": summary})
        earlier += [as_typed(one_line(description))] if not same or wording(description) != wording(old) else []
    return earlier


def _with_sequel(entry: Entry, span: Span) -> Span:
    """A paragraph's last sentence together with the code block or list that its colon introduces."""
    block, text = entry.document.block_at(span.start), entry.text
    is_last = block and block.kind == "paragraph" and not text[span.end : block.end].strip()
    if not (is_last and text[slice(*span)].endswith((":", ":**"))):
        return span
    end = span.end
    for following in (later for later in entry.document.blocks if later.start >= span.end):
        is_part = following.kind in ("code", "item") or text.startswith((" ", "\t"), following.start)
        if not is_part or text[end : following.start].strip():
            break
        end = following.start + len(text[following.start : following.end].rstrip())
    return Span(span.start, end)


def _earlier(entry: Entry, span: Span) -> str:
    """The text at `span`. Line breaks within one paragraph do not count."""
    block, old = entry.document.block_at(span.start), entry.text[slice(*span)]
    return old if block and span.end > block.end else one_line(old)


def _statement_edits(entry: Entry, spans: list[Span], text: str, note: Note) -> list[Edit]:
    """Put `text` in place of the statements at `spans`. It opens the body if neither they nor the title can hold it."""
    title, heading = _title_span(entry), heading_text(without_stop(note.summary))
    edits = [edit for span in spans if span != title for edit in _in_place_of(entry, span, typed_block(text))]
    retitles = title in spans and not note.title
    if not edits and not (retitles and heading == without_stop(text.strip())):
        edits.append(paragraph_at(entry.document, entry.prose_start, typed_block(text)))
    if title and retitles:
        edits.append(Edit(*title, heading))
    return edits


def _in_place_of(entry: Entry, span: Span, markdown: str) -> list[Edit]:
    """Several lines cannot stand inside a paragraph or an item, so they go below the one that held the sentence."""
    block, text = entry.document.block_at(span.start), entry.text
    if block is None or "\n" not in markdown:
        return [Edit(*span, markdown)]
    before, after = text[block.content_start : span.start], text[span.end : block.end]
    if not after.strip() and block.kind == "paragraph" and block.start == block.content_start:
        lines = f"\n\n{markdown}" if before else markdown
        return [Edit(block.start + len(before.rstrip()), span.end, lines.replace("\n", entry.document.newline))]
    if after.strip():
        cut = Edit(span.start, block.end - len(after.lstrip()), "")
    else:
        cut = (
            Edit(block.content_start + len(before.rstrip()), span.end, "")
            if before
            else Edit(block.start, block.end, "")
        )
    return [cut, paragraph_at(entry.document, max(block.end, span.end), markdown)]


def _describes(description: str, claim: str, claims: list[tuple[Span, str]]) -> bool:
    """Whether the description is about `claim`. A looser likeness is enough if the entry has no other claim."""
    if not description:
        return False
    is_only_claim = len({wording(words) for _, words in claims}) <= 1
    return _states(description, claim) or (is_only_claim and _likeness(claim, description) >= _SAME_CLAIM)


def _replace_body(draft: Draft, path: str, text: str, body: str) -> list[str]:
    entry = draft.entry(path)
    end = max(entry.prose_start, writable_end(entry.document, *KEPT_SECTIONS))
    old, newline = to_lf(entry.text[entry.prose_start : end]).strip("\n"), entry.document.newline
    new = f"\n{typed_block(text)}\n\n{body}\n" + ("\n" if end < len(entry.text) else "")
    draft.edit(path, [Edit(entry.prose_start, end, new.replace("\n", newline))])
    return [old] if old.strip() else []


def _set_labelled(draft: Draft, path: str, label: str, text: str) -> list[str]:
    entry = draft.entry(path)
    if not text.strip():
        return []
    end = writable_end(entry.document, *KEPT_SECTIONS)
    line = labelled(label, text)
    for block in entry.document.blocks:
        if block.start < end and entry.text.startswith(f"**{label}:**", block.content_start):
            old = _NEXT_LABEL.split(entry.text[block.content_start : block.end].rstrip())[0]
            span = _with_sequel(entry, Span(block.content_start, block.content_start + len(old)))
            draft.edit(path, [Edit(*span, line.replace("\n", entry.document.newline))])
            return [_earlier(entry, span)] if one_line(entry.text[slice(*span)]) != one_line(line) else []
    draft.edit(path, [paragraph_at(entry.document, end, line)])
    return []
