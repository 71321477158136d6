"""Every rule, in the order of the manual. A rule is imported when it is first asked for, as the hook needs few."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from memls.model.layout import Layout

if TYPE_CHECKING:
    from memls.rules.rule import Rule

_HYGIENE = (
    "index-duplicate-row",
    "index-outdated-row",
    "stale",
    "outdated-answer",
    "duplicate",
    "contradiction",
    "orphan",
    "missing-see-also",
    "missing-page",
    "missing-rationale",
    "dead-evidence",
    "personal-data",
    "filler",
)
_NAMES = (
    "broken-link",
    "dangling-wikilink",
    "broken-anchor",
    "ambiguous-link",
    "undefined-reference",
    "link-to-retired",
    "index-dangling",
    "index-missing-entry",
    "index-over-budget",
    "invalid-frontmatter",
    "missing-field",
    "invalid-field",
    "duplicate-name",
    "convention-not-adopted",
    "hash-mismatch",
    "trust-exceeds-sources",
    "quarantined-source",
    "uncompiled-source",
    "injection-marker",
    "hidden-text",
    "secret",
    "store-structure",
    "invalid-config",
    "unreadable-file",
    "merge-conflict",
    "schema-drift",
    "private-store-tracked",
    *_HYGIENE,
)

_ADVICE = ("convention-not-adopted", "uncompiled-source", *_HYGIENE)


def advice_in(layout: Layout) -> list[str]:
    """The rules that report nothing above an info there, unless configuration raises them."""
    levels = dict(layout.levels) | {"index-over-budget": layout.budget.severity if layout.budget else "info"}
    return [*_ADVICE, *(name for name, level in levels.items() if level == "info")]


@cache
def _load(name: str) -> "Rule":
    """`broken-link` is the class `BrokenLink` in `broken_link.py`."""
    module = import_module("memls.rules." + name.replace("-", "_"))
    rule: Rule = getattr(module, name.title().replace("-", ""))()
    return rule


class _Catalogue(Mapping[str, "Rule"]):
    def __getitem__(self, name: str) -> "Rule":
        if name not in _NAMES:
            raise KeyError(name)
        return _load(name)

    def __iter__(self) -> Iterator[str]:
        return iter(_NAMES)

    def __len__(self) -> int:
        return len(_NAMES)


RULES: Mapping[str, "Rule"] = _Catalogue()
