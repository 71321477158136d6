from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from memls.drift.ledger import changed_lines

TEXTS = st.lists(st.sampled_from([b"a", b"b", b"ab", b" ", b"\n"]), max_size=20).map(b"".join)


@given(TEXTS, TEXTS, TEXTS, TEXTS)
def test_the_changed_lines_account_for_every_word(opening, old, new, ending):
    before, after = opening + old + ending, opening + new + ending
    removed, added = changed_lines(before, after)
    assert Counter(before.split() + added.split()) == Counter(after.split() + removed.split())
