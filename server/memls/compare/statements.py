"""A note's text as statements: short clauses, each with its subject and what it says of that subject."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from memls.compare.similarity import LONGEST_COMPARED, terms
from memls.model.entry import Entry
from memls.store.entries import FURTHER_READING
from memls.text.patterns import regex
from memls.text.prose import plain, sentences

State = Literal["open", "done"]
Place = Literal["summary", "heading", "body"]

_DONE = (
    r"merged|done|completed?|finished|shipped|landed|fixed|resolved|closed|released|deployed|installed|implemented"
    r"|delivered|approved|built|migrated|cancell?ed|abandoned"
)
_DONE_IN_CHINESE = "(?:修复?|完成|合并|实现|解决|落地)"
_STATE = regex(
    r"(?<![\w/.-])(?:"
    rf"(?P<open>(?:not|nothing|\w+n['’]t)(?: yet| been| be| is| has| was)* (?:{_DONE}|started|begun|reviewed)"
    rf"|(?:yet|still|needs?|has) to be \w+|(?:will|must|should) be (?:{_DONE})"
    r"|un(?:merged|finished|resolved|released|fixed|pushed|committed)|await(?:s|ing)|waiting (?:for|on)|pending"
    r"|in[ -](?:progress|flight|review)|under (?:way|review)|underway|ongoing|outstanding|to-?do|wip"
    r"|planned(?! (?!for|but|and|to|in|as)[a-z])"
    r"|(?:(?<=is )|(?<=are )|(?<=still )|(?<=remains )|(?<=stays ))(?:open|next|blocked|broken)(?![ -](?:source|to)\b)"
    r"|(?:open|opened|blocked|proposed|next|remains?)(?= ?(?:[,.;:)]|$))"
    r"|next(?: steps?| up| session)?(?= ?[:=]| (?-i:[A-Z]+-?\d))|remaining(?= ?[:=]))"
    # "Once merged" and "a fixed size" say nothing of how far the work is.
    rf"|(?:once|when|until|if|unless|before|a|an|the)(?: it| it's| is| this)* (?:{_DONE})"
    r"|(?:was|were) (?:pending|planned)"
    rf"|(?P<done>{_DONE})(?! (?:by default|with|from|on top)\b)"
    r")(?![\w/-]|\.\w)"
    rf"|(?P<open_zh>[未待]{_DONE_IN_CHINESE})|(?P<done_zh>已(?:\w\w并)?{_DONE_IN_CHINESE})",
    re.IGNORECASE,
)
_CODE = regex(r"`[^`]+`")
_NUMBERED = "pr|mr|pull request|merge request|change|issue|ticket|bug|task|story|rfc|adr|milestone|epic"
_REFERENCE = regex(
    rf"(?:(?i:\b(?:{_NUMBERED})) #?|(?<![\w&])#(?=\d\d))(?P<number>\d{{1,6}})(?![\w-]|\.\d)"
    r"|(?<![\w/.-])(?P<label>[A-Z]{1,8}-\d{1,6}[a-z]?|[A-Z]{1,3}\d{1,3}[a-z]?)(?![\w-]|\.\w)"
    r"|\b(?P<branch>(?:feat|feature|fix|bugfix|hotfix|chore|refactor|release)/[\w./-]*\w)"
)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
_DAYS = "monday tuesday wednesday thursday friday saturday sunday"
_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_DATE = regex(rf"\d{{4}}-\d\d(?:-\d\d)?|\b{_MONTH} (?:\d\d?\b(?:,? \d{{4}})?|\d{{4}})|\bin (?:19|20)\d\d\b")
_LABEL = "phase|step|round|part|chapter|section|item|wave|batch|slice|sprint|week|day|tier|stage|level|option|lines?"
_VALUE = regex(
    rf"\b(?:{_LABEL}|{_NUMBERED}) #?\d+"
    r"|(?<![\w.#/:§~-])v?(?P<figure>\d+(?:[.,:]\d+)*)(?!\d|-\d|\.\w|[a-f]+\d)"
    rf"|\b(?P<word>{'|'.join(_NUMBERS)}|{_DAYS.replace(' ', '|')}|hourly|daily|nightly|weekly|monthly|yearly)s?\b"
    r"|(?<![\w-])(?P<negation>no longer|not|never|no|zero|cannot|\w+n['’]t"
    r"|(?<!to )avoid|disabled|forbidden)(?![\w-])"
)
_EMPHASIS = frozenset(terms("always now currently still longer yet enabled allowed use"))
_CLAUSE_END = regex(r";\s|；|\s·\s")
_STRUCK = regex(r"~~.{1,500}?~~", re.DOTALL)
_STOP_IN_EMPHASIS = regex(r"([.!?])(\*{1,3})(?=\s)")
_ASIDE = regex(r"[(—,→]|\b(?:when|if|unless|but|so|because|that|which)\b")
_PROSE = ("paragraph", "item", "row")
_LONGEST = 600
_FARTHEST_STATE = 45
"""A state belongs to a reference only within this many characters."""


class Statement(NamedTuple):
    start: int
    place: Place
    words: str
    subject: frozenset[str]
    """The stems of its words, without its figures, negations and states."""
    figures: tuple[str, ...]
    is_negated: bool
    denied: frozenset[str] | None
    """The stem of the word after its negation. None if it has no negation, or has it only in an aside."""
    dates: tuple[str, ...]
    states: frozenset[State]
    references: dict[str, State | None]
    """The tickets, changes and branches that it names, each with the state that is said right beside it."""

    @property
    def state(self) -> State | None:
        """How far the work is. None also where it names both states."""
        return next(iter(self.states)) if len(self.states) == 1 else None


def statements_of(entry: Entry, text: str) -> list[Statement]:
    """`text` is the entry's own, with whatever must not be shown masked in place."""
    found = []
    text = _STRUCK.sub(lambda struck: " " * len(struck[0]), text)
    text = _STOP_IN_EMPHASIS.sub(r"\2\1", text)
    for start, end, place in _places(entry):
        position = start
        for clause in (part for sentence in sentences(text[start:end]) for part in _CLAUSE_END.split(sentence)):
            position = text.index(clause, position)
            words = plain(re.sub(r"(?<=[\r\n])[ \t>]+", "", clause[:_LONGEST])).strip('"| ')
            if len(words) > 3:
                found.append(_statement(position + len(clause) - len(clause.lstrip()), place, words))
            position += len(clause)
    return found


def _places(entry: Entry) -> Iterator[tuple[int, int, Place]]:
    document = entry.document
    for key in ("description", "summary"):
        if entry.value(key):
            yield entry.fields[key].start, entry.fields[key].end, "summary"
    skipped = [document.section(each) for each in document.headings if each.text.lower() in FURTHER_READING]
    spans: list[tuple[int, int, Place]] = [(each.text_start, each.text_end, "heading") for each in document.headings]
    spans += [(each.content_start, each.end, "body") for each in document.blocks if each.kind in _PROSE]
    for start, end, place in sorted(spans):
        if entry.body_start <= start < LONGEST_COMPARED and not any(first <= start < last for first, last in skipped):
            yield start, min(end, LONGEST_COMPARED), place


def _statement(start: int, place: Place, words: str) -> Statement:
    prose = _CODE.sub(lambda code: "_" * len(code[0]), words)
    states = [(found, state) for found in _STATE.finditer(prose) if (state := _state_of(found))]
    rest = words
    for found, _ in states:
        rest = rest[: found.start()] + " " * len(found[0]) + rest[found.end() :]
    rest = rest.lower()
    figures: list[str] = []
    negations: list[re.Match[str]] = []

    def take(found: re.Match[str]) -> str:
        if found["negation"]:
            negations.append(found)
        elif word := found["word"]:
            figures.append(str(_NUMBERS.index(word) + 2) if word in _NUMBERS else word)
        elif found["figure"]:
            figures.append(found["figure"].replace(",", ""))
        else:
            # The 2 of "phase 2" says which phase is meant, so it belongs to the subject.
            return found[0]
        return " "

    subject = frozenset(terms(_VALUE.sub(take, _DATE.sub(" ", rest)))) - _EMPHASIS
    kinds = frozenset(state for _, state in states)
    references = {name: _nearest_state(prose, found, states) for name, found in _references(words)}
    denied = _denied(negations[0]) if len(negations) == 1 else None
    dates = tuple(_DATE.findall(rest))
    return Statement(start, place, words, subject, tuple(figures), bool(negations), denied, dates, kinds, references)


def _denied(negation: re.Match[str]) -> frozenset[str] | None:
    before, after = negation.string[: negation.start()], negation.string[negation.end() :]
    following = [word for word in terms(_ASIDE.split(after)[0]) if word not in _EMPHASIS]
    return None if _ASIDE.search(before) or after.startswith((" just ", " only ")) else frozenset(following[:1])


def _state_of(found: re.Match[str]) -> State | None:
    return None if not found.lastgroup else "open" if found.lastgroup.startswith("open") else "done"


def _references(words: str) -> Iterator[tuple[str, re.Match[str]]]:
    for found in _REFERENCE.finditer(words):
        yield f"#{found['number']}" if found["number"] else found[0].lower(), found


def _nearest_state(prose: str, reference: re.Match[str], states: list[tuple[re.Match[str], State]]) -> State | None:
    """The state that is said nearest to the reference. A dash or a comma between them counts as distance."""

    def distance(found: re.Match[str]) -> int:
        between = prose[min(found.end(), reference.end()) : max(found.start(), reference.start())]
        return len(between.replace("_", "")) + 12 * len(re.findall(r"[,—]|\b(?:and|but|after|so)\b", between))

    near = [(distance(found), state) for found, state in states]
    return min(near)[1] if near and min(near)[0] <= _FARTHEST_STATE else None
