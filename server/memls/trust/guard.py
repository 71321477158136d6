"""What an agent may not change by writing a file: trust, a raw source, the log or the user's own notes."""

from collections.abc import Iterator

from memls.model.entry import TRUST_STATES, Entry
from memls.model.layout import Layout
from memls.store.entries import REVIEW_FLAG
from memls.syntax.protected import alters_manual_notes
from memls.text.lines import BOM, split_lines, to_lf
from memls.trust.lineage import REVIEWED

_REVIEW_FIELDS = ("reviewer", REVIEWED)
INEXACT = "The old text does not match the file exactly, so the edit cannot be checked. Read the file, and retry."


def forbidden_changes(layout: Layout, old: Entry, new: Entry, existed: bool, is_exact: bool) -> Iterator[str]:
    """Each reason to stop the write, with what to do instead.

    Without `is_exact`, `new` is only `old` with the added text put somewhere.
    """
    yield from _raised_trust(old, new)
    if is_exact and layout.has_trust and _keeps_unpinned_review(old, new):
        yield "No digest would show that this text changed after its review. Make it unverified in the same edit."
    if existed and new.role == "source" and _immutable_parts(old) != _immutable_parts(new):
        yield "A raw source is a record and never changes. Ingest the new text as another source."
    if existed and new.role == "log" and not (is_exact and _only_adds(layout, old.text, new.text)):
        yield "This log is append-only. Keep every line that it has, and add yours at the end."
    if is_exact and alters_manual_notes(to_lf(old.text), to_lf(new.text)):
        yield "`## Manual Notes` belongs to the user. Leave that section as it is, and write above it."
    if not is_exact and (new.facts.trust or old.facts.trust or "manual notes" in new.text.lower()):
        yield INEXACT


def _raised_trust(old: Entry, new: Entry) -> Iterator[str]:
    was, now = (TRUST_STATES.index(entry.facts.trust or "unverified") for entry in (old, new))
    if old.facts.is_quarantined and now > was:
        yield "Only a person can lift a quarantine. Ask the user to run `memls review --release`."
    elif now > was or _review_claims(new) - _review_claims(old):
        yield "Only a person can raise trust. Leave it unverified, and ask the user to run `memls review`."
    if set(REVIEW_FLAG.findall(old.text)) - set(REVIEW_FLAG.findall(new.text)):
        yield "The REVIEW REQUIRED flag stays until a person has reviewed the quarantined source."


def _keeps_unpinned_review(old: Entry, new: Entry) -> bool:
    is_still_verified = old.facts.trust == new.facts.trust == "verified" and new.role == "entry"
    return is_still_verified and not new.value(REVIEWED) and new.body_digests[0] not in old.body_digests


def _review_claims(entry: Entry) -> set[str]:
    """The field values by which an entry claims that a person has reviewed it."""
    if entry.facts.trust != "verified":
        return set()
    checks = entry.fields["verified"].items if "verified" in entry.fields else ()
    by_people = (check for check in checks if (by := check.child("by")) and by.text.startswith("human:"))
    return {f"{key}: {entry.value(key)}" for key in _REVIEW_FIELDS} | {
        repr([field.text for field in check.children]) for check in by_people
    }


def _immutable_parts(source: Entry) -> tuple[object, ...]:
    """The parts of a source that may never change: all but the fields that lowering its trust touches."""
    if not source.facts.follows_convention:
        return (to_lf(source.text.removeprefix(BOM)),)
    fixed = {
        key: field.text
        for key, field in source.fields.items()
        if key not in ("trust", "sanitizer findings", *_REVIEW_FIELDS)
    }
    return source.facts.title, fixed, source.body_digests[0]


def _only_adds(layout: Layout, before: str, after: str) -> bool:
    """Whether a log keeps all of its lines.

    Some logs put the newest first, so lines may be added anywhere unless the layout appends.
    """
    old, new = (to_lf(text.removeprefix(BOM)) for text in (before, after))
    if layout.needs_log:
        return (new + "\n").startswith(old.rstrip("\n") + "\n") or not old.strip()
    remaining = iter(line.rstrip() for line in split_lines(new))
    return all(line.rstrip() in remaining for line in split_lines(old) if line.strip())
