"""The rules, as the manual and the reports describe them."""

from collections.abc import Iterable

from memls.model.errors import Refusal
from memls.model.remedy import Remedy
from memls.rules.catalogue import RULES, rules_manual
from memls.rules.rule import Rule


def rule_names(only: Iterable[str] = ()) -> list[str]:
    """The names of all rules, or of those in `only`. An unknown name is refused."""
    names = [name.lower() for name in only]
    if unknown := next((name for name in names if name not in RULES), None):
        raise Refusal("not-found", f"There is no rule {unknown!r}.", Remedy("list the rules", command="rule"))
    return names or list(RULES)


def rule_named(name: str) -> Rule:
    return RULES[name]


def manual_page(names: Iterable[str]) -> str:
    return rules_manual([RULES[name] for name in names])
