"""The checks that reject a fix for doing harm."""

from collections.abc import Iterable

from memls.changes.draft import Draft
from memls.model.finding import Finding, new_findings
from memls.store.index.budget import lines_past_limit
from memls.store.store import Store
from memls.trust.lineage import tracks_trust


def alters_source(draft: Draft) -> bool:
    """Whether the Draft changes a raw source's text, or the header of one whose trust is not tracked."""
    store = draft.original
    for path in (path for path in draft.texts if (facts := store.facts(path)) and facts.role == "source"):
        old = store.entry(path)
        if not draft.exists(path) or not tracks_trust(store, old):
            return True
        # A first header moves the start of the body.
        new = draft.entry(path)
        if old.text[old.prose_start :].strip() != new.text[new.prose_start :].strip():
            return True
    return False


def does_harm(before: Store, known: Iterable[Finding], after: Store, found: Iterable[Finding]) -> bool:
    """Whether a change adds an error or a warning, or pushes a line of the index past what an agent loads."""
    faults = (finding for finding in found if finding.severity != "info")
    if any(new_findings(known, faults, lambda finding: (finding.path, finding.rule, finding.severity))):
        return True
    budget = before.layout.budget
    return budget is not None and budget.severity != "info" and lines_past_limit(after) > lines_past_limit(before)
