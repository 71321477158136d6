"""The rules, as the manual and the reports describe them."""

from collections.abc import Iterable
from functools import cache
from typing import TypedDict

from memls.model.errors import Refusal
from memls.model.finding import Severity
from memls.model.remedy import Remedy
from memls.rules.catalogue import RULES, rules_manual


class RuleInfo(TypedDict):
    name: str
    level: Severity
    safety: bool
    default: str
    """`on`, `off`, or `wikis` for a rule that is on only there."""
    summary: str
    explanation: str


def rule_names(only: Iterable[str] = ()) -> list[str]:
    """The names of all rules, or of those in `only`. An unknown name is refused."""
    names = [name.lower() for name in only]
    if unknown := next((name for name in names if name not in RULES), None):
        raise Refusal("not-found", f"There is no rule {unknown!r}.", Remedy("list the rules", command="rule"))
    return names or list(RULES)


@cache
def rule_info(name: str) -> RuleInfo:
    rule = RULES[name]
    return RuleInfo(
        name=name,
        level=rule.level,
        safety=rule.safety,
        default=rule.default,
        summary=rule.summary,
        explanation=rule.explanation,
    )


def manual_page(names: Iterable[str]) -> str:
    return rules_manual([RULES[name] for name in names])
