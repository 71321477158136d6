"""A checker's state as plain values, for the cache and for worker processes. It holds no file's text."""

import marshal
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from memls.checking.checker import Checker
from memls.compare.peers import Fingerprint
from memls.model.entry import Facts
from memls.model.finding import Finding, Related
from memls.system.disk import DiskHost
from memls.system.folders import FileSignature

_Row = tuple[Any, ...]
"""A NamedTuple as a bare one, which `marshal` takes."""


@dataclass
class Snapshot:
    """What is known of some files of a store, or of all. A part that is left empty says nothing."""

    facts: dict[str, _Row] = field(default_factory=dict)
    anchors: dict[str, dict[str, None]] = field(default_factory=dict)
    fingerprints: dict[str, _Row] = field(default_factory=dict)
    findings: dict[str, list[_Row]] = field(default_factory=dict)
    dependencies: dict[str, str] = field(default_factory=dict)
    store_wide_findings: dict[str, list[_Row]] = field(default_factory=dict)
    store_wide_dependencies: dict[str, str] = field(default_factory=dict)
    comparison_findings: dict[str, list[_Row]] = field(default_factory=dict)
    comparison_dependencies: dict[str, str] = field(default_factory=dict)
    path_lookups: dict[str, Any] = field(default_factory=dict)
    answers_of_history: dict[int, Any] = field(default_factory=dict)
    signatures: dict[str, FileSignature | None] = field(default_factory=dict)
    unsettled: set[str] = field(default_factory=set)
    outside_read: set[str] = field(default_factory=set)
    fingerprinted: Sequence[str] = ()
    """The files that need no new fingerprint. Likewise, the next three are through their stage of the check."""
    checked: Sequence[str] = ()
    checked_store_wide: Sequence[str] = ()
    compared: Sequence[str] = ()
    with_secrets: Sequence[str] = ()
    """The cache must not hold a file with a secret, and knows of one only if its own process has read it."""

    def packed(self) -> bytes:
        return marshal.dumps(vars(self))

    @staticmethod
    def unpack(data: bytes) -> "Snapshot":
        return Snapshot(**marshal.loads(data))

    def merge_into(self, checker: Checker, host: DiskHost) -> None:
        store, store_wide, comparison = checker.store, checker.store_wide, checker.comparison
        if self.facts:
            store.learn({path: Facts._make(facts) for path, facts in self.facts.items()})
        if self.fingerprints:
            comparison.peers.learn({path: Fingerprint._make(taken) for path, taken in self.fingerprints.items()})
        store.known_anchors.update(self.anchors)
        store.locator.results.update(self.path_lookups)
        store.outside_read.update(self.outside_read)
        if store.history and self.answers_of_history:
            store.history.answers.update(self.answers_of_history)
        host.signatures.update(self.signatures)
        host.unsettled.update(self.unsettled)
        checker.findings.update(_findings_from(self.findings))
        checker.dependencies.load(self.dependencies)
        store_wide.findings.update(_findings_from(self.store_wide_findings))
        store_wide.dependencies.load(self.store_wide_dependencies)
        comparison.findings.update(_findings_from(self.comparison_findings))
        comparison.dependencies.load(self.comparison_dependencies)
        for path in self.with_secrets:
            store.entry(path)
        for path in self.fingerprinted:
            comparison.without_fingerprint.pop(path, None)
        for path in self.checked:
            checker.dirty.pop(path, None)
        for path in self.checked_store_wide:
            store_wide.dirty.pop(path, None)
        for path in self.compared:
            comparison.dirty.pop(path, None)


def store_wide_snapshot(checker: Checker) -> Snapshot:
    """What the store-wide rules have found, and what that rests on."""
    return Snapshot(
        store_wide_findings=plain_findings(checker.store_wide.findings),
        store_wide_dependencies=checker.store_wide.dependencies.dump(),
        comparison_findings=plain_findings(checker.comparison.findings),
        comparison_dependencies=checker.comparison.dependencies.dump(),
        path_lookups=checker.store.locator.results,
    )


def plain_findings(findings: dict[str, list[Finding]]) -> dict[str, list[_Row]]:
    return {
        path: [tuple(f._replace(related=tuple(map(tuple, f.related)))) for f in found]  # type: ignore[arg-type]
        for path, found in findings.items()
    }


def _findings_from(plain: dict[str, list[_Row]]) -> dict[str, list[Finding]]:
    return {
        path: [f._replace(related=tuple(map(Related._make, f.related))) for f in map(Finding._make, found)]
        for path, found in plain.items()
    }
