"""Running rules on one file, with suppression and configuration applied to what they find."""

import logging
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator

from memls.model.entry import Entry, Role, digest
from memls.model.finding import SEVERITIES, Finding
from memls.model.settings import Baseline
from memls.rules.catalogue import RULES
from memls.rules.rule import EVERY_ROLE, Context, Rule
from memls.safety.secrets import mask_secrets
from memls.store.authorship import is_skill_material, is_vendored_or_generated
from memls.store.store import Store
from memls.text.lines import line_at, line_end, line_start
from memls.text.patterns import regex

logger = logging.getLogger(__name__)

_COMMENT = regex(
    r"<!--\s*memls:\s*ignore(-file)?\s+([\w\s,-]{1,500}?)\s*(?:(?:--\s|:|\()[^<>]{0,500})?-->", re.IGNORECASE
)
"""`<!-- memls: ignore RULE, … -->` for one line, and `<!-- memls: ignore-file RULE, … -->`."""
_SPACE = regex(r"\s*")
_ABOUT_REFERENCES = ("broken-link", "broken-anchor", "undefined-reference", "code-drift", "dead-evidence")
"""The rules that hold what a text refers to against the project."""


def line_digest(text: str, offset: int) -> str:
    """The digest of the line at `offset`, by which configuration names a finding that it accepts."""
    return digest(line_at(text, offset).strip())


def rules_by_role(store: Store, is_store_wide: bool, compares: bool = False) -> dict[Role, list[Rule]]:
    wanted = (rule for rule in RULES.values() if store.settings.levels.get(rule.name) != "off")
    wanted = (rule for rule in wanted if rule.compares == compares)
    rules = [rule for rule in wanted if rule.is_store_wide == is_store_wide and _applies(store, rule)]
    return {role: [rule for rule in rules if role in rule.roles] for role in EVERY_ROLE}


def _applies(store: Store, rule: Rule) -> bool:
    is_off = not rule.is_on or (rule.for_wikis and not store.layout.is_wiki)
    is_unasked = is_off and rule.name not in store.settings.levels
    return not is_unasked and not (rule.conventional and store.layout.links_only)


def run_rules(context: Context, rules: list[Rule]) -> list[Finding]:
    entry, settings = context.entry, context.store.settings
    if entry.unreadable and entry.path in context.store.files:
        rules = [rule for rule in rules if rule.name == "unreadable-file"]
    if entry.facts.is_excluded:
        rules = [rule for rule in rules if rule.safety and _is_read_by_agent(context)]
    elif is_skill_material(context.store, entry.path):
        rules = [rule for rule in rules if rule.name not in _ABOUT_REFERENCES]
    findings: list[Finding] = []
    for rule in rules:
        try:
            findings += rule.check(context)
        except Exception as error:
            # A fault in one rule costs no other rule or file, and is not passed off as a clean result.
            logger.debug("rule %s failed on %s", rule.name, entry.path, exc_info=True)
            message = f"memls could not finish this rule on this file ({type(error).__name__})"
            findings.append(
                Finding(entry.path, 0, 0, rule.name, rule.level, message, "Report it as a bug", is_failure=True)
            )
    if not findings:
        return findings
    findings = [
        finding
        for finding in _unsuppressed(entry, findings)
        if not (finding.rule in _ABOUT_REFERENCES and is_vendored_or_generated(context.store, entry, finding.start))
    ]
    if settings.accepted:
        findings = [f for f in findings if (f.rule, f.path, line_digest(entry.text, f.start)) not in settings.accepted]
    if settings.baseline:
        findings = list(_beyond_baseline(context, settings.baseline, findings))
    return list(_without_secrets(entry, [_with_configured_level(context.store, finding) for finding in findings]))


def _is_read_by_agent(context: Context) -> bool:
    """Whether an agent is sent to read this file. Without an index, it reads them all."""
    store, path = context.store, context.entry.path
    return store.layout.index is None or path in store.settings.instructions or context.is_listed(path)


def baseline_digest(text: str, finding: Finding) -> str:
    """The digest by which a baseline identifies a finding: of its line and the words it marks, not its position.

    `text` has its secrets masked, because a digest can confirm a guess. Drift goes by its claim.
    """
    if finding.subject:
        return digest(finding.subject)[:16]
    return digest(f"{line_at(text, finding.start).strip()}\n{text[finding.start : finding.end].split()}")[:16]


def _beyond_baseline(context: Context, baseline: Baseline, findings: list[Finding]) -> Iterator[Finding]:
    entry = context.entry
    text = mask_secrets(entry.text) if entry.secrets else entry.text
    seen: Counter[tuple[str, str, str]] = Counter()
    for finding in findings:
        seen[key := (finding.path, finding.rule, baseline_digest(text, finding))] += 1
        is_protected = RULES[finding.rule].safety and not baseline.is_users_own and _is_read_by_agent(context)
        # One record of a claim covers each mention of it.
        if is_protected or (1 if finding.subject else seen[key]) > baseline.counts.get(key, 0):
            yield finding


def _with_configured_level(store: Store, finding: Finding) -> Finding:
    level = store.settings.levels.get(finding.rule)
    if level is None or level == "off":
        return finding
    # A finding that its rule has softened (a marked row, a quoted phrase) is not raised with the rest.
    usual = store.layout.levels.get(finding.rule, RULES[finding.rule].level)
    is_softened = SEVERITIES.index(finding.severity) > SEVERITIES.index(usual)
    return finding._replace(severity=max(level, finding.severity, key=SEVERITIES.index) if is_softened else level)


def _without_secrets(entry: Entry, findings: list[Finding]) -> Iterator[Finding]:
    """Mask the entry's secrets in the findings, whose messages may quote the file."""
    secrets = {entry.text[start:end] for start, end, _ in entry.secrets}
    for finding in findings:
        message, help = finding.message, finding.help
        if finding.rule != "secret":
            for secret in secrets:
                message, help = message.replace(secret, "***"), help.replace(secret, "***")
        yield finding._replace(message=mask_secrets(message), help=help) if secrets else finding


def _unsuppressed(entry: Entry, findings: list[Finding]) -> list[Finding]:
    """The findings that no comment covers.

    A comment after text covers its own line, and one on a line of its own covers the next line that has text.
    """
    text = entry.text
    if "<!--" not in text:
        return findings
    covered: dict[str, list[tuple[int, int]]] = {}
    for comment in _COMMENT.finditer(text):
        if entry.document.in_code(comment.start()):
            continue
        start, end = line_start(text, comment.start()), line_end(text, comment.end())
        if not (text[start : comment.start()] + text[comment.end() : end]).strip(" \t>") and (
            gap := _SPACE.match(text, end)
        ):
            while stacked := _COMMENT.match(text, gap.end()):
                gap = _SPACE.match(text, stacked.end()) or gap
            end = line_end(text, gap.end())
        for name in re.split(r"[\s,]+", comment[2].lower()):
            if (rule := RULES.get(name)) and not rule.safety:
                covered.setdefault(name, []).append((0, len(text)) if comment[1] or rule.about_file else (start, end))
    for spans in covered.values():
        spans.sort(key=lambda span: span[1])
        for n in reversed(range(len(spans) - 1)):
            # Each span takes the earliest start of those that end later, so that one look-up decides.
            spans[n] = min(spans[n][0], spans[n + 1][0]), spans[n][1]
    return [f for f in findings if not _covers(covered.get(f.rule, []), f.start)]


def _covers(spans: list[tuple[int, int]], offset: int) -> bool:
    position = bisect_left(spans, offset, key=lambda span: span[1])
    return position < len(spans) and spans[position][0] <= offset
