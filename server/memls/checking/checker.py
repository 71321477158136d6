"""A store's findings, kept current: a change rechecks the files that asked about it, and no others."""

import logging
from collections.abc import Iterable, Iterator
from datetime import date

from memls.checking.suppression import unsuppressed
from memls.model.entry import Entry, digest
from memls.model.finding import SEVERITIES, Finding
from memls.rules.catalogue import RULES
from memls.rules.rule import EVERY_ROLE, LINKING_ROLES, Context, Rule
from memls.safety.secrets import find_secrets, mask_secrets
from memls.store.rows import listed_paths
from memls.store.store import Store
from memls.text import paths
from memls.text.lines import line_at

logger = logging.getLogger(__name__)

_LISTING = ""
"""Stands among the askers for the set of listed entries, which is derived like a file's findings."""


def line_digest(entry: Entry, offset: int) -> str:
    """How configuration names one finding that it accepts."""
    return digest(line_at(entry.text, offset).strip())


class Checker:
    def __init__(self, store: Store, today: date) -> None:
        self.store = store
        self.today = today
        self.findings: dict[str, list[Finding]] = {}
        self.dirty: dict[str, None] = dict.fromkeys(store.documents() or [store.front_page])
        """The files whose findings may be out of date."""
        self._asked: dict[str, set[str]] = {}
        self._askers: dict[str, set[str]] = {}
        self._listed: frozenset[str] | None = None
        self._listing_is_stale = True
        rules = [rule for rule in RULES.values() if self._is_on(rule)]
        self._rules = {role: [rule for rule in rules if role in rule.roles] for role in EVERY_ROLE}

    def _is_on(self, rule: Rule) -> bool:
        level = self.store.settings.levels.get(rule.name, rule.default_level)
        return level != "off" and not (rule.conventional and self.store.layout.links_only)

    def file_changed(self, path: str, exists: bool) -> None:
        self._invalidate(self.store.update(path, exists))
        if self.store.owns(path) and paths.is_markdown(path):
            self.dirty[path] = None
        if self.store.front_page not in self.store.files:
            self.dirty[self.store.front_page] = None

    def folder_changed(self, folder: str) -> None:
        """Whatever was asked about the folder or anything in it may have another answer now."""
        self.store.forget_outside()
        wanted = paths.nfc(folder)
        self._invalidate([key for key in self._askers if paths.within(paths.nfc(key.partition(":")[2]), wanted)])

    def outside_paths(self) -> set[str]:
        """The files beyond the store that findings depend on."""
        asked = (key.partition(":")[2] for key in self._askers if key.startswith(("path:", "text:", "anchors:")))
        return {path for path in asked if path not in self.store.files}

    def linking_to(self, path: str) -> set[str]:
        """The files that linked `path` when they were last checked."""
        return self._askers.get("link:" + path, set())

    def has_work(self) -> bool:
        return bool(self.dirty) or (self._listing_is_stale and self._listed is not None)

    def step(self, first: Iterable[str] = ()) -> str | None:
        """Recheck one file, one of `first` if any needs it. Returns its path."""
        path = next((path for path in first if path in self.dirty), None) or next(iter(self.dirty), None)
        if path is None:
            self._refresh_listing()
        else:
            self.check(path)
        return path

    def all_findings(self) -> list[Finding]:
        while self.has_work():
            self.step()
        return [finding for path in sorted(self.findings) for finding in self.findings[path]]

    def check(self, path: str) -> list[Finding]:
        store = self.store
        store.asked = asked = set[str]()
        if path in store.files:
            context = self.context(path)
            findings = self._run(context)
            if context.entry.role in LINKING_ROLES:
                asked.update("link:" + target for _, resolution in context.links for target in resolution.targets)
        elif path == store.front_page and store.host.listing(store.root):
            findings = self._run(self.context(path), [RULES["store-structure"]])
        else:
            findings = []
        self._record(path, asked)
        self.dirty.pop(path, None)
        if findings:
            self.findings[path] = findings
        else:
            self.findings.pop(path, None)
        return findings

    def context(self, path: str) -> Context:
        return Context(self.store, self.store.entry(path), self.today, self._is_listed)

    def _run(self, context: Context, rules: list[Rule] | None = None) -> list[Finding]:
        entry, settings = context.entry, self.store.settings
        if rules is None:
            rules = self._rules[entry.role]
            rules = [rule for rule in rules if rule.name == "unreadable-file"] if entry.unreadable else rules
        findings = [finding for rule in rules for finding in _guarded(rule, context)]
        if not findings:
            return findings
        findings = unsuppressed(entry, findings)
        if settings.accepted:
            findings = [f for f in findings if (f.rule, f.path, line_digest(entry, f.start)) not in settings.accepted]
        secrets = [entry.text[start:end] for start, end, _ in find_secrets(entry.text)]
        return sorted(
            (self._finished(finding, secrets) for finding in findings), key=lambda f: (f.start, f.end, f.rule)
        )

    def _finished(self, finding: Finding, secrets: list[str]) -> Finding:
        """Apply the configured level, and keep secrets out of whatever the message quotes."""
        level, default = self.store.settings.levels.get(finding.rule), RULES[finding.rule].level
        if level and level != "off":
            # A finding that its rule has softened (a marked row, a quoted phrase) is not raised with the rest.
            usual = self.store.layout.levels.get(finding.rule, default)
            is_softened = SEVERITIES.index(finding.severity) > SEVERITIES.index(usual)
            finding = finding._replace(
                severity=max(level, finding.severity, key=SEVERITIES.index) if is_softened else level
            )
        for secret in secrets:
            finding = finding._replace(
                message=finding.message.replace(secret, "***"), help=finding.help.replace(secret, "***")
            )
        return finding._replace(message=mask_secrets(finding.message)) if secrets else finding

    def _is_listed(self, path: str) -> bool:
        self._refresh_listing()
        self.store.asked.add("listed:" + path)
        return path in (self._listed or ())

    def _refresh_listing(self) -> None:
        if not self._listing_is_stale:
            return
        outer, self.store.asked = self.store.asked, set()
        listed = listed_paths(self.store)
        self._record(_LISTING, self.store.asked)
        self.store.asked = outer
        before, self._listed, self._listing_is_stale = self._listed, listed, False
        self._invalidate("listed:" + path for path in (listed ^ before if before is not None else ()))

    def _record(self, asker: str, asked: set[str]) -> None:
        before = self._asked.get(asker, set())
        for key in before - asked:
            self._askers[key].discard(asker)
            if not self._askers[key]:
                del self._askers[key]
        for key in asked - before:
            self._askers.setdefault(key, set()).add(asker)
        self._asked[asker] = asked
        self.store.asked = set()

    def _invalidate(self, keys: Iterable[str]) -> None:
        for key in keys:
            for asker in self._askers.get(key, ()):
                if asker == _LISTING:
                    self._listing_is_stale = True
                else:
                    self.dirty[asker] = None


def _guarded(rule: Rule, context: Context) -> Iterator[Finding]:
    """A fault in one rule costs no other rule or file, and is not passed off as a clean result."""
    try:
        yield from rule.check(context)
    except Exception as error:
        logger.debug("rule %s failed on %s", rule.name, context.entry.path, exc_info=True)
        message = f"memls could not finish this rule on this file ({type(error).__name__})"
        yield Finding(context.entry.path, 0, 0, rule.name, rule.level, message, "Report it as a bug", is_failure=True)
