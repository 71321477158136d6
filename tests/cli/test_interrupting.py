"""What the command line says after Ctrl-C."""

import pytest

from support.stores import AGENT


def interrupt(*arguments, **options):
    raise KeyboardInterrupt


@pytest.mark.parametrize("at", ["memls.commit.journal.Journal.finish", "memls.frontends.cli.consent.print_diff"])
def test_after_a_write_it_says_that_the_write_was_made(project, monkeypatch, at):
    monkeypatch.setattr(at, interrupt)
    result = project.write(AGENT).do("archive release", status=130)
    assert "already written: Archive release.md" in result.err
    assert "status: archived" in project.read("memory/release.md")


def test_after_a_fix_it_says_so_too(project, monkeypatch):
    monkeypatch.setattr("memls.commit.journal.Journal.finish", interrupt)
    result = project.write(AGENT).swap("memory/release.md", "(database.md)", "(old/database.md)").run("check --fix")
    assert "already written: Fix 1 finding" in result.err


def test_during_a_write_nothing_stays_and_nothing_is_claimed(project, monkeypatch):
    monkeypatch.setattr("memls.commit.transaction._read_back", interrupt)
    before = project.write(AGENT).snapshot()
    assert project.do("archive release", status=2).err.strip() == "error: Stopped."
    assert project.snapshot() == before
