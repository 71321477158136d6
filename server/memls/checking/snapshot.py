"""A checker's state as plain values, for the cache and for worker processes. It holds no text and no secret."""

from typing import Any

from memls.checking.checker import Checker
from memls.model.entry import Facts
from memls.model.finding import Finding, Related
from memls.store.peers import Fingerprint

Snapshot = dict[str, Any]


def take(checker: Checker) -> Snapshot:
    store, survey = checker.store, checker.survey
    snapshot: Snapshot = {
        "facts": {path: tuple(facts) for path in store.files if (facts := store.known_facts(path))},
        "anchors": dict(store.known_anchors),
        "prints": {path: tuple(taken) for path, taken in survey.peers.fingerprints.items()},
        "findings": plain_findings(checker.findings),
        "surveyed": plain_findings(survey.findings),
        "asked": checker.dependencies.dump(),
        "survey asked": survey.dependencies.dump(),
        "dirty": list(checker.dirty),
        "survey dirty": list(survey.dirty),
        "unprinted": list(survey.unprinted),
        "fixable": checker.fixable,
        "listed": checker.listed,
        "listing is stale": checker.listing_is_stale,
        "probes": store.probes,
        "withheld": [entry.path for entry in store.loaded_entries() if entry.secrets],
    }
    # A secret could be part of a title or a link. Such a file is stored as a blank, and read again each time.
    for path in snapshot["withheld"]:
        entry = store.entry(path)
        blank = Facts(entry.role, trust=entry.facts.trust, follows_convention=entry.facts.follows_convention)
        if entry.leaks_into(repr(entry.facts)):
            snapshot["facts"][path] = tuple(blank._replace(retired=entry.facts.retired, is_hub=entry.facts.is_hub))
        for part in ("anchors", "findings", "surveyed", "asked", "survey asked"):
            snapshot[part].pop(path, None)
        snapshot["probes"] = {
            place: found for place, found in snapshot["probes"].items() if not entry.leaks_into(place)
        }
    return snapshot


def restore(checker: Checker, snapshot: Snapshot) -> None:
    store, survey = checker.store, checker.survey
    store.learn({path: Facts._make(facts) for path, facts in snapshot["facts"].items()})
    store.probes, store.known_anchors = snapshot["probes"], snapshot["anchors"]
    survey.peers.learn({path: Fingerprint._make(taken) for path, taken in snapshot["prints"].items()})
    checker.findings, survey.findings = findings_from(snapshot["findings"]), findings_from(snapshot["surveyed"])
    checker.dependencies.load(snapshot["asked"])
    survey.dependencies.load(snapshot["survey asked"])
    checker.dirty, survey.dirty = dict.fromkeys(snapshot["dirty"]), dict.fromkeys(snapshot["survey dirty"])
    survey.unprinted = dict.fromkeys(snapshot["unprinted"])
    checker.fixable = snapshot["fixable"]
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
