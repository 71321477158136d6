from pathlib import Path

import memls.rules
from memls.layouts import LAYOUTS
from memls.layouts.agent import Agent
from memls.rules.catalogue import RULES, advice_in


def test_every_rule_is_listed_under_its_own_name():
    modules = [path for path in Path(memls.rules.__file__).parent.glob("*.py") if "(Rule):" in path.read_text("utf-8")]
    assert {path.stem.replace("_", "-") for path in modules} == {rule.name for rule in RULES.values()} == set(RULES)


def test_a_name_from_a_comment_imports_nothing_but_a_rule():
    assert [RULES.get(name) for name in ("catalogue", "rule", "broken_link", "")] == [None] * 4


def test_the_rules_that_the_hook_skips_are_those_that_give_infos():
    assert set(advice_in(Agent("/", "/", ()))) == {name for name, rule in RULES.items() if rule.level == "info"}
    for layout in (kind("/", "/", ()) for kind in LAYOUTS.values()):
        assert all(layout.levels.get(name, "info") == "info" for name in advice_in(layout))
