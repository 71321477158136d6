"""When a line of a note was written."""

from datetime import date

import pytest

from memls.drift.history import GitHistory
from memls.model.history import LineAge

TEXT = "# Wells\n\nThe north well is deep.\nThe south well is dry.\n"


@pytest.fixture
def age(project):
    def of(words, name="wells.md"):
        text = project.read(name)
        return GitHistory(project.root.as_posix()).age_of((project.root / name).as_posix(), text, text.index(words))

    return of


def test_each_line_has_the_commit_that_wrote_it(project, age):
    first = project.commit({"wells.md": TEXT})
    second = project.swap("wells.md", "dry", "full").commit()
    assert age("north").commit.startswith(first)
    assert age("south").commit.startswith(second)


def test_the_day_is_that_of_the_authors_zone(project, age, monkeypatch):
    monkeypatch.setenv("GIT_AUTHOR_DATE", "2026-03-01T23:30:00-0330")
    project.commit({"wells.md": TEXT})
    assert age("north").day == date(2026, 3, 1)


def test_each_word_keeps_its_age_through_rewrapping_and_a_rename(project, age):
    first = project.commit({"wells.md": TEXT})
    second = project.swap("wells.md", "dry", "full").commit()
    project.swap("wells.md", "deep.\nThe south ", "deep. The south\n").commit()
    project.git("mv", "wells.md", "brünnen.md")
    project.commit()
    assert age("north", "brünnen.md").commit.startswith(first)
    assert age("south", "brünnen.md").commit.startswith(second)


def test_an_uncommitted_line_has_no_commit(project, age):
    project.commit({"wells.md": TEXT})
    project.append("wells.md", "The east well is new.\n")
    assert age("east") == LineAge(is_uncommitted=True)


def test_a_file_that_git_does_not_hold_has_no_age(project, age):
    project.write({"wells.md": TEXT})
    assert age("north") is None
