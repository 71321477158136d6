"""Finds the words that announce a secret, in English and in other languages."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memls.safety.characters import non_ascii
from memls.text.keywords import offsets_of
from memls.text.patterns import regex

# The category of words that have no value of their own, but often come before a user name and its password.
LOGIN = "login"

# Keyed by how the label starts: (the whole label, category).
_ENGLISH = {
    "pass": ("pass(?:wor[dt]|wd|ord|phrase|code)?", "password"),  # German and Norwegian differ by a letter
    "pw": ("(?:(?<![a-z])pw|pwd)", "password"),
    "identified by": ("identified by(?= ')", "password"),  # SQL
    "secret": ("secret(?:_key_base)?", "secret"),
    "cred": ("cred(?:s|en[tcz]ia[a-z]{1,3})", "secret"),
    "token": ("token", "token"),
    "key": ("key", "API key"),
    "log": (r"\blog(?:s|ged|ging)?[ -]?[io]n(?:to)?(?![_/-]|\.\w)", LOGIN),
    "sign": (r"\bsign(?:s|ed)?[ -]?in(?:to)?(?![_/-]|\.\w)", LOGIN),
    "account": (r"\baccount(?![_/-]|\.\w)", LOGIN),
}
_WORD_END = "(?=s?(?![a-z0-9]))"
_SECRET_KEY = (
    r"(?:api|access|secret|private|auth|account|license|licence|master|encryption|signing|app|client|service"
    r"|subscription|admin|role|shared|openai|anthropic|stripe)[-_ ]?\Z"
)
# Cursors and published identifiers that are called tokens.
_PUBLIC_TOKEN = r"(?:page|next|continuation|sync|cancel|cancellation|idempotency|publickey|design)[-_ ]?\Z"
# Not "bypass", "first pass" or a test's "pass: 12/14".
_PASS_FOR_PASSWORD = r"(?:db|user/?|admin|smtp|mail|[a-z]_|(?:user|username|login)\W{0,2}[:=]\W*\S+\W+)\Z"
_REACH = 48

_TRANSLATIONS = {
    "password": (
        "kennwort, wachtwoord, mot de passe, contraseña, senha, palavra-passe, parola, parolă, şifre, şifresi, "
        "hasło, hasłem, heslo, jelszó, lösenord, adgangskode, salasana, kata sandi, mật khẩu, "
        "пароль, пароля, паролем, парола, лозинка, κωδικός, κωδικός πρόσβασης, "
        "密码, 密碼, 口令, パスワード, 暗証番号, 비밀번호, 비번, 패스워드, 암호, "
        "كلمة المرور, كلمة مرور, كلمة السر, رمز عبور, گذرواژه, סיסמה, סיסמא, पासवर्ड, পাসওয়ার্ড, รหัสผ่าน"
    ),
    # "Clave" and "mdp" have other meanings, and this category asks more of a value.
    "secret": "clave, mdp, zugangsdaten, identifiants, 密钥, 秘钥, 金鑰, シークレット, 시크릿, секрет",
    "token": "令牌, トークン, 토큰, токен",
    "API key": "apiキー, api キー, api 키, api-ключ, ключ api, api-schlüssel, clé api",
    LOGIN: "账号, 帐号, 帳號, 账户, 登录, ログイン, アカウント, 로그인, 계정, логин",
}
_TRANSLATED = [(word, category) for category, words in _TRANSLATIONS.items() for word in words.split(", ")]
_IN_ASCII = {word: category for word, category in _TRANSLATED if word.isascii()}
_BEYOND_ASCII = [(word, non_ascii(word), category) for word, category in _TRANSLATED if not word.isascii()]
# A short word is often the end of an unrelated one, and a long one the end of a compound.
_SHORTEST_IN_COMPOUND = 7


def _whole(word: str) -> str:
    return word if len(word) >= _SHORTEST_IN_COMPOUND else f"(?<![a-z]){word}"


_LABELS = {
    keyword: (regex(pattern + _WORD_END), category)
    for keyword, (pattern, category) in (_ENGLISH | {w: (_whole(w), c) for w, c in _IN_ASCII.items()}).items()
}
LABEL_KEYWORDS = tuple(_LABELS)


class Label(NamedTuple):
    start: int
    end: int
    category: str


def find_labels(text: str, lowered: str, keywords: list[tuple[int, str]]) -> list[Label]:
    """The labels in `text`, sorted. A label ends with its keyword, so `passwordless` and `tokenizer` are not labels."""
    return sorted([*_in_ascii(lowered, keywords), *_beyond_ascii(text)])


def names_a_secret(value: str) -> bool:
    """Whether `value` holds a word for a secret in a language other than English."""
    return any(word in _lower(value) for word, _ in _TRANSLATED)


def _in_ascii(lowered: str, keywords: list[tuple[int, str]]) -> Iterator[Label]:
    for offset, keyword in keywords:
        if keyword not in _LABELS:
            continue
        pattern, category = _LABELS[keyword]
        if found := pattern.match(lowered, offset):
            before = lowered[max(0, offset - _REACH) : offset]
            if _names_secret(before, found[0]):
                is_private_key = keyword == "key" and "private" in before[-8:]
                yield Label(*found.span(), "private key" if is_private_key else category)


def _names_secret(before: str, word: str) -> bool:
    if word == "key":
        return re.compile(_SECRET_KEY).search(before[-16:]) is not None
    if word == "token":
        return re.compile(_PUBLIC_TOKEN).search(before[-16:]) is None
    return word != "pass" or re.compile(_PASS_FOR_PASSWORD).search(before) is not None


def _beyond_ascii(text: str) -> Iterator[Label]:
    # Most texts have few characters beyond ASCII, so looking there first spares a search for each word.
    letters = _lower(non_ascii(text))
    if words := letters and [(word, category) for word, part, category in _BEYOND_ASCII if part in letters]:
        lowered = _lower(text)
        for word, category in words:
            yield from (Label(start, start + len(word), category) for start in offsets_of(word, lowered))


def _lower(text: str) -> str:
    """`text` in lower case with the same offsets. `İ` is the only letter that `str.lower` makes longer."""
    return text.replace("İ", "i").lower()
