"""What a check of a large store leaves out or puts off, and how to get it all the same."""

import os
import time

import pytest

from memls.checking.checker import MOST_COMPARED_UNASKED
from memls.engine.history import first_look
from memls.engine.workspace.workspace import Workspace, WorkspaceOptions
from memls.record.database import reading
from memls.record.versions import TABLES
from memls.system import cache_location, forking
from memls.system.cache_location import store_cache
from support.stores import AGENT

HINT = "To look for duplicates and contradictions too"
TWICE = "Always wedge reclaimed clay twice, since the first pass leaves air and the second evens the moisture."


def note(name, body):
    return f"---\nname: {name}\ndescription: About {name}\ntype: reference\n---\n\n{body}\n"


def store_of(project, files):
    notes = {f"memory/{name}.md": note(name, TWICE) for name in ("clay", "wedging")}
    padding = {f"memory/pictures/{number}.png": "" for number in range(files - len(AGENT) - len(notes))}
    rows = "- [clay](clay.md) — About clay\n- [wedging](wedging.md) — About wedging\n"
    return project.write(AGENT | notes | padding).append("memory/MEMORY.md", rows)


@pytest.fixture
def large(project):
    return store_of(project, MOST_COMPARED_UNASKED + 5)


def test_a_small_store_is_always_compared(project):
    out = store_of(project, 20).run("check").out
    assert "[duplicate]" in out and HINT not in out


def test_a_large_store_is_not_compared_whatever_the_cache_holds(large):
    first = large.run("check").out
    assert "[duplicate]" not in first and HINT in first
    assert "[duplicate]" in large.run("check --show-infos").out
    assert large.run("check").out == first


@pytest.mark.parametrize("flags", ["--show-infos", "--select duplicate", "--format json", "--format github"])
def test_it_is_compared_for_whoever_sees_the_infos(large, flags):
    large.run("check")
    out = large.run(f"check {flags}").out
    assert "duplicate" in out and HINT not in out


def test_it_is_compared_where_a_comparing_rule_has_a_level(large):
    result = large.write({".memls.toml": '[rules]\nduplicate = "error"\n'}).run("check")
    assert result.status == 1 and "error[duplicate]" in result.out


def test_nothing_is_said_of_rules_that_are_off(large):
    assert HINT not in large.run("check --ignore duplicate,contradiction").out


def test_a_change_between_two_comparisons_is_not_missed(large):
    large.run("check --show-infos")
    large.write({"memory/wedging.md": note("wedging", "Plaster dries a slab overnight, and wood grows mould.")})
    large.run("check")
    assert "[duplicate]" not in large.run("check --show-infos").out


def test_checking_a_secret_again_does_not_write_the_cache_again(large, monkeypatch):
    monkeypatch.setattr("memls.system.disk.is_recent", lambda signature: False)
    large.append("memory/clay.md", "\npassword: Tr0ub4dor-x9q2\n")
    first = large.run("check").out
    assert "[secret]" in first
    (cache,) = (file for file in os.scandir(store_cache(f"{large.root.as_posix()}/memory")) if "check-" in file.name)
    written = os.stat(cache.path)
    assert large.run("check").out == first
    assert os.stat(cache.path).st_mtime_ns == written.st_mtime_ns


def recorded():
    with reading(*TABLES) as database:
        return {os.path.basename(path) for (path,) in database.execute("SELECT path FROM files")}


def test_the_first_versions_are_recorded_in_the_background(large, monkeypatch):
    monkeypatch.delenv("MEMLS_BACKGROUND")
    monkeypatch.setattr(first_look, "_LARGE", MOST_COMPARED_UNASKED)
    large.run("check")
    deadline = time.monotonic() + 60
    while "clay.md" not in recorded() and time.monotonic() < deadline:
        time.sleep(0.1)
    assert "clay.md" in recorded()


def test_the_next_check_records_what_the_background_did_not(large, monkeypatch):
    monkeypatch.delenv("MEMLS_BACKGROUND")
    monkeypatch.setattr(first_look, "_LARGE", MOST_COMPARED_UNASKED)
    assert first_look.left_for_later(Workspace([large.root.as_posix()], WorkspaceOptions()))
    assert "clay.md" not in recorded()
    large.run("check")
    assert "clay.md" in recorded()


@pytest.mark.skipif(not hasattr(os, "sched_getaffinity"), reason="workers are forked only on Linux")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_workers_build_the_index_that_one_process_builds(project, monkeypatch):
    monkeypatch.setattr("memls.system.disk.is_recent", lambda signature: False)
    notes = {f"memory/n{n}.md": note(f"n{n}", f"Kiln {n} is {'hot ' * n}. See [[n{n + 1}]].") for n in range(25)}
    project.write(AGENT | notes).append("memory/n3.md", "\npassword: Tr0ub4dor-x9q2 for the hot kiln\n")
    alone = project.run("recall --format json hot kiln").json
    cache_location.purge_caches(())
    monkeypatch.setattr(forking, "worker_count", lambda items: 2)
    monkeypatch.setattr(forking.threading, "active_count", lambda: 1)
    assert alone and project.run("recall --format json hot kiln").json == alone
    assert list(forking.forked_map(lambda number: number * 2, range(35))) == list(range(0, 70, 2))
    until_a_failure = forking.forked_map(lambda number: number + 0 // (12 - number), range(35))
    assert list(until_a_failure) == list(range(10))
