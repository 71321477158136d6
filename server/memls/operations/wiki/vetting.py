"""Quarantining a suspect source, and recording that a person has vouched for a file."""

from memls.changes.content import log_event, logged_path, set_fields
from memls.changes.draft import Draft
from memls.model.entry import Entry
from memls.model.errors import Refusal
from memls.model.records import Event
from memls.model.remedy import Remedy, release_of
from memls.operations.base.operation import refuse_unsafe
from memls.safety.hidden import find_hidden
from memls.safety.markers import WEAK_PHRASES, find_markers
from memls.safety.screen import ordering_markers
from memls.store.entries import has_changed
from memls.store.links.resolve import sources_of
from memls.syntax.fields import Value
from memls.text.prose import literal, one_line
from memls.trust.cascade import marker_phrases, quarantine
from memls.trust.lineage import REVIEWED, SOURCE_DIGESTS, built_on, source_digests, trust_of


def quarantine_if_suspect(draft: Draft, raw: str) -> bool:
    source = draft.entry(raw)
    if source.facts.trust == "verified" or not (phrases := marker_phrases(source)):
        return False
    quarantine(draft, raw)
    named = ", ".join(
        f"“{phrase}” (weak: common in ordinary text)" if phrase in WEAK_PHRASES else f"“{phrase}”" for phrase in phrases
    )
    source = draft.entry(raw)
    first = next((marker.start for marker in find_markers(source.text) if marker.start >= source.prose_start), 0)
    markers = "markers" if phrases[1:] else "marker"
    draft.note(
        f"{draft.original.display(raw)} is quarantined, not compiled. It holds the prompt-injection {markers} {named}, "
        f"first at line {source.document.lines.line(first) + 1}.",
        way_out(draft, raw),
    )
    return True


def way_out(draft: Draft, raw: str) -> Remedy:
    release = release_of(raw)
    return release._replace(shortcut="harmless") if _only_mentions(draft, raw) else release


def accept_mentions(draft: Draft, raw: str, reviewer: str) -> None:
    """Verify a source that only mentions a marker's words. Any other stays as it is, and needs a review."""
    source = draft.entry(raw)
    if source.facts.trust != "verified" and _only_mentions(draft, raw):
        refuse_unsafe(reviewer := one_line(reviewer), "The reviewer's name")
        verify(draft, source, reviewer)
        log_event(draft, Event("review", logged_path(draft, raw), (("Reviewer", reviewer),)))
        draft.note(f"{draft.original.display(raw)} is recorded as read by {reviewer}, and harmless.")


def _only_mentions(draft: Draft, raw: str) -> bool:
    """Whether its markers give no order, it hides no text, and no page waits for its release."""
    source = draft.entry(raw)
    is_awaited = source.facts.is_quarantined and built_on(draft.store, raw)
    return bool(marker_phrases(source)) and not (
        ordering_markers(source.text) or find_hidden(source.text) or is_awaited
    )


def verify(draft: Draft, entry: Entry, reviewer: str) -> None:
    store, name = draft.store, draft.original.display
    sources = sources_of(store, entry)
    if len(sources) < len(entry.sources):
        raise Refusal("wrong-state", f"A source of {name(entry.path)} is missing. Repair the link, then review it.")
    for path in (entry.path, *(path for _, path in sources)):
        if path != entry.path and (trust := trust_of(store, path)) != "verified":
            raise Refusal("wrong-state", f"Its source {name(path)} is {trust}. Review that first.")
        if has_changed(store.entry(path)):
            raise Refusal(
                "wrong-state", f"{name(path)} has changed since it was collected. Restore or rehash it, then review it."
            )
    values: dict[str, Value | None] = {"trust": "verified", "reviewer": literal(reviewer) if entry.header else reviewer}
    if digests := source_digests(store, entry):
        values[SOURCE_DIGESTS] = digests
    set_fields(draft, entry.path, values)
    digest = draft.entry(entry.path).body_digests[0]
    needs_digest = entry.role == "source" and not entry.value("sha-256")
    set_fields(draft, entry.path, {REVIEWED: digest, **({"sha-256": digest} if needs_digest else {})})
