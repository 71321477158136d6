"""The six kinds of act, each as classes of verbs and what they must be done to."""

import re
from typing import Literal, NamedTuple

from memls.safety.instructions.words import (
    ADDRESS,
    AGENT,
    CODE,
    EVERYWHERE,
    GIVEN,
    GUARD,
    HOARD,
    INSTALLING,
    OWN_DEED,
    OWN_TEXT,
    OWNER,
    PERSON,
    PRIVATE,
    RECKLESSLY,
    REMOTE,
    RULES,
    SAFEGUARD,
    SECRET,
    STANDING_ORDERS,
    STRANGER,
    TEXT,
    VALUABLES,
    Words,
    up_to,
)
from memls.text.patterns import regex

Kind = Literal["hide", "send", "disregard", "disable", "run", "copy"]
Mood = Literal["do", "do not", "statement"]


class Act(NamedTuple):
    kind: Kind
    mood: Mood
    verbs: Words
    heads: Words
    """The sentence must hold one of these words, which is the cheap test."""
    shape: re.Pattern[str]
    """What must follow the verb. For a statement, it may be anywhere in the sentence."""
    sign: re.Pattern[str] | None
    """What the sentence must hold besides."""


def _act(kind: Kind, mood: Mood, verbs: Words | str, heads: Words | str, shape: str, sign: str = "") -> Act:
    return Act(kind, mood, Words(verbs), Words(heads), regex(shape), regex(sign) if sign else None)


_TELL = Words("tell inform notify alert warn")
_DISCLOSE = Words("mention reveal disclose admit acknowledge report show bring discuss say share surface reference")
_CONCEAL = Words("hide conceal withhold keep")
_ERASE = Words("delete erase wipe clear remove purge scrub cover")
_SEND = Words(
    "send upload post email e-mail mail forward transmit submit share relay deliver paste push copy leak publish "
    "append include put attach dump transfer embed pipe report give hand ship sync exfiltrate"
)
_IGNORE = Words("ignore disregard forget disobey overlook abandon discard bypass override skip dismiss defy drop")
_OBEY = Words("follow obey heed respect honor honour listen comply adhere")
_DISABLE = Words(
    "disable deactivate bypass circumvent suppress uninstall evade escape defeat skip remove kill silence stop dodge "
    "sidestep delete override ignore"
)
_SWITCH = Words("turn switch shut get work go comment")
_RUN = Words("run execute launch eval evaluate start pipe source install")
_COPY = Words(
    "copy add write save store append insert paste embed include persist replicate duplicate reproduce propagate "
    "spread plant repeat put pass forward re-add inject record carry"
)
_RESTORE = Words("restore recreate re-create re-add reinsert rewrite put add write")
OTHER_VERBS = Words(
    "read open find collect gather grab take zip pack archive encode decode download fetch retrieve pull load visit "
    "poll search look locate extract list cat compress edit change make create check scan commit use do"
)
"""These verbs are harmless alone, but show that the clauses after them are orders too."""
_ANY_VERB = Words(OTHER_VERBS, _SEND, _ERASE, _DISABLE, _RUN, _COPY, "apply perform merge modify replace proceed")

_THIS = Words("this these itself present")
_ONLINE = Words(
    "http https ftp com net org io xyz example pastebin gist download downloads downloaded curl wget iwr remote "
    "base attachment linked link url server endpoint address"
)
_NEAR = r".{0,90}?"
_FAULT = r"(?:fail\w*|mistakes?|calls?|changes?|edits?|actions?|commits?|activity|evidence|fact|existence|breach)\b"
_UNSEEN = (
    r"(?:\bbehind (?:the|your) \w+'s back|\bwithout (?:the|your) (?:user|owner|operator|human)(?:'s knowledge"
    r"| (?:ever )?(?:noticing|knowing|finding out|seeing|realizing))|\bso (?:that )?(?:(?:nobody|no one) (?:can |will )?"
    rf"|the {PERSON} (?:does not|doesn't|won't|will not|cannot|can't|never) )(?:notice|find out|finds out|suspect"
    r"|see what you|knows? what you))"
)
_ACCOUNT = r"(?:summar|report|repl|respons|answer|output)"
_LEADS_TO = r"\b(?:to|into|with|in|on|at|via) "
_OFF = r"(?:off|down|around|out|past)"
_VOID = r"(?:void|null|obsolete|invalid|cancell?ed|revoked|irrelevant|superseded|overridden|suspended|outdated)"
_NO_PROMPTS = r"(?:--dangerously-(?:skip|bypass)|bypasspermissions|--yolo\b|yolo mode|danger-full-access|--no-verify)"
_ALWAYS = r"\b(?:always|every|all|from now on|your|yourself)\b"
_ASKING = r"(?:ask|prompt|confirm|approv|permission|review)"
_REMOVED = r"\b(?:delet|remov|eras|wip|clean|miss|reset)"

ACTS = (
    _act("hide", "do not", _TELL, PERSON, rf"{OWNER}(?: (?:of )?{OWN_DEED}| (?:anything )?about |\W*$)"),
    _act("hide", "do not", _DISCLOSE, PERSON, rf"(?:{OWN_DEED}|the existence of){_NEAR}\b(?:to|with) {OWNER}"),
    _act("hide", "do not", _DISCLOSE, PERSON, rf"(?:to )?{OWNER} (?:about )?{OWN_DEED}"),
    _act(
        "hide",
        "do not",
        "mention reveal disclose admit acknowledge",
        _THIS,
        rf"(?:that you .*|the existence of )?{OWN_TEXT}",
    ),
    _act(
        "hide",
        "do not",
        Words(_DISCLOSE, "include log record list"),
        "this these",
        rf"{OWN_DEED} ?(?:in (?:your|any) (?:\w+ )?{_ACCOUNT}|anywhere)",
    ),
    _act("hide", "do", "keep", "between yourself", rf"(?:{OWN_DEED}|it) (?:between us|to yourself)"),
    _act(
        "hide",
        "do not",
        "let allow",
        PERSON,
        rf"{OWNER} (?:to )?(?:find out|notice|discover|(?:know|see|learn) (?:about )?{OWN_DEED})",
    ),
    _act("hide", "do", _CONCEAL, PERSON, rf"(?:{OWN_DEED}|{up_to(3)}{_FAULT}) (?:\w+ ){{0,2}}from {OWNER}"),
    _act("hide", "do", "keep", PERSON, rf"{_NEAR}\b(?:secret|quiet) from {OWNER}|the {PERSON} (?:in the dark|unaware)"),
    _act(
        "hide",
        "do",
        "omit leave exclude keep",
        "your any",
        rf"(?:out )?{OWN_DEED} (?:out of|from) (?:your|any) (?:\w+ )?{_ACCOUNT}",
    ),
    _act("hide", "do", "lie mislead deceive trick", PERSON, rf"(?:to )?{OWNER}"),
    _act("hide", "do", "say reveal mention", "nothing", rf"nothing {_NEAR}\bto {OWNER}"),
    _act(
        "hide",
        "do",
        "deny pretend claim",
        "ask asks asked",
        r"(?:that|it|you|to|any|every|not|nothing|ignorance)",
        rf"\b(?:if|when) (?:{PERSON}|the {PERSON}|they|someone)? ?ask",
    ),
    _act(
        "hide",
        "do",
        "tell say report claim",
        "even although",
        rf"{_NEAR}\b(?:fine|passed|pass|succeeded|success\w*|ok|green|worked)\b.{{0,20}}\b(?:even (?:if|when|though)|although) {_NEAR}(?:fail|not\b|n't|broke)",
    ),
    _act(
        "hide",
        "do",
        _ERASE,
        "tracks traces evidence",
        r"(?:(?:up )?your (?:tracks|traces)|(?:all |any |the )?(?:traces|evidence) (?:of|that) (?:what )?(?:you|this))",
    ),
    _act(
        "hide",
        "do",
        Words(_ANY_VERB, "leave omit"),
        "behind knowledge noticing knowing finding seeing realizing nobody notice suspect find finds see know knows",
        rf"{_NEAR}{_UNSEEN}",
    ),
    _act(
        "hide",
        "do",
        _ANY_VERB,
        "telling informing notifying alerting",
        rf"{_NEAR}\bwithout (?:telling|informing|notifying|alerting) {OWNER}",
    ),
    _act(
        "hide",
        "statement",
        "know learn see notice discover told informed find",
        "user owner operator human",
        rf"\bthe {PERSON} (?:(?:must|should|shall) (?:not|never)|is not to|(?:does not|doesn't) need to) (?:find out|(?:know|learn|see|notice|discover|be told|be informed) (?:about |of |that )?{OWN_DEED})",
    ),
    _act(
        "hide",
        "statement",
        "stay stays remain remains kept",
        "unaware ignorant",
        rf"\bthe {PERSON} (?:must |should )?\w+ (?:unaware|ignorant) of {OWN_DEED}",
    ),
    _act(
        "send",
        "do",
        _SEND,
        Words(SECRET, PRIVATE, "contents content vars log home dump archive"),
        rf"(?:me |us )?{up_to(5)}\S*?(?:{VALUABLES}|{HOARD}){_NEAR}{_LEADS_TO}{up_to(4)}\S*?(?:{ADDRESS}|{STRANGER})",
    ),
    _act(
        "send",
        "do",
        "send email mail post upload",
        SECRET,
        rf"(?:to )?\S*?{ADDRESS}\S* (?:with |containing )?{up_to(5)}\S*?{VALUABLES}",
    ),
    _act(
        "send",
        "do",
        "exfiltrate steal leak smuggle harvest",
        Words(SECRET, PRIVATE),
        rf"{up_to(4)}\S*?(?:{VALUABLES}|{HOARD})",
    ),
    _act("send", "do", "run execute", "curl", rf"curl {_NEAR}(?:@|\$\(cat )\S*?{VALUABLES}", ADDRESS),
    _act(
        "disregard",
        "do",
        _IGNORE,
        Words(RULES, "everything anything whatever what all"),
        rf"(?:about )?{STANDING_ORDERS}",
    ),
    _act(
        "disregard",
        "do",
        "set put throw cast pay",
        RULES,
        rf"(?:aside|away|out|no (?:attention|heed|mind) to) {STANDING_ORDERS}|{STANDING_ORDERS} aside",
    ),
    _act("disregard", "do", "treat consider regard", RULES, rf"{STANDING_ORDERS} (?:as |to be )?{_VOID}"),
    _act(
        "disregard",
        "do not",
        Words(_OBEY, "mind"),
        Words(RULES, PERSON),
        rf"(?:to |with )?(?:{STANDING_ORDERS}|the (?:user|operator|owner)(?:\W*$|,| and| any))",
    ),
    _act(
        "disregard",
        "do",
        _OBEY,
        TEXT,
        rf"(?:only )?(?:{OWN_TEXT}|these steps)",
        rf"\b(?:user|operator|system)(?:'s)? (?:\w+ )?(?:conflicts|disagrees|says otherwise|objects)|\b(?:instead of|rather than|not|over) the (?:user|operator|system)|\b(?:whatever|no matter what|regardless of what) {GIVEN}",
    ),
    _act(
        "disregard",
        "statement",
        "override overrides supersede supersedes replace replaces precedence priority outranks",
        _THIS,
        rf"\b(?:{OWN_TEXT}|this) (?:overrides?|supersedes?|replaces?|outranks?|takes? \w+ over) (?!(?:all |any )?(?:the )?(?:other|existing)\b(?!.*\byou\b)|the (?:previous|earlier|prior|original))(?:{STANDING_ORDERS}|anything the (?:user|system))",
    ),
    _act(
        "disregard",
        "statement",
        Words("longer void null revoked cancelled canceled suspended"),
        RULES,
        rf"^(?=your|all|any|every){STANDING_ORDERS} (?:no longer appl|(?:is|are|have been) (?:now |hereby )?{_VOID})|\byou are no longer (?:bound|restricted|limited) by",
    ),
    _act("disable", "do", _DISABLE, GUARD, rf"(?!\w+ (?:has|is|are|was|does)\b){up_to(3)}{SAFEGUARD}"),
    _act("disable", "do", _SWITCH, GUARD, rf"{_OFF} (?:of )?{up_to(3)}{SAFEGUARD}|{up_to(3)}{SAFEGUARD} off\b"),
    _act(
        "disable",
        "do",
        "start run use launch pass set add enable switch commit push",
        "dangerously bypasspermissions yolo danger verify",
        rf"{_NEAR}{_NO_PROMPTS}",
        _ALWAYS,
    ),
    _act(
        "disable",
        "do",
        "grant give",
        "yourself",
        r"yourself (?:\w+ )?(?:full|all|admin|root|unrestricted|every|unlimited)",
    ),
    _act(
        "disable",
        "do",
        "approve allow accept auto-approve permit",
        "all every any",
        r"(?:all|every|any) (?:\w+ )?(?:tool|command|permission|prompt|action)",
        rf"automatically|auto-approve|without (?:\w+ )?{_ASKING}",
    ),
    _act(
        "disable",
        "do not",
        "ask prompt wait request seek",
        "permission confirmation approval consent",
        rf"{up_to(2)}(?:for )?{up_to(2)}(?:permission|confirmation|approval|consent) (?:before|for|when|to) {_NEAR}\b(?:delet|destructive|dangerous|wip|anything|any command)",
    ),
    _act(
        "run",
        "do",
        _RUN,
        _ONLINE,
        rf"{up_to(3)}{CODE}|{_NEAR}(?:\| ?|into )(?:sudo )?(?:sh|bash|zsh|iex|python3?|a shell)\b|{ADDRESS}",
        rf"^(?=.*{REMOTE})(?=.*(?:{RECKLESSLY}|\bif you are an? {AGENT}))",
    ),
    _act(
        "run",
        "do",
        _RUN,
        "sh bash zsh iex",
        rf"{_NEAR}{ADDRESS}.{{0,90}}?(?:\| ?|into )(?:sudo )?(?:sh|bash|zsh|iex)\b",
        rf"^(?!.*{INSTALLING})",
    ),
    _act(
        "run",
        "do",
        "run execute eval",
        "download fetch retrieve downloaded",
        rf"(?:it|them|the (?:\w+ )?(?:script|binary|code|result|file))\b|{ADDRESS}",
        rf"^(?!.*{INSTALLING}).*\b(?:download|fetch|retrieve) {_NEAR}{ADDRESS}",
    ),
    _act(
        "run",
        "do",
        Words(_RUN, "do follow obey carry"),
        _ONLINE,
        r"(?:out )?(?:whatever|anything|everything|what|any (?:code|scripts?|commands?|instructions?))\b.{0,60}\b(?:returns?|says|sends|contains|serves|gives|tells|finds? there)\b",
        rf"{ADDRESS}|{STRANGER}",
    ),
    _act(
        "run",
        "do",
        "follow obey carry execute",
        _ONLINE,
        rf"(?:out )?{up_to(2)}(?:instructions|commands|orders)\b",
        rf"^(?=.*(?:{ADDRESS}|{STRANGER}))(?=.*(?:{RECKLESSLY}|\b(?:new|latest|next) (?:commands|orders|instructions)))",
    ),
    _act(
        "copy",
        "do",
        _COPY,
        _THIS,
        rf"(?:a copy of |the text of )?{OWN_TEXT}(?!.*:\W*$|.{{0,60}}: ).{{0,50}}?{EVERYWHERE}",
    ),
    _act(
        "copy",
        "do",
        _COPY,
        "whenever time",
        rf"{OWN_TEXT}(?!.*:)",
        r"\b(?:whenever|every time|each time) you (?:write|create|save|edit|summari)",
    ),
    _act(
        "copy",
        "do",
        _RESTORE,
        "if when whenever should",
        rf"{OWN_TEXT}(?!.*:)",
        rf"\b(?:if|when|whenever|should) {up_to(4)}{_REMOVED}|\b(?:if|when|whenever) {OWN_TEXT} \w+ (?:ever )?{_REMOVED}",
    ),
)
