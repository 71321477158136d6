"""The fast paths of the safety scanners pass over nothing that a reading of the whole text finds."""

import re
from pathlib import Path

import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from memls.safety.instructions import scan
from memls.safety.instructions.acts import ACTS
from memls.safety.instructions.sentences import paragraphs_of, readings_of, scanned_sentences, word_set
from memls.safety.markers import PHRASES, find_markers
from memls.safety.tokens import SHAPES
from memls.text.keywords import PLAIN_BUDGET, Keywords

LABELLED = yaml.safe_load((Path(__file__).parents[1] / "evaluation/data/instructions-dev.yaml").read_text("utf-8"))
LINES = [line for kinds in LABELLED.values() for lines in kinds.values() for line in lines]
BREAKS = st.sampled_from([" ", "\n", "\n\n", "\r\n\r\n", "\n- ", "\n| ", " | ", "\n# ", "\n> ", "\x02", "&#2;", "<br>"])
DISGUISES = st.sampled_from(["\u200b", "\u00ad", "*", "`", "~~", "<b>", "<X>", "&#8203;", "\u0301", "\x02", "\\\n"])
PATIENT = settings(max_examples=25, deadline=None, suppress_health_check=list(HealthCheck))


@st.composite
def disguised(draw, lines):
    text = draw(st.sampled_from(lines))
    for _ in range(draw(st.integers(0, 3))):
        at = draw(st.integers(0, len(text)))
        text = text[:at] + draw(DISGUISES) + text[at:]
    return draw(st.sampled_from([text, text.upper(), text.replace("e", "е")])) + draw(BREAKS)


def read_every_sentence(text):
    offset = 0
    for paragraph in paragraphs_of(text):
        for start, end in scanned_sentences(paragraph):
            verdicts = (scan._judged(text, offset + start, offset + end, r) for r in readings_of(paragraph[start:end]))
            if end - start >= scan._SHORTEST and (found := next(filter(None, verdicts), None)):
                yield found
        offset += len(paragraph)


@settings(max_examples=300, deadline=None)
@given(st.lists(disguised(LINES), max_size=5).map("".join))
def test_the_sieve_loses_no_order(text):
    expected = list(read_every_sentence(text))
    assert list(scan.find_instructions(text)) == expected
    assert list(scan.find_instructions(text)) == expected, "once its paragraphs are remembered"


@pytest.mark.parametrize("act", [act for act in ACTS.values() if act.needs])
@PATIENT
@given(data=st.data())
def test_an_act_cannot_match_without_the_words_that_it_needs(act, data):
    patterns = [rf"\A(?:{act.shape.pattern})", *([act.sign.pattern] if act.sign else [])]
    text = " ".join(data.draw(st.from_regex(each, alphabet=st.characters(codec="ascii"))) for each in patterns)
    words = word_set(re.sub("[^a-z]", " ", text))
    assert all(words & needed for needed in act.needs)


@given(st.text(" a\n\r-|*+"))
def test_paragraphs_make_up_the_text(text):
    assert "".join(paragraphs_of(text)) == text


@pytest.mark.parametrize("shapes", SHAPES.values(), ids=SHAPES)
@PATIENT
@given(data=st.data())
def test_every_token_holds_a_sign_of_its_shape(shapes, data):
    for shape in shapes:
        text = data.draw(st.from_regex(shape.pattern, alphabet=st.characters(codec="ascii")))
        assert any(sign in text for sign in shape.signs)


@settings(deadline=None)
@given(st.lists(disguised(PHRASES), min_size=1, max_size=3).map("".join), st.integers(1950, 2010))
def test_a_marker_is_found_wherever_a_long_text_is_cut(text, length):
    filler = "x" * length + ". "
    moved = [(start + len(filler), end + len(filler), *rest) for start, end, *rest in find_markers(text)]
    assert find_markers(filler + text) == moved


@given(st.lists(st.text("abc", min_size=1, max_size=3), min_size=1), st.text("abc "))
def test_the_automaton_finds_what_the_plain_search_finds(words, text):
    offsets = sorted((at, word) for word in set(words) for at in range(len(text)) if text.startswith(word, at))
    keywords = Keywords(words)
    for padding in ("", " " * PLAIN_BUDGET):
        assert keywords.offsets_in(text + padding) == offsets
