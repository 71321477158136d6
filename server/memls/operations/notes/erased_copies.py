"""Removing the copies that memls made of an erased entry, and naming each one that stays."""

import re
from collections.abc import Iterator
from itertools import groupby

from memls.changes.content import in_manual_notes, logged_path
from memls.changes.draft import Draft
from memls.changes.erasing import REDACTED_NAME, keeps_name, names_of
from memls.compare.similarity import wording
from memls.language.sentences import sentences
from memls.model.entry import Entry
from memls.model.errors import Refusal
from memls.operations.notes.revise import says, statements
from memls.store.links.resolve import successor_of
from memls.store.store import Store
from memls.store.verdicts import verdict_file, without_note
from memls.text import paths
from memls.text.edits import Edit, Span
from memls.text.lines import next_line
from memls.text.patterns import regex
from memls.text.prose import literal

_PROMOTED = regex(r"Archived on \S+: promoted to (.+)\.")
_DATED = regex(r"\A\d{4}-\d\d-\d\d: (?:the earlier text:)?")
_FEWEST_WORDS = 3
"""Fewer words may be the same by chance."""


def promoted_copy(draft: Draft, entry: Entry) -> tuple[Store, Entry] | None:
    """The entry that `promote` made of this one in another store, if it has gained no statement since."""
    for store in (store for store in draft.other_stores if store.layout.is_store):
        for path in store.documents():
            if f"{paths.name(store.root)}/{store.display(path)}" == _destination(entry):
                copy = store.entry(path)
                own = {wording(entry.summary), wording(entry.title)}
                stated = (words for _, words in statements(copy) if wording(words) not in own)
                return (store, copy) if says(entry, *stated) else None
    return None


def remove_from_instructions(draft: Draft, entry: Entry) -> None:
    """Remove the passage that `promote` added to an instruction file, or else say where the copy may remain."""
    # The destination was written from the user's folder of that day, so only its end is known.
    tail = "/" + _destination(entry).rpartition("../")[2]
    known = {wording(entry.summary), wording(entry.title), *(words for _, words in _passages(entry))}
    for store in (store for store in draft.other_stores if not store.layout.is_store):
        for path in (path for path in store.documents() if path.endswith(tail)):
            groups = groupby(_passages(draft.entry(path)), lambda passage: passage[1] in known)
            if runs := [[span for span, _ in run] for is_known, run in groups if is_known]:
                run = max(reversed(runs), key=len)
                draft.allow(path)
                draft.edit(path, [_removal(draft.text(path), run[0].start, run[-1].end)])
                return
    if destination := _destination(entry):
        draft.note(f"It was promoted to {destination}. That is changed or outside the project, so erase it there too.")


def _destination(entry: Entry) -> str:
    notices = (entry.document.words(block) for block in entry.document.blocks if block.quoted)
    return next((found[1] for found in map(_PROMOTED.fullmatch, notices) if found), "")


def _passages(entry: Entry) -> list[tuple[Span, str]]:
    """Each heading and block outside the Manual Notes, in order, with its wording."""
    document = entry.document
    found = [(Span(heading.start, heading.end), wording(heading.text)) for heading in document.headings]
    found += [(Span(block.start, block.end), wording(document.words(block))) for block in document.blocks]
    return sorted((span, words) for span, words in found if words and not in_manual_notes(entry.text, span.start))


def _removal(text: str, start: int, end: int) -> Edit:
    """Remove whole lines, and the blank ones before them if a blank line or nothing follows."""
    if text[:start].strip() and not text[end : next_line(text, end)].strip():
        start = next_line(text, len(text[:start].rstrip()))
    return Edit(start, end, "")


def remove_from_history(draft: Draft, entry: Entry) -> None:
    """Remove what the History of the entry's successor repeats of it."""
    path = successor_of(draft.original, entry.path)
    if path is None or path not in draft.store.files:
        return
    document, known = draft.entry(path).document, _sentences(entry)
    heading = document.heading_named("history")
    if heading is None or in_manual_notes(document.text, heading.start):
        return
    end = document.section(heading).end
    blocks = [block for block in document.blocks if heading.end <= block.start < end]
    repeats = [block for block in blocks if _wordings(document.words(block)) <= known]
    if repeats == blocks and blocks:
        draft.edit(path, [_removal(document.text, heading.start, blocks[-1].end)])
    else:
        draft.edit(path, [Edit(block.start, block.end, "") for block in repeats])


def _wordings(text: str) -> set[str]:
    return {wording(sentence) for sentence in sentences(_DATED.sub("", text))} - {""}


def _sentences(entry: Entry) -> set[str]:
    """The wording of all that the entry says or once said, without the notices that many entries share."""
    document = entry.document
    texts = (document.words(block) for block in document.blocks if not block.quoted)
    return {words for text in (entry.facts.title, entry.summary, *texts) for words in _wordings(text)}


def remove_from_verdicts(draft: Draft, entry: Entry) -> None:
    for store in (draft.original, *draft.other_stores):
        path = verdict_file(store)
        if store.layout.is_store and (text := _text(draft, path)):
            if (kept := without_note(store, text, entry.path)) != text:
                draft.allow(store.root)
                draft.replace(path, kept)


def remove_from_log(draft: Draft, entry: Entry) -> None:
    """Replace the entry's names in the log. The lines stay, as a record of events."""
    log, store = draft.original.layout.log, draft.store
    if not log or not (text := _text(draft, log)):
        return
    names = set(names_of(entry)) - ({entry.stem} if keeps_name(draft.original, entry) else set())
    # A source often has the name of its article, so only the whole path tells whose line it is.
    shared = {name for name in names if store.named_like(name) or store.files_like(name)}
    wanted = dict.fromkeys(names - shared, REDACTED_NAME)
    if entry.stem in shared:
        path = paths.without_markdown_suffix(logged_path(draft, entry.path))
        wanted.setdefault(path, path.removesuffix(entry.stem) + REDACTED_NAME)
    for name, replacement in sorted(wanted.items(), key=lambda pair: -len(pair[0])):
        spans = (span for span in _as_value(text, name) if not in_manual_notes(text, span.start))
        draft.edit(log, [Edit(*span, replacement) for span in spans])
        text = draft.text(log)
    if any(_as_value(text, name) for name in names):
        draft.note(f"Its name remains in {draft.original.display(log)}.")


def _as_value(log: str, name: str) -> list[Span]:
    """Where a log has `name` as a whole subject, cell, label or file name, and not within a sentence."""
    spellings = "|".join(map(re.escape, (name, literal(name))))
    pattern = rf'(?:[|:,;*—–-] |[/"\[])({spellings})(?=\.md\b|["\],;]| [|(]|[ \t\r]*$)'
    return [Span(*found.span(1)) for found in re.finditer(pattern, log, re.MULTILINE)]


def _text(draft: Draft, path: str) -> str | None:
    """What the file will hold. It is empty if there is no such file, and None if it cannot be read."""
    try:
        return draft.text(path) if draft.exists(path) else ""
    except Refusal:
        return None


def report_remaining_copies(draft: Draft, entry: Entry, kept_inputs: list[str]) -> None:
    """Name every file in reach that still has the entry's words or its name, or that cannot be searched."""
    titles = [words for words in map(wording, (entry.facts.title, entry.summary)) if _is_telling(words)]
    said = set(filter(_is_telling, _sentences(entry)))
    stem = re.escape(entry.stem)
    name = re.compile(rf"(?<![\w-]){stem}(?![\w-])" if _is_telling(entry.stem) else rf"(?<![\w-]){stem}(?:\.md|\]\])")
    is_name_gone = not draft.store.files_like(entry.stem)
    holders, unread = list(kept_inputs), draft.original.unlistable_folders().copy()
    for path in dict.fromkeys(_files_in_reach(draft)):
        if (text := _text(draft, path)) is None:
            unread.append(path)
        elif text:
            words = wording(text)
            has_sentence = paths.is_markdown(path) and not said.isdisjoint(_sentences(draft.entry(path)))
            if has_sentence or any(title in words for title in titles) or (is_name_gone and name.search(text)):
                holders.append(path)
    if holders:
        draft.note(f"Its words remain in {_listed(draft, holders)}.")
    if unread:
        draft.note(f"Its words may remain in {_listed(draft, unread)}, which memls cannot read.")


def _is_telling(text: str) -> bool:
    return len(re.findall(r"[^\W_]+", text)) >= _FEWEST_WORDS or (not text.isascii() and len(text) >= 2 * _FEWEST_WORDS)


def _files_in_reach(draft: Draft) -> Iterator[str]:
    for store in (draft.store, *draft.other_stores):
        yield from store.documents()
        yield from filter(None, (store.layout.log, verdict_file(store)) if store.layout.is_store else ())


def _listed(draft: Draft, files: list[str]) -> str:
    return ", ".join(map(draft.original.display, dict.fromkeys(files)))
