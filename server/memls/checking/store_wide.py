"""Running the rules that look across a whole store, once the others are done and never while the user types."""

from collections.abc import Callable, Collection

from memls.checking.dependencies import Dependencies
from memls.checking.running import rules_by_role, run_rules
from memls.compare.fingerprints import fingerprint
from memls.compare.peers import Peers
from memls.model.finding import Finding
from memls.rules.rule import Context
from memls.store.store import Store


class StoreWideChecker:
    """Runs either the rules that compare notes, or the other store-wide rules."""

    def __init__(self, store: Store, compares: bool) -> None:
        self.store = store
        self.peers = Peers()
        self.findings: dict[str, list[Finding]] = {}
        self.dependencies = Dependencies(store.root)
        self._rules = rules_by_role(store, is_store_wide=True, compares=compares)
        rules = [rule for rules in self._rules.values() for rule in rules]
        needs = {need for rule in rules for need in rule.needs}
        self.compares = compares and bool(rules)
        self.has_configured_rule = any(rule.name in store.settings.levels for rule in rules)
        self.follows_links = "backlinks" in needs
        self.counts_mentions = "mentions" in needs
        self.dirty: dict[str, None] = dict.fromkeys(store.documents() if rules else ())
        self.without_fingerprint: dict[str, None] = dict(self.dirty) if self.compares else {}
        """The files whose fingerprints are out of date. All of them are renewed before any rule runs."""

    def has_work(self) -> bool:
        return bool(self.dirty or self.without_fingerprint)

    def invalidate(self, changed: Collection[str]) -> None:
        self.dirty.update(dict.fromkeys(self.dependencies.dependents_of(changed)))

    def file_changed(self, path: str, before: str, after: str) -> None:
        """Mark a file as dirty. Until it is checked again, it keeps each finding whose text is still there."""
        self.dirty[path] = None
        if self.compares:
            self.without_fingerprint[path] = None
        kept = []
        for finding in self.findings.get(path, ()):
            words = before[finding.start : finding.end]
            shifts = (shift for shift in (0, len(after) - len(before)) if finding.start + shift >= 0)
            shift = next((shift for shift in shifts if after.startswith(words, finding.start + shift)), None)
            if words and shift is not None:
                kept.append(finding._replace(start=finding.start + shift, end=finding.end + shift))
        # An empty list still says that an editor shows findings there, should the store go before the next check.
        if path in self.findings:
            self.findings[path] = kept

    def step(self, context_for: Callable[[str], Context]) -> str | None:
        """Renew one fingerprint or check one file. Returns the path of the file if one was checked."""
        store = self.store
        if self.without_fingerprint:
            path = self.without_fingerprint.popitem()[0]
            taken = fingerprint(store.entry(path), self.counts_mentions) if path in store.files else None
            self.dirty.update(dict.fromkeys(self.peers.update(path, taken)))
            return None
        path = self.dirty.popitem()[0]
        self.run(path, context_for)
        return path

    def run(self, path: str, context_for: Callable[[str], Context]) -> None:
        store = self.store
        self.dirty.pop(path, None)
        with store.recording() as recorded:
            rules = self._rules[store.layout.role(path)] if path in store.files else []
            rules = self._rules[store.entry(path).role_in_checks] if rules else []
            findings = run_rules(context_for(path), rules) if rules else []
        self.dependencies.record(path, recorded)
        self.findings.pop(path, None)
        if findings:
            self.findings[path] = findings
