import pytest

from memls.language.dates import dates_in


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It is due 2026-03-05, or 2026/4/6.", {"2026-03-05": (2026, 3, 5, 0), "2026/4/6": (2026, 4, 6, 0)}),
        ("By the 3rd of Sept. 2026.", {"3rd of Sept. 2026": (2026, 9, 3, 0)}),
        ("Since March 3, 2026", {"March 3, 2026": (2026, 3, 3, 0)}),
        ("发布于2026年3月5日", {"2026年3月5": (2026, 3, 5, 0)}),
        ("Planned for Q2 2026", {"Q2 2026": (2026, 0, 0, 2)}),
        ("It broke in 2019, and on 5 may.", {"2019": (2019, 0, 0, 0), "5 may": (0, 5, 5, 0)}),
        ("Step 3 may fail at port 2026, with version 2024.1.", {}),
    ],
)
def test_each_date_is_found_with_its_year_month_day_and_quarter(text, expected):
    assert {text[written.start : written.end]: written.value for written in dates_in(text)} == expected
