"""What looks like a fault, and is how real stores are meant to be."""

import pytest

from support.stores import AGENT, LOOSE_WIKI

NOTE = "memory/release.md"


@pytest.mark.parametrize(
    ("target", "severity"),
    [
        ("../harbour-site/src/map.ts", "info"),
        ("../src/gone.py", "error"),
        ("../tools/seed.py", "error"),
        ("../gone.md", "error"),
    ],
)
def test_a_link_into_a_folder_that_the_project_never_had_may_mean_another_repository(project, target, severity):
    project.commit(AGENT | {"src/app.py": "PORT = 1\n", "tools/seed.py": "SEED = 2\n"})
    project.append(NOTE, f"\nSee [it]({target}).\n").commit({"tools/seed.py": None})
    (project.root / "tools").rmdir()
    assert [found["severity"] for found in project.check("--select broken-link")] == [severity]


def test_a_dead_link_in_an_archive_is_an_info_and_a_placeholder_is_none(project):
    text = "# Old\n\n> Archived: The newer guide has replaced this page.\n\nSee [a](gone.md) and [b](topic/foo.md).\n"
    project.write(LOOSE_WIKI | {"wiki/archive/old.md": text})
    assert project.faults() == []
    assert project.infos("broken-link") == ["wiki/archive/old.md:5"]


def test_a_file_about_the_store_needs_no_fields_though_it_has_an_empty_one(project):
    project.write(AGENT | {"memory/LAST_SESSION.md": '---\nname: ""\n---\n# Last session\n\nWe fired the kiln.\n'})
    assert project.faults() == []


def test_a_table_of_contents_among_the_sources_needs_no_article(project):
    rows = "".join(f"- [[talk-{n}]]\n" for n in range(4))
    project.write(LOOSE_WIKI)
    before = project.infos("uncompiled-source")
    project.write({"raw/people.md": f"# People\n\n{rows}", "raw/talk.md": "# Talk\n\nOne.\nTwo.\n- [[people]]\n"})
    assert set(project.infos("uncompiled-source")) - set(before) == {"raw/talk.md:1"}


@pytest.mark.parametrize(("linked", "orphans"), [(2, 0), (11, 1)])
def test_an_orphan_is_no_news_in_a_large_folder_where_most_pages_are(project, linked, orphans):
    talks = {f"wiki/talks/talk-{n}.md": f"# Talk {n}\n\nWhat was said.\n" for n in range(12)}
    guide = "# Guide\n\n" + "".join(f"They said so in [[talk-{n}]].\n" for n in range(linked))
    project.write(LOOSE_WIKI | talks | {"wiki/guide.md": guide, "wiki/SCHEMA.md": "# Schema\n\nOne page each.\n"})
    found = project.infos("orphan")
    assert sum("talks/" in place for place in found) == orphans and "wiki/SCHEMA.md:1" not in found


@pytest.mark.parametrize(
    ("line", "count"), [("Run it today and run it again next month: same output.", 0), ("It ends next month.", 1)]
)
def test_today_and_again_later_names_no_date(project, line, count):
    assert len(project.write(AGENT).append(NOTE, f"\n{line}\n").infos("relative-date")) == count
