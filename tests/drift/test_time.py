"""A warning needs proof that the claim was true when its line was written."""

import pytest

from memls.drift.history import GitHistory
from memls.drift.judging import drift_in
from support.drafts import store_of
from support.stores import AGENT, note

NOTE = "memory/release.md"
LINE = "\nPrices come from `price_for`.\n"
CODE = {"src/fares.py": "def price_for(route):\n    return 3\n"}
GONE = {"src/fares.py": "cost = 3\n"}


def doubts(project, name=NOTE):
    store = store_of(project)
    store.history = GitHistory(project.root.as_posix())
    found = [drift.doubt for drift in drift_in(store, store.entry((project.root / name).as_posix()))]
    store.history.save()
    return found


@pytest.fixture
def coded(project):
    project.commit(AGENT | CODE)
    return project


def test_a_line_from_while_it_was_so_is_proven(coded):
    coded.append(NOTE, LINE).commit()
    coded.commit(GONE)
    assert doubts(coded) == [""]


def test_a_line_from_the_same_commit_is_not(coded):
    coded.append(NOTE, LINE).commit(GONE)
    assert doubts(coded) == ["unproven"]


def test_nor_is_a_line_from_before_it_was_so(project):
    project.write(AGENT).append(NOTE, LINE).commit()
    project.commit(CODE)
    project.commit(GONE)
    assert doubts(project) == ["unproven"]


def test_nor_is_a_line_from_the_branch_that_made_the_change(coded):
    coded.git("checkout", "-qb", "work")
    coded.commit(GONE)
    coded.append(NOTE, LINE).commit()
    coded.git("checkout", "-q", "-")
    coded.git("merge", "-q", "--no-ff", "work")
    assert doubts(coded) == ["unproven"]


def test_a_line_from_a_branch_that_had_not_seen_the_change_is_proven(coded):
    coded.git("checkout", "-qb", "work")
    coded.append(NOTE, LINE).commit()
    coded.git("checkout", "-q", "-")
    coded.commit(GONE)
    coded.git("merge", "-q", "--no-ff", "work")
    assert doubts(coded) == [""]


@pytest.mark.parametrize("is_committed", [True, False])
@pytest.mark.parametrize(
    ("old", "new", "doubt"),
    [
        ("come from ", "come\nfrom\n", ""),
        ("`price_for`.", "`price_for`. They are in whole coins.", ""),
        ("Prices", "7. **Prices**", ""),
        ("Prices", "Fares", "unproven"),
    ],
)
def test_only_new_words_in_its_own_sentence_renew_it(coded, old, new, doubt, is_committed):
    coded.append(NOTE, LINE).commit()
    coded.commit(GONE)
    coded.swap(NOTE, old, new)
    if is_committed:
        coded.commit()
    assert doubts(coded) == [doubt]


def test_a_passage_keeps_its_age_in_another_file(coded):
    passage = f"\nEvery fare on every route of the ferry is worked out in one place.{LINE}"
    coded.append("memory/database.md", passage).commit()
    coded.commit(GONE)
    coded.swap("memory/database.md", passage, "").append(NOTE, passage).commit()
    assert doubts(coded) == [""]


def test_a_note_keeps_its_age_through_a_rename_that_is_not_committed(coded):
    coded.append(NOTE, LINE).commit()
    coded.commit(GONE)
    coded.git("mv", NOTE, "memory/tags.md")
    assert doubts(coded, "memory/tags.md") == [""]


@pytest.mark.parametrize("ignored", ["", "fares.md\n"])
def test_a_line_of_unknown_age_counts_as_older(coded, ignored):
    coded.commit(GONE | {".gitignore": ignored})
    assert doubts(coded.write({"memory/fares.md": note("fares", "Fares", LINE)}), "memory/fares.md") == [""]


@pytest.mark.parametrize("line", ["`price_for` and `fare_table`.", "`price_for` gives way to `src/table.py`."])
def test_a_line_that_names_what_came_with_the_change_knows_of_it(coded, line):
    coded.commit({"src/fares.py": "fare_table = {}\n", "src/table.py": "rows = 1\n"})
    assert doubts(coded.write({"memory/fares.md": note("fares", "Fares", line)}), "memory/fares.md") == []


def test_an_answer_that_was_kept_is_not_used_for_a_line_that_has_changed(coded):
    coded.append(NOTE, LINE).commit()
    coded.commit(GONE)
    assert doubts(coded) == doubts(coded) == [""]
    assert doubts(coded.swap(NOTE, "Prices", "Tariff")) == ["unproven"]


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("fares", "## Root cause\n\n{}"),
        ("fares", "Added rounding. See a1b2c3d: {}"),
        ("fares", "- **Step 3 DONE.** {}"),
        ("fares", "Fixed: {}"),
    ],
)
def test_an_account_of_work_is_held_only_to_the_files_that_have_moved(coded, name, body):
    coded.commit({"src/seats.py": "def free_seats():\n    return 2\n"})
    coded.git("mv", "src/seats.py", "src/chairs.py")
    coded.commit(GONE)
    for cited, doubt in (("`price_for`", "past"), ("`src/seats.py`", "")):
        coded.write({f"memory/{name}.md": note(name, "Fares", body.format(f"{cited} rounds."))})
        assert doubts(coded, f"memory/{name}.md") == [doubt]


@pytest.mark.parametrize("name", ["review-findings", "phase2_notes", "fares-refactoring"])
def test_a_note_on_one_piece_of_work_is_left_to_a_reader(coded, name):
    coded.commit(GONE)
    assert doubts(coded.write({f"memory/{name}.md": note(name, "Fares", LINE)}), f"memory/{name}.md") == ["minor"]


@pytest.mark.parametrize("body", ["## Changelog\n\n### Fares\n\n{}", "- 2026-03-02: A new year. {}"])
def test_a_changelog_is_not_held_even_to_those(coded, body):
    coded.git("mv", "src/fares.py", "src/prices.py")
    coded.write({"memory/fares.md": note("fares", "Fares", body.format("`src/fares.py` rounds."))})
    assert doubts(coded, "memory/fares.md") == ["past"]
