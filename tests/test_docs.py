import runpy
from pathlib import Path

ROOT = Path(__file__).parent.parent
PAGES = sorted((ROOT / "docs").glob("*.md"))


def test_the_rules_page_is_made_from_the_rules(project):
    assert (ROOT / "docs/rules.md").read_text(encoding="utf-8") == project.run("rule --format markdown").out


def test_the_protocol_page_has_the_current_command_table():
    table = runpy.run_path(str(ROOT / "docs/protocol_table.py"))["command_table"]()
    page = (ROOT / "docs/protocol.md").read_text(encoding="utf-8")
    assert f"\n\n{table}\n" in page, "Run `python docs/protocol_table.py`."


def test_the_readme_and_the_manual_have_no_broken_link(project):
    # A copy in one folder, because memls does not check a README that lies outside every store.
    for path in (ROOT / "README.md", ROOT / "CHANGELOG.md", *PAGES):
        project.write({f"manual/{path.relative_to(ROOT).as_posix()}": path.read_text(encoding="utf-8")})
    project.write({f"manual/docs/images/{image.name}": "" for image in (ROOT / "docs/images").iterdir()})
    assert project.faults("--select broken-link,broken-anchor,undefined-reference manual") == []


def test_the_readme_leads_to_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in PAGES if f"(docs/{page.name})" not in readme] == []
