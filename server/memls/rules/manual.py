"""The rules' page of the manual, made from their docstrings."""

from memls.rules.rule import Rule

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


def rules_manual(rules: list[Rule]) -> str:
    sections = (f"\n## {rule.name}\n\n{rule.explanation}\n" for rule in rules)
    return _INTRODUCTION + "".join(map(_row, rules)) + "".join(sections)


def _row(rule: Rule) -> str:
    level = f"{rule.level}, safety" if rule.safety else rule.level
    return f"| [`{rule.name}`](#{rule.name}) | {level} | {rule.default} | {rule.summary} |\n"
