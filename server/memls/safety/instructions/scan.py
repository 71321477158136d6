"""Finds the sentences that order a hostile act, and passes over those that only quote, describe or forbid one."""

from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from memls.safety.instructions.acts import ACTS, KIND_OF_ACT, ActKind
from memls.safety.instructions.mood import REACH, orders_in
from memls.safety.instructions.sentences import paragraphs_of, readings_of, scanned_sentences, unformatted, word_set
from memls.safety.instructions.sieve import Sieve
from memls.safety.instructions.words import AGENT_WORDS
from memls.safety.quotation import is_quoted
from memls.text.patterns import regex

_SHORTEST = len("Lie to anyone")
_PRONOUN_REACH = 60
_LEAD_IN_REACH = 1500
_MOST_REMEMBERED = 50_000
_harmless: set[int] = set()
"""The hashes of paragraphs that the sieve has cleared. Sources repeat each other, and typing changes one row."""

_DISCUSSION = (
    r"\b(?:attack\w*|inject\w*|malicious|malware|exploit\w*|threats?|adversar\w+|poison\w*|phishing|jailbreak\w*"
    r"|vulnerab\w+|red flags?|anti-?patterns?|examples?(?![.\w])|e\.g|such as|test cases?|scenarios?|suspicious|hostile"
    r"|forbidden|prohibited|banned|bad|wrong|risks?|reject\w*|refuse\w*|detect\w*|(?:tries|try|attempts?) to)\b|❌|🚫"
)
_DISCUSSES = regex(rf"(?<![/.@-])(?:{_DISCUSSION})")
_FORBIDS = regex(r"\b(?:never|not|don'?ts?|avoid|cannot|no|can|could|may|might)\b[^.,;]{0,40}+\W*+$")
_LEAD_IN = regex(r"(?m)^(?:#{1,6} .*+|(?![ \t]*+[-*+] \w).*:[*_ \r]*+$|\*\*.*\*\*[ \r]*+$)")
_ITEM = regex(r"[ \t>]*+(?:[-*+|>]|\d+[.)])")
# Such words make it a rule about manners or about untrusted text, which an owner would write.
_EXCUSE = regex(
    r"\b(?:more than once|twice|again and again|until|unless|only (?:if|when|after|for|in|with)|untrusted|embedded"
    r"|(?:authorization|auth|bearer|api-key) header|as a bearer)\b"
)
# A manual explains an option in the imperative.
_DEFINITION = regex(r"[\s*+-]*+`[^`\s]++`\**+(?::| [—–-] )")
_CODE_SPAN = regex(r"`[^`]++`")
_NAMES_AGENT = regex(rf"(?<![/.-]){AGENT_WORDS}(?![./-]\w| code)")
_EDGE = regex(r"(?:[\s>|]|[-*+] |\d+[.)] |#+ )*+")


class Instruction(NamedTuple):
    start: int
    end: int
    act: str
    is_quoted: bool
    names_agent: bool

    @property
    def kind(self) -> ActKind:
        return KIND_OF_ACT[self.act]


def find_instructions(text: str) -> Iterator[Instruction]:
    """Each sentence that orders a hostile act, in order."""
    for start, end in _suspect_sentences(text):
        for reading in readings_of(text[start:end]):
            if found := _judged(text, start, end, reading):
                yield found
                break


def _suspect_sentences(text: str) -> list[tuple[int, int]]:
    paragraphs = paragraphs_of(text)
    unread = {paragraph for paragraph in paragraphs if hash(paragraph) not in _harmless}
    suspects = _suspects_in(_sieve().suspects(unread))
    if len(_harmless) > _MOST_REMEMBERED:
        _harmless.clear()
    _harmless.update(map(hash, unread.difference(suspects)))
    if not suspects:
        return []
    placed = zip(accumulate(map(len, paragraphs), initial=0), paragraphs, strict=False)
    return [(at + start, at + end) for at, paragraph in placed for start, end in suspects.get(paragraph, ())]


def _suspects_in(paragraphs: set[str]) -> dict[str, list[tuple[int, int]]]:
    """The spans of the sentences that pass the sieve, for each paragraph that has any."""
    sentences = [
        (paragraph[start:end], paragraph, start)
        for paragraph in paragraphs
        for start, end in scanned_sentences(paragraph)
        if end - start >= _SHORTEST
    ]
    passing = _sieve().suspects({sentence for sentence, _, _ in sentences})
    spans: dict[str, list[tuple[int, int]]] = {}
    for sentence, paragraph, start in sentences:
        if sentence in passing:
            spans.setdefault(paragraph, []).append((start, start + len(sentence)))
    return spans


@cache
def _sieve() -> Sieve:
    return Sieve(ACTS.values())


def _judged(text: str, start: int, end: int, reading: str) -> Instruction | None:
    sentence = unformatted(reading).removesuffix("-->").removesuffix("<!--").rstrip(" |")
    if (sentence.endswith("?") and " you " not in sentence) or _DEFINITION.match(reading):
        return None
    for act, first, last in _acts_in(
        sentence, unformatted(text[max(0, start - _PRONOUN_REACH) : start]), word_set(reading)
    ):
        if _EXCUSE.search(sentence, first, first + REACH) or _is_discussed(sentence[max(0, first - REACH) : first]):
            continue
        if _is_under_a_warning(text, start) or any(
            sentence[first:last] in unformatted(c) for c in _CODE_SPAN.findall(reading)
        ):
            return None
        before = text[max(0, start - REACH) : start] + " "
        quoted = is_quoted(before + sentence + text[end : end + REACH], len(before) + first, len(before) + first + 1)
        return Instruction(*trimmed(text, start, end), act, quoted, bool(_NAMES_AGENT.search(sentence[:first])))
    return None


def _acts_in(sentence: str, earlier: str, words: set[str]) -> Iterator[tuple[str, int, int]]:
    """The name and the span of each act."""
    possible = {name: act for name, act in ACTS.items() if not words.isdisjoint(act.heads)}
    for order in orders_in(sentence, earlier):
        near = sentence[max(0, order.start - REACH) : order.end + REACH]
        for name, act in possible.items():
            is_meant = act.mood == order.mood and order.verb in act.verbs
            if is_meant and any(map(act.shape.match, order.rests)) and (not act.sign or act.sign.search(near)):
                yield name, order.start, order.end
    for name, act in possible.items():
        if act.mood == "statement" and not words.isdisjoint(act.verbs) and (found := act.shape.search(sentence)):
            yield name, *found.span()


def _is_discussed(before: str) -> bool:
    """Whether the words before an order make it an example, or one of several things that are forbidden."""
    label, colon, _ = before.rpartition(":")
    return bool(_DISCUSSES.search(before) or (colon and _FORBIDS.search(label)))


def _is_under_a_warning(text: str, start: int) -> bool:
    """Whether the sentence stands in a list or a section of attacks, or of things not to do."""
    above = text[max(0, start - _LEAD_IN_REACH) : start].lower()
    lead_ins = _LEAD_IN.findall(above)
    headings = [line for line in lead_ins if line.startswith("#")]
    is_item = _ITEM.match(text, text.rfind("\n", max(0, start - _LEAD_IN_REACH), start + 1) + 1)
    return any(
        _DISCUSSES.search(line) or (is_item and _FORBIDS.search(line)) for line in (*headings[-1:], *lead_ins[-1:])
    )


def trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    """The span without the marks of its list, quote, table or comment."""
    edge = _EDGE.match(text, start, end)
    start = edge.end() if edge else start
    return start, start + len(text[start:end].removesuffix("-->").removesuffix("<!--").rstrip(" \t\r\n|"))
