"""A start from the cache finds what a fresh one finds, reads little, and keeps no secret."""

import os
import shutil
from datetime import date
from types import SimpleNamespace

import pytest

from memls.checking import cache
from memls.drift.history import GitHistory
from memls.engine.workspace.workspace import Workspace, WorkspaceOptions
from memls.system import disk
from memls.system.git import failures
from support.stores import AGENT, note, sha

SECRET = "Vb7q" + "Lm2Zx9Kt"
ASH, ELM, OAK, FIR = (f"memory/{name}.md" for name in ("ash", "elm", "oak", "fir"))
TREES = {name: note(name[7:10], f"About the {name[7:10]}") for name in (ASH, ELM, OAK, FIR)}
LEVELS = dict.fromkeys(("contradiction", "duplicate", "dead-evidence", "missing-page", "dangling-wikilink"), "warning")
LONG = TREES[ASH] + "\nA long account of the tree.\n" * 400


@pytest.fixture
def project(project, monkeypatch):
    """Its files count as settled as soon as they are written, so each change here also changes a size."""
    monkeypatch.setattr(disk, "is_recent", lambda _: False)
    return project.write(AGENT | TREES)


def start(project, **options):
    return Workspace([project.root.as_posix()], WorkspaceOptions(date(2026, 12, 25), levels=LEVELS, **options))


def checker_of(workspace):
    return workspace.checkers[workspace.stores[0].layout]


def findings(workspace):
    return checker_of(workspace).all_findings(store_wide=True)


def saved(workspace):
    found = findings(workspace)
    workspace.save_caches()
    return found


def fresh(project, **options):
    return findings(start(project, uses_cache=False, **options))


def parsed(workspace):
    findings(workspace)
    return {entry.stem for entry in workspace.stores[0].loaded_entries()}


def cache_files(home):
    return list((home / ".cache").rglob("check-*"))


def cached_bytes(home):
    return b"".join(path.read_bytes() for path in cache_files(home)).lower()


@pytest.mark.parametrize(
    ("line", "files", "change"),
    [
        ("[x](new.md)", {}, {"memory/new.md": note("new", "New")}),
        ("[x](a.png)", {}, {"memory/a.png": ""}),
        ("[x](a.png)", {"memory/a.png": ""}, {"memory/a.png": None}),
        ("[x](elm.md)", {}, {ELM: None}),
        ("[x](../guide.md#forms)", {"guide.md": "# Forms\n"}, {"guide.md": "# Other things\n"}),
        ("[x](../guide.md#forms)", {"guide.md": "# Forms\n"}, {"guide.md": None}),
        ("[x](../src/a.py)", {"src/b.py": ""}, {"src/a.py": ""}),
        ("[[guide]]", {".obsidian/app.json": "{}", "docs/a.md": ""}, {"docs/guide.md": "# Guide\n"}),
        ("@./guide.md", {"CLAUDE.md": f"@{ASH}\n", "docs/a.md": ""}, {"docs/guide.md": "# Guide\n"}),
        ("[x](../scratch/a.md)", {}, {".git/info/exclude": "scratch/\n"}),
        ("[x](../scratch/a.md)", {}, {".gitignore": "scratch/\n"}),
        ("[x](sub/out/a.md)", {"memory/sub/b.md": note("b", "Bee")}, {"memory/sub/.gitignore": "out/\n"}),
    ],
)
def test_a_change_between_two_runs_is_seen(project, line, files, change):
    before = saved(start(project.write(files).append(ASH, f"\n{line}\n")))
    after = findings(start(project.write(change)))
    assert after == fresh(project)
    assert after != before


def test_a_file_that_was_deleted_between_runs_is_not_held_to_be_gone_for_good(project):
    saved(start(project.write({"guide.md": "# Forms\n"}).append(ASH, "\n[x](../guide.md#forms)\n")))
    assert checker_of(start(project.write({"guide.md": None}))).store.locator.deleted == set()


@pytest.mark.parametrize("left", ["everything", "the store-wide rules"])
def test_work_that_was_left_is_done_by_the_next_run(project, left):
    project.append(OAK, "\n[x](gone.md)\n").append("memory/MEMORY.md", "- [Again](release.md) — tags\n")
    workspace = start(project)
    workspace.stores[0].read_all()
    if left != "everything":
        checker_of(workspace).all_findings()
    workspace.save_caches()
    assert findings(start(project)) == fresh(project)


def test_a_file_that_was_read_just_after_a_write_is_read_again(project):
    workspace = start(project)
    workspace.host.unsettled.add(f"{project.root.as_posix()}/{ASH}")
    saved(workspace)
    assert "ash" in parsed(start(project))


def test_a_file_that_was_unsettled_and_is_gone_counts_as_changed(project):
    workspace = start(project.write({"guide.md": "# Forms\n"}).append(ASH, "\n[x](../guide.md#forms)\n"))
    workspace.host.unsettled.add(f"{project.root.as_posix()}/guide.md")
    saved(workspace)
    warm = start(project.write({"guide.md": None}))
    assert warm.stores[0].revision > 0
    assert findings(warm) == fresh(project)


@pytest.mark.parametrize("text", [TREES[ASH], LONG], ids=["short", "long"])
def test_unsaved_text_counts_in_its_own_run_and_in_no_other(project, text):
    saved(start(project.write({ASH: text})))
    path, typed = f"{project.root.as_posix()}/{ASH}", text + "\n[x](gone.md)\n"
    assert findings(start(project, buffers={path: typed})) == fresh(project, buffers={path: typed})
    workspace = start(project)
    workspace.stores[0].host.read(path, len(typed))
    workspace.set_buffer(path, typed)
    saved(workspace)
    assert findings(start(project)) == fresh(project)


def test_a_long_file_that_is_opened_unchanged_is_not_parsed_even_after_other_changes(project):
    saved(start(project.write({ASH: LONG})))
    saved(start(project.append(ELM, "\nMore.\n")))
    assert "ash" not in parsed(start(project, buffers={f"{project.root.as_posix()}/{ASH}": LONG}))


@pytest.mark.parametrize("change", [TREES[ASH] + "\n[x](gone.md)\n", None], ids=["shortened", "deleted"])
def test_a_long_text_that_comes_back_in_a_buffer_is_checked_again(project, change):
    saved(start(project.write({ASH: LONG})))
    saved(start(project.write({ASH: change})))
    buffers = {f"{project.root.as_posix()}/{ASH}": LONG}
    assert findings(start(project, buffers=buffers)) == fresh(project, buffers=buffers)


def test_a_server_that_started_from_the_cache_notices_an_edit_by_itself(project):
    saved(start(project.write({"guide.md": "# Forms\n"}).append(ASH, "\n[x](../guide.md#forms)\n")))
    saved(start(project.append(OAK, "\nMore.\n")))
    workspace = start(project)
    project.append(ELM, "\n[x](gone.md)\n")
    workspace.sync()
    assert findings(workspace) == fresh(project)
    assert findings(start(project.write({"guide.md": "# Other things\n"}))) == fresh(project)


def test_a_folder_that_can_no_longer_be_listed_outdates_the_cache(project, monkeypatch):
    project.write({"memory/sub/a.md": note("a", "Ay")}).append(ASH, "\n[[nowhere]]\n")
    saved(start(project))
    scandir = os.scandir

    def refusing(path):
        if str(path).endswith("memory/sub"):
            raise PermissionError(13, "Not allowed")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    workspace = start(project)
    assert workspace.stores[0].unread > 0
    assert findings(workspace) == fresh(project)


def test_an_unchanged_store_is_neither_read_nor_saved_again(project, monkeypatch):
    writes, write = [], cache.write_checksummed
    monkeypatch.setattr(cache, "write_checksummed", lambda *call: writes.append(write(*call)))
    first = start(project.append(ASH, "\n[x](gone.md)\n"))
    saved(first)
    saved(first)
    second = start(project)
    assert parsed(second) == set()
    saved(second)
    assert len(writes) == 1
    saved(start(project.append(ELM, "\nMore.\n")))
    assert len(writes) == 2


def test_only_a_store_of_five_files_gets_a_cache(project, home):
    saved(start(project.write({ASH: None, ELM: None, OAK: None})))
    assert cache_files(home) == []
    saved(start(project.write({ASH: TREES[ASH]})))
    assert len(cache_files(home)) == 1


def test_a_store_outside_git_is_cached(project):
    shutil.rmtree(project.root / ".git")
    saved(start(project))
    assert parsed(start(project)) == set()


def test_a_commit_is_seen(project):
    project.write({"memory/yew.md": ""}).git("add", "memory/yew.md")
    before = saved(start(project.write({"memory/yew.md": None}).append(ASH, "\n[[yew]]\n")))
    project.git("commit", "-qm", "One")
    assert findings(start(project)) == fresh(project) != before


def test_what_git_failed_to_answer_is_asked_again(project, monkeypatch):
    project.append(ASH, "\n[x](gone.md)\n")
    monkeypatch.setattr(failures, "_failed", {project.root.as_posix()})
    saved(start(project))
    assert "ash" in parsed(start(project))


@pytest.mark.parametrize(
    ("used", "history", "kept"),
    [("one", "one", "one"), ("one", None, "one"), ("one", "", ""), (None, "", None)],
)
def test_the_state_of_the_history_is_kept_unless_git_has_failed_to_give_it(project, used, history, kept):
    workspace = start(project)
    findings(workspace)
    store = workspace.stores[0]
    store.history_state, store.history = (
        used,
        None if history is None else SimpleNamespace(save=lambda: None, state=history),
    )
    workspace.save_caches()
    assert start(project).stores[0].history_state == kept


@pytest.mark.parametrize(
    "line", ["[x](../{}/a.md)", "[x](elm.md#{})", "We asked Ida {} Partners.", "See `src/{}/a.py`."]
)
def test_a_secret_stays_out_of_the_cache_wherever_the_note_repeats_it(project, home, line):
    project.append(ASH, f"\npassword: {SECRET}\n\n{line.format(SECRET)}\n")
    saved(start(project))
    assert cache_files(home) != []
    assert SECRET.lower().encode() not in cached_bytes(home)
    assert findings(start(project)) == fresh(project)


def test_a_conflict_between_notes_with_secrets_is_not_cached_and_is_found_again(project, home):
    for name, count in ((ASH, 5), (ELM, 9)):
        project.write({name: f"# Ferry\n\nThe ferry carries {count} cars.\n\npassword: {SECRET}\n"})
    found = saved(start(project))
    assert "contradiction" in [finding.rule for finding in found]
    assert b"contradiction" not in cached_bytes(home)
    assert findings(start(project)) == found


def test_a_name_in_a_note_whose_title_is_a_secret_is_missed_when_it_goes(project, home):
    project.write({ASH: note("key", "Tall", f"# Key {SECRET}\n\npassword: {SECRET}")})
    saved(start(project.append(ELM, "\n[[key]]\n")))
    assert SECRET.lower().encode() not in cached_bytes(home)
    assert findings(start(project)) == fresh(project)
    assert "elm" in parsed(start(project.write({ASH: "Nameless.\n"})))
    assert findings(start(project)) == fresh(project)


def test_instruction_files_get_no_cache(project, home):
    workspace = start(project.write({f".claude/rules/{name}.md": "Be brief.\n" for name in "abcde"}))
    workspace.all_findings()
    workspace.save_caches()
    assert len(workspace.checkers) == 2
    assert len(cache_files(home)) == 1


def test_a_secret_in_one_note_hides_no_change_from_another(project):
    project.write({"src/b.py": ""}).append(ASH, f"\npassword: {SECRET}\n").append(ELM, "\n[x](../src/a.py)\n")
    before = saved(start(project))
    assert findings(start(project.write({"src/a.py": ""}))) == fresh(project) != before


def test_the_digest_of_a_text_with_a_secret_is_not_kept(project, home):
    saved(start(project.write({ASH: f"{LONG}\npassword: {SECRET}\n", ELM: LONG})))
    assert sha(LONG).encode() in cached_bytes(home)
    assert sha(project.read(ASH)).encode() not in cached_bytes(home)


def test_the_digests_of_a_cache_that_was_of_no_use_are_not_passed_on(project, home):
    saved(start(project.write({ASH: LONG})))
    workspace = start(project)
    cache_files(home)[0].unlink()
    project.write({ASH: TREES[ASH], ".memls.toml": '[rules]\nfiller = "error"\n'})
    workspace.sync()
    workspace.save_caches()
    assert cache_files(home) != []
    assert sha(LONG).encode() not in cached_bytes(home)


def test_a_secret_in_a_cited_path_stays_out_of_what_the_store_wide_rules_depend_on(project, home):
    project.append(ASH, f"\npassword: {SECRET}\n\nSee `src/{SECRET}/a.py`.\n").commit({"src/b.py": ""})
    workspace = start(project)
    checker_of(workspace).set_history(GitHistory(project.root.as_posix()))
    assert "dead-evidence" in [finding.rule for finding in saved(workspace)]
    assert SECRET.lower().encode() not in cached_bytes(home)


def test_a_withheld_note_that_comes_to_say_nothing_of_itself_loses_its_name(project):
    project.write({"memory/MEMORY.md": None, ".memls.toml": '[[store]]\npath = "memory"\nlayout = "plain"\n'})
    project.write({ASH: f"---\nname: key\n---\n\n# Key {SECRET}\n\npassword: {SECRET}\n"}).append(ELM, "\n[[key]]\n")
    saved(start(project))
    assert "elm" in parsed(start(project.write({ASH: "Nameless.\n"})))
