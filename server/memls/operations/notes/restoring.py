"""Writing an earlier text back, without undoing what only a person's review or own hand may."""

from collections.abc import Callable, Iterable
from itertools import islice

from memls.changes.content import in_manual_notes
from memls.changes.draft import Draft
from memls.changes.index.listing import ensure_listed, list_all, refresh_summary, row_removal, rows_for, unlist
from memls.model.entry import Entry
from memls.model.errors import Refusal
from memls.model.remedy import release_of
from memls.record.merging import take_back
from memls.safety.secrets import mask_secrets
from memls.store.entries import REVIEW_FLAG, read_entry
from memls.store.index.rows import Row, index_of, listed_paths
from memls.store.store import Store
from memls.syntax.protected import alters_manual_notes, manual_notes
from memls.text.edits import Edit, apply_edits
from memls.text.lines import newline_of
from memls.trust.cascade import downgrade
from memls.trust.lineage import is_withheld

_MOST_INDEXES = 20


def put_back(draft: Draft, path: str, text: str, last_text: str, is_masked: bool) -> None:
    """`last_text` is what a deleted file held."""
    store, name = draft.original, draft.original.display(path)
    current = draft.text(path) if draft.exists(path) else None
    if text == current:
        return
    old, new = (read_entry(store.layout, path, version) for version in (current or last_text, text))
    if _lifts_quarantine(old, new):
        raise Refusal(
            "quarantined", f"{name} is quarantined, and that version is not. Only a review ends that.", release_of(path)
        )
    if current is not None and store.owns(path) and new.role == "log":
        raise Refusal("protected", f"{name} is a log, which keeps all its lines.")
    if current is None:
        draft.create(path, text)
    else:
        draft.replace(path, _with_manual_notes(draft, path, text))
    if is_masked and mask_secrets(text) == text:
        draft.note(f"{name} is not exactly as it was: the history has `*` for secrets, and no erased lines.")
    if new.facts.trust == "verified" and (old.facts.trust != "verified" or old.body_digests != new.body_digests):
        downgrade(draft, path)
        if draft.entry(path).facts.trust == "verified":
            draft.note(f"That version of {name} says that it is verified.")


def _lifts_quarantine(old: Entry, new: Entry) -> bool:
    lost_flags = set(REVIEW_FLAG.findall(old.text)) - set(REVIEW_FLAG.findall(new.text))
    return bool(lost_flags) or (old.facts.is_quarantined and not new.facts.is_quarantined)


def _with_manual_notes(draft: Draft, path: str, text: str) -> str:
    current = draft.text(path)
    if not alters_manual_notes(current, text):
        return text
    draft.note(f"The Manual Notes of {draft.original.display(path)} stay as they are.")
    own, spans = "".join(current[start:end] for start, end in manual_notes(current)), manual_notes(text)
    if not spans:
        return text.rstrip("\r\n") + 2 * newline_of(text) + own
    own += "" if own.endswith("\n") or spans[0].end == len(text) else newline_of(text)
    return apply_edits(text, (Edit(*span, "" if number else own) for number, span in enumerate(spans)))


def remove(draft: Draft, path: str) -> None:
    if not draft.exists(path):
        return
    if manual_notes(draft.text(path)):
        raise Refusal("protected", "It has Manual Notes, which memls never removes.")
    if draft.original.owns(path):
        if draft.original.layout.role(path) == "log":
            return
        if draft.original.layout.is_wiki:
            downgrade(draft, path)
        unlist(draft, path)
    draft.delete(path)


def restore_row(draft: Draft, path: str, earlier_texts: Callable[[str], Iterable[str]], follows_text: bool) -> None:
    """Give the note the row that it had, in its place. With `follows_text`, also in place of a later one.

    A note that comes back as retired loses its row.
    """
    facts = draft.store.facts(path) if draft.original.owns(path) else None
    before = draft.original.facts(draft.moved_from.get(path, path))
    if facts and facts.retired and before and before.is_live and not draft.store.layout.lists_retired:
        unlist(draft, path)
    index = index_of(draft.store, path) if facts and facts.is_live else None
    if index is None or is_withheld(draft.store, draft.entry(path)):
        return
    if before is None or not before.is_live:
        # A hub may reach it too, and that is no row.
        if not any(page.role == "index" for page, _ in rows_for(draft.store, path)):
            _insert_row(draft, index, path, islice(earlier_texts(index), _MOST_INDEXES))
    elif path not in listed_paths(draft.store):
        if path in listed_paths(draft.original):
            ensure_listed(draft, path)
    elif follows_text and path in draft.texts:
        _replace_row(draft, index, path, next(iter(earlier_texts(index)), ""))
        refresh_summary(draft, path)


def _own_rows(store: Store, index: str, path: str) -> list[Row]:
    """The rows that would go whole with this note, as opposed to those that list others too."""
    return [
        row
        for page, row in rows_for(store, path)
        if page.path == index
        and not in_manual_notes(page.text, row.start)
        and row_removal(page, row).end >= row.start + len(page.text[row.start : row.end].rstrip())
    ]


def _replace_row(draft: Draft, index: str, path: str, then: str) -> None:
    old, new = _own_rows(draft.store.fork({index: then}), index, path), _own_rows(draft.store, index, path)
    if len(old) == len(new) == 1:
        row, present = then[old[0].start : old[0].end], draft.text(index)[new[0].start : new[0].end]
        end = new[0].start + len(present.rstrip("\r\n"))
        draft.edit(index, [Edit(new[0].start, end, row.rstrip("\r\n"))])


def _insert_row(draft: Draft, index: str, path: str, earlier: Iterable[str]) -> None:
    for then in earlier:
        if rows := _own_rows(draft.store.fork({index: then}), index, path):
            without = apply_edits(then, (Edit(row.start, row.end, "") for row in rows))
            draft.replace(index, take_back(then, without, draft.text(index)).text)
            break
    list_all(draft, [path])


def unlist_withheld(draft: Draft) -> None:
    """An earlier index may list a note that has been quarantined since."""
    if draft.store.holds_quarantined:
        for path in sorted(listed_paths(draft.store) - listed_paths(draft.original)):
            if (facts := draft.store.facts(path)) and facts.is_quarantined and facts.role == "entry":
                unlist(draft, path)
