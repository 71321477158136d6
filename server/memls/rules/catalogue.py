"""Every rule, in the order of the manual."""

from importlib import import_module

from memls.rules.rule import Rule

_NAMES = (
    "broken-link",
    "dangling-wikilink",
    "broken-anchor",
    "ambiguous-link",
    "undefined-reference",
    "link-to-retired",
    "broken-import",
    "never-loaded",
    "code-drift",
    "index-dangling",
    "index-missing-entry",
    "index-over-budget",
    "invalid-frontmatter",
    "empty-note",
    "missing-field",
    "invalid-field",
    "duplicate-name",
    "convention-not-adopted",
    "hash-mismatch",
    "trust-exceeds-sources",
    "quarantined-source",
    "uncompiled-source",
    "injection-marker",
    "suspicious-instruction",
    "hidden-text",
    "secret",
    "store-structure",
    "invalid-config",
    "unreadable-file",
    "merge-conflict",
    "schema-drift",
    "private-store-tracked",
    "index-duplicate-row",
    "index-outdated-row",
    "index-holds-body",
    "stale",
    "retired-in-prose",
    "relative-date",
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


def _load(name: str) -> Rule:
    """Import a rule by its name: `broken-link` is the class `BrokenLink` in `broken_link.py`."""
    module = import_module("memls.rules." + name.replace("-", "_"))
    rule: Rule = getattr(module, name.title().replace("-", ""))()
    return rule


RULES = {name: _load(name) for name in _NAMES}
