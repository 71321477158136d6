"""A checker's state as plain values, for the cache and for worker processes. It holds no text and no secret."""

from typing import Any

from memls.checking.checker import Checker
from memls.compare.peers import Fingerprint
from memls.model.entry import Entry, Facts
from memls.model.finding import Finding, Related
from memls.store import keys

Snapshot = dict[str, Any]


def take_snapshot(checker: Checker) -> Snapshot:
    store, store_wide = checker.store, checker.store_wide
    snapshot: Snapshot = {
        "facts": {path: tuple(facts) for path in store.files if (facts := store.known_facts(path))},
        "anchors": dict(store.known_anchors),
        "fingerprints": {path: tuple(taken) for path, taken in store_wide.peers.fingerprints.items()},
        "findings": plain_findings(checker.findings),
        "store_wide": plain_findings(store_wide.findings),
        "dependencies": checker.dependencies.dump(),
        "store_wide dependencies": store_wide.dependencies.dump(),
        "dirty": list(checker.dirty),
        "store_wide dirty": list(store_wide.dirty),
        "without_fingerprint": list(store_wide.without_fingerprint),
        "fixable": checker.fixable,
        "listed": checker.listed,
        "listing is stale": checker.listing_is_stale,
        "path_lookups": store.locator.results,
        "history": store.history_state,
        "withheld": [],
    }
    for entry in store.loaded_entries():
        if entry.secrets:
            _leave_out_secrets(snapshot, checker, entry)
    return snapshot


def _leave_out_secrets(snapshot: Snapshot, checker: Checker, entry: Entry) -> None:
    """A secret could be part of a heading or a link, so the file is stored without those, and checked again each time.

    If its Facts hold the secret too, the file is `withheld`, and all that rests on it is checked again as well.
    """
    path, facts = entry.path, entry.facts
    if entry.leaks_into(repr(facts)):
        blank = Facts(entry.role, trust=facts.trust, follows_convention=facts.follows_convention)
        snapshot["facts"][path] = tuple(blank._replace(retired=facts.retired, is_hub=facts.is_hub))
        snapshot["withheld"].append(path)
    for part in ("anchors", "findings", "store_wide", "store_wide dependencies"):
        snapshot[part].pop(path, None)
    # These keys name files that exist, and a later run needs them to notice that a link has gone.
    snapshot["dependencies"][path] = checker.dependencies.dump_some(path, keys.is_link)
    snapshot["dirty"].append(path)
    snapshot["store_wide dirty"].append(path)
    snapshot["path_lookups"] = {
        place: found for place, found in snapshot["path_lookups"].items() if not entry.leaks_into(place)
    }


def restore_snapshot(checker: Checker, snapshot: Snapshot) -> None:
    store, store_wide = checker.store, checker.store_wide
    store.learn({path: Facts._make(facts) for path, facts in snapshot["facts"].items()})
    store.locator.results, store.known_anchors = snapshot["path_lookups"], snapshot["anchors"]
    store_wide.peers.learn({path: Fingerprint._make(taken) for path, taken in snapshot["fingerprints"].items()})
    checker.findings, store_wide.findings = findings_from(snapshot["findings"]), findings_from(snapshot["store_wide"])
    checker.dependencies.load(snapshot["dependencies"])
    store_wide.dependencies.load(snapshot["store_wide dependencies"])
    checker.dirty, store_wide.dirty = dict.fromkeys(snapshot["dirty"]), dict.fromkeys(snapshot["store_wide dirty"])
    store_wide.without_fingerprint = dict.fromkeys(snapshot["without_fingerprint"])
    checker.fixable, store.history_state = snapshot["fixable"], snapshot["history"]
    checker.listed, checker.listing_is_stale = snapshot["listed"], snapshot["listing is stale"]


def plain_findings(findings: dict[str, list[Finding]]) -> dict[str, list[Any]]:
    return {
        path: [tuple(f._replace(related=tuple(map(tuple, f.related)))) for f in found]  # type: ignore[arg-type]
        for path, found in findings.items()
    }


def findings_from(plain: dict[str, list[Any]]) -> dict[str, list[Finding]]:
    return {
        path: [f._replace(related=tuple(map(Related._make, f.related))) for f in map(Finding._make, found)]
        for path, found in plain.items()
    }
