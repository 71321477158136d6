"""Turning the fixes of findings into Plans, without those that do harm."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from memls.changes.content import in_manual_notes, log_event
from memls.changes.draft import Draft
from memls.checking.checker import Checker
from memls.model.errors import Refusal
from memls.model.finding import Finding, new_findings
from memls.model.plan import Create, Move, Plan, Rewrite
from memls.model.records import Event
from memls.rules.catalogue import RULES
from memls.rules.rule import Context, Fix, Rule
from memls.store.index.budget import lines_past_limit
from memls.store.store import Store
from memls.text import paths
from memls.text.edits import Edit
from memls.text.lines import BOM
from memls.text.patterns import regex
from memls.text.prose import count_with_noun
from memls.trust.cascade import finish
from memls.trust.lineage import tracks_trust

_DEPENDS_ON_PLACE = regex(r"\A[\d#]|[\r\n]")
_MOST_ROUNDS = 500
_MOST_TRIES = 3
_FEW_FINDINGS = 60
"""With up to this many findings, rows for one place are added in separate rounds, so that each is sorted in."""


_Key = tuple[str, str, str]
"""What identifies a finding from one round to the next, while its offsets change."""


class _Planned(NamedTuple):
    key: _Key
    plan: Plan
    must_be_safe: bool


def fixes_for(context: Context, finding: Finding, unsafe: bool = True) -> Iterator[Fix]:
    """The fixes that may be offered for a finding, the likeliest first."""
    rule = RULES[finding.rule]
    store, entry = context.store, context.entry
    is_beyond_store = entry.path not in store.files and entry.path != store.front_page
    if is_beyond_store or (entry.role == "source" and finding.rule != "secret" and not _may_fix_header(context, rule)):
        return
    if finding.is_failure or (not rule.about_file and in_manual_notes(context.entry.text, finding.start)):
        return
    if safe := rule.safe_fix(context, finding):
        yield safe
    if unsafe:
        yield from rule.other_fixes(context, finding)


def _may_fix_header(context: Context, rule: Rule) -> bool:
    """Whether a finding on a raw source may be fixed.

    One about the whole store may, since its fix leaves the source alone.
    """
    return rule.name == "store-structure" or tracks_trust(context.store, context.entry)


def plan_fix(store: Store, fix: Fix, now: datetime) -> Plan | None:
    """The Plan of one fix, or None if it cannot be made, say because of Manual Notes or broken frontmatter."""
    try:
        plan = plan_or_refuse(store, fix, now)
    except Refusal:
        return None
    return plan if plan.steps else None


def plan_or_refuse(store: Store, fix: Fix, now: datetime) -> Plan:
    draft = Draft(store, now)
    with draft.keeping_ages():
        fix.apply(draft)
        _keep_unterminated(draft)
    if _alters_source(draft) and not fix.redacts:
        raise Refusal("protected", "That fix would change the text of a raw source. Edit it yourself.")
    return finish(draft, fix.title)


def _keep_unterminated(draft: Draft) -> None:
    """Keep a file without a final newline so, when its last line is removed or a block is added after it."""
    store = draft.original
    for step in draft.steps():
        if isinstance(step, Rewrite) and paths.is_markdown(step.path) and store.layout.role(step.path) != "log":
            before, after = store.entry(step.path).text.lstrip(BOM), draft.text(step.path)
            if before[-1:] not in "\r\n" and after.endswith(("\r", "\n")):
                draft.edit(step.path, [Edit(len(after.rstrip("\r\n")), len(after), "")])


class FixOptions(NamedTuple):
    writable: Callable[[str], bool] = lambda path: True
    unsafe: bool = False
    """Without it, a fix that turns out to do harm is left out."""
    logged: bool = False
    only: list[str] | None = None
    """With these files, no other file's findings are looked at."""
    store_wide: bool = False
    wants_infos: bool = True
    chosen: Callable[[Finding, str, str], bool] = lambda finding, text, title: True
    """It has the last word on each fix, given its file's text and its title."""


def fix_all(checker: Checker, now: datetime, wanted: Callable[[Finding], bool], options: FixOptions) -> Plan:
    """Apply fixes in rounds until none is left."""
    total = Draft(checker.store, now)

    def check(store: Store) -> tuple[Checker, list[Finding]]:
        fresh = checker if store is checker.store and store is total.original else Checker(store, checker.now)
        if options.only is not None:
            return fresh, _check(fresh, options.only)
        return fresh, fresh.all_findings(options.store_wide, options.wants_infos)

    def is_open(path: str) -> bool:
        """Whether a fix may write `path`. Only Markdown is read back, so any other file is written only once."""
        return options.writable(path) and (paths.is_markdown(path) or path not in total.texts)

    current, known = check(checker.store)
    found, fixed = sum(map(wanted, known)), 0
    tries: Counter[_Key] = Counter()
    for _ in range(_MOST_ROUNDS):
        open_findings = [finding for finding in known if wanted(finding) and tries[_key(finding)] < _MOST_TRIES]
        planned = _one_round(current, now, open_findings, options._replace(writable=is_open))
        if not planned:
            break
        kept, checked = _harmless_prefix(current.store, known, planned, now, check)
        tries.update({fix.key for fix in kept})
        for harmful in planned[len(kept) : len(kept) + 1]:
            tries[harmful.key] = _MOST_TRIES
            name = total.original.display(harmful.key[0])
            total.note(f"Left out “{harmful.plan.title}” for {name}, because that would cause another fault.")
        if checked:
            replay(total, *(fix.plan for fix in kept))
            (current, known), fixed = checked, fixed + len(kept)
    log = total.original.layout.log
    if options.logged and fixed and log and options.writable(log):
        # llm-mem's format has "issues" for any number.
        log_event(total, Event("lint", f"{max(found, fixed)} issues found, {fixed} auto-fixed"))
    return total.plan(f"Fix {count_with_noun(fixed, 'finding')}", result={"fixed": fixed})


def _key(finding: Finding) -> _Key:
    return finding.path, finding.rule, finding.message


def _one_round(checker: Checker, now: datetime, findings: list[Finding], options: FixOptions) -> list[_Planned]:
    """The first workable fix of each finding, all planned against the same state, without those that clash."""
    batch, planned = _Batch(in_bulk=len(findings) > _FEW_FINDINGS), list[_Planned]()
    context_of = lru_cache(maxsize=1)(checker.context)
    for finding in sorted(findings, key=lambda found: RULES[found.rule].fixed_last):
        context = context_of(finding.path)
        if RULES[finding.rule].fixed_last and planned and not RULES[planned[0].key[1]].fixed_last:
            break
        for fix in fixes_for(context, finding, options.unsafe):
            plan = None if fix.needs_choice else plan_fix(checker.store, fix, now)
            if plan and all(map(options.writable, plan.paths)):
                if options.chosen(finding, context.entry.text, plan.title) and batch.take(plan):
                    planned.append(_Planned(_key(finding), plan, fix.safe and not options.unsafe))
                break
    return planned


def _harmless_prefix(
    store: Store,
    known: list[Finding],
    planned: list[_Planned],
    now: datetime,
    check: Callable[[Store], tuple[Checker, list[Finding]]],
) -> tuple[list[_Planned], tuple[Checker, list[Finding]] | None]:
    """The fixes before the first that does harm, found by bisection, and the store's findings once they are made."""
    good, bad, size, outcome = 0, len(planned) + 1, len(planned), None
    while size > good:
        trial = Draft(store, now)
        replay(trial, *(fix.plan for fix in planned[:size]))
        checked = check(trial.store)
        if planned[0].must_be_safe and _does_harm(store, known, trial.store, checked[1]):
            bad = size
        else:
            good, outcome = size, checked
        size = (good + bad) // 2
    return planned[:good], outcome


def replay(draft: Draft, *plans: Plan) -> None:
    """Apply Plans that were all made against `draft.store` and do not clash. They have already updated trust."""
    edits: dict[str, list[Edit]] = {}
    for plan in plans:
        draft.roots += [root for root in plan.roots if root not in draft.roots]
        draft.notes += [note for note in plan.notes if note not in draft.notes]
        for step in plan.steps:
            if isinstance(step, Create):
                draft.create(step.path, step.text, step.copy_of)
            elif isinstance(step, Move):
                draft.move(step.path, step.to)
            elif isinstance(step, Rewrite):
                edits.setdefault(step.path, []).extend(step.edits)
            else:
                draft.delete(step.path)
    with draft.keeping_ages():
        for path, file_edits in edits.items():
            draft.edit(path, file_edits)


def _check(checker: Checker, files: list[str]) -> list[Finding]:
    return [finding for path in files if paths.is_markdown(path) for finding in checker.check(path)]


class _Batch:
    """The fixes of one round, all planned against the same state, that do not get in each other's way."""

    def __init__(self, in_bulk: bool) -> None:
        self.in_bulk = in_bulk
        self._edits: dict[str, list[Edit]] = {}
        self._whole: set[str] = set()
        self._closed = False

    def take(self, plan: Plan) -> bool:
        moves = any(isinstance(step, Move) for step in plan.steps)
        if self._closed or (moves and (self._whole or self._edits)) or not self._whole.isdisjoint(plan.paths):
            return False
        rewrites = [step for step in plan.steps if isinstance(step, Rewrite)]
        if any(
            _clash(a, b, self.in_bulk) for step in rewrites for a in step.edits for b in self._edits.get(step.path, ())
        ):
            return False
        self._whole.update(step.path for step in plan.steps if not isinstance(step, Rewrite))
        self._closed = moves
        for step in rewrites:
            self._edits.setdefault(step.path, []).extend(step.edits)
        return True


def _clash(first: Edit, second: Edit, in_bulk: bool) -> bool:
    """Whether two edits cannot be made in one round.

    Edits that touch clash, except that in bulk several unnumbered single lines may be added at one place.
    """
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


def _alters_source(draft: Draft) -> bool:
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


def _does_harm(before: Store, known: Iterable[Finding], after: Store, found: Iterable[Finding]) -> bool:
    """Whether a change adds an error or a warning, or pushes a line of the index past what an agent loads."""
    faults = (finding for finding in found if finding.severity != "info")
    if any(new_findings(known, faults, lambda finding: (finding.path, finding.rule, finding.severity))):
        return True
    budget = before.layout.budget
    return budget is not None and budget.severity != "info" and lines_past_limit(after) > lines_past_limit(before)
