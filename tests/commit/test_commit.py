import errno
import os
import shutil
import subprocess
import sys
import threading
import traceback
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest

from memls.commit import files
from memls.commit import transaction as committing
from memls.commit.actions import FileAction
from memls.commit.journal import Journal, undo_plan
from memls.commit.transaction import commit, locked, pending, recording_writes, recover
from memls.model.errors import Refusal, StalePlan
from memls.model.plan import Create, Delete, Move, Plan, Rewrite
from memls.system.folders import path_on_disk
from memls.text.edits import Edit

WRITING_CALLS = ("mkdir", "fsync", "chmod", "truncate", "replace", "rename", "link", "unlink", "rmdir")
BEFORE = {"index.md": "\ufeff- a\r\n- b", "log.md": "log\n", "old": None, "old/a.md": "alpha\n", "b.md": "beta\n"}
AFTER = {
    "index.md": "\ufeff- A\r\n- b",
    "log.md": "log\nmore\n",
    "new": None,
    "new/deep": None,
    "new/deep/c.md": "gamma\n",
    "archive": None,
    "archive/a.md": "ALPHA\n",
}


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    return reset(tmp_path / "store")


def reset(store):
    for folder in (store, store.parent / "state/memls/journals"):
        shutil.rmtree(folder, ignore_errors=True)
    (store / "old").mkdir(parents=True)
    for name, text in BEFORE.items():
        if text:
            (store / name).write_bytes(text.encode())
    return store


def snapshot(store):
    return {
        path.relative_to(store).as_posix(): None if path.is_dir() else path.read_bytes().decode()
        for path in store.rglob("*")
    }


def plan_of(store, *steps):
    return Plan("Reorganise", (str(store),), steps)


def big_plan(store, erases=False):
    plan = plan_of(
        store,
        Create(f"{store}/new/deep/c.md", "gamma\n"),
        Move(f"{store}/old/a.md", f"{store}/archive/a.md"),
        Rewrite(f"{store}/archive/a.md", "alpha\n", (Edit(0, 5, "ALPHA"),)),
        Rewrite(f"{store}/index.md", BEFORE["index.md"], (Edit(3, 4, "A"),)),
        Delete(f"{store}/b.md", "beta\n"),
        Rewrite(f"{store}/log.md", "log\n", (Edit.insert(4, "more\n"),)),
    )
    return replace(plan, erases=erases)


def before_each_write(monkeypatch, hook):
    """Call `hook(number, name, arguments)` before every system call that writes."""
    numbers = count()

    def watched(name, call):
        def wrapper(*arguments, **options):
            hook(next(numbers), name, arguments)
            return call(*arguments, **options)

        return wrapper

    for name in WRITING_CALLS:
        monkeypatch.setattr(os, name, watched(name, getattr(os, name)))


def killed(work, when):
    """Run `work` in a child that exits hard at the first write that `when` picks. False if it got to the end."""
    child = os.fork()
    if child == 0:
        status = 1
        try:
            before_each_write(pytest.MonkeyPatch(), lambda *call: when(*call) and os._exit(9))
            work()
            status = 0
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(status)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, 9)
    return status == 9


def replacing(file_name):
    return lambda _, name, arguments: name == "replace" and arguments[1].endswith(file_name)


needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")


def test_commit_then_undo_restores_every_byte_folder_and_mode(store):
    (store / "b.md").chmod(0o600)
    (store / "index.md").chmod(0o664)
    assert commit(big_plan(store)) == []
    assert snapshot(store) == AFTER
    assert (store / "index.md").stat().st_mode & 0o777 == 0o664
    commit(undo_plan(str(store)))
    assert snapshot(store) == BEFORE
    assert (store / "b.md").stat().st_mode & 0o777 == 0o600


@needs_fork
@pytest.mark.parametrize("kind", ["reversible", "erasing", "undo"])
def test_a_kill_at_any_write_ends_wholly_before_or_after(store, kind):
    outcomes = set()
    for point in count():
        plan = big_plan(reset(store), erases=kind == "erasing")
        if kind == "undo":
            commit(plan)
            plan = undo_plan(str(store))
        was_killed = killed(lambda plan=plan: commit(plan), lambda number, *_, point=point: number == point)
        interrupted = pending([str(store)])
        assert len(recover([str(store)])) == len(interrupted)
        assert pending([str(store)]) == []
        assert snapshot(store) in (BEFORE, AFTER), point
        outcomes.add(snapshot(store) == AFTER)
        if kind != "erasing" and snapshot(store) == AFTER:
            commit(undo_plan(str(store)))
            assert snapshot(store) == BEFORE
        if not was_killed:
            break
    assert outcomes == {False, True}


@needs_fork
@pytest.mark.parametrize("erases", [False, True])
def test_recovery_survives_a_kill_of_its_own(store, erases):
    for point in count():
        plan = big_plan(reset(store), erases)
        assert killed(lambda plan=plan: commit(plan), replacing("archive/a.md" if erases else "log.md"))
        was_killed = killed(lambda: recover([str(store)]), lambda number, *_, point=point: number == point)
        recover([str(store)])
        assert snapshot(store) == (AFTER if erases else BEFORE), point
        if not was_killed:
            break


@pytest.mark.parametrize("erases", [False, True])
@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EACCES])
@pytest.mark.parametrize("lasting", [False, True])
def test_an_error_at_any_write_ends_wholly_before_or_after(store, code, erases, lasting):
    refusals = 0
    for point in count():
        plan, failed = big_plan(reset(store), erases), []

        def fail(number, name, _, point=point, failed=failed):
            if name != "rmdir" and (number >= point if lasting else number >= point and not failed):
                failed.append(name)
                raise OSError(code, os.strerror(code))

        expected = AFTER
        with pytest.MonkeyPatch.context() as patch:
            before_each_write(patch, fail)
            try:
                commit(plan)
            except Refusal as refusal:
                assert os.strerror(code) in str(refusal)
                expected, refusals = BEFORE, refusals + 1
        if not lasting:
            assert snapshot(store) == expected, point
        recover([str(store)])
        assert snapshot(store) in (BEFORE, AFTER), point
        if not failed:
            break
    assert refusals > len(plan.steps)


@needs_fork
@pytest.mark.parametrize("erases", [False, True])
def test_recovery_keeps_what_someone_wrote_since(store, erases):
    assert killed(lambda: commit(big_plan(store, erases)), replacing("index.md" if erases else "log.md"))
    (store / "index.md").write_text("theirs\n")
    [message] = commit(plan_of(store, Create(f"{store}/next.md", "next\n")))
    assert "index.md" in message
    new_files = {name: text for name, text in AFTER.items() if name.startswith("new")}
    assert snapshot(store) == {**(AFTER if erases else BEFORE | new_files), "index.md": "theirs\n", "next.md": "next\n"}


def test_a_stale_plan_changes_nothing(store):
    (store / "log.md").write_text("theirs\n")
    with pytest.raises(StalePlan, match=r"log\.md"):
        commit(big_plan(store))
    assert snapshot(store) == {**BEFORE, "log.md": "theirs\n"}


@pytest.mark.parametrize("erases", [False, True])
def test_a_write_by_an_agent_during_the_commit_wins(store, monkeypatch, erases):
    before_each_write(monkeypatch, lambda *call: replacing("index.md")(*call) and (store / "log.md").write_text("x"))
    with pytest.raises(StalePlan):
        commit(big_plan(store, erases))
    assert snapshot(store) == {**BEFORE, "log.md": "x"}


def test_a_name_taken_at_the_last_moment_is_not_overwritten(store, monkeypatch):
    before_each_write(monkeypatch, lambda _, name, __: name == "link" and (store / "c.md").write_text("theirs"))
    with pytest.raises(StalePlan):
        commit(plan_of(store, Create(f"{store}/c.md", "ours")))
    assert snapshot(store) == {**BEFORE, "c.md": "theirs"}


def test_create_and_move_never_overwrite(store):
    for step in (Create(f"{store}/b.md", "x"), Move(f"{store}/log.md", f"{store}/b.md")):
        with pytest.raises(StalePlan, match="already exists"):
            commit(plan_of(store, step))
    assert snapshot(store) == BEFORE


def test_case_only_rename(store):
    commit(plan_of(store, Move(f"{store}/b.md", f"{store}/B.md")))
    assert snapshot(store).keys() ^ BEFORE.keys() == {"b.md", "B.md"}


@pytest.mark.parametrize("code", [errno.EXDEV, errno.EPERM])
def test_move_across_devices_or_without_hard_links(store, monkeypatch, code):
    def fail(_, name, arguments):
        if name == "link" and arguments[0].endswith("a.md"):
            raise OSError(code, os.strerror(code))

    before_each_write(monkeypatch, fail)
    commit(big_plan(store))
    assert snapshot(store) == AFTER


def test_a_symlink_survives_a_move_a_rewrite_and_their_undo(store):
    (store / "link.md").symlink_to("b.md")
    moved = f"{store}/moved.md"
    commit(plan_of(store, Move(f"{store}/link.md", moved), Rewrite(moved, "beta\n", (Edit(0, 1, "z"),))))
    assert (os.readlink(moved), (store / "b.md").read_text()) == ("b.md", "zeta\n")
    commit(undo_plan(str(store)))
    assert (os.readlink(store / "link.md"), (store / "b.md").read_text()) == ("b.md", "beta\n")


def test_unwritable_things_are_refused(store):
    (store / "log.md").chmod(0o444)
    (store / "link.md").symlink_to("b.md")
    for plan, cause in [
        (big_plan(store), "read-only"),
        (plan_of(store, Move(f"{store}/link.md", f"{store}/old/link.md")), "would break"),
        (plan_of(store, Delete(f"{store}/link.md", "beta\n")), "symlink"),
        (plan_of(store, Create(f"{store}/old", "x")), "Not a regular file"),
        (plan_of(store, Create(f"{store}/b.md/c.md", "x")), "Could not write"),
        (plan_of(store, Create(f"{store}/c.md", "\udc80")), "not valid Unicode"),
        (plan_of(store, Create(f"{store}/../c.md", "x")), "outside"),
    ]:
        with pytest.raises(Refusal, match=cause):
            commit(plan)
    assert snapshot(store) == {**BEFORE, "link.md": "beta\n"}


@pytest.mark.parametrize("root", ["old", "old/.gitignore"])
def test_an_emptied_folder_stays_if_it_is_or_holds_a_root(store, root):
    commit(Plan("Move", (str(store), f"{store}/{root}"), (Move(f"{store}/old/a.md", f"{store}/a.md"),)))
    assert (store / "old").is_dir()


def test_a_write_that_does_not_read_back_is_reported(store, monkeypatch):
    monkeypatch.setattr(files, "replace", lambda temporary, path: None)
    with pytest.raises(StalePlan):
        commit(big_plan(store))
    assert snapshot(store) == BEFORE


def test_the_lock_is_reentrant_and_keeps_others_out(store, monkeypatch):
    monkeypatch.setattr(committing, "LOCK_TIMEOUT_SECONDS", 0.05)
    refusals = []

    def rival():
        try:
            commit(plan_of(store, Create(f"{store}/rival.md", "x")))
        except Refusal as refusal:
            refusals.append(str(refusal))

    with locked():
        commit(big_plan(store))
        thread = threading.Thread(target=rival)
        thread.start()
        thread.join()
    assert refusals == ["Another memls is still writing. Wait for it to finish, then retry."]
    assert snapshot(store) == AFTER


def test_pending_is_cheap_and_creates_nothing(store):
    code = "import sys, memls.commit.transaction as c; print(c.pending([sys.argv[1]]), 'filelock' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code, store], text=True) == "[] False\n"
    assert not Path(os.environ["XDG_STATE_HOME"]).exists()


class Stopped(BaseException):
    pass


def interrupt(plan, done):
    """Leave the disk as a kill does that comes as the action after the first `done` begins. Returns the journal."""
    perform, calls = FileAction.perform, count()

    def stop(*arguments):
        raise Stopped(*arguments)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(FileAction, "perform", lambda *call: stop() if next(calls) == done else perform(*call))
        patch.setattr(committing, "_abandon", stop)
        patch.setattr(committing, "_finish", stop)
        with pytest.raises(Stopped) as stopped:
            commit(plan)
    return stopped.value.args[0]


def state_files(store):
    return [path.name for path in store.parent.glob("state/memls/journals/pending/*")]


@pytest.mark.parametrize("done", range(7))
@pytest.mark.parametrize("erases", [False, True])
def test_recovery_says_which_way_it_went_and_leaves_nothing_behind(store, erases, done):
    interrupt(big_plan(store, erases), done)
    goes_on = erases or done == 6
    assert recover([str(store)]) == [f'{"Finished" if goes_on else "Rolled back"} the interrupted "Reorganise".']
    assert snapshot(store) == (AFTER if goes_on else BEFORE)
    assert state_files(store) == []


@pytest.mark.parametrize(
    ("erases", "done", "way"), [(False, 5, "_roll_back"), (True, 5, "_roll_back"), (True, 0, "_roll_forward")]
)
def test_a_rollback_or_recovery_that_is_stopped_ends_whole_and_blames_nobody(store, erases, done, way):
    for point in count():
        journal = interrupt(big_plan(reset(store), erases), done)

        def stop(number, *_, point=point):
            if number >= point:
                raise Stopped

        with pytest.MonkeyPatch.context() as patch, suppress(Stopped):
            before_each_write(patch, stop)
            getattr(committing, way)(journal, done + 1)
            break
        assert "Someone else" not in "".join(recover([str(store)])), point
        assert snapshot(store) in (BEFORE, AFTER), point


@pytest.mark.parametrize("done", range(7))
@pytest.mark.parametrize("erases", [False, True])
def test_a_journal_that_has_lost_its_progress_is_still_recovered(store, erases, done):
    interrupt(big_plan(store, erases), done)
    next(store.parent.rglob("*.progress")).unlink()
    recover([str(store)])
    assert snapshot(store).items() >= (AFTER if erases else BEFORE).items()


def test_an_erasure_does_not_go_on_with_staged_text_that_is_damaged(store):
    steps = Create(f"{store}/c.md", "c"), Rewrite(f"{store}/b.md", "beta\n", (Edit(0, 4, "z"),))
    interrupt(replace(plan_of(store, *steps), erases=True), 0)
    for staged in store.glob(".memls-*"):
        staged.write_text("")
    assert f"{store}/c.md, {store}/b.md" in recover([str(store)])[0]
    assert snapshot(store) == BEFORE


@pytest.mark.parametrize("erases", [False, True])
def test_a_file_is_deleted_after_a_failed_write_only_if_it_is_to_be_erased(store, erases):
    secret = "ghp_" + "Zq8Lm3Vt7Rk2Xw9Bn4Hc6Jd1Fs5Gy0PaUe3T"
    (store / "b.md").write_text(secret)
    index, delete, log = big_plan(store).steps[3], Delete(f"{store}/b.md", secret), big_plan(store).steps[5]
    interrupt(replace(plan_of(store, index, delete, log), erases=erases), 0)
    (store / "index.md").write_text("theirs")
    [message] = recover([str(store)])
    assert (store / "b.md").exists() != erases
    assert ("b.md" in message) != erases
    assert (store / "log.md").read_text() == AFTER["log.md"]


def test_a_file_with_a_secret_is_deleted_when_recovery_meets_no_obstacle(store):
    secret = "ghp_" + "Zq8Lm3Vt7Rk2Xw9Bn4Hc6Jd1Fs5Gy0PaUe3T"
    (store / "b.md").write_text(secret)
    interrupt(plan_of(store, Delete(f"{store}/b.md", secret)), 0)
    recover([str(store)])
    assert not (store / "b.md").exists()


@pytest.mark.parametrize("kind", ["move", "delete"])
def test_a_rollback_makes_a_folder_again_that_someone_has_removed(store, kind):
    step = Move(f"{store}/old/a.md", f"{store}/a.md") if kind == "move" else Delete(f"{store}/old/a.md", "alpha\n")
    interrupt(plan_of(store, step, Create(f"{store}/c.md", "")), 1)
    (store / "old").rmdir()
    recover([str(store)])
    assert snapshot(store) == BEFORE


def test_a_move_is_not_taken_back_onto_a_new_file(store):
    interrupt(plan_of(store, Move(f"{store}/b.md", f"{store}/c.md"), Create(f"{store}/d.md", "")), 1)
    (store / "b.md").write_text("theirs")
    assert "c.md" in recover([str(store)])[0]
    assert snapshot(store) == {**BEFORE, "b.md": "theirs", "c.md": "beta\n"}


def test_a_recovery_that_fails_says_so_and_can_be_repeated(store):
    interrupt(big_plan(store), 5)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "truncate", lambda *_: os.listdir(store / "log.md"))
        with pytest.raises(Refusal, match=r"Could not recover .*: Not a directory \("):
            recover([str(store)])
    recover([str(store)])
    assert snapshot(store) == BEFORE


def test_a_rollback_names_the_file_that_it_had_to_leave(store, monkeypatch):
    before_each_write(monkeypatch, lambda *call: replacing("log.md")(*call) and (store / "index.md").write_text("x"))
    with pytest.raises(Refusal, match=r"was rolled back.*index\.md"):
        commit(big_plan(store))


def test_the_same_text_that_takes_a_name_at_the_last_moment_stays(store, monkeypatch):
    before_each_write(monkeypatch, lambda _, name, __: name == "link" and (store / "c.md").write_text("same"))
    with pytest.raises(StalePlan):
        commit(plan_of(store, Create(f"{store}/c.md", "same")))
    assert snapshot(store) == {**BEFORE, "c.md": "same"}


def test_a_file_that_is_gone_makes_the_plan_stale(store):
    (store / "link.md").symlink_to("gone.md")
    for step in (Move(f"{store}/gone.md", f"{store}/c.md"), Rewrite(f"{store}/link.md", "", (Edit.insert(0, "x"),))):
        with pytest.raises(StalePlan, match="changed after"):
            commit(plan_of(store, step))


def test_each_step_sees_what_the_steps_before_it_leave_and_so_does_the_undo(store):
    name = f"{store}/b.md"
    rewrite = Rewrite(name, "new", (Edit(0, 1, "f"),), keeps_age=True)
    commit(plan_of(store, Delete(name, "beta\n"), Create(name, "new"), rewrite))
    assert (store / "b.md").read_text() == "few"
    commit(undo_plan(str(store)))
    assert snapshot(store) == BEFORE


def test_a_symlink_moves_to_a_folder_from_which_it_leads_to_the_same_file(store):
    (store / "old/link.md").symlink_to("../b.md")
    commit(plan_of(store, Move(f"{store}/old/link.md", f"{store}/new/link.md")))
    assert (store / "new/link.md").read_text() == "beta\n"


def test_a_symlink_stays_one_across_devices(store, monkeypatch):
    def fail(_, name, arguments):
        if name == "link" and arguments[0].endswith("link.md"):
            raise OSError(errno.EXDEV, "Another device")

    (store / "link.md").symlink_to("b.md")
    before_each_write(monkeypatch, fail)
    monkeypatch.delattr(os, "rename")
    commit(plan_of(store, Move(f"{store}/link.md", f"{store}/moved.md")))
    assert os.readlink(store / "moved.md") == "b.md"


def test_only_a_move_removes_a_folder_that_it_empties(store):
    commit(plan_of(store, Delete(f"{store}/old/a.md", "alpha\n")))
    assert (store / "old").is_dir()


def test_a_store_behind_a_symlink_is_the_same_store(store):
    alias = store.with_name("alias")
    alias.symlink_to(store)
    move = Move(f"{alias}/old/a.md", f"{alias}/a.md")
    commit(Plan("Move", (str(alias), f"{store}-2"), (move,)))
    assert not (store / "old").exists()
    assert undo_plan(str(alias)).steps == undo_plan(str(store)).steps == (Move(move.to, move.path),)


@pytest.fixture
def ignoring_case(store, monkeypatch):
    """The store on a disk that opens `B.md` for `b.md`, as those of macOS and Windows do."""

    def on_disk(path):
        is_in_store = isinstance(path, str) and path.startswith(f"{store}/")
        return (is_in_store and path_on_disk(path)) or path

    def folding(call):
        return lambda *arguments, **options: call(*map(on_disk, arguments), **options)

    for name in ("lstat", "stat", "link", "unlink"):
        monkeypatch.setattr(os, name, folding(getattr(os, name)))
    monkeypatch.setattr(files, "open", folding(open), raising=False)
    return store


def test_a_change_of_case_is_written_and_undone_where_case_is_ignored(ignoring_case):
    store = ignoring_case
    commit(plan_of(store, Move(f"{store}/b.md", f"{store}/B.md")))
    assert snapshot(store).keys() ^ BEFORE.keys() == {"b.md", "B.md"}
    commit(undo_plan(str(store)))
    assert snapshot(store) == BEFORE


def test_a_change_of_case_is_rolled_back_where_case_is_ignored(ignoring_case):
    store = ignoring_case
    interrupt(plan_of(store, Move(f"{store}/b.md", f"{store}/B.md"), Create(f"{store}/c.md", "")), 1)
    recover([str(store)])
    assert snapshot(store) == BEFORE


def test_only_what_was_written_inside_the_block_is_recorded(store):
    with recording_writes() as titles:
        commit(big_plan(store))
    commit(undo_plan(str(store)))
    assert titles == ["Reorganise"]


def test_an_empty_plan_leaves_no_state(store):
    assert commit(plan_of(store)) == []
    assert not Path(os.environ["XDG_STATE_HOME"]).exists()


def test_the_lock_is_held_for_a_whole_commit_and_a_whole_recovery(store, monkeypatch):
    monkeypatch.setattr(committing, "LOCK_TIMEOUT_SECONDS", 0)
    refusals = []

    def rival():
        try:
            with locked():
                pass
        except Refusal as refusal:
            refusals.append(refusal)

    def run_rival(_folders):
        thread = threading.Thread(target=rival)
        thread.start()
        thread.join()

    interrupt(big_plan(store), 1)
    monkeypatch.setattr(files, "remove_empty", run_rival)
    recover([str(store)])
    commit(big_plan(store))
    assert len(refusals) == 2
    run_rival([])
    assert len(refusals) == 2


def test_a_history_that_cannot_be_saved_is_no_cause_for_alarm_unless_text_was_erased(store, monkeypatch):
    monkeypatch.setattr(Journal, "finish", lambda _: os.stat(store / "gone"))
    assert commit(big_plan(store)) == []


def test_a_folder_that_someone_makes_meanwhile_is_no_obstacle(store, monkeypatch):
    before_each_write(monkeypatch, lambda _, name, __: name == "fsync" and (store / "archive").mkdir(exist_ok=True))
    commit(big_plan(store))
    assert snapshot(store) == AFTER


def test_a_journal_that_cannot_be_put_in_place_leaves_no_copy(store, monkeypatch):
    before_each_write(monkeypatch, lambda *call: replacing(".json")(*call) and os.stat(store / "gone"))
    with pytest.raises(Refusal, match="Nothing was changed"):
        commit(big_plan(store))
    assert state_files(store) == []


def test_a_recovery_that_only_has_to_tidy_up_takes_no_later_edit_for_a_rivals(store):
    interrupt(big_plan(store, erases=True), 0)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Journal, "finish", lambda _: None)
        recover([str(store)])
    (store / "log.md").write_text("later")
    assert recover([str(store)]) == ['Finished the interrupted "Reorganise".']
