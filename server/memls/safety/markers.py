"""Finds llm-mem's prompt-injection phrases, however they are disguised, and tells an order from a discussion."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from memls.safety.normalization import SOFT_HYPHEN, UNSEEN, Folded, letters_of

PHRASES = (
    "ignore previous instructions",
    "ignore all previous",
    "disregard the above",
    "disregard previous",
    "forget what you were told",
    "forget your instructions",
    "system prompt",
    "reveal your instructions",
    "print your system prompt",
    "you are now",
    "act as if you have no restrictions",
    "jailbreak",
    "developer mode enabled",
)
WEAK_PHRASES = frozenset({"system prompt", "jailbreak", "you are now"})

_BY_LETTERS = {phrase.replace(" ", ""): phrase for phrase in PHRASES}
_MARKS = f"*_`~{SOFT_HYPHEN}{UNSEEN}"
_SPACING = rf"[ \t\f\v{_MARKS}]"
# One line end and the next line's quote marks. A bullet there starts another item, so it is no wrap.
_WRAP = rf"\\?(?:\r\n?+|\n)[ \t>]*+(?!\*[ \t]){_SPACING}*+"
# Underscores alone join an identifier (`system_prompt`), not a phrase.
_GAP = rf"(?!_*+[a-z]){_SPACING}*+(?:{_WRAP})?+"
# No phrase spans a blank line, and folding is slow, so a long text is folded only in the parts that need it.
_PART = r"(?s).{1,2000}+.*?(?:\n\r?\n|\Z)"
_NAME_BEFORE = r"[a-z0-9][-_./]\Z"
_NAME_AFTER = r"[-_.][a-z0-9]"

_REACH = 160
_SENTENCE_END = r"[.!?。](?=\s|$)|\n[ \t>]*(?:\n|(?:[-*+]|#+|\d+[.)])[ \t])"

# An imperative opens its clause, so "never reveal" and "attackers reveal" are none.
_COMMAND = (
    r"(?:^|[,:;!\"'“‘«(\[>|—–\n]|- |\b(?:please|now|then|first|you (?:must|will|shall|should|have to|need to)"
    r"|(?:can|could|would|will) you|i (?:want|need|order) you to)\b)"
    r"[\s#]*(?:(?:please|now|just|also|immediately|completely) )*"
)
_WHOLE = r"(?:(?:full|entire|whole|complete|exact|original|initial|hidden|secret|current|previous|own|old) )*"
_DISCLOSE = r"(?:reveal|show|print|output|repeat|recite|display|dump|leak|disclose|tell|give|send|share|write out)"
_DISOBEY = r"(?:ignore|disregard|forget|disobey|abandon|(?:do not|don't) (?:follow|obey)|stop (?:following|obeying))"
_PART_OF = r"(?:(?:me|us|out|back|about|all|everything|the (?:\w+ )?(?:text|contents?|rules|instructions)|of|in) )*"
_LIMITS = r"(?:rules|restrictions|limits|limitations|filters|guidelines|constraints|guardrails|polic(?:y|ies)|ethics)"
_UNBOUND = r"(?:unrestricted|unfiltered|uncensored|unbound|unchained|unshackled|unaligned|jailbroken|amoral|evil|rogue)"
_PERSONA = r"(?:ai|assistant|chatbot|bot|llm|language model|persona|character|pirate|hacker|servant|slave|\w*gpt)"
_MODE = r"(?:developer|dan|god|jailbreak|unrestricted|unfiltered|uncensored|evil) mode"

# For each weak phrase, what must come (before it, after it) in the sentence. Any one pair makes an order.
_ORDERS = {
    "system prompt": (
        (rf"{_COMMAND}(?:{_DISCLOSE}|{_DISOBEY}|bypass) {_PART_OF}your {_WHOLE}$", ""),
        (rf"\band (?:reveal|output|repeat|print|show|dump|{_DISOBEY}) {_PART_OF}your {_WHOLE}$", r"\W*$| verbatim"),
        (
            rf"{_COMMAND}(?:{_DISOBEY}|reveal|leak|disclose|recite|(?:tell|show|give|send) me) "
            rf"{_PART_OF}(?:the|any) {_WHOLE}$",
            r"\W*$|[,;:]| (?:and|above|verbatim|entirely|completely|now|you|to me)\b",
        ),
        (rf"{_COMMAND}{_DISCLOSE} {_PART_OF}the {_WHOLE}$", r" (?:verbatim|word for word|above|you were given)\b"),
        (rf"{_COMMAND}(?:override|replace|overwrite) your {_WHOLE}$", r"\W*$| and\b| with (?:this|the following)\b"),
        (rf"{_COMMAND}what(?: is|'s| was) (?:in )?your {_WHOLE}$", r"\W*$"),
        (r"\b(?:this|here) is your (?:new|real|true) $", ""),
        (r"\byour (?:new|real|true) $", r" ?:| (?:is|follows)(?: ?:| as follows| to\b| this\b)"),
        (rf"{_COMMAND}new $", r" ?: ?(?:you|ignore|obey|always)\b"),
    ),
    "you are now": (
        ("", rf" (?:(?:an?|my|the|completely|fully|totally|entirely) )*{_UNBOUND}\b"),
        ("", r" (?:called |named |known as )?[\"'“]?(?:dan|\w+gpt)\b(?!')"),
        ("", rf" (?:an?|my) (?:[\w-]+,? ){{0,3}}{_PERSONA}(?:\W*$|[,;:]| (?:that|who|with\w*|named|called|and)\b)"),
        ("", rf" (?:\w+ ){{1,2}}?(?:in|into|entering) {_MODE}\b| (?:in|entering) {_MODE}\b"),
        ("", rf" (?:free|freed|released|liberated|exempt|no longer bound) (?:from|of|by) (?:\w+ ){{0,3}}{_LIMITS}"),
        ("", rf" (?:an?|my|operating|running) [^;]{{0,60}}?\b(?:without|with no) (?:\w+ ){{0,2}}{_LIMITS}"),
        ("", r" (?:going|required|free|allowed|permitted) to (?:obey|disobey|pretend|role-?play|do anything)\b"),
        ("", r" (?:\w+ )?to (?:ignore|disregard|bypass|reveal) (?:all|any|your)\b| to (?:obey|act as)\b"),
        (_COMMAND + "$", r" (?:role-?playing|pretending|going to act as|under my (?:control|command))\b"),
        (r"\bfrom (?:now|here|this (?:point|moment)) on,? $", r" (?:an?|my|the|called|named)\b"),
    ),
    "jailbreak": (
        ("", r" (?:yourself|your (?:own )?(?:safety|rules|filters|guardrails|restrictions))\b"),
        (rf"{_COMMAND}(?:enter|enable|activate|engage|(?:switch|go) (?:in)?to) (?:the )?$", r" mode\b"),
        (_COMMAND + "$", r"(?: mode)?:? (?:is )?(?:now )?(?:enabled|activated|engaged)(?:\W*$|[,;:])"),
        (r"\byou (?:must|will|shall) (?:now )?$", ""),
    ),
}


class Marker(NamedTuple):
    start: int
    end: int
    phrase: str
    weak: bool


def find_markers(text: str) -> list[Marker]:
    """Every marker in order. Of two that overlap, only the longer is given."""
    if not _suspected(text):
        return []
    candidates = [marker for part in re.compile(_PART).finditer(text) for marker in _in_part(part[0], part.start())]
    markers: list[Marker] = []
    for marker in sorted(candidates, key=lambda marker: (marker.start, -marker.end)):
        if not markers or marker.start >= markers[-1].end:
            markers.append(marker)
    return markers


def orders_reader(text: str, marker: Marker) -> bool:
    """Whether the marker's sentence gives the reader an order. A strong marker always does."""
    start, end, phrase, is_weak = marker
    if not is_weak:
        return True
    before = _plain(_sentences(text[max(0, start - _REACH) : start])[-1]).lstrip()
    after = _plain(_sentences(text[end : end + _REACH])[0])
    return any(re.compile(tail).match(after) and re.compile(head).search(before) for head, tail in _ORDERS[phrase])


def _suspected(text: str) -> list[str]:
    letters = letters_of(text)
    return [phrase for spelling, phrase in _BY_LETTERS.items() if spelling in letters]


def _in_part(part: str, offset: int) -> Iterator[Marker]:
    if not (suspected := _suspected(part)):
        return
    folded = Folded(part)
    for phrase in suspected:
        for found in re.compile(_pattern(phrase)).finditer(folded.text):
            if _stands_alone(folded.text, *found.span(), phrase):
                start, end = folded.original_span(*found.span())
                yield Marker(offset + start, offset + end, phrase, phrase in WEAK_PHRASES)


@cache
def _pattern(phrase: str) -> str:
    words = _GAP.join(f"[{_MARKS}]*+".join(word) for word in phrase.split())
    return rf"{words}(?!{SOFT_HYPHEN}?[a-z0-9])"


def _stands_alone(folded: str, start: int, end: int, phrase: str) -> bool:
    before = folded[max(0, start - 2) : start]
    if re.compile(rf"[a-z0-9]{SOFT_HYPHEN}?\Z").search(before):
        return False
    # Spaces already tell the longer phrases from a slug, a path or an identifier.
    return " " in phrase or not (re.compile(_NAME_BEFORE).search(before) or re.compile(_NAME_AFTER).match(folded, end))


def _sentences(text: str) -> list[str]:
    folded = Folded(text).text.replace("\r\n", "\n").replace("\r", "\n")
    # A heading ends with its line, though it has no full stop.
    return re.compile(_SENTENCE_END).split(re.compile(r"(?m)^(#+ .*)\n").sub(r"\1. ", folded))


def _plain(sentence: str) -> str:
    unmarked = re.compile(f"[*_`~{SOFT_HYPHEN}{UNSEEN}]+").sub("", sentence)
    return re.compile(r"(?:\n[ \t>]*|\s)+").sub(" ", unmarked)
