from pathlib import Path

import memls.rules
from memls.hook.signs import may_be_memory
from memls.layouts import LAYOUTS
from memls.rules.catalogue import RULES


def test_every_rule_is_listed_under_its_own_name():
    modules = [path for path in Path(memls.rules.__file__).parent.glob("*.py") if "(Rule):" in path.read_text("utf-8")]
    assert {path.stem.replace("_", "-") for path in modules} == {rule.name for rule in RULES.values()} == set(RULES)


def test_a_name_from_a_comment_imports_nothing_but_a_rule():
    assert [RULES.get(name) for name in ("catalogue", "rule", "broken_link", "")] == [None] * 4


def test_the_hook_knows_the_markers_of_every_layout(tmp_path):
    for number, marker in enumerate(marker for layout in LAYOUTS.values() for marker in layout.markers):
        (folder := tmp_path / str(number)).mkdir()
        assert not may_be_memory(str(folder / "a.md"))
        (folder / marker).touch()
        assert may_be_memory(str(folder / "a.md")), marker


def test_the_list_of_rules_says_which_are_off_by_default(project):
    defaults = {rule["name"]: rule["default"] for rule in project.run("rule --format json").json}
    assert [defaults[name] for name in ("stale", "orphan", "filler")] == ["on", "wikis", "off"]
    assert project.run("rule").out.count("(off by default)") == list(defaults.values()).count("off")
    assert project.run("rule orphan").out.startswith("orphan (info, on by default only in wikis)")
