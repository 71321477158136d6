"""An erasure removes every copy that memls made, and names each one that stays."""

import os
from pathlib import Path

import pytest

from memls.hook.protocol import respond
from support.stores import AGENT, BASE, SCOPE, WIKI, note

pytestmark = pytest.mark.parametrize("mode", ["--redact", "--hard-delete"])

FACT = "Imogen is allergic to quince"
NAME = "imogen-is-allergic-to-quince"
RULES = "# Rules\n\n- Write tests.\n"


def holders(folder):
    """The files that have the telling word in their name or their text."""
    files = (path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts)
    return [path.name for path in files if b"quince" in (path.name.encode() + path.read_bytes()).lower()]


def notes(result):
    return "\n".join(line for line in result.out.splitlines() if line.startswith("note: "))


@pytest.fixture
def told(project):
    project.write(AGENT).do(["remember", FACT, "--title", NAME])
    return project


def test_no_name_field_comment_or_link_keeps_a_word(project, mode):
    fields = "# quince\ntags: [quince]\ntitle: Quince rash\nmetadata:\n  cause: {fruit: quince}\ntype:"
    text = note("no-quince", FACT, "## Quince jam\n\nNever.").replace("type:", fields)
    links = "[[no-quince]] [[Quince rash]] [[quince#Quince jam|that]] [quince.md](quince.md#quince-jam)\n"
    project.write(AGENT | {"memory/quince.md": text.replace("\n", "\r\n")}).append("memory/release.md", links)
    project.write({"CLAUDE.md": "See [quince](memory/quince.md).\n", "README.md": "[Quince rash](memory/quince.md)\n"})
    project.do(["forget", "memory/quince.md", mode])
    assert holders(project.root) == []
    assert {fault.split()[0] for fault in project.faults()} <= {"link-to-retired"}


def test_a_scope_keeps_the_words_in_no_name_and_no_ledger_line(project, mode):
    project.write(SCOPE).do(["remember", FACT, "--tags", "quince"])
    project.do(["forget", "quince", mode])
    assert holders(project.root) == []
    assert '"op":"forget"' in project.read("memory/garden/AUDIT.log")
    assert project.faults() == []


def test_a_name_that_the_format_needs_is_said_to_stay(project, mode):
    said = notes(project.write(BASE).do(["forget", "tool.grep", mode]))
    assert ("The name tool.grep.md stays" in said) == (mode == "--redact")


def test_a_wikis_log_loses_the_name_and_keeps_its_events(project, mode):
    project.write(WIKI).do("move llmmem/mem/net/backoff.md llmmem/mem/net/quince.md")
    project.do(["forget", "quince", mode])
    assert holders(project.root) == []
    assert project.read("llmmem/mem/log.md").count("\n## [") == 2


def test_a_log_that_has_the_name_for_a_source_too_is_named(project, mode):
    project.write(WIKI).do("move llmmem/mem/net/backoff.md llmmem/mem/net/quince.md")
    project.do("move llmmem/raw/net/retries.md llmmem/raw/net/quince.md")
    assert "Its name remains in mem/log.md" in notes(project.do(["forget", "llmmem/mem/net/quince.md", mode]))
    assert "mem/net/quince" not in project.read("llmmem/mem/log.md")
    assert "raw/net/quince" in project.read("llmmem/mem/log.md")


def test_the_hooks_records_go_from_where_it_keeps_them_without_a_cache(told, home, tmp_path, monkeypatch, mode):
    spare = tmp_path / "temporary"
    spare.mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(spare))
    monkeypatch.setenv("XDG_CACHE_HOME", str(told.root / "memory/MEMORY.md/cache"))
    respond({"session_id": "s1", "hook_event_name": "SessionStart", "cwd": str(told.root)})
    assert holders(spare) != []
    told.do(["forget", NAME, mode])
    assert holders(spare) == []


@pytest.mark.parametrize("rules", [RULES, RULES.replace("\n", "\r\n"), "Be brief.\n"])
@pytest.mark.parametrize("more", ["", "\nIt gives her a rash.\n\n### Quince\n\n```\nno quince\n```\n"])
def test_a_copy_in_an_instruction_file_goes(told, mode, rules, more):
    told.append(f"memory/{NAME}.md", more).write({"CLAUDE.md": rules}).do(["promote", NAME, "--to", "CLAUDE.md"])
    told.do(["forget", NAME, mode])
    assert told.read("CLAUDE.md") == rules


def test_a_copy_that_the_user_has_changed_is_named(told, mode):
    told.write({"CLAUDE.md": RULES}).do(["promote", NAME, "--to", "CLAUDE.md"])
    told.swap("CLAUDE.md", "quince", "quince and pears")
    assert "CLAUDE.md" in notes(told.do(["forget", NAME, mode]))
    assert "and pears" in told.read("CLAUDE.md")


def test_a_line_that_the_user_wrote_is_named_and_stays(told, mode):
    told.write({"CLAUDE.md": f"- {FACT}.\n"}).do(["promote", NAME, "--to", "CLAUDE.md"])
    assert "Its words remain in ../CLAUDE.md" in notes(told.do(["forget", NAME, mode]))
    assert FACT in told.read("CLAUDE.md")


def test_a_copy_in_another_store_of_the_project_goes(told, mode):
    told.do("init --scope shed --tier project-local")
    told.do(["promote", f"memory/{NAME}.md", "--to", "shed"])
    told.do(["forget", f"memory/{NAME}.md", mode])
    assert holders(told.root) == []
    assert told.faults() == []


def test_a_copy_outside_the_project_is_named(told, mode):
    told.do("init --scope shed")
    told.do(["promote", f"memory/{NAME}.md", "--to", "shed"])
    assert "promoted to shed/entries/" in notes(told.do(["forget", f"memory/{NAME}.md", mode]))


def test_a_successors_history_goes(told, mode):
    told.do(["supersede", NAME, "--title", "Diet"])
    told.do(["remember", "Imogen is allergic to nothing", "--update", "diet"])
    assert "quince" in told.read("memory/diet.md")
    told.do(["forget", NAME, mode])
    assert holders(told.root) == []
    assert "History" not in told.read("memory/diet.md")


def test_what_a_merge_carried_over_is_named_and_stays(told, mode):
    told.do(["merge", NAME, "release"])
    assert "Its words remain in release.md" in notes(told.do(["forget", NAME, mode]))


def test_only_its_own_verdicts_go(told, mode):
    told.do(["stand", NAME, "release"])
    told.do("stand release database")
    told.do(["forget", NAME, mode])
    assert holders(told.root) == []
    assert '["database.md", "release.md"]' in told.read("memory/.memls-audit.jsonl")


def test_only_its_own_line_of_a_baseline_goes(told, mode):
    told.append(f"memory/{NAME}.md", "[a](gone.md)\n").append("memory/release.md", "[b](gone.md)\n")
    told.run("check --write-baseline known.json")
    assert NAME in told.read("known.json")
    told.do(["forget", NAME, mode])
    assert holders(told.root) == []
    assert told.faults("--baseline known.json") == []


def test_an_index_that_cannot_be_read_is_named(told, mode):
    told.write({"memory/MEMORY.md": told.read("memory/MEMORY.md").encode("cp1252")})
    assert "may remain in MEMORY.md" in notes(told.do(["forget", NAME, mode]))


def test_the_hooks_records_a_damaged_journal_and_a_read_only_cache_go(told, home, mode):
    respond({"session_id": "s1", "hook_event_name": "SessionStart", "cwd": str(told.root)})
    told.run("recall quince")
    for journal in home.rglob("done/*.json"):
        journal.write_bytes(journal.read_bytes()[:-9])
    for cached in [*(home / ".cache/memls/stores").rglob("*")]:
        cached.chmod(0o500)
    assert len(holders(home)) >= 3
    told.do(["forget", NAME, mode])
    assert holders(home) == []


def refuse_to_delete(monkeypatch, folder):
    """As Windows does with a file that another program has open."""
    unlink = os.unlink

    def refusing(path, **options):
        if folder in Path(path).parts:
            raise PermissionError(13, "The file is in use", path)
        unlink(path, **options)

    monkeypatch.setattr(os, "unlink", refusing)


def test_a_recall_index_that_cannot_be_deleted_is_named(told, home, monkeypatch, mode):
    told.run("recall quince")
    refuse_to_delete(monkeypatch, "stores")
    said = notes(told.do(["forget", NAME, mode]))
    assert holders(home) != []
    assert all(name in said for name in holders(home))


def test_a_journal_that_cannot_be_deleted_is_named(told, home, monkeypatch, mode):
    refuse_to_delete(monkeypatch, "done")
    assert f"undo history in {home.as_posix()}" in notes(told.do(["forget", NAME, mode]))
