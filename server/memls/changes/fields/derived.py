"""Filling in an entry's missing fields."""

from collections.abc import Iterator

from memls.changes.content import set_fields
from memls.changes.draft import Draft
from memls.changes.index.listing import rows_for
from memls.changes.index.row_style import summary_span
from memls.model.entry import Entry
from memls.store.store import Store
from memls.syntax.fields import Value
from memls.text.dates import ISO_DATE, read_date
from memls.text.prose import one_line
from memls.trust.cascade import downgrade
from memls.trust.lineage import SOURCE_DIGESTS, address_of, source_digests

_DIGESTS = ("sha-256", SOURCE_DIGESTS)


def derivable(store: Store, entry: Entry, keys: list[str]) -> dict[str, Value]:
    """The values for `keys` that follow from the store itself. A source is never among them."""
    values = {key: _derive(store, entry, key) for key in keys}
    return {key: value for key, value in values.items() if value}


def _derive(store: Store, entry: Entry, key: str) -> Value | None:
    if key == "sha-256":
        return entry.body_digests[0]
    if key == "source uri" and (address := address_of(entry)):
        return address
    if key == SOURCE_DIGESTS:
        return source_digests(store, entry)
    if key == "description" and sum(heading.level > 1 for heading in entry.document.headings) > 1:
        # The first sentence of a note with several sections is about the first. Only its author has summed it up.
        return next(filter(None, _summaries_in_rows(store, entry)), None)
    if (value := store.layout.derive(entry, key)) or key not in ("updated", "type") or not store.layout.index:
        return value
    for index, row in rows_for(store, entry.path):
        rest = index.text[row.link.end : row.end]
        if key == "updated" and (dates := ISO_DATE.findall(rest)) and ("updated" in rest or row.block.kind == "row"):
            return read_date(dates[-1])
        parts = [part.strip() for part in rest.split("·")[1:]]
        if key == "type" and (types := [part for part in parts if part in store.layout.choices.get("type", ())]):
            return types[0]
    return None


def _summaries_in_rows(store: Store, entry: Entry) -> Iterator[str]:
    for index, row in rows_for(store, entry.path):
        # A line that has words before its link only mentions the note.
        if not any(map(str.isalnum, index.text[row.block.content_start : row.link.start])):
            yield one_line(index.text[slice(*summary_span(index, row))])


def fill_in(draft: Draft, path: str, values: dict[str, Value]) -> None:
    set_fields(draft, path, values)
    if "sha-256" in values:
        # A first header moves the start of the body.
        set_fields(draft, path, {"sha-256": draft.entry(path).body_digests[0]})
    if values.keys() & _DIGESTS and draft.entry(path).facts.trust == "verified":
        # Nobody reviewed the text that the new digest pins.
        downgrade(draft, path)
