"""Destroying an entry's text, with the rows and link labels that repeat it."""

from memls.changes.content import in_manual_notes, remove_lines, set_fields
from memls.changes.draft import Draft
from memls.changes.index.listing import rows_for
from memls.changes.links import ResolvedLink, apply_link_edits, unlink
from memls.changes.moving import all_links_to, move_files
from memls.compare.similarity import wording
from memls.model.entry import Entry
from memls.model.layout import Layout
from memls.store.entries import REVIEW_FLAG
from memls.store.store import Store
from memls.syntax.fields import yaml_value
from memls.syntax.header import spelling
from memls.syntax.protected import manual_notes
from memls.text import paths
from memls.text.dates import ISO_DATE, timestamp
from memls.text.edits import Edit
from memls.text.lines import first_offset, next_line
from memls.text.patterns import regex
from memls.text.prose import loose

REDACTED_NAME = "redacted"
_REDACTED = "[redacted]"
_MOMENT = regex(r"\d{4}-\d\d-\d\d(?:[T ][\d:.+-]+Z?)?")
_CONTENT_FIELDS = ("title", "description", "summary")


def blank_rows(draft: Draft, path: str) -> None:
    words = f"{_REDACTED} {draft.now.date()}"
    for index, row in reversed(rows_for(draft.store, path)):
        if not in_manual_notes(index.text, row.start):
            start = row.block.content_start if row.block.kind == "item" else row.start
            end = row.start + len(index.text[row.start : row.end].rstrip())
            draft.edit(index.path, [Edit(start, end, f"| {words} |" if row.block.kind == "row" else words)])


def names_of(entry: Entry) -> list[str]:
    return list(filter(None, dict.fromkeys((entry.facts.title, entry.stem, *entry.facts.names, *entry.facts.aliases))))


def keeps_name(store: Store, entry: Entry) -> bool:
    """Whether the format needs the file's name: as a node of a base's schema, or as an `id` of a date and one word."""
    is_id = "id" in store.layout.required and ISO_DATE.sub("", entry.stem).strip("-").isalnum() and entry.stem.isascii()
    return is_id or store.settings.base is not None


def detach_links(draft: Draft, entry: Entry, remove: bool) -> None:
    """Take the entry's words out of the links to it. With `remove`, remove the links, so that none breaks."""
    detached = _without_link if remove else _by_file_alone
    edits = [(found, detached(found, entry)) for found in all_links_to(draft, entry.path)]
    apply_link_edits(draft, edits, {}, repath=False)


def _repeats(label: str, entry: Entry) -> bool:
    names = (*names_of(entry), paths.name(entry.path), entry.summary)
    return bool(label) and any(loose(wording(label)) == loose(wording(name)) for name in names)


def _without_link(found: ResolvedLink, entry: Entry) -> list[Edit]:
    """The edits that remove one link. A list of sources keeps it, so that a check shows what has lost its evidence."""
    link, text = found.link, found.entry.text
    if link == found.entry.successor:
        return [remove_lines(text, link.start, next_line(text, link.end))]
    if link.start < found.entry.body_start or link.kind == "definition":
        return _without_label(found, entry)
    is_its_words = link.kind != "html" and (not link.label or _repeats(link.label, entry))
    return [Edit(link.start, link.end, "(deleted)") if is_its_words else unlink(text, link)]


def _by_file_alone(found: ResolvedLink, entry: Entry) -> list[Edit]:
    """The edits after which a link needs none of the entry's names and headings."""
    link, was, edits = found.link, found.resolution, _without_label(found, entry)
    if was.by not in ("path", "stem"):
        target = found._replace(resolution=was._replace(by="stem")).spell(entry.path)
        edits.append(Edit(link.target_start, link.target_end, target))
    if link.fragment:
        edits.append(Edit(link.target_end, link.destination_end, ""))
    return edits


def _without_label(found: ResolvedLink, entry: Entry) -> list[Edit]:
    link, text = found.link, found.entry.text
    if not _repeats(link.label, entry):
        return []
    places = (
        text.find(link.label, link.start, link.target_start),
        text.find(link.label, link.destination_end, link.end),
    )
    return [Edit(start, start + len(link.label), REDACTED_NAME) for start in places if start >= 0]


def redact(draft: Draft, path: str) -> str:
    """Leave only a marker, the Manual Notes and the fields that tell nothing of the subject. Returns the new path."""
    if not keeps_name(draft.original, draft.entry(path)):
        name = REDACTED_NAME + paths.name(path).removeprefix(paths.stem(path))
        day = ISO_DATE.match(paths.name(path))
        new = draft.free_path(paths.join(paths.parent(path), f"{day[0]}-{name}" if day else name))
        move_files(draft, {path: new})
        path = new
    entry = draft.entry(path)
    newline = entry.document.newline
    notes = "".join(newline + entry.text[start:end] for start, end in manual_notes(entry.text))
    # Only a review may take away a quarantine's flag.
    flags = "".join(f"\n{flag}\n" for flag in REVIEW_FLAG.findall(entry.body) if flag not in notes)
    marker = f"{_bare_metadata(draft.original.layout, entry)}[REDACTED at {timestamp(draft.now)}]\n{flags}"
    draft.edit(path, [Edit(first_offset(entry.text), len(entry.text), marker.replace("\n", newline) + notes)])
    set_fields(draft, path, {"redacted": True})
    return path


def _bare_metadata(layout: Layout, entry: Entry) -> str:
    """The metadata written anew, so that no comment or nested value outlives it."""
    values: dict[str, str] = {}
    for key, field in sorted(entry.fields.items(), key=lambda pair: pair[1].key_start):
        value = field.text.strip()
        is_choice = value.lower() in layout.choices.get(key, ()) or (key in ("type", "trust") and value.isalpha())
        if is_choice or (key in layout.date_fields and _MOMENT.fullmatch(value)):
            values[key] = value
        elif key in ("name", "id"):
            values[key] = yaml_value(entry.stem)
        elif key in _CONTENT_FIELDS:
            values[key] = yaml_value(_REDACTED)
        elif key == "scope" and (derived := layout.derive(entry, key)):
            values[key] = yaml_value(derived)
    if entry.header:
        return "# Redacted\n\n" + "".join(f"> {spelling(key)}: {value}\n" for key, value in values.items()) + "\n"
    return "---\n" + "".join(f"{key}: {value}\n" for key, value in values.items()) + "---\n\n"
