"""Destroying an entry's text, with the rows and link labels that repeat it."""

from memls.changes.content import in_manual_notes, remove_lines, set_fields
from memls.changes.draft import Draft
from memls.changes.index import rows_for
from memls.changes.links import ResolvedLink, apply_link_edits, links_to, unlink
from memls.model.entry import Entry
from memls.store.entries import REVIEW_FLAG
from memls.store.similarity import wording
from memls.syntax.protected import manual_notes
from memls.text.dates import timestamp
from memls.text.edits import Edit
from memls.text.lines import BOM, next_line

_REDACTED = "[redacted]"
_CONTENT_FIELDS = ("title", "description", "summary")


def blank_rows(draft: Draft, path: str) -> None:
    words = f"{_REDACTED} {draft.now.date()}"
    for index, row in reversed(rows_for(draft.store, path)):
        if not in_manual_notes(index.text, row.start):
            start = row.block.content_start if row.block.kind == "item" else row.start
            end = row.start + len(index.text[row.start : row.end].rstrip())
            draft.edit(index.path, [Edit(start, end, f"| {words} |" if row.block.kind == "row" else words)])


def detach_links(draft: Draft, entry: Entry, remove: bool) -> None:
    """Take the entry's title out of the labels of links to it. With `remove`, remove the links, so none breaks."""
    detached = _without_link if remove else _without_title
    edits = [(found, detached(found, entry.facts.title)) for found in links_to(draft, entry.path)]
    apply_link_edits(draft, edits, {}, repath=False)


def _repeats(label: str, title: str) -> bool:
    return bool(label and title) and wording(label) == wording(title)


def _without_link(found: ResolvedLink, title: str) -> list[Edit]:
    """The edits that remove one link. A list of sources keeps it, so that a check shows what has lost its evidence."""
    link, text = found.link, found.entry.text
    if link == found.entry.successor:
        return [remove_lines(text, link.start, next_line(text, link.end))]
    if link.start < found.entry.body_start or link.kind == "definition":
        return _without_title(found, title)
    return [Edit(link.start, link.end, "(deleted)") if _repeats(link.label, title) else unlink(text, link)]


def _without_title(found: ResolvedLink, title: str) -> list[Edit]:
    link, text = found.link, found.entry.text
    if not _repeats(link.label, title):
        return []
    start = text.find(link.label, link.destination_end if link.kind == "wiki" else link.start, link.end)
    return [Edit(start, start + len(link.label), "redacted")] if start >= 0 else []


def redact(draft: Draft, path: str) -> None:
    entry = draft.entry(path)
    newline, metadata = entry.document.newline, entry.text[: entry.body_start].removeprefix(BOM)
    gap = newline if metadata and not metadata.endswith(newline * 2) else ""
    notes = "".join(newline + entry.text[start:end] for start, end in manual_notes(entry.text))
    # The header still cites the quarantined source, so its flag must stay.
    flags = (flag for flag in REVIEW_FLAG.findall(entry.body) if flag not in notes)
    kept = "".join(newline + flag + newline for flag in flags) + notes
    edits = [Edit(entry.body_start, len(entry.text), f"{gap}[REDACTED at {timestamp(draft.now)}]{newline}{kept}")]
    if entry.header:
        title = entry.document.headings[0]
        edits.append(Edit(title.text_start, title.text_end, "Redacted"))
    draft.edit(path, edits)
    set_fields(draft, path, {**{key: _REDACTED for key in _CONTENT_FIELDS if key in entry.fields}, "redacted": True})
