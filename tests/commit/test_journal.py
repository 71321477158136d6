import os
from dataclasses import replace
from pathlib import Path

import pytest

from memls.commit import journal
from memls.commit.journal import last_roots, purge, reversible, undo_plan
from memls.commit.transaction import commit, pending, recover
from memls.model.errors import Refusal, StalePlan
from memls.model.plan import Create, Delete, Move, Plan, Rewrite
from memls.text.edits import Edit
from support.stores import sha

TOKEN = "ghp_" + "Zq8Lm3Vt7Rk2Xw9Bn4Hc6Jd1Fs5Gy0PaUe3T"

# Written by the first release. Later ones must read it as it stands.
VERSION_1_ID = "01700000000000000000-0123456789ab"
VERSION_1 = """{"version": 1, "id": "01700000000000000000-0123456789ab", "title": "Tidy", "roots": ["STORE"],
"reversible": true, "erases": false, "undoes": null, "made": ["STORE/sub"], "emptied": [], "actions": [
{"kind": "create", "path": "STORE/sub/new.md", "target": "STORE/sub/new.md", "before": null,
 "after": "ca978112ca1bbdcafac231b39a23dc4da786eff8147c4e72b9807785afee48bb", "mode": null, "restore": []},
{"kind": "move", "path": "STORE/x.md", "target": "STORE/sub/x.md",
 "before": "ca978112ca1bbdcafac231b39a23dc4da786eff8147c4e72b9807785afee48bb",
 "after": "ca978112ca1bbdcafac231b39a23dc4da786eff8147c4e72b9807785afee48bb", "mode": null, "restore": []},
{"kind": "rewrite", "path": "STORE/sub/x.md", "target": "STORE/sub/x.md",
 "before": "ca978112ca1bbdcafac231b39a23dc4da786eff8147c4e72b9807785afee48bb",
 "after": "3e23e8160039594a33894f6564e1b1348bbd7a0088d42c4acb73eeaed59c009d", "mode": 420, "restore": [[0, 1, "a"]]},
{"kind": "delete", "path": "STORE/gone.md", "target": "STORE/gone.md",
 "before": "3e23e8160039594a33894f6564e1b1348bbd7a0088d42c4acb73eeaed59c009d",
 "after": null, "mode": 420, "restore": [[0, 0, "b"]]}]}"""


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    (tmp_path / "store").mkdir()
    return str(tmp_path / "store")


def journal_files(store):
    return list(Path(store).parent.glob("state/memls/journals/*/*"))


def journal_text(store):
    return "".join(path.read_text() for path in journal_files(store))


def change(store, old, new, **fields):
    text = Path(store, "a.md").read_text()
    edit = Edit(text.index(old), text.index(old) + len(old), new)
    return Plan("Change", (store,), (Rewrite(f"{store}/a.md", text, (edit,)),), **fields)


def create(store, name, text="x"):
    commit(Plan(f"Create {name}", (store,), (Create(f"{store}/{name}", text),)))


def plant(store, state, text):
    folder = Path(store).parent / "state/memls/journals" / state
    folder.mkdir(parents=True)
    (folder / f"{VERSION_1_ID}.json").write_text(text.replace("STORE", store))
    return folder


@pytest.mark.parametrize("state", ["done", "pending"])
def test_version_1_stays_readable(store, state):
    folder = plant(store, state, VERSION_1)
    Path(store, "sub").mkdir()
    Path(store, "sub/new.md").write_text("a")
    Path(store, "sub/x.md").write_text("b")
    if state == "done":
        commit(undo_plan(store))
    else:
        (folder / f"{VERSION_1_ID}.progress").write_bytes(bytes(4))
        assert recover([store]) == ['Rolled back the interrupted "Tidy".']
    assert {path.name: path.read_text() for path in Path(store).iterdir()} == {"x.md": "a", "gone.md": "b"}


def test_a_later_version_blocks_only_its_own_store(store):
    plant(store, "pending", '{"version": 2, "roots": ["STORE"]}')
    assert pending([store + "-2"]) == []
    with pytest.raises(Refusal, match="Upgrade"):
        create(store, "a.md")


def test_repeated_undo_walks_back(store):
    create(store, "a.md", "one\n")
    commit(change(store, "one", "two"))
    commit(undo_plan(store))
    assert Path(store, "a.md").read_text() == "one\n"
    commit(undo_plan(store))
    assert list(Path(store).iterdir()) == []
    with pytest.raises(Refusal, match="nothing to undo"):
        undo_plan(store)


def test_undo_keeps_a_folder_that_was_there_before(store):
    create(store, "a.md")
    Path(store, "archive").mkdir()
    commit(Plan("Archive", (store,), (Move(f"{store}/a.md", f"{store}/archive/a.md"),)))
    commit(undo_plan(store))
    assert sorted(path.name for path in Path(store).rglob("*")) == ["a.md", "archive"]


def test_undo_refuses_after_a_later_edit(store):
    create(store, "a.md")
    Path(store, "a.md").write_text("theirs")
    with pytest.raises(Refusal, match=r"a\.md has changed since"):
        undo_plan(store)


def test_only_a_true_undo_may_remove_manual_notes(store):
    create(store, "a.md", "# A\nend\n")
    commit(change(store, "end", "## Manual Notes\n\nmine"))
    plan = undo_plan(store)
    with pytest.raises(StalePlan):
        commit(replace(change(store, "mine", "ours"), undoes=plan.undoes))
    commit(plan)
    assert Path(store, "a.md").read_text() == "# A\nend\n"


def test_journals_are_private_and_hold_only_changed_spans(store):
    create(store, "a.md", "untouched replaced\n")
    commit(change(store, "replaced", "fresh"))
    assert "replaced" in journal_text(store) and "untouched" not in journal_text(store)
    assert {path.stat().st_mode & 0o777 for path in journal_files(store)} == {0o600}


@pytest.mark.parametrize(("old", "erases"), [(TOKEN, False), ("private", True)])
def test_erased_text_is_never_journalled(store, monkeypatch, old, erases):
    Path(store, "a.md").write_text(f"key {old}\n")
    plan = change(store, old, "[gone]", erases=erases)
    assert not reversible(plan)
    with monkeypatch.context() as patch:
        patch.setattr(journal.Journal, "finish", lambda _: None)
        commit(plan)
    assert pending([store]) == ["Change"] and old not in journal_text(store)
    recover([store])
    assert '"actions": []' in journal_text(store)
    with pytest.raises(Refusal, match="no copy was kept"):
        undo_plan(store)


def test_erasing_drops_older_copies(store):
    create(store, "a.md", "private private\n")
    commit(change(store, "private", "public"))
    commit(change(store, "private", "[gone]", erases=True))
    assert "private" not in journal_text(store).replace(store, "")


def test_only_touching_a_secret_makes_a_plan_irreversible(store):
    Path(store, "a.md").write_text(f"title\n{TOKEN}\n")
    assert reversible(change(store, "title", "name"))
    assert not reversible(Plan("Delete", (store,), (Delete(f"{store}/a.md", TOKEN),)))


def test_history_is_bounded_and_kept_apart_per_store(store, monkeypatch):
    monkeypatch.setattr(journal, "HISTORY_PER_STORE", 2)
    other = store + "-2"
    create(other, "a.md")
    for name in "abcd":
        create(store, name)
    assert len(journal_files(store)) == 3
    assert last_roots([str(Path(store).parent)]) == (store,)
    purge([store])
    assert (last_roots([store]), last_roots([store, other])) == (None, (other,))


def test_the_history_of_all_stores_together_is_bounded(store, monkeypatch):
    monkeypatch.setattr(journal, "HISTORY_IN_ALL", 2)
    for number in range(3):
        create(f"{store}-{number}", "a.md")
    assert last_roots([f"{store}-0"]) is None
    assert len(journal_files(store)) == 2


def test_the_history_keeps_its_order_when_the_clock_is_set_back(store, monkeypatch):
    create(store, "a.md")
    monkeypatch.setattr(journal.time, "time_ns", lambda: 5)
    for name in "bcd":
        create(store, name)
        assert undo_plan(store).title == f"Undo: Create {name}"
    assert len(journal_files(store)) == 4


def test_a_journal_comes_after_one_that_is_unfinished_whatever_the_clock_says(store, monkeypatch):
    plant(store, "pending", '{"roots": []}')
    monkeypatch.setattr(journal.time, "time_ns", lambda: 5)
    create(store, "a.md")
    assert undo_plan(store).undoes > VERSION_1_ID


def test_the_folders_of_the_journals_are_private(store):
    create(store, "a.md")
    state = Path(store).parent / "state/memls"
    assert {(state / name).stat().st_mode & 0o777 for name in (".", "journals/done", "journals/pending")} == {0o700}


def test_a_secret_in_a_title_is_not_journalled(store):
    commit(Plan(f"Remember {TOKEN}", (store,), (Create(f"{store}/a.md", "x"),)))
    assert TOKEN not in journal_text(store)


def test_an_edit_right_beside_a_secret_can_be_undone(store):
    Path(store, "a.md").write_text(f"({TOKEN})")
    assert reversible(change(store, "(", "["))
    assert reversible(change(store, ")", "]"))


def test_one_step_that_removes_a_secret_is_enough_to_end_undo(store):
    assert not reversible(Plan("Delete", (store,), (Create(f"{store}/b.md", "x"), Delete(f"{store}/a.md", TOKEN))))


def test_a_purge_takes_a_damaged_journal_under_any_name_of_the_store(store):
    os.symlink(store, store + "-alias")
    create(store, "a.md")
    [file] = journal_files(store)
    assert file.stem.partition("-")[2] == sha(os.path.realpath(store))[:12]
    file.write_text("{")
    purge([store + "-alias"])
    assert journal_files(store) == []


def test_a_purge_takes_the_journal_of_another_store_that_wrote_to_this_one(store):
    commit(Plan("Promote", (store + "-2", store), (Create(f"{store}/a.md", "x"),)))
    purge([store])
    assert journal_files(store) == []


def test_a_write_removes_the_leftovers_of_a_kill_and_nothing_else(store):
    folder = plant(store, "pending", '{"roots": []}')
    for name in ("1-a.tmp", "1-a.progress", "notes.txt", f"{VERSION_1_ID}.progress"):
        (folder / name).touch()
    create(store, "a.md")
    assert set(os.listdir(folder)) == {"notes.txt", f"{VERSION_1_ID}.json", f"{VERSION_1_ID}.progress"}


def test_foreign_and_damaged_files_among_the_journals_hide_no_other(store):
    create(store, "a.md")
    for name in ("copy.json", "9-a.json"):
        journal_files(store)[0].with_name(name).write_text("{")
    create(store, "b.md")
    assert undo_plan(store).title == "Undo: Create b.md"


def test_a_journal_with_missing_fields_is_named(store):
    plant(store, "done", '{"version": 1, "roots": ["STORE"]}')
    with pytest.raises(Refusal, match=f"{VERSION_1_ID}.json is damaged"):
        undo_plan(store)


def test_undo_works_from_a_folder_inside_the_store(store):
    create(store, "sub/a.md")
    assert last_roots([f"{store}/sub"]) == (store,)


def test_a_move_is_not_undone_onto_a_new_file(store):
    create(store, "a.md")
    commit(Plan("Move", (store,), (Move(f"{store}/a.md", f"{store}/b.md"),)))
    Path(store, "a.md").write_text("theirs")
    with pytest.raises(Refusal, match=r"a\.md has changed since"):
        undo_plan(store)
    Path(store, "a.md").unlink()
    Path(store, "a.md").mkdir()
    with pytest.raises(Refusal, match=r"a\.md is unreadable \(Not a regular file\)"):
        undo_plan(store)


def test_an_undo_is_stale_once_the_history_has_changed(store):
    create(store, "a.md")
    plan = undo_plan(store)
    purge([store])
    with pytest.raises(StalePlan, match="history changed"):
        commit(plan)
    Path(store, "a.md").unlink()
    create(store, "a.md")
    with pytest.raises(StalePlan, match="history changed"):
        commit(plan)


def test_an_undo_keeps_permissions_that_the_user_has_set_since(store):
    create(store, "a.md", "one")
    commit(change(store, "one", "two"))
    Path(store, "a.md").chmod(0o600)
    commit(undo_plan(store))
    assert Path(store, "a.md").stat().st_mode & 0o777 == 0o600


def test_a_rewrite_that_is_not_mechanical_renews_the_files_time(store):
    create(store, "a.md", "one")
    os.utime(f"{store}/a.md", (0, 0))
    commit(change(store, "one", "two"))
    assert os.path.getmtime(f"{store}/a.md") > 1000
