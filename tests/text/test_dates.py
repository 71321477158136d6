from datetime import date

import pytest

from memls.text.dates import readings


@pytest.mark.parametrize(
    "written",
    [
        "2026-09-20 08:00:00 +0200",
        "2026-09-20  8:00 CEST",
        "9/20/2026 8:00:00 AM",
        "20/09/2026, 08:00",
        "Sun, 20 Sep 2026 08:00:00 GMT",
        "Sunday, September 20th, 2026 at 8:00\u202fPM",
        "Sept. 20, 2026",
        "20\u00a0September\u00a02026",
        "2026年9月20日",
        "2026년 9월 20일",
        "２０２６-０９-２０",
    ],
)
def test_other_spellings_of_a_date(written):
    assert readings(written) == [date(2026, 9, 20)]


def test_a_date_is_not_guessed():
    assert readings("01/02/2026 8:00 AM") == [date(2026, 1, 2), date(2026, 2, 1)]
    assert [readings(text) for text in ("20/09/26", "Sunday", "September 2026", "2026年13月1日")] == [[]] * 4
