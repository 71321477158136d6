"""From findings to Plans."""

from collections import Counter
from collections.abc import Callable, Iterator
from datetime import datetime

from memls.changes.content import in_manual_notes, log_event
from memls.changes.draft import Draft
from memls.changes.trust import finish
from memls.checking.checker import Checker
from memls.model.errors import Refusal
from memls.model.finding import Finding
from memls.model.plan import Create, Move, Plan, Rewrite
from memls.model.records import Event
from memls.rules.catalogue import RULES
from memls.rules.rule import Context, Fix
from memls.store.store import Store
from memls.text import paths
from memls.text.edits import Edit
from memls.text.lines import BOM
from memls.text.patterns import deferred
from memls.text.prose import counted

_DEPENDS_ON_PLACE = deferred(r"\A[\d#]|[\r\n]")
_MOST_ROUNDS = 500
_FEW_FINDINGS = 60
"""Up to this many, rows that belong at one place go in a round apart, so that each is placed among the last."""


def fixes_for(context: Context, finding: Finding, unsafe: bool = True) -> Iterator[Fix]:
    """The likeliest first."""
    rule = RULES[finding.rule]
    if finding.is_failure or (not rule.about_file and in_manual_notes(context.entry.text, finding.start)):
        return
    if safe := rule.safe_fix(context, finding):
        yield safe
    if unsafe:
        yield from rule.other_fixes(context, finding)


def plan_fix(store: Store, fix: Fix, now: datetime) -> Plan | None:
    """None if the fix cannot be made, say because of Manual Notes or broken frontmatter."""
    draft = Draft(store, now)
    try:
        fix.apply(draft)
        _keep_unterminated(draft)
        plan = finish(draft, fix.title)
    except Refusal:
        return None
    return plan if plan.steps else None


def _keep_unterminated(draft: Draft) -> None:
    """A file without a final newline stays so when its last line is removed or a block is added after it."""
    store = draft.original
    for step in draft.steps():
        if isinstance(step, Rewrite) and paths.is_markdown(step.path) and store.layout.role(step.path) != "log":
            before, after = store.entry(step.path).text.lstrip(BOM), draft.text(step.path)
            if before[-1:] not in "\r\n" and after.endswith(("\r", "\n")):
                draft.edit(step.path, [Edit(len(after.rstrip("\r\n")), len(after), "")])


def fix_all(
    checker: Checker,
    now: datetime,
    wanted: Callable[[Finding], bool],
    writable: Callable[[str], bool] = lambda path: True,
    unsafe: bool = False,
    logged: bool = False,
    only: list[str] | None = None,
    surveyed: bool = False,
    chosen: Callable[[Finding, str, str], bool] = lambda finding, text, title: True,
) -> Plan:
    """Apply fixes in rounds until none is left.

    With `only`, no other file's findings are looked at. `chosen` has the last word on each fix, given its file's
    text and its title.
    """
    total = Draft(checker.store, now)
    found = [f for f in (checker.all_findings(surveyed) if only is None else _check(checker, only)) if wanted(f)]
    findings, fixed, is_full_pass = found, 0, True
    tried: Counter[tuple[str, str, str]] = Counter()

    def is_open(path: str) -> bool:
        """Only Markdown is read back as fixed, so any other file (`.gitignore`) is written once."""
        return writable(path) and (paths.is_markdown(path) or path not in total.texts)

    for _ in range(_MOST_ROUNDS):
        batch = _Batch(in_bulk=len(findings) > _FEW_FINDINGS)
        findings = sorted(findings, key=lambda finding: RULES[finding.rule].fixed_last)
        has_earlier = False
        for context, finding in _with_contexts(checker, findings):
            if has_earlier and RULES[finding.rule].fixed_last:
                break
            key = (finding.path, finding.rule, finding.message)
            plans = (
                plan_fix(checker.store, fix, now) for fix in fixes_for(context, finding, unsafe) if not fix.needs_choice
            )
            plan = (
                next((plan for plan in plans if plan and all(map(is_open, plan.paths))), None)
                if tried[key] < 3
                else None
            )
            if plan and chosen(finding, context.entry.text, plan.title) and batch.take(plan):
                batch.keys.add(key)
                has_earlier = not RULES[finding.rule].fixed_last
        if not batch.keys and is_full_pass:
            break
        batch.apply(total)
        tried.update(batch.keys)
        fixed += batch.count
        # Recheck what was in play; once that is quiet, everything, since a fix can uncover a fault elsewhere.
        checker = Checker(total.store, checker.today)
        is_full_pass = not batch.keys or only is not None
        scope = only or (None if is_full_pass else sorted({finding.path for finding in findings} | batch.touched))
        findings = [
            f for f in (checker.all_findings(surveyed) if scope is None else _check(checker, scope)) if wanted(f)
        ]
    log = total.original.layout.log
    if logged and fixed and log and writable(log):
        log_event(total, Event("lint", f"{max(len(found), fixed)} issues found, {fixed} auto-fixed"))
    return total.plan(f"Fix {counted(fixed, 'finding')}", result={"fixed": fixed})


def replay(draft: Draft, plan: Plan) -> None:
    """Carry a Plan that was made against `draft.store` into `draft`. It has settled trust itself."""
    batch = _Batch(in_bulk=True)
    batch.take(plan)
    batch.apply(draft)


def _check(checker: Checker, files: list[str]) -> list[Finding]:
    return [finding for path in files if paths.is_markdown(path) for finding in checker.check(path)]


def _with_contexts(checker: Checker, findings: list[Finding]) -> Iterator[tuple[Context, Finding]]:
    context = None
    for finding in findings:
        if context is None or context.entry.path != finding.path:
            context = checker.context(finding.path)
        yield context, finding


class _Batch:
    """The fixes of one round, all planned against the same state, that do not get in each other's way."""

    def __init__(self, in_bulk: bool) -> None:
        self.in_bulk = in_bulk
        self.plans: list[Plan] = []
        self.keys: set[tuple[str, str, str]] = set()
        self.touched: set[str] = set()
        self._edits: dict[str, list[Edit]] = {}
        self._whole: set[str] = set()
        self._closed = False

    @property
    def count(self) -> int:
        return len(self.plans)

    def take(self, plan: Plan) -> bool:
        moves = any(isinstance(step, Move) for step in plan.steps)
        if self._closed or (moves and self.plans) or not self._whole.isdisjoint(plan.paths):
            return False
        rewrites = [step for step in plan.steps if isinstance(step, Rewrite)]
        if any(
            _clash(a, b, self.in_bulk) for step in rewrites for a in step.edits for b in self._edits.get(step.path, ())
        ):
            return False
        self.plans.append(plan)
        self.touched.update(plan.paths)
        self._whole.update(step.path for step in plan.steps if not isinstance(step, Rewrite))
        self._closed = moves
        for step in rewrites:
            self._edits.setdefault(step.path, []).extend(step.edits)
        return True

    def apply(self, draft: Draft) -> None:
        for plan in self.plans:
            draft.roots += [root for root in plan.roots if root not in draft.roots]
            draft.notes += [note for note in plan.notes if note not in draft.notes]
            for step in plan.steps:
                if isinstance(step, Create):
                    draft.create(step.path, step.text)
                elif isinstance(step, Move):
                    draft.move(step.path, step.to)
                elif not isinstance(step, Rewrite):
                    draft.delete(step.path)
        for path, edits in self._edits.items():
            draft.edit(path, edits)


def _clash(first: Edit, second: Edit, in_bulk: bool) -> bool:
    """Edits that touch get in each other's way, except, in bulk, unnumbered single lines added at one place."""
    if first.end < second.start or second.end < first.start:
        return False
    if first.start == first.end == second.start == second.end:
        lines = (first.text.strip(), second.text.strip())
        return not in_bulk or lines[0] == lines[1] or any(_DEPENDS_ON_PLACE.search(line) for line in lines)
    return (
        first.start == first.end
        or second.start == second.end
        or (first.end > second.start and second.end > first.start)
    )
