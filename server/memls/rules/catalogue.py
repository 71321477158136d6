"""Every rule, and the page of the manual that is made from their docstrings."""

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
_INTRODUCTION = """\
# Rules

<!-- Made by `memls rule --format markdown`. Edit the rule's docstring, not this page. -->

An **error** is certainly wrong, a **warning** very likely wrong, an **info** worth a look. A *safety* rule cannot be
silenced by a comment or lowered by a repository; see [configuration](configuration.md). `memls check --fix` and
`source.fixAll` apply the safe fixes. `--unsafe-fixes` also applies the first of the others.

A rule whose default is `off` runs only if you name it in `--select` or give it a level in the configuration. One whose
default is `wikis` is on in a wiki, and off in any other store.

| Rule | Level | Default | Finds |
| --- | --- | --- | --- |
"""


def _load(name: str) -> Rule:
    """Import a rule by its name: `broken-link` is the class `BrokenLink` in `broken_link.py`."""
    module = import_module("memls.rules." + name.replace("-", "_"))
    rule: Rule = getattr(module, name.title().replace("-", ""))()
    return rule


RULES = {name: _load(name) for name in _NAMES}


def rules_manual(rules: list[Rule]) -> str:
    sections = (f"\n## {rule.name}\n\n{rule.explanation}\n" for rule in rules)
    return _INTRODUCTION + "".join(map(_row, rules)) + "".join(sections)


def _row(rule: Rule) -> str:
    level = f"{rule.level}, safety" if rule.safety else rule.level
    return f"| [`{rule.name}`](#{rule.name}) | {level} | {rule.default} | {rule.summary} |\n"
