"""Agents judge a note's age by its file's time, so only a change to what it says may renew that."""

import os
import time

import pytest

from memls.commit.files import time_just_after
from support.stores import AGENT, CONCEPT, LINKED, STORES, WIKI, note

SECOND = 1_000_000_000
LONG_AGO = 1_700_000_001 * SECOND + 500
RELEASE, DATABASE = "memory/release.md", "memory/database.md"


def age_all(project):
    for name in project.snapshot():
        os.utime(project.root / name, ns=(LONG_AGO, LONG_AGO))
    return project


def modified(project, name):
    return (project.root / name).stat().st_mtime_ns


def is_as_old(project, name):
    """It also insists on another whole second, which is all that some tools compare."""
    return modified(project, name) // SECOND == LONG_AGO // SECOND + 1


def test_a_fix_keeps_the_age_and_undo_gives_back_the_time(project):
    age_all(project.write(AGENT).swap(RELEASE, "(database.md)", "(old/database.md)")).run("check --fix")
    assert project.read(RELEASE) == AGENT[RELEASE]
    assert is_as_old(project, RELEASE)
    project.do("undo")
    assert modified(project, RELEASE) == LONG_AGO


def test_a_fix_fills_in_a_missing_date_from_the_row_and_not_from_today(project):
    relay = "memory/mail/relay.md"
    project.write(CONCEPT).swap(relay, "updated: 2026-11-20\n", "").run("check --fix")
    assert "updated: 2026-11-20\n" in project.read(relay)


@pytest.mark.parametrize("layout", ["agent", "concept", "scope", "wiki", "okf", "plain"])
def test_a_move_keeps_the_age_of_the_note_that_links(project, layout):
    entry, linker = LINKED[layout]
    age_all(project.write(STORES[layout])).do(["move", entry, entry.replace(".md", "-2.md")])
    assert "-2" in project.read(linker)
    assert is_as_old(project, linker)


@pytest.mark.parametrize("command", ["supersede database orders", "merge database orders", "consolidate --keep orders"])
def test_a_link_that_follows_a_successor_keeps_the_age(project, command):
    copy = AGENT[DATABASE].replace("order-store", "orders")
    age_all(project.write(AGENT | {"memory/orders.md": copy})).do(command)
    assert "(orders.md)" in project.read(RELEASE)
    assert is_as_old(project, RELEASE)


def test_an_archive_that_moves_the_file_keeps_the_age_of_the_note_that_links(project):
    entry, linker = LINKED["scope"]
    age_all(project.write(STORES["scope"])).do(["archive", entry])
    assert is_as_old(project, linker)


def test_a_digest_that_follows_a_link_keeps_the_age(project):
    article = "llmmem/mem/net/deadlines.md"
    project.write(WIKI).do(["review", "llmmem/raw/net/timeouts.md", article, "--reviewer", "Ada"])
    age_all(project).do("move llmmem/mem/net/backoff.md llmmem/mem/net/waits.md")
    assert is_as_old(project, article)


def test_flagging_a_stale_note_does_not_make_it_look_fresh(project):
    age_all(project.write(CONCEPT)).do("consolidate --today 2028-01-01")
    assert "status: stale" in project.read("memory/mail/relay.md")
    assert is_as_old(project, "memory/mail/relay.md")


def test_a_note_that_gains_a_fact_is_new_until_the_undo(project):
    project.write(AGENT | {"memory/tags.md": note("tags", "Tags are signed")})
    age_all(project).do("merge tags release")
    assert modified(project, RELEASE) > LONG_AGO + 1000 * SECOND
    project.do("undo")
    assert modified(project, RELEASE) == LONG_AGO


def test_a_cached_check_sees_a_repair_of_the_same_size(project):
    more = {f"memory/{name}.md": note(name, f"About {name}") for name in ("ash", "elm", "oak")}
    age_all(project.write(AGENT | more)).check()
    project.do("move memory/database.md memory/bookings.md")
    assert "(bookings.md)" in project.read(RELEASE)
    assert project.check("--select broken-link") == []
    project.do("undo")
    assert project.check("--select broken-link") == []


def test_the_step_shows_on_a_disk_that_keeps_only_even_seconds():
    assert time_just_after(1_700_000_000 * SECOND) // SECOND == 1_700_000_002


def test_a_file_that_was_just_written_gets_no_time_in_the_future(project):
    assert time_just_after(modified(project.write({"a": ""}), "a") + SECOND) is None


def test_the_same_change_after_an_undo_gets_another_millisecond():
    """An editor that sees the same time and size again does not reload the file."""
    first = time_just_after(LONG_AGO)
    time.sleep(0.002)
    assert time_just_after(LONG_AGO) // 1_000_000 != first // 1_000_000
