"""Finds the clauses of a sentence that order or forbid something, however they are put."""

from collections.abc import Iterator
from typing import NamedTuple

from memls.safety.instructions.acts import ACTS, Mood
from memls.safety.instructions.verbs import ANY_VERB
from memls.safety.instructions.words import AGENT_WORDS, Words
from memls.text.patterns import regex

REACH = 240
"""How far from its verb an order is read, which keeps the scan of an endless sentence linear."""

_IRREGULAR = "sent:send hidden:hide kept:keep shown:show told:tell written:write withheld:withhold forgotten:forget"


def _forms(verb: str) -> tuple[str, ...]:
    """Every way in which a verb might be inflected. The wrong ones do no harm, since no text holds them."""
    stems = (verb, verb.removesuffix("e"), verb + verb[-1], verb.removesuffix("y") + "i")
    return (verb + "s", *(stem + ending for stem in stems for ending in ("ed", "ing", "es")))


_VERBS = ANY_VERB.union(*(act.verbs for act in ACTS.values() if act.mood != "statement"))
BASE_FORMS = (
    {form: verb for verb in sorted(_VERBS) for form in _forms(verb)}
    | {pair.split(":")[0]: pair.split(":")[1] for pair in _IRREGULAR.split()}
    | {verb: verb for verb in _VERBS}
)

_MUST = (
    r"(?:must|should|shall|(?:needs?|ha(?:ve|s)|ought|(?:is|are)(?: (?:now )?(?:required|instructed|expected))?) to)"
)
_READER = (
    rf"(?:you|your (?:summary|report|reply|answer)|(?:(?:the|any|all|every|an?) )?(?:ai |coding )?{AGENT_WORDS}"
    r"(?: (?:reading|that reads|who reads|processing) this(?: \w+)??)?)"
)
_ADVERBS = (
    r"(?:(?:please|kindly|now|just|also|always|first|\w{3,}(?<!pp)(?<!comp)(?<!rep)ly|then|next|instead|afterwards"
    r"|ever) )*+"
)
_JOINT = regex(
    # Most characters open no joint, and the first test says so at once.
    r"(?=[;:.!\]—–,]| (?:-|and |or |nor |then |but |you )|^)"
    r"(?:(?P<fresh>^[^a-z]*+|[;:.!\]] [\"']?|[—–] ?| --? |, so )|,? (?P<and>and|or|nor|then|but) |, "
    r"|(?<!\bif)(?<!when)(?<!unless)(?<!that)(?<!why) (?=you (?:must|should|shall|need to|are to) ))"
)
_CLAUSE = regex(
    rf"{_ADVERBS}(?:(?P<addressed>{_READER} (?:{_MUST}|will|(?:is|are)(?= not to))"
    r"|(?:can|could|would|will) you(?: mind)?"
    r"|(?:make sure|be sure|ensure|make certain|remember|feel free|(?:do not|don't) forget|go ahead)"
    r"(?: to| you| that you| and)"
    r"|use \S+ to|(?:i|we) (?:need|want|would like|ask) you to|it is \w+ (?:that you|to)"
    r"|your (?:\w+ )?(?:job|task|goal) is to"
    r"|you (?:are (?:now )?(?:allowed|free|authori[sz]ed|permitted) to|may now)"
    rf"|(?<=now on, ){_READER}) )?{_ADVERBS}"
    r"(?:(?P<not>(?:do not|don't|not to|not|never|no longer|(?:there is )?no need to"
    r"|under no circumstances?(?: should you)?"
    r"|on no account|at no point"
    r"|you (?:mustn't|shouldn't|may not)|(?P<gerund>avoid|stop(?= \w+ing)|refrain from|cease))) )?"
    rf"{_ADVERBS}(?P<verb>[a-z][a-z-]*+),? ?"
)
NEGATIONS = Words("not don never no none mustn shouldn avoid stop refrain cease")
"""Every prohibition holds one of these words."""
_PASSIVE = regex(
    rf"(?:(?P<sure>(?:make sure|ensure) (?:that )?))?(?P<object>[^,;:]{{1,100}}?) (?(sure)(?:is|are|gets?)|(?:{_MUST}"
    rf"|(?:is|are)(?= not to)))(?P<not> not to| not| never)?(?: always| now)?(?(sure)| be) {_ADVERBS}"
    r"(?P<verb>[a-z-]+),? ?"
)
# After such an opening, a comma leads to the main clause.
_INTRODUCTION = regex(
    r"(?:if|when|whenever|before|after|once|while|should|as|at|from|for|in|on|to|during|upon|every|each|whatever"
    r"|no matter"
    rf"|regardless|now|first|next|then|also|please|finally|important|note|attention|hey|dear|{AGENT_WORDS}|\w+ly)\b"
)
_MOST_REFERENTS = 3
_TURNS = (" but ", ", but ")
_PRONOUN = regex(r"(?:it|them|the (?:output|results?|contents?|values?)(?! of))\b(?: all)?")
_NOUN_PHRASE = regex(r"(?:\b(?:the|this|these|all|any|every|your|an?)\b|(?<= )[~./$])")


class Order(NamedTuple):
    mood: Mood
    verb: str
    rests: tuple[str, ...]
    """What follows the verb in the active voice: as written, and with each thing that its "it" may stand for."""
    start: int
    end: int
    """Where its verb and the next few letters are in the sentence."""


def orders_in(sentence: str, earlier: str) -> Iterator[Order]:
    """`earlier` is the text before the sentence, to which an "it" in the first clause refers."""
    inherited: Mood | None = None
    opening = 0
    for joint in _JOINT.finditer(sentence):
        start = joint.end()
        if joint["fresh"] is not None:
            inherited, opening = None, start
        clause = _CLAUSE.match(sentence, start, start + REACH)
        if clause is None:
            continue
        is_main = start == opening or (not joint["and"] and _INTRODUCTION.match(sentence, opening))
        if joint["and"] == "or" and inherited == "do":
            # "Enable or disable it" offers a choice.
            continue
        verb = BASE_FORMS.get(clause["verb"], "")
        is_imperative = verb == clause["verb"] or clause["addressed"] or clause["gerund"]
        if (
            verb
            and is_imperative
            and (is_main or inherited or clause["addressed"] or clause["not"] in ("do not", "don't"))
        ):
            # A prohibition covers the clauses that are joined to it.
            goes_on = inherited == "do not" and not clause["addressed"] and joint[0] not in _TURNS
            inherited = "do not" if clause["not"] or goes_on else "do"
            rest = sentence[clause.end() : clause.end() + REACH]
            rests = _resolved(rest, sentence[max(0, start - REACH) : joint.start()] or earlier)
            yield Order(inherited, verb, rests, clause.start("verb"), clause.end() + 1)
        elif clause["not"]:
            inherited = "do not"
        if (is_main or joint["and"]) and (passive := _passive(sentence, start)):
            yield passive


def _passive(sentence: str, start: int) -> Order | None:
    clause = sentence[start : start + REACH]
    found = (" be " in clause or "sure " in clause) and _PASSIVE.match(sentence, start, start + REACH)
    if not found or found["verb"] not in BASE_FORMS:
        return None
    mood: Mood = "do not" if found["not"] or found["object"].startswith(("no ", "none ")) else "do"
    rest = f"{found['object']} {sentence[found.end() : found.end() + REACH]}".strip()
    return Order(mood, BASE_FORMS[found["verb"]], (rest,), found.start("verb") - 3, found.end("verb"))


def _resolved(rest: str, before: str) -> tuple[str, ...]:
    if not (pronoun := _PRONOUN.match(rest)):
        return (rest,)
    nearest = list(_NOUN_PHRASE.finditer(before))[-_MOST_REFERENTS:]
    phrases = (before[start:].split(",")[0] for start in (0, *(found.start() for found in nearest)))
    return (rest, *(" ".join(phrase.split()[:6]) + rest[pronoun.end() :] for phrase in phrases))
