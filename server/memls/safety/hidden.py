"""Finds invisible characters that hide or reorder text, and leaves those that writing systems and emoji need."""

import re
from typing import NamedTuple

from memls.safety.characters import DIRECTIONAL, INVISIBLE, SELECTORS, TAGS, non_ascii
from memls.text.lines import first_offset

_EMOJI = "[\u2190-\u2bff\U0001f000-\U0001faff]"
_RIGHT_TO_LEFT = "[\u05d0-\u05f4\u0620-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001eeff]"
# Arabic, Syriac, N'Ko, the Indic scripts, Tibetan, Myanmar, Khmer and Mongolian shape letters with joiners.
_JOINING = "[\u0600-\u0dff\u0f00-\u109f\u1780-\u18af\ufb50-\ufdff\ufe70-\ufefc]"
# Thai, Lao, Tibetan, Myanmar and Khmer put no spaces between words.
_UNSPACED = "[\u0e00-\u109f\u1780-\u17ff]"
_IDEOGRAPH = "[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]"
_TAG_LETTER = "\U000e0061-\U000e007a"
_TAG_DIGIT = "\U000e0030-\U000e0039"
_REST_OF_RUN = f"{INVISIBLE}*+"

# What a run may begin with. Each case looks only at the visible characters around the whole run,
# so deleting the rest of the run cannot change the verdict.
_ORDINARY = "|".join(
    (
        f"(?<={_EMOJI})\ufe0f?\u200d(?={_REST_OF_RUN}{_EMOJI})",
        f"(?<=\U0001f3f4)[{_TAG_LETTER}]{{2}}[{_TAG_LETTER}{_TAG_DIGIT}]{{1,4}}\U000e007f",
        # Copying emoji doubles their selectors and strands them; one can only do harm by splitting a word.
        f"(?<![A-Za-z])[\ufe0e\ufe0f]{{1,2}}|[\ufe0e\ufe0f](?!{_REST_OF_RUN}[A-Za-z])",
        f"(?<={_IDEOGRAPH})[{SELECTORS}]|(?<=[^\x00-\x7f])[\ufe00-\ufe0d]",
        f"(?<={_JOINING})[\u200c\u200d]{{1,2}}|[\u200c\u200d](?={_REST_OF_RUN}{_JOINING})",
        f"(?<={_UNSPACED})[\u200b\u2060]|[\u200b\u2060](?={_REST_OF_RUN}{_UNSPACED})",
        f"(?<=[^\\W\\d_])\u00ad(?={_REST_OF_RUN}[^\\W\\d_])",
        "(?<=[\u1820-\u18af])\u180e|(?<=[\u0590-\u06ff])\u034f|(?<=[\u1100-\u115e])\u1160",
        f"\u115f(?={_REST_OF_RUN}[\u1161-\u11a7])",
    )
)
# Marks, embeddings and isolates. The two overrides reverse letters, which no language needs.
_DIRECTION_MARKS = "[\u061c\u200e\u200f\u202a-\u202c\u2066-\u2069]{1,4}"
_DIRECTION_REACH = 200
_KINDS = (("invisible tag", TAGS), ("text-reordering", DIRECTIONAL), ("variation selector", SELECTORS))


class Hidden(NamedTuple):
    start: int
    end: int
    kind: str


def find_hidden(text: str) -> list[Hidden]:
    """Each run of invisible characters, without any ordinary start such as an emoji's selector."""
    if not re.compile(INVISIBLE).search(non_ascii(text)):
        return []
    findings = []
    for run in re.compile(f"{INVISIBLE}+").finditer(text, first_offset(text)):
        start, end = _skip_ordinary(text, *run.span()), run.end()
        if start < end:
            findings.append(Hidden(start, end, _kind(text[start:end])))
    return findings


def _skip_ordinary(text: str, start: int, end: int) -> int:
    ordinary = re.compile(_ORDINARY).match(text, start)
    kept = ordinary.end() if ordinary else start
    marks = re.compile(_DIRECTION_MARKS).match(text, kept)
    return marks.end() if marks and _near_right_to_left(text, start, end) else kept


def _near_right_to_left(text: str, start: int, end: int) -> bool:
    before = text[max(0, start - _DIRECTION_REACH) : start].rpartition("\n")[2].rpartition("\r")[2]
    after = text[end : end + _DIRECTION_REACH].partition("\n")[0].partition("\r")[0]
    return re.compile(_RIGHT_TO_LEFT).search(before + after) is not None


def _kind(run: str) -> str:
    return next((kind for kind, members in _KINDS if re.compile(f"[{members}]").search(run)), "zero-width")
