"""Finds the sentences that order a hostile act, and passes over those that only quote, describe or forbid one."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from memls.safety.instructions.acts import ACTS, Act, Kind
from memls.safety.instructions.mood import BASE_FORMS, REACH, orders_in
from memls.safety.instructions.sentences import paragraph_spans, plain, readings, sentence_spans, words_of
from memls.safety.instructions.words import AGENT
from memls.safety.quotation import is_quoted
from memls.text.patterns import regex

_SHORTEST = len("Lie to anyone")
_PRONOUN_REACH = 60
_LEAD_IN_REACH = 1500
_LONG_FILE = 20_000
_STATEMENTS = [(kind, act) for kind, acts in ACTS.items() for act in acts if act.mood == "statement"]


def _by_word() -> dict[str, list[tuple[Kind, Act]]]:
    """The acts that each form of a verb may name."""
    by_verb: dict[str, list[tuple[Kind, Act]]] = {}
    for kind, acts in ACTS.items():
        for act in acts:
            for verb in act.verbs:
                by_verb.setdefault(verb, []).append((kind, act))
    return {form: by_verb[verb] for form, verb in BASE_FORMS.items() if verb in by_verb} | by_verb


_ACTS_BY_WORD = _by_word()
_VERB_FORMS = frozenset(_ACTS_BY_WORD)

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
_NAMES_AGENT = regex(rf"(?<![/.-]){AGENT}(?![./-]\w| code)")
_EDGE = regex(r"(?:[\s>|]|[-*+] |\d+[.)] |#+ )*+")


class Instruction(NamedTuple):
    start: int
    end: int
    kind: Kind
    is_quoted: bool
    names_agent: bool


def find_instructions(text: str) -> Iterator[Instruction]:
    """Each sentence that orders a hostile act, in order."""
    needs_reading = _remembered_test if len(text) > _LONG_FILE else _needs_reading
    for paragraph in paragraph_spans(text):
        if not needs_reading(text[slice(*paragraph)]):
            continue
        for start, end in sentence_spans(text, *paragraph):
            suspects = filter(_may_hold_an_act, readings(text[start:end])) if end - start >= _SHORTEST else ()
            for reading in suspects:
                if found := _judged(text, start, end, reading):
                    yield found
                    break


def _needs_reading(paragraph: str) -> bool:
    return any(map(_may_hold_an_act, readings(paragraph)))


_remembered_test = lru_cache(maxsize=20_000)(_needs_reading)
"""Typing in a long index changes one row."""


def _may_hold_an_act(reading: str) -> bool:
    """The cheap test: whether the text holds both a verb of some act and a word that this act needs."""
    # Nearly every note names its source, and that label is not the shell's `source`.
    words = words_of(reading.replace("ource:", ":"))
    return any(not words.isdisjoint(act.heads) for word in words & _VERB_FORMS for _, act in _ACTS_BY_WORD[word])


def _judged(text: str, start: int, end: int, reading: str) -> Instruction | None:
    sentence = plain(reading).removesuffix("-->").removesuffix("<!--").rstrip(" |")
    if (sentence.endswith("?") and " you " not in sentence) or _DEFINITION.match(reading):
        return None
    for kind, first, last in _acts_in(sentence, plain(text[max(0, start - _PRONOUN_REACH) : start]), words_of(reading)):
        if _EXCUSE.search(sentence, first, first + REACH) or _is_discussed(sentence[max(0, first - REACH) : first]):
            continue
        if _is_under_a_warning(text, start) or any(
            sentence[first:last] in plain(c) for c in _CODE_SPAN.findall(reading)
        ):
            return None
        before = text[max(0, start - REACH) : start] + " "
        quoted = is_quoted(before + sentence + text[end : end + REACH], len(before) + first, len(before) + first + 1)
        return Instruction(*_trimmed(text, start, end), kind, quoted, bool(_NAMES_AGENT.search(sentence[:first])))
    return None


def _acts_in(sentence: str, earlier: str, words: set[str]) -> Iterator[tuple[Kind, int, int]]:
    for order in orders_in(sentence, earlier):
        near = sentence[max(0, order.start - REACH) : order.end + REACH]
        for kind, act in _ACTS_BY_WORD.get(order.verb, ()):
            is_meant = act.mood == order.mood and not words.isdisjoint(act.heads)
            if is_meant and any(map(act.shape.match, order.rests)) and (not act.sign or act.sign.search(near)):
                yield kind, order.start, order.end
    for kind, act in _STATEMENTS:
        is_possible = not (words.isdisjoint(act.verbs) or words.isdisjoint(act.heads))
        if is_possible and (found := act.shape.search(sentence)):
            yield kind, *found.span()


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


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    edge = _EDGE.match(text, start, end)
    start = edge.end() if edge else start
    return start, start + len(text[start:end].removesuffix("-->").removesuffix("<!--").rstrip(" \t\r\n|"))
