"""Tells a real credential from what documentation and code put in its place."""

import re

# Values that vendors and standards print in their own documentation, by a part that identifies each.
_DOCUMENTED = (
    "SflKxwRJSMeKKF2QT4fwpMeJf36POk6yJV",  # jwt.io
    "TJVA95OrM7E2cBab30RMHrHDcEfxjoYZgeF",
    "4eC39HqLyjWDarjtT1zdp7dc",  # Stripe
    "QWxhZGRpbjpvcGVuIHNlc2FtZQ",  # RFC 7617
    "mF_9.B5f-4.1JqM",  # RFC 6750
    "2YotnFZFEjr1zCsicMWpAA",  # RFC 6749
    "tGzv3JOkF0XG5Qx2TlKWIA",
    "czZCaGRSa3F0MzpnWDFmQmF0M2JW",
    "Zm9vOmJhcg",  # "foo:bar"
    "dXNlcjpwYXNz",  # "user:pass"
    "dXNlcm5hbWU6cGFzc3dvcmQ",  # "username:password"
)
_FILLER = (
    r"(?i:example|placeholder|redacted|dummy|x{5})|\.\.\.|…|\*\*\*|•••"
    r"|(?<![A-Za-z])(?:[Yy]our(?![a-z])|YOUR|your(?:api|pass|secret|token|key))"
    # A first password often asks to be changed. One that meets password rules was made to be used.
    r"|\A(?!.*[!@#$%^&*])(?i:.*change[-_]?me)"
)
_STAND_IN_WORDS = """
    a abc abcd abcdef access admin an another api app auth bar baz bearer change client code credential credentials
    custom db def default demo dev empty enter env fake false foo foobar from ghi goes here hidden id in insert
    invalid jwt key local long masked me mock my name new nil no none not null of old optional or other pass passphrase
    passwd password paste personal private production pw pwd qux random real refresh replace required root sample
    secret secure session set sk some something string strong tbd temp test testing the this to todo token true
    undefined unset user username value very word wrong x xx xxx xxxx xyz yes yyy zzz
    ant ghp glpat hf live pk proj xoxb
    postgres postgresql mysql redis guest
    bcrypt scrypt hashed encrypted keychain keyring varchar
"""
_STAND_INS = f"(?i)(?:(?:{'|'.join(sorted(_STAND_IN_WORDS.split(), key=len, reverse=True))})|[\\W_]|"
_STAND_INS += "0?1(?:2(?:3(?:4(?:5(?:6(?:7(?:8(?:90?)?)?)?)?)?)?)?)?|456|789)++"
_WORD = r"[A-Za-z_][A-Za-z_]*[0-9]{0,3}"
_REFERENCE = "|".join(
    (
        r"(?:abcdef|ABCDEF)[0-9]*",
        r"[<\[{(].*|.*(?:\$\{|\$\(|\{\{|<[\w -]+>|\{\w*\}).*",  # templates
        r"\$(?:[A-Z_][A-Z0-9_]*|[a-z_][a-z_:]*[0-9]?|[a-z]+(?:[A-Z_:][A-Za-z]+)+)(?:[^\w$!#].*)?|%\w+%|%\(.*|%s\W.*",
        r"[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+",  # the name of a variable
        rf"[@:&*!]?{_WORD}(?:(?:\??\.|::|->){_WORD})++[!?]?",  # attributes, file names and hosts
        rf"[@&*!]?{_WORD}(?:(?:\??\.|::|->){_WORD})*+"  # calls and subscripts
        r"(?:[(\[<](?:[0-9]{1,3}|[A-Za-z_]*(?:[^\w].*)?|.*[)\]>])|!\(.*)",
        r"(?:process|import|os|env|secrets|settings|config|self|this)\.[\w.]+|\w+(?:\.\w+)+\(.*",  # members
        r"(?:~|\.\.?|[A-Z]:)[/\\].*|/[a-z_.-]+(?:/.*)?|/Users/.*|[a-z_.-]+(?:/[a-z_.-]+[0-9]{0,2}|/[0-9]+)+/?",  # paths
        r"[a-z][a-z0-9+]*://.*|(?:env|file|vault|arn|secret|ssm|keychain):.*|--?[a-z-]+",
        r"[\w.+-]+@[\w-]+\.[a-z]{2,}",
        r"[\^~>=v]*[0-9]+(?:\.[0-9x]+)+(?:-[\w.]+)?|[0-9]{4}-[0-9]{2}-[0-9]{2}(?:T.*)?",  # versions and dates
        r"\$(?:2[abxy]|argon2\w*|[156y]|pbkdf2[\w-]*|scrypt)\$.*|(?:sha[0-9]+|md5|pbkdf2\w*)[:$].*",  # stored hashes
        r"(?i:(?:sha|md|aes|rsa|hs|rs|es|utf|base|u?int|float|bytes|argon|pbkdf|oauth|ed|x|pkcs)[-#]?[0-9]+(?:id|i|d)?"
        r"(?:-[a-z]+[0-9]*)*|1password|[0-9]+\+?-?(?:bits?|bytes?|char(?:acter)?s?|digits?|days?)(?:-[a-z]+)*)",
    )
)
# Digits that belong to a term, and so do not make an identifier look random.
_NUMBERED_TERM = r"(?i:oauth[12]|base64|pkcs[0-9]+|sha[0-9]{3}|x509|imdsv2|(?<![a-z0-9])(?:b64|md5|ec2|s3|k8s|v[0-9]))"
_LONGEST_REFERENCE = 200
# Letters that can be spoken: a vowel among them, and no long run of consonants.
_SPOKEN_WORD = r"(?i)(?=.*[aeiouy])(?!.*[^aeiouy]{5}).{4,}"
_WORDS = r"(?:[A-Z]?[a-z]{2,}+|[A-Z]{2,}(?![a-z])|[-_./:+= ]|(?<![A-Za-z0-9])[A-Za-z]?[0-9]{0,4}(?![A-Za-z0-9]))++"


def is_made_up(value: str) -> bool:
    """Whether a token-shaped value is filler or a published example."""
    if re.compile(_FILLER).search(value) or any(example in value for example in _DOCUMENTED):
        return True
    return len(value) >= 16 and len(set(value[-16:])) <= 2


def is_stand_in(value: str) -> bool:
    """Whether what follows a secret's label is a placeholder, a reference, code or a path."""
    head = value[:_LONGEST_REFERENCE]
    identifier, terms = re.compile(_NUMBERED_TERM).subn("Term", head)
    if terms and (is_wordy(identifier) or re.compile(_REFERENCE).fullmatch(identifier)):
        return True
    return (
        is_made_up(value)
        or len(set(value)) <= 2
        or re.compile(_STAND_INS).fullmatch(head) is not None
        or re.compile(_REFERENCE).fullmatch(head) is not None
    )


def is_wordy(value: str) -> bool:
    """Whether the value is only words, as in prose, slugs and identifiers."""
    return re.compile(_WORDS).fullmatch(value) is not None and not value.isdigit()


def is_name(value: str) -> bool:
    """Whether words make up most of the value, as in `k2SettingsBytes`. A generator scatters digits and capitals."""
    parts = re.compile(r"[A-Z]?[a-z]+|\b[A-Z]+\b").findall(value)
    in_words = sum(len(part) for part in parts if re.compile(_SPOKEN_WORD).fullmatch(part))
    numbers_in_words = len(re.compile("[0-9][A-Za-z]").findall(value))
    return numbers_in_words <= 1 and in_words * 10 >= sum(map(str.isalpha, value)) * 7 and in_words >= 8


def looks_generated(value: str) -> bool:
    """Whether the value could have come from a token generator."""
    if len(value) < 12 or not re.compile(r"[A-Za-z0-9_+/=.~:|%!@#$^&*-]+").fullmatch(value):
        return False
    if any(character.isdigit() for character in value):
        return not value.isdigit() and not is_wordy(value) and not is_name(value)
    return len(re.compile("[a-z][A-Z]").findall(value)) * 5 > len(value) and not is_wordy(value)
