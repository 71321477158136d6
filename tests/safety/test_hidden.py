import pytest
from hypothesis import given
from hypothesis import strategies as st

from memls.safety.hidden import Hidden, find_hidden
from memls.text.edits import Edit, apply_edits

SCOTLAND = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a\u200b\u200cb\u2060", [(1, 3, "zero-width"), (4, 5, "zero-width")]),
        ("\ufeff\ufeffa\u200db", [(1, 2, "zero-width"), (3, 4, "zero-width")]),
        ("a\u202eb\u202c", [(1, 2, "text-reordering"), (3, 4, "text-reordering")]),
        ("שלום\u202e", [(4, 5, "text-reordering")]),
        ("שלום\ra\u200f", [(6, 7, "text-reordering")]),
        ("a\U000e0068\U000e0069", [(1, 3, "invisible tag")]),
        (SCOTLAND + "\U000e0068", [(7, 8, "invisible tag")]),
        ("❤\ufe0f\u200b", [(2, 3, "zero-width")]),
        ("😀\U000e0100\U000e0101", [(1, 3, "variation selector")]),
    ],
)
def test_hidden(text: str, expected: list[tuple[int, int, str]]) -> None:
    assert find_hidden(text) == [Hidden(*finding) for finding in expected]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "\ufeffcafé",
        "👩🏽\u200d💻 🏳\ufe0f\u200d🌈 1\ufe0f\u20e3",
        SCOTLAND,
        "می\u200cخواهم",
        "क्\u200dष",
        "שלום \u2066abc\u2069\u200f",
        "ภาษา\u200bไทย",
        "葛\U000e0100",
        "Silben\u00adtrennung",
    ],
)
def test_ordinary_text(text: str) -> None:
    assert find_hidden(text) == []


@given(st.text("a \nשیก葛❤\u200b\u200c\u200d\u200f\u202e\u00ad\ufe0f\ufeff\U000e0100" + SCOTLAND, max_size=12))
def test_deleting_the_spans_leaves_no_finding(text: str) -> None:
    assert find_hidden(apply_edits(text, [Edit(start, end, "") for start, end, _ in find_hidden(text)])) == []
