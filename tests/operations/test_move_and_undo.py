import pytest

from support.stores import AGENT, CONCEPT, LINKED, SCOPE, STORES


@pytest.mark.parametrize("layout", STORES)
def test_a_renamed_entry_keeps_its_links_and_undo_restores_it(project, layout):
    old, linking = LINKED[layout]
    before = project.write(STORES[layout]).snapshot()
    project.do(["move", old, old.replace(".md", "-b.md")])
    assert old.rpartition("/")[2].replace(".md", "-b") in project.read(linking) and project.faults() == []
    project.do("undo")
    assert project.snapshot() == before


def test_a_folder_moves_whole_with_links_in_both_directions(project):
    project.write(CONCEPT | {"memory/mail/flow.png": b"\x89PNG\xff"})
    project.append("memory/mail/relay.md", "\n![flow](flow.png), [form](../web/signup.md)\n")
    project.do("move memory/mail memory/ops/post")
    assert project.read("memory/ops/post/relay.md").endswith("![flow](flow.png), [form](../../web/signup.md)\n")
    assert "(../ops/post/postfix.md)" in project.read("memory/web/signup.md")
    assert project.snapshot()["memory/ops/post/flow.png"] == b"\x89PNG\xff"
    assert not (project.root / "memory/mail").exists() and project.faults() == []


@pytest.mark.parametrize(
    ("new", "cause"),
    [
        ("memory/garden/entries/2026-11-02-BEANS.md", "never overwrites"),
        ("out.md", "outside the store"),
        ("memory/garden/archive/x.md", "another kind"),
        ("memory/garden/entries/a b.md", "plainer name"),
    ],
)
def test_a_move_that_would_do_harm_is_refused(project, new, cause):
    assert cause in project.write(SCOPE).refused(["move", LINKED["scope"][0], new])


def test_a_link_in_manual_notes_is_left_and_named(project):
    notes = "\n## Manual Notes\n\n[mine](database.md)\n"
    said = project.write(AGENT).append("memory/release.md", notes).do("move database memory/db.md").out
    assert "`database.md` at release.md:11 is in Manual Notes" in said and "Leaves broken-link" in said
    assert project.read("memory/release.md").endswith(f"(db.md) first.\n{notes}")


def test_undo_walks_back_and_stops_at_a_changed_file(project):
    project.write(AGENT).do("archive release")
    project.do("archive database")
    project.append("memory/release.md", "Mine.\n").do("undo")
    assert project.read("memory/database.md") == AGENT["memory/database.md"]
    assert "release.md has changed since" in project.refused("undo")


def test_an_untitled_successor_keeps_the_row_of_its_original(project):
    project.write(AGENT).do("supersede database")
    assert project.read("memory/MEMORY.md") == AGENT["memory/MEMORY.md"].replace("database.md", "database-2.md")
