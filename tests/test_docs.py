from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_the_rules_page_is_made_from_the_rules(project):
    assert (ROOT / "docs/rules.md").read_text(encoding="utf-8") == project.run("rule --format markdown").out


def test_the_manual_has_no_broken_link(project):
    links = "--select broken-link,broken-anchor,undefined-reference"
    assert project.faults(f"{links} {ROOT / 'docs'}") == []
