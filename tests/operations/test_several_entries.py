import pytest

from support.stores import AGENT, LINKED, STORES, WIKI


@pytest.mark.parametrize("command", ["archive", "forget"])
@pytest.mark.parametrize("layout", STORES)
def test_several_entries_are_archived_and_one_undo_takes_all_back(project, layout, command):
    before = project.write(STORES[layout]).snapshot()
    result = project.do([command, *LINKED[layout], LINKED[layout][0], "--format", "json"]).json["result"]
    assert len(result["paths"]) == 2 and result["path"] == result["paths"][0]
    assert sum(text.count(b"Archived on") for text in project.snapshot().values()) == 2
    assert {fault.split()[0] for fault in project.faults()} <= {"link-to-retired"}
    project.do("undo")
    assert project.snapshot() == before


def test_one_refusal_changes_nothing(project):
    project.write(AGENT).do("archive database")
    assert "already archived" in project.refused("archive release database")
    assert "gone" in project.refused("review release gone --reviewer Ada")
    assert "needs `target`" in project.refused("forget")


def test_an_article_is_verified_with_its_source_in_any_order(project):
    before = project.write(WIKI).snapshot()
    files = [path for path in sorted(WIKI) if "> Trust: unverified" in WIKI[path]]
    assert "/raw/" in files[-1] and "/raw/" not in files[0]
    project.do(["review", *files, "--reviewer", "Ada"])
    assert all("> Trust: verified" in project.read(path) for path in files) and project.faults() == []
    project.do("undo")
    assert project.snapshot() == before


@pytest.mark.parametrize("mode", ["--redact", "--hard-delete"])
@pytest.mark.parametrize("layout", STORES)
def test_entries_that_link_each_other_are_erased_together(project, layout, mode):
    project.write(STORES[layout]).do(["forget", *LINKED[layout], mode])
    after = project.snapshot()
    redacted = {path for path, text in after.items() if b"[REDACTED at" in text}
    assert len(redacted) == (2 if mode == "--redact" else 0)
    assert after.keys() & LINKED[layout] <= redacted


def test_a_phrase_without_quotes_destroys_nothing(project):
    assert "No entry matches" in project.write(AGENT).refused("forget Mondays SQLite --hard-delete")
