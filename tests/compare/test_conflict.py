"""How sure memls is that two statements disagree."""

import pytest

from memls.compare.conflict import Strength, conflict
from memls.compare.statements import read_statement


@pytest.mark.parametrize(
    ("one", "other", "strength"),
    [
        ("The archive keeps twenty files.", "The archive keeps thirty files.", Strength.CERTAIN),
        ("The archive keeps twenty-one files.", "The archive keeps 22 files.", Strength.CERTAIN),
        ("For tests, never mock the database.", "For tests, mock the database.", Strength.CERTAIN),
        ("The glaze archive keeps 20 files.", "The old glaze archive keeps 30 files.", Strength.LIKELY),
        ("The site builds on Node 20.", "The site builds on Node 22.", Strength.LIKELY),
        ("The ferry leaves the north pier.", "The ferry leaves the south pier.", Strength.POSSIBLE),
        ("In 2019 the ferry carried 40 cars.", "In 2024 the ferry carried 60 cars.", Strength.POSSIBLE),
        ("The archive keeps twenty-one files.", "The archive keeps 21 files.", Strength.NONE),
        ("The driver needs Python 3.11.", "The driver needs Python 3.11.2.", Strength.NONE),
        ("The ferry leaves the pier.", "The ferry leaves the pier at dawn.", Strength.NONE),
        ("If no, the runner has a gap.", "The old runner has a gap.", Strength.POSSIBLE),
    ],
)
def test_the_strength_of_a_conflict_is_the_same_from_both_sides(one, other, strength):
    first, second = read_statement(one), read_statement(other)
    assert conflict(first, second).strength == strength
    assert conflict(second, first).strength == strength


def test_the_numbers_of_two_sections_are_no_figures():
    one, other = (read_statement(f"{number} The event queue", place="heading") for number in ("3.", "4.2"))
    assert conflict(one, other).strength < Strength.LIKELY


def test_a_rows_figure_is_not_held_against_a_sentence():
    row = read_statement("Event queue design | 100%", place="aside")
    assert conflict(row, read_statement("The 4 event queue design")).strength < Strength.LIKELY


def test_a_total_of_tests_in_chinese():
    assert read_statement("共197 个用例").totals == ("197",)
