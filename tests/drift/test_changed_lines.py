from hypothesis import given
from hypothesis import strategies as st

from memls.drift.word_index import removed_code

PIECES = [b"a", b"b", b"ab", b" ", b"\n", b"c" * 200, b"d\n" * 200]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=20).map(b"".join)


@given(TEXTS, TEXTS, TEXTS, TEXTS)
def test_the_removed_lines_are_whole_lines_and_none_is_missed(opening, old, new, ending):
    before, after = opening + old + ending, opening + new + ending
    had, has, removed = (set(text.split(b"\n")) - {b""} for text in (before, after, removed_code(before, after)))
    assert had - has <= removed <= had
