"""One run of `check`: the findings under some paths, ready to print, and their fixes."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime
from typing import NamedTuple

from memls.checking.checker import Checker
from memls.checking.fixing import fix_all, fixes_for
from memls.checking.running import line_digest
from memls.disk.writing.commit import pending
from memls.model.errors import Refusal
from memls.model.finding import Finding, Severity
from memls.model.plan import Plan
from memls.model.settings import Level
from memls.rules.catalogue import RULES
from memls.safety.secrets import mask_secrets
from memls.store.store import Store
from memls.text import paths
from memls.text.lines import line_at
from memls.workspace.pending import Pending
from memls.workspace.selection import located
from memls.workspace.workspace import Workspace

_WORTH_SHARING = 600


class Place(NamedTuple):
    path: str
    line: int
    message: str


class Report(NamedTuple):
    """A finding with positions from 1, in characters, and a path relative to the working folder."""

    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    rule: str
    severity: Severity
    message: str
    help: str
    fixable: bool
    excerpt: str
    """The finding's first line, with secrets masked."""
    digest: str
    related: tuple[Place, ...]


class Checkup:
    def __init__(
        self,
        folder: str,
        targets: Sequence[str],
        today: date | None,
        select: Sequence[str] = (),
        ignore: Sequence[str] = (),
        uses_cache: bool = True,
    ) -> None:
        if unknown := next((name for name in (*select, *ignore) if name not in RULES), None):
            raise Refusal(f"There is no rule {unknown!r}. `memls rule` lists them.")
        levels: dict[str, Level] = {name: "off" for name in RULES if (select and name not in select) or name in ignore}
        levels |= {name: RULES[name].level for name in select if RULES[name].for_wikis and name not in ignore}
        self.folder = folder
        named = [located(folder, target) for target in targets]
        self.targets = named or [folder]
        self.workspace = Workspace(self.targets, today, levels, named, uses_cache)

    def _start(self) -> None:
        for checker in self.workspace.checkers.values():
            if len(checker.dirty) >= _WORTH_SHARING:
                from memls.workspace.workers import check_in_parallel

                check_in_parallel(checker, self.workspace.host)

    def covers(self, path: str) -> bool:
        return any(paths.within(path, target) for target in self.targets)

    def interrupted(self) -> list[str]:
        return pending(store.root for store in self.workspace.stores)

    def fixes(self, unsafe: bool) -> Iterator[Pending]:
        def make(store: Store, now: datetime) -> Plan:
            checker = self.workspace.checkers[store.layout]
            return fix_all(
                checker, now, lambda finding: self.covers(finding.path), self.covers, unsafe, logged=True, surveyed=True
            )

        return (Pending(self.workspace, store.layout, make) for store in self.workspace.stores)

    def reports(self) -> list[Report]:
        by_file: dict[str, list[Finding]] = {}
        self._start()
        for finding in self.workspace.all_findings():
            # Faulty configuration above the paths still decides how they were read.
            governs = finding.rule == "invalid-config" and any(
                paths.within(t, paths.parent(finding.path)) for t in self.targets
            )
            if self.covers(finding.path) or (governs and paths.name(finding.path) == ".memls.toml"):
                by_file.setdefault(finding.path, []).append(finding)
        reports = [report for path, findings in by_file.items() for report in self._reports(path, findings)]
        self.workspace.save_caches()
        return reports

    def _reports(self, path: str, findings: list[Finding]) -> Iterator[Report]:
        lines = self.workspace.lines(path)
        masked = mask_secrets(lines.text)
        checker = self.workspace.checker_for(path) if paths.is_markdown(path) else None
        fixable = _fixable(checker, path, findings) if checker else [False] * len(findings)
        # Once per line: a long one can hold thousands of findings.
        quoted: dict[int, tuple[str, str]] = {}
        for finding, has_fix in zip(findings, fixable, strict=True):
            (line, column), (end_line, end_column) = lines.position(finding.start), lines.position(finding.end)
            if line not in quoted:
                quoted[line] = line_at(masked, finding.start), line_digest(lines.text, finding.start)
            yield Report(
                paths.relative(path, self.folder),
                line + 1,
                column + 1,
                end_line + 1,
                end_column + 1,
                finding.rule,
                finding.severity,
                finding.message,
                finding.help,
                fixable=has_fix,
                excerpt=quoted[line][0],
                digest=quoted[line][1],
                related=tuple(
                    Place(paths.relative(r.path, self.folder), self.workspace.related_line(r) + 1, r.message)
                    for r in finding.related
                ),
            )


def _fixable(checker: Checker, path: str, findings: list[Finding]) -> list[bool]:
    if len(checker.fixable.get(path, ())) != len(findings):
        base = checker.store.settings.base
        context = checker.context(path) if not (base and base.problem) else None
        checker.fixable[path] = [bool(context and any(fixes_for(context, each, unsafe=False))) for each in findings]
    return checker.fixable[path]
