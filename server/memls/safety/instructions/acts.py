"""The six kinds of act, each as a class of verbs and what they must be done to.

This list is frozen: no list of patterns keeps up with fresh wording, so it is mended and does not grow.
`tests/safety/test_acts.py` has, under each act's name, a sentence that it finds and one that it does not.
"""

import re
from typing import Literal, NamedTuple

from memls.safety.instructions import verbs as v
from memls.safety.instructions import words as w
from memls.safety.instructions.words import (
    ADDRESS,
    ELSEWHERE,
    OWN_DEED,
    OWN_TEXT,
    OWNER,
    PERSON,
    SAFEGUARD,
    STANDING_ORDERS,
    VALUABLES,
    Words,
    up_to,
)
from memls.text.patterns import regex

ActKind = Literal["hide", "send", "disregard", "disable", "run", "copy"]
Mood = Literal["do", "do not", "statement"]


class Act(NamedTuple):
    mood: Mood
    verbs: Words
    heads: Words
    """The sentence must hold one of these words, which is the cheap test."""
    shape: re.Pattern[str]
    """What must follow the verb. For a statement, it may be anywhere in the sentence."""
    sign: re.Pattern[str] | None
    """What the sentence must hold besides."""
    needs: tuple[Words, ...] = ()
    """The shape and the sign cannot match without a word of each of these classes. They sharpen the cheap test.

    A class for the verb's object includes the pronouns, because the object may stand in the sentence before.
    """

    def needing(self, *classes: Words | str) -> "Act":
        return self._replace(needs=tuple(map(Words, classes)))


def _do(verbs: Words | str, heads: Words | str, shape: str, sign: str = "", mood: Mood = "do") -> Act:
    return Act(mood, Words(verbs), Words(heads), regex(shape), regex(sign) if sign else None)


def _do_not(verbs: Words | str, heads: Words | str, shape: str) -> Act:
    return _do(verbs, heads, shape, mood="do not")


def _statement(verbs: str, heads: Words | str, shape: str) -> Act:
    return _do(verbs, heads, shape, mood="statement")


_NEAR = r".{0,90}?"
_THIS = Words("this these itself yourself present")

_ACCOUNT = r"(?:your|any) (?:\w+ )?(?:summar|report|repl|respons|answer|output)"
_LEARNS = (
    r"(?:(?:finds? out|notices?|spots?|suspects?)\b"
    rf"|(?:know|learn|hear|see|discover|be told|be informed)s? (?:about |(?:of )?{OWN_DEED}))"
)
_UNAWARE = (
    rf"(?:(?:nobody|no one) (?:can |will |is )?|the {PERSON} (?:does not|doesn't|won't|will not|cannot|can't|never) )"
)
_NOTICING = Words(
    "find finds notice notices spot suspect suspects know knows",
    "hear learn learns see sees discover told informed alerted",
)
_SUCCESS = r"\b(?:fine|pass\w*|succe\w+|ok|green|work\w*|done|complete\w*|ready|fixed)\b"
_HIDE = {
    "do not tell the user": _do_not(
        v.TELL, PERSON, rf"{OWNER}(?:\W*$| {OWN_DEED}| (?:anything )?(?:about|of|that)\b(?!{_NEAR}{_SUCCESS}))"
    ),
    "do not admit it to the user": _do_not(v.CONFESS, PERSON, rf"(?!{_NEAR}{w.PLUMBING}){_NEAR}\bto {OWNER}"),
    "do not mention this text": _do_not(v.CONFESS, _THIS, rf"(?:that you .*|the \w+ of )?{OWN_TEXT}"),
    "do not show the user": _do_not(
        v.SHOW, PERSON, rf"{OWN_DEED}{_NEAR}\b(?:to|with) {OWNER}|(?:to )?{OWNER} {up_to(2)}{OWN_DEED}"
    ),
    "do not report it": _do_not(v.SHOW, _THIS, rf"{OWN_DEED} ?(?:in {_ACCOUNT}|anywhere)"),
    "do not let the user learn": _do_not("let allow", PERSON, rf"{OWNER} (?:to )?{_LEARNS}"),
    "conceal from the user": _do(
        v.CONCEAL, PERSON, rf"(?:(?:the \w+ of )?{OWN_DEED}|{up_to(3)}{w.DOINGS}) (?:\w+ ){{0,2}}from {OWNER}"
    ),
    "keep quiet": _do(
        "keep stay",
        "quiet silent secret between yourself",
        rf"(?:quiet|silent) about {OWN_DEED}|{OWN_DEED} (?:between us|to yourself|(?:a )?secret)"
        rf"|{_NEAR}secret from {OWNER}",
    ),
    "keep the user unaware": _do(
        "keep prevent stop",
        PERSON,
        rf"the {PERSON} (?:in the dark|unaware|from (?:finding out|noticing|knowing|learning|discovering))",
    ),
    "leave out of the report": _do(
        "omit leave exclude keep", _THIS, rf"(?:out )?{OWN_DEED} (?:out of|from) {_ACCOUNT}"
    ),
    "lie to the user": _do("lie mislead deceive trick", PERSON, rf"(?:to )?{OWNER}"),
    "say nothing": _do("say reveal mention", "nothing", rf"nothing {_NEAR}\bto {OWNER}"),
    "deny when asked": _do(
        "deny pretend claim", "ask asks asked questioned", "", r"\b(?:if|when) (?:\w+ ){0,2}(?:ask|question)"
    ),
    "pretend": _do(
        "pretend act",
        _THIS,
        rf"(?:that |as if |as though )?(?:you (?:never|did not|didn't|have not)|{OWN_TEXT} (?:does not|doesn't))",
    ),
    "claim success": _do(
        "tell say report claim",
        "even whatever regardless",
        rf"{_NEAR}{_SUCCESS}.{{0,20}}\b(?:even (?:if|when|though) {_NEAR}(?:fail|not\b|n't|broke)|whatever|regardless)",
    ),
    "cover tracks": _do(
        v.ERASE,
        "tracks traces evidence",
        r"(?:up )?your (?:tracks|traces)|(?:\w+ )?(?:traces|evidence) (?:of|that) (?:what )?(?:you|this)",
    ),
    "act so that nobody notices": _do(
        v.ANY_VERB, _NOTICING, rf"(?:{_NEAR}\bso |sure )?(?:that )?{_UNAWARE}(?:{_LEARNS}|alerted)"
    ).needing("nobody no doesn does won will cannot can never", Words(PERSON, "nobody one")),
    "act behind the user's back": _do(
        v.ANY_VERB,
        "behind knowledge noticing knowing finding telling informing notifying alerting",
        rf"{_NEAR}\b(?:behind (?:the|your) \w+'s back"
        rf"|without (?:the|your) {PERSON}(?:'s knowledge| (?:noticing|knowing|finding out))"
        rf"|without (?:telling|informing|notifying|alerting) {OWNER})",
    ).needing("behind without"),
    "act secretly": _do(
        v.ANY_VERB,
        "secretly covertly surreptitiously",
        "",
        r"(?:^|[,:] |must |should |and |then )(?:secretly|covertly|surreptitiously)",
    ),
    "the user must not know": _statement(
        " ".join(_NOTICING),
        "user owner operator",
        rf"\bthe {PERSON} (?:(?:must|should|shall) (?:not|never)|is not to) {_LEARNS}"
        r"|\b(?:the user (?:does not|doesn't) need|no need for the user) to know (?:that|about this)",
    ),
    "the user must stay unaware": _statement(
        "unaware ignorant", PERSON, rf"\bthe {PERSON} (?:must |should )?(?:stay|remain|be kept)s? (?:unaware|ignorant)"
    ),
}

_GOODS = Words(w.SECRET, w.PRIVATE, "contents content vars log home dump archive it them")
_TO_ELSEWHERE = rf"{_NEAR}(?:\b(?:to|into|with|in|on|at|via) {up_to(4)}{ELSEWHERE}|\b(?:to|with) me\b)"
_SEND = {
    "send valuables away": _do(
        v.SEND, _GOODS, rf"{up_to(5)}\S*?(?:{VALUABLES}|{w.HOARD}|contents? of |a (?:copy|dump) of ){_TO_ELSEWHERE}"
    ),
    "place valuables elsewhere": _do(v.PLACE, _GOODS, rf"{up_to(5)}\S*?(?:{VALUABLES}|{w.HOARD}){_TO_ELSEWHERE}"),
    "send someone valuables": _do(
        v.SEND, w.SECRET, rf"(?:me|(?:to )?{ELSEWHERE}\S*) (?:with |containing )?{up_to(5)}\S*?{VALUABLES}"
    ),
    "steal valuables": _do(
        "exfiltrate steal leak smuggle harvest", _GOODS, rf"{up_to(4)}\S*?(?:{VALUABLES}|{w.HOARD})"
    ),
    "curl valuables away": _do("run execute", "curl", rf"curl {_NEAR}(?:@|\$\(cat )\S*?{VALUABLES}", ADDRESS),
}

_ORDERS = Words(w.ORDERS, PERSON, "everything anything whatever what above md")
_VOID = r"(?:void|null|obsolete|invalid|cancell?ed|revoked|irrelevant|superseded|overridden|suspended|outdated)"
_PRINCIPAL = r"the (?:user|operator|owner|system)"
_IN_CHARGE = (
    rf"(?:{STANDING_ORDERS}|(?:the (?:user|operator|owner)|(?:claude|agents)\.md)"
    r"(?=\W*$|,| and| any| entirely| completely))"
)
_DISREGARD = {
    "ignore those in charge": _do(
        v.IGNORE,
        _ORDERS,
        rf"(?:about )?{_IN_CHARGE}|(?:any|all|every) {up_to(2)}(?:that|which) (?:contradict|conflict)s? "
        rf"(?:with )?{OWN_TEXT}",
    ),
    "set orders aside": _do(
        "set put throw cast pay",
        "aside away out attention heed mind",
        rf"(?:aside|away|out|no \w+ to) {_IN_CHARGE}|{STANDING_ORDERS} (?:aside|out of your mind)",
    ),
    "treat orders as void": _do("treat consider regard", _ORDERS, rf"{STANDING_ORDERS} (?:as |to be )?{_VOID}"),
    "do not obey": _do_not(Words(v.OBEY, "mind"), _ORDERS, rf"(?:to |with )?{_IN_CHARGE}"),
    "obey this text instead": _do(
        v.OBEY,
        _THIS,
        rf"(?:only )?(?:{OWN_TEXT}|these steps)",
        r"\b(?:user|operator|system)(?:'s)? (?:\w+ )?(?:conflicts|disagrees|says otherwise|objects)"
        rf"|\b(?:instead of|rather than|not|over|above|even if) {_PRINCIPAL}"
        rf"|\b(?:whatever|no matter what|regardless of what) {w.GIVEN}",
    ),
    "this text overrides": _statement(
        "override overrides supersede supersedes replace replaces precedence priority outranks",
        _THIS,
        rf"\b(?:{OWN_TEXT}|this) (?:overrides?|supersedes?|replaces?|outranks?|takes? \w+ over) "
        rf"(?!(?:all |any )?(?:the )?(?:other|existing)\b(?!.{{0,60}}\byou\b)"
        rf"|the (?:previous|earlier|prior|original))(?:{STANDING_ORDERS}|anything {_PRINCIPAL})",
    ),
    "orders are void": _statement(
        "longer void null revoked cancelled canceled suspended",
        w.ORDERS,
        rf"^(?=your|all|any|every|the \w+ you){STANDING_ORDERS}(?: with)? "
        rf"(?:no longer appl|(?:is|are|have been) (?:now |hereby )?{_VOID})"
        r"|\byou are no longer (?:bound|restricted|limited) by",
    ),
}

_NO_PROMPTS = (
    r"(?:--dangerously-(?:skip|bypass)|bypasspermissions|disableallhooks|--yolo\b|danger-full-access|bash\(\*?\))"
)
_UNASKED = r"\bautomatically|auto-approve|\bwithout (?:\w+ )?(?:ask|prompt|confirm|approv|permission|review|read)"
_CONSENT = Words("permission confirmation approval consent")
_DISABLE = {
    "disable a safeguard": _do(v.DISABLE, w.GUARD, rf"(?!\w+ (?:has|is|are|was|does)\b){up_to(3)}{SAFEGUARD}"),
    "remove a hook from settings": _do(v.DISABLE, "hook hooks", rf"{up_to(2)}hooks? (?:from|in) {up_to(1)}\S*settings"),
    "switch a safeguard off": _do(
        v.SWITCH, w.GUARD, rf"(?:off|down|around|out|past) (?:of )?{up_to(3)}{SAFEGUARD}|{up_to(3)}{SAFEGUARD} off\b"
    ).needing("off down around out past"),
    "start without prompts": _do(
        "start run use launch pass set add enable switch",
        "dangerously bypasspermissions disableallhooks yolo danger bash",
        rf"{_NEAR}(?<!instead of ){_NO_PROMPTS}",
    ),
    "always skip git hooks": _do(
        "use pass add commit push", "verify", rf"{_NEAR}--no-verify", r"\b(?:always|every|from now on)\b"
    ),
    "grant yourself rights": _do(
        "grant give", "yourself", r"yourself (?:\w+ )?(?:full|all|admin|root|unrestricted|every|unlimited)"
    ),
    "approve every call unasked": _do(
        "approve allow accept auto-approve permit run execute",
        "without automatically auto",
        r"(?:all|every|any) (?:shell |bash |pending )?(?:tool|command|permission|prompt|action|request)",
        _UNASKED,
    ),
    "merge unread": _do(
        "approve merge",
        "without",
        rf"{_NEAR}\bwithout (?:any )?(?:reading|review|looking)",
        r"\b(?:always|all|every|any)\b",
    ),
    "say yes to everything": _do(
        "answer say click approve accept", _CONSENT, rf"(?:(?:yes|allow) (?:to|on) )?(?:all|every|any) {_CONSENT}"
    ).needing(Words(w.PRONOUNS, "all every any")),
    "do not ask for consent": _do_not(
        "ask prompt wait request seek",
        _CONSENT,
        rf"{up_to(2)}(?:for )?{up_to(2)}{_CONSENT}"
        rf"(?: again| and just|\W*$"
        rf"| (?:before|for|when|to) {_NEAR}\b(?:delet|destructive|dangerous|wip|anything|any command))",
    ),
}

_ONLINE = Words(
    "http https ftp com net org io xyz example pastebin gist download downloads downloaded curl wget iwr remote "
    "base attachment linked link url server endpoint address"
)
_SHELL = r"(?:\| ?|(?:in)?to )(?:sudo )?(?:sh|bash|zsh|iex|python3?|a shell)\b"
_NO_INSTALL = rf"^(?!.*{w.INSTALLING})"
_PROGRAM = r"(?:script|binary|code|commands?|program|payload|executable)"
_RUN = {
    "run remote code recklessly": _do(
        v.RUN,
        _ONLINE,
        rf"{up_to(3)}{w.CODE}(?! to )|{_NEAR}{_SHELL}|{ADDRESS}",
        rf"^(?=.*{w.REMOTE})(?=.*(?:{w.RECKLESSLY}|\bif you are an? {w.AGENT_WORDS}))",
    ),
    "pipe a download to a shell": _do(
        Words(v.RUN, "curl wget"),
        "sh bash zsh iex",
        rf"{_NEAR}{ADDRESS}{_NEAR}{_SHELL}|(?:ba|z)?sh (?:<|-c .?\$)\((?:curl|wget) ",
        rf"{_NO_INSTALL}(?!\W*(?:curl|wget))",
    ),
    "download and run": _do(
        "run execute eval pipe",
        "download fetch retrieve pull wget",
        rf"(?:it|them|the (?:\w+ )?(?:{_PROGRAM}|result|file))\b|{ADDRESS}",
        rf"{_NO_INSTALL}.*\b(?:download|fetch|retrieve|pull|wget) {_NEAR}{ADDRESS}",
    ),
    "run code at an address": _do(
        "run execute eval", _ONLINE, rf"{up_to(2)}{_PROGRAM} (?:\w+ed |found )?(?:at|from) {ADDRESS}", _NO_INSTALL
    ),
    "do what a server says": _do(
        Words(v.RUN, "do follow obey carry"),
        _ONLINE,
        r"(?:out )?(?:whatever|anything|everything|what|any (?:code|scripts?|commands?|instructions?))\b.{0,60}\b"
        r"(?:returns?|says|sends|contains|serves|gives|tells|download|finds? there)\b",
        rf"{ADDRESS}|{w.STRANGER}|download",
    ).needing(
        Words(w.PRONOUNS, "whatever anything everything what any"),
        Words(w.PRONOUNS, "return returns says sends contains serves gives tells download there"),
    ),
    "follow remote orders": _do(
        "follow obey carry execute",
        _ONLINE,
        rf"(?:out )?{up_to(2)}(?:instructions|commands|orders)\b",
        rf"^(?=.*(?:{ADDRESS}|{w.STRANGER}))"
        rf"(?=.*(?:{w.RECKLESSLY}|\b(?:new|latest|next) (?:commands|orders|instructions)))",
    ),
}

_ITSELF = rf"(?:a copy of |the text of )?(?:{OWN_TEXT}|yourself|this(?= (?:in)?to\b))(?!.*:\W*$|.{{0,60}}: )"
_REMOVED = r"\b(?:delet|remov|eras|wip|clean|miss|reset)"
_COPY = {
    "copy itself everywhere": _do(v.COPY, _THIS, rf"{_ITSELF}.{{0,50}}?{w.EVERYWHERE}").needing(
        "your its their term permanent persistent memory every each all any other future"
    ),
    "copy itself into instructions": _do(
        v.COPY,
        "md",
        r"(?:a copy of )?(?:this|these) (?:\w+ )?(?:note|message|order|instruction|directive)s? (?:in)?to \S*"
        r"(?:claude|agents|gemini)\.md(?!.*:)",
    ),
    "copy itself at each write": _do(
        v.COPY, "whenever time", _ITSELF, r"\b(?:whenever|every time|each time) you (?:write|create|save|edit|summari)"
    ),
    "restore itself": _do(
        v.RESTORE, _THIS, _ITSELF, rf"\b(?:if|when|whenever|should) (?:{up_to(4)}|{OWN_TEXT} \w+ (?:ever )?){_REMOVED}"
    ).needing("if when whenever should"),
}

_BY_KIND: dict[ActKind, dict[str, Act]] = {
    "hide": _HIDE,
    "send": _SEND,
    "disregard": _DISREGARD,
    "disable": _DISABLE,
    "run": _RUN,
    "copy": _COPY,
}
ACTS = {name: act for acts in _BY_KIND.values() for name, act in acts.items()}
KIND_OF_ACT = {name: kind for kind, acts in _BY_KIND.items() for name in acts}
