from dataclasses import replace
from pathlib import Path

import pytest

from memls.commit import journal
from memls.commit.journal import last_roots, purge, reversible, undo_plan
from memls.commit.transaction import commit, pending, recover
from memls.model.errors import Refusal, StalePlan
from memls.model.plan import Create, Delete, Move, Plan, Rewrite
from memls.text.edits import Edit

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
