"""Secrets known by what stands before them: a label, an authorization scheme or a URL's user name."""

from collections.abc import Iterator

from memls.safety.characters import compiled, offsets_of
from memls.safety.placeholders import is_stand_in, is_wordy, looks_generated

_LABELS = {
    "pass": "password",
    "pwd": "password",
    "secret": "secret",
    "token": "token",
    "key": "API key",
    "credential": "secret",
}
# From a label's keyword to its value. A label ends with its keyword: `token_count` and `password_hash` are none.
_LINK = (
    r"(?:pass(?:word|wd|phrase|code)?|pwd|secret(?:_key_base)?|token|key|credentials?)"
    r"(?:_(?:prod|production|staging|dev|live|[0-9]))?(?: \([a-z ]{1,20}\))?[*_`\"'\]]{0,4}+"
    r"(?:(?:: (?:str|string))?[ \t]{0,40}+(?P<sign>:=|=>|=(?!=)|:(?!:)|\|)(?:[*_]{1,2}(?=[ \t]))?"
    r"|(?: (?:for|to|of|on)(?: [\w.@/-]{1,40}+){1,4}?)?(?: (?:is|was)(?: now| set to)?:?|:)(?=[ \t])"
    r"|(?P<space> ))[ \t]{0,40}+"
)
_SECRET_KEY = (
    r"(?:api|access|secret|private|auth|account|license|licence|master|encryption|signing|app|client|service"
    r"|subscription|admin|role|shared|openai|anthropic|stripe)[-_ ]?\Z"
)
# Cursors and published identifiers that are called tokens.
_PUBLIC_TOKEN = r"(?:page|next|continuation|sync|cancel|cancellation|idempotency|publickey|design)[-_ ]?\Z"
_LABEL_REACH = 32
_QUOTED_VALUE = (
    r"""(?:\*\*)?(?:"([^"\r\n]{1,4096}+)"|'([^'\r\n]{1,4096}+)'|`([^`\r\n]{1,4096}+)`"""
    r"|[“‘]([^“‘”’\r\n]{1,4096}+)[”’])"
)
_DATED_WORDS = r"(?:[A-Za-z]++[-_])++[0-9]{2,4}!?"
# Where a bare value gives way to the next parameter, table cell or closing tag.
_NEXT_FIELD = r"[&;,][A-Za-z_][\w .-]{0,30}=|&amp;|</|<br|-->|\|(?!\S)|\\n|\]\("
_VALUE_STOP = rf"[^!#-&(-_a-~À-ɏ]|{_NEXT_FIELD}"
_TRAILING = ".,;:)]}>*\\"
_SCHEME_VALUE = r"[ \t]{1,4}+([A-Za-z0-9_+/=.~-]{12,}+)"
_URL_PASSWORD = r"://([^\s:/@\[\]]{0,128}+):([^\s/?`\"]{1,256})@[\w\[]"


def find_assigned(text: str, lowered: str) -> Iterator[tuple[int, int, str]]:
    for keyword, category in _LABELS.items():
        if keyword in lowered:
            yield from _labelled(text, lowered, keyword, category)
    if "bearer" in lowered or "authorization" in lowered:
        yield from _authorizations(text, lowered)
    if "@" in text:
        for found in compiled(_URL_PASSWORD).finditer(text):
            if len(found[2]) >= 4 and found[2] != found[1] and not is_stand_in(found[2]):
                yield found.start(2), found.end(2), "password"


def _authorizations(text: str, lowered: str) -> Iterator[tuple[int, int, str]]:
    for scheme in compiled(r"bearer|authorization[\"'*:= ]{1,8}(?:basic|token|bot|apikey)").finditer(lowered):
        if found := compiled(_SCHEME_VALUE).match(text, scheme.end()):
            value = found[1].rstrip(".")
            if looks_generated(value) and not is_stand_in(value):
                yield found.start(1), found.start(1) + len(value), "token"


def _labelled(text: str, lowered: str, keyword: str, category: str) -> Iterator[tuple[int, int, str]]:
    judged = 0
    for offset in offsets_of(keyword, lowered):
        # Skipping labels inside a value already judged keeps the scan linear.
        link = compiled(_LINK).match(lowered, offset) if offset >= judged else None
        if not link:
            continue
        before = lowered[max(0, offset - _LABEL_REACH) : offset]
        if (link["space"] and not compiled(r"--[a-z-]*\Z").search(before)) or not _names_secret(before, link[0]):
            continue
        start, end, quoted = _value_at(text, link.end())
        value = text[start:end]
        judged = start if quoted else end
        if category == "password":
            in_environment = link["sign"] == "=" and text[offset : link.end()].isupper() and " " not in link[0]
            literal = in_environment or (text[start - 1] in "\"'" and link["sign"] in (":", "=", ":=", "=>"))
            real = _is_password(value, literal)
        else:
            real = looks_generated(value)
        if real and not is_stand_in(value):
            yield start, end, "private key" if keyword == "key" and "private" in before[-8:] else category


def _names_secret(before: str, label: str) -> bool:
    if label.startswith("key"):
        return compiled(_SECRET_KEY).search(before) is not None
    if label.startswith("token"):
        return compiled(_PUBLIC_TOKEN).search(before) is None
    if label.startswith("pass") and not label.startswith(("passw", "passphrase", "passcode")):
        # Not "bypass", "first pass" or a test's "pass: 12/14".
        return compiled(r"(?:db|user|admin|smtp|mail|[a-z]_)\Z").search(before) is not None
    return True


def _value_at(text: str, offset: int) -> tuple[int, int, bool]:
    """The span of the value that starts here, and whether it is quoted."""
    found = compiled(_QUOTED_VALUE).match(text, offset)
    if found and found.lastindex:
        return *found.span(found.lastindex), True
    start = offset + 2 if compiled(r"\*\*[^*]").match(text, offset) else offset
    stop = compiled(_VALUE_STOP).search(text, start)
    value = text[start : stop.start() if stop else len(text)]
    # An ellipsis says that the value was cut short, which `is_stand_in` needs to see.
    if stop and stop[0] == "…":
        return start, stop.end(), False
    return start, start + len(value if value.endswith("...") else value.rstrip(_TRAILING) or value), False


def _is_password(value: str, literal: bool) -> bool:
    """Plain words count only as a `literal`: after a bare label they are nearly always prose or a type."""
    if len(value) < 6 or compiled(r"\s").search(value):
        return False
    if value.isdigit():
        return True
    if not compiled("[A-Za-z]").search(value):
        return False
    if is_wordy(value.rstrip("!?")) or not compiled(r"[0-9]|\w[!@#$%^&*]").search(value):
        # `wrong_password` and its like name a password rather than being one.
        literal = literal and value.isascii() and "password" not in value.lower()
        return literal or looks_generated(value) or bool(compiled(_DATED_WORDS).fullmatch(value))
    return True
