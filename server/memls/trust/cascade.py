"""Lowering the trust of a file and of all that is built on it. Only a review raises trust."""

import re

from memls.changes.content import add_notice, log_event, logged_path, set_fields
from memls.changes.draft import Draft
from memls.changes.index.listing import unlist
from memls.changes.links import preserve_link_targets
from memls.model.entry import Entry
from memls.model.errors import Refusal
from memls.model.plan import Plan
from memls.model.records import Event
from memls.model.results import Result
from memls.safety.markers import find_markers
from memls.store.entries import REVIEW_FLAG
from memls.store.store import Store
from memls.syntax.fields import Value
from memls.text.edits import Edit
from memls.trust.lineage import (
    REVIEWED,
    SOURCE_DIGESTS,
    built_on,
    is_withheld,
    review_flag,
    source_chains,
    source_digests,
)


def refuse_withheld(store: Store, entry: Entry) -> None:
    """Refuse an operation that would copy or overwrite the text of a withheld entry."""
    if is_withheld(store, entry):
        state = "is quarantined" if entry.facts.is_quarantined else "is built on quarantined text"
        raise Refusal("quarantined", f"{store.display(entry.path)} {state}, which may not spread. Review it first.")


def downgrade(draft: Draft, path: str) -> None:
    """Make `path`, and all that is built on it, unverified where it was verified."""
    for affected in (path, *built_on(draft.store, path)):
        if draft.entry(affected).facts.trust == "verified":
            with draft.keeping_ages():
                set_fields(draft, affected, {"trust": "unverified", **_without_review(draft.entry(affected))})
            draft.note(f"{draft.original.display(affected)} is no longer verified.")


def _without_review(entry: Entry) -> dict[str, Value | None]:
    return {REVIEWED: None, **({"reviewer": ""} if entry.value("reviewer") else {})}


def rehash(draft: Draft, path: str) -> None:
    """Accept a source's present body, unverified, in its own header and in the articles that cite it."""
    set_fields(draft, path, {"sha-256": draft.entry(path).body_digests[0]})
    downgrade(draft, path)
    for user in built_on(draft.store, path):
        if SOURCE_DIGESTS in draft.entry(user).fields:
            set_fields(draft, user, {SOURCE_DIGESTS: source_digests(draft.store, draft.entry(user))})


def flag_for_review(draft: Draft, path: str, source: str) -> None:
    flag = review_flag(draft.entry(source))
    if flag not in draft.text(path):
        with draft.keeping_ages():
            add_notice(draft, path, f"<!-- {flag} -->")
    downgrade(draft, path)


def remove_flag(draft: Draft, path: str, source: Entry) -> None:
    flag = re.escape(review_flag(source))
    with draft.keeping_ages():
        _remove_with_blank_line(draft, path, rf"<!--\s*{flag}\s*-->|{flag}")


def remove_all_flags(draft: Draft, path: str) -> None:
    _remove_with_blank_line(draft, path, REVIEW_FLAG.pattern)


def _remove_with_blank_line(draft: Draft, path: str, pattern: str) -> None:
    found = re.finditer(rf"(?:{pattern})(?:[ \t]*(?:\r\n?|\n)){{0,2}}", draft.text(path))
    draft.edit(path, [Edit(*flagged.span(), "") for flagged in found])


def preserve_quarantine(draft: Draft) -> None:
    """Flag each article that would otherwise stop being withheld because its source is deleted or no longer cited."""
    before = draft.original
    if not before.holds_quarantined:
        return
    for entry in before.entries():
        path = next((to for to, origin in draft.moved_from.items() if origin == entry.path), entry.path)
        if entry.role != "entry" or not draft.exists(path) or not is_withheld(before, entry):
            continue
        if not is_withheld(draft.store, draft.entry(path)):
            beneath = (before.entry(source) for _, sources in source_chains(before, entry) for source in sources)
            cause = next((source for source in beneath if is_withheld(before, source)), entry)
            add_notice(draft, path, f"<!-- {review_flag(cause)} -->")
            draft.note(
                f"{before.display(path)} was built on quarantined text, and stays withheld until it is reviewed."
            )


def marker_phrases(entry: Entry) -> list[str]:
    own = entry.fields.get("sanitizer findings")
    markers = [marker for marker in find_markers(entry.text) if not (own and own.start <= marker.start < own.end)]
    return list(dict.fromkeys(marker.phrase for marker in markers))


def quarantine(draft: Draft, path: str, reason: str = "") -> list[str]:
    """Quarantine a file, and flag all that is built on it for review. Returns the flagged entries."""
    entry = draft.entry(path)
    phrases = ", ".join(marker_phrases(entry))
    findings = {"sanitizer findings": phrases} if phrases else {}
    set_fields(draft, path, {"trust": "quarantined", **_without_review(entry), **findings})
    if entry.role == "entry":
        unlist(draft, path)
    flagged = built_on(draft.store, path)
    for user in flagged:
        flag_for_review(draft, user, path)
        draft.note(f"{draft.original.display(user)} is built on it and is flagged for review.")
    reason = reason or ("prompt-injection markers detected" if phrases else "quarantined on request")
    action = "flagged what was built on it" if flagged else "not compiled"
    details = (("Reason", reason), ("Patterns", phrases), ("Action", f"{action}; requires human review"))
    if draft.steps():
        log_event(draft, Event("quarantine", logged_path(draft, path), details))
    return flagged


def update_trust(draft: Draft) -> None:
    """Update digests and trust after memls's own edits.

    A link's new path keeps a review valid, and any other change voids it.
    """
    if not draft.original.layout.has_trust:
        return
    for path in [path for path, text in draft.texts.items() if text is not None]:
        origin = draft.moved_from.get(path, path)
        if not draft.original.facts(origin):
            continue
        old, new = draft.original.entry(origin), draft.entry(path)
        if old.body_digests == new.body_digests:
            continue
        if new.role == "source" and new.value("sha-256").lower() in old.body_digests:
            rehash(draft, path)
        elif new.facts.trust != "verified" or new.value(REVIEWED) in new.body_digests:
            continue
        elif path in draft.reworded:
            downgrade(draft, path)
        elif old.value(REVIEWED).lower() in old.body_digests:
            set_fields(draft, path, {REVIEWED: new.body_digests[0]})
            draft.reworded.discard(path)


def finish(
    draft: Draft, title: str, focus: str | None = None, result: Result | None = None, erases: bool = False
) -> Plan:
    """Turn a Draft into a Plan, after preserving link targets and quarantines and updating trust."""
    with draft.keeping_ages():
        preserve_link_targets(draft)
        if not draft.is_review:
            preserve_quarantine(draft)
        update_trust(draft)
    return draft.plan(title, focus, result, erases)
