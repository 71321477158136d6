"""A note's sentences, and what each states: its subject, and what it says of that subject."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from heapq import merge
from typing import Literal, NamedTuple

from memls.compare.similarity import terms
from memls.language.dates import dates_in
from memls.language.sentences import spans_of_sentences
from memls.language.words import NUMBER, any_word, in_digits, listed_words, spaced, unspaced
from memls.model.entry import Entry
from memls.text.edits import Span
from memls.text.patterns import regex
from memls.text.prose import plain

State = Literal["open", "done"]
SentencePlace = Literal["summary", "heading", "body", "aside"]
"""An aside is a quotation or a table's row."""

_DONE = spaced("done")
_STATE = regex(
    r"(?<![\w/.-])(?:"
    rf"(?P<open>(?:{spaced('negations')}(?<!no)(?<!never)|nothing)(?: yet| been| be| is| has| was)*"
    rf" (?:{_DONE}|started|begun|reviewed)"
    rf"|(?:yet|still|needs?|has) to be \w+|(?:will|must|should) be {_DONE}|{spaced('open')}"
    r"|planned(?! (?!for|but|and|to|in|as)[a-z])"
    r"|(?:(?<=is )|(?<=are )|(?<=still )|(?<=remains )|(?<=stays ))(?:open|next|blocked|broken)(?![ -](?:source|to)\b)"
    r"|(?:open|opened|blocked|proposed|next|remains?)(?= ?(?:[,.;:)]|$))"
    r"|\Aopen(?= (?:bug|issue|problem|question) ?[,:—–(])"
    r"|next(?: steps?| up| session)?(?= ?[:=]| (?-i:[A-Z]+-?\d))|remaining(?= ?[:=]))"
    # "Once merged" and "a fixed size" say nothing of how far the work is.
    rf"|(?:once|when|until|if|unless|before|a|an|the)(?: it| it's| is| this)* {_DONE}"
    r"|(?:was|were) (?:pending|planned)"
    rf"|(?P<done>{_DONE})(?! (?:by default|with|from|on top)\b)"
    r")(?![\w/-]|\.\w)"
    rf"|(?P<open_unspaced>{unspaced('open')})|(?P<done_unspaced>{unspaced('done')})",
    re.IGNORECASE,
)
_CODE = regex(r"`[^`]+`")
_REFERENCE = regex(
    rf"(?:(?i:\b{spaced('tickets')}) #?|(?<![\w&])#(?=\d\d))(?P<number>\d{{1,6}})(?![\w-]|\.\d)"
    r"|(?<![\w/.-])(?P<label>[A-Z]{1,8}-\d{1,6}[a-z]?|[A-Z]{1,3}\d{1,3}[a-z]?)(?![\w-]|\.\w)"
    r"|\b(?P<branch>(?:feat|feature|fix|bugfix|hotfix|chore|refactor|release)/[\w./-]*\w)"
)
_VALUE = regex(
    rf"\b{spaced('parts', 'tickets')} #?\d+"
    r"|(?<![\w.#/:§~-])v?(?P<figure>\d+(?:[.,:]\d+)*)(?!\d|-\d|\.\w|[a-f]+\d)"
    rf"|(?<![\w-])(?!(?<=to )avoid)(?P<negation>{spaced('negations', 'refusals')})(?![\w,-])"
    rf"|\b(?P<word>{NUMBER}|{spaced('weekdays', 'frequencies')})s?\b"
)

_TOTAL = regex(
    # A limit, such as "at most 20 tests", is a rule that someone chose. A small count is seldom a whole.
    rf"\b{spaced('limits')} \d[\d,]*+|(?<![a-z\d_.#/:,-])(?P<total>\d{{1,3}}(?:,\d{{3}})+|\d{{2,7}})(?:/\d+|\+)?"
    rf"(?=(?: (?!{spaced('stop words', 'auxiliaries')} )[a-z][\w-]{{0,19}})?"
    rf" {spaced('tallied')}\b(?! {spaced('rates')}\b)| ?{unspaced('tallied')})"
)
_NUMBERING = regex(r"\A\W*+\d++(?:(?:\.\d++)++[.)]?|[.)]) ")

_WARNS = regex(any_word("negations", "refusals", "bad practice"), re.IGNORECASE)
_ASIDE = regex(r"[(—,→]|\b(?:when|if|unless|but|so|because|that|which)\b")
_LINE_PREFIX = regex(r"(?<=[\r\n])[ \t>]+")
_LONGEST = 600
_FARTHEST_STATE = 45
"""A state belongs to a reference only within this many characters."""
_LENGTH_OF_A_PAUSE = 12


class Sentence(NamedTuple):
    start: int
    end: int
    place: SentencePlace


class Statement(NamedTuple):
    start: int
    place: SentencePlace
    words: str
    terms: frozenset[str]
    subject: frozenset[str]
    """Its terms without its figures, dates, negations and states."""
    figures: tuple[str, ...]
    negations: int
    denied: frozenset[str] | None
    """The stem of the word after its negation. None if it has no negation, or has it only in an aside."""
    dates: frozenset[tuple[int, ...]]
    states: frozenset[State]
    references: dict[str, State | None]
    """The tickets, changes and branches that it names, each with the state that is said right beside it."""
    totals: tuple[str, ...]
    """The counts that change by themselves, such as that of the tests. They are not among its figures."""
    end: int

    @property
    def state(self) -> State | None:
        """How far the work is. None also where it names both states."""
        return next(iter(self.states)) if len(self.states) == 1 else None

    @property
    def value(self) -> tuple[State | None, tuple[str, ...], bool]:
        """What it says of its subject."""
        return self.state, self.figures, self.negations > 0


def sentences_of(
    entry: Entry, text: str = "", split: Callable[[str], Iterator[Span]] = spans_of_sentences
) -> Iterator[Sentence]:
    """The sentences of the description, and then of the body. `text` may be the entry's own with parts masked."""
    text, document = text or entry.text, entry.document
    fields = (entry.fields[key] for key in ("description", "summary") if entry.value(key))
    summaries = sorted(Sentence(field.start, field.end, "summary") for field in fields)
    headings = (Sentence(heading.text_start, heading.text_end, "heading") for heading in document.headings)
    blocks = (
        Sentence(block.content_start, block.end, "aside" if block.quoted or block.kind == "row" else "body")
        for block in document.blocks
        if block.kind in ("paragraph", "item", "row")
    )
    for start, end, place in merge(summaries, headings, blocks):
        if start >= entry.body_start or place == "summary":
            for span in split(text[start:end].rstrip()):
                yield Sentence(start + span.start, start + span.end, place)


def is_warned_of(entry: Entry, offset: int) -> bool:
    """Whether it is in an item under a heading such as "What to avoid", and so may have its denial there."""
    heading, block = entry.document.heading_above(offset), entry.document.block_at(offset)
    return bool(heading and heading.level > 1 and block and block.kind == "item" and _WARNS.search(heading.text))


def statement_in(text: str, sentence: Sentence) -> Statement:
    written = text[sentence.start : min(sentence.end, sentence.start + _LONGEST)]
    words = plain(_LINE_PREFIX.sub("", written)).strip('"| ')
    end = sentence.start + len(written)
    return read_statement(words, end - len(written.lstrip()), sentence.place, end)


def read_statement(words: str, start: int = 0, place: SentencePlace = "body", end: int = 0) -> Statement:
    """`words` are plain, without Markdown."""
    prose = _CODE.sub(lambda code: "_" * len(code[0]), words)
    states = [(found, state) for found in _STATE.finditer(prose) if (state := _state_of(found))]
    dates = list(dates_in(words))
    # The number of a section says only where it stands.
    rest = _NUMBERING.sub(lambda found: " " * len(found[0]), words) if place == "heading" else words
    for first, last in (*(found.span() for found, _ in states), *((day.lead_start, day.end) for day in dates)):
        rest = rest[:first] + " " * (last - first) + rest[last:]
    figures: list[str] = []
    negations: list[re.Match[str]] = []

    def take(found: re.Match[str]) -> str:
        if found["negation"]:
            negations.append(found)
        elif found["figure"] or (found["word"] and in_digits(found["word"]) != "1"):
            figures.append(in_digits(found["figure"] or found["word"]))
        else:
            # The 2 of "phase 2" says which phase is meant, and "one" is mostly a pronoun.
            return found[0]
        return " "

    totals = tuple(in_digits(found["total"]) for found in _TOTAL.finditer(prose.lower()) if found["total"])
    rest = _TOTAL.sub(lambda found: " " if found["total"] else found[0], rest.lower()) if totals else rest.lower()
    subject = frozenset(terms(_VALUE.sub(take, rest))) - _emphasis()
    return Statement(
        start,
        place,
        words,
        frozenset(terms(words)),
        subject,
        tuple(figures),
        len(negations),
        _denied(negations[0]) if len(negations) == 1 else None,
        frozenset(day.value for day in dates),
        frozenset(state for _, state in states),
        {_reference_name(found): _nearest_state(prose, found, states) for found in _REFERENCE.finditer(words)},
        totals,
        end,
    )


def _denied(negation: re.Match[str]) -> frozenset[str] | None:
    before, after = negation.string[: negation.start()], negation.string[negation.end() :]
    following = [word for word in terms(_ASIDE.split(after)[0]) if word not in _emphasis()]
    return None if _ASIDE.search(before) or after.startswith((" just ", " only ")) else frozenset(following[:1])


def _state_of(found: re.Match[str]) -> State | None:
    return None if not found.lastgroup else "open" if found.lastgroup.startswith("open") else "done"


def _reference_name(found: re.Match[str]) -> str:
    return f"#{found['number']}" if found["number"] else found[0].lower()


def _nearest_state(prose: str, reference: re.Match[str], states: list[tuple[re.Match[str], State]]) -> State | None:
    """The state that is said nearest to the reference. A dash or a comma between them counts as distance."""

    def distance(found: re.Match[str]) -> int:
        between = prose[min(found.end(), reference.end()) : max(found.start(), reference.start())]
        pauses = re.findall(r"[,—]|\b(?:and|but|after|so)\b", between)
        return len(between.replace("_", "")) + _LENGTH_OF_A_PAUSE * len(pauses)

    near = [(distance(found), state) for found, state in states]
    return min(near)[1] if near and min(near)[0] <= _FARTHEST_STATE else None


@cache
def _emphasis() -> frozenset[str]:
    return frozenset(terms(" ".join(listed_words("emphasis"))))
