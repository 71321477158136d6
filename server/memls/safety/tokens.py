"""Secrets that their own shape gives away: vendor tokens, JWTs and private keys."""

import string
from collections.abc import Iterator

from memls.safety.characters import compiled, shape_table
from memls.safety.placeholders import is_made_up

_URL_SAFE = "[A-Za-z0-9_-]"
_ALNUM = "[A-Za-z0-9]"
_SHAPES = {
    "JWT": (rf"eyJ{_URL_SAFE}{{8,512}}+\.eyJ{_URL_SAFE}{{4,}}+\.{_URL_SAFE}{{10,}}+",),
    "API key": (
        rf"sk-(?:ant|proj|svcacct|admin|or)-{_URL_SAFE}{{20,}}+",  # Anthropic, OpenAI, OpenRouter
        rf"sk-{_ALNUM}{{20,}}+",
        rf"[sr]k_(?:live|test)_{_ALNUM}{{16,}}+|whsec_{_ALNUM}{{24,}}+",  # Stripe
        r"(?:AKIA|ASIA)[A-Z0-9]{16}",  # AWS
        rf"AIza{_URL_SAFE}{{35}}|GOCSPX-{_URL_SAFE}{{24,}}+",  # Google
        rf"SG\.{_URL_SAFE}{{20,24}}\.{_URL_SAFE}{{39,}}+",  # SendGrid
        rf"(?:gsk_|xai-|pplx-|r8_|lin_api_|tvly-){_ALNUM}{{32,}}+",  # Groq, xAI, Perplexity, Replicate, Linear, Tavily
    ),
    "token": (
        rf"gh[pousr]_{_ALNUM}{{30,}}+|github_pat_[A-Za-z0-9_]{{40,}}+",
        rf"gl(?:pat|rt|dt|ptt)-{_URL_SAFE}{{20,}}+",  # GitLab
        r"(?:xox[abeprs]|xapp)-[0-9]++-[A-Za-z0-9-]{10,}+",  # Slack
        rf"(?:npm|hf|ntn|sbp|shpat|shpss|dop_v1)_{_ALNUM}{{30,}}+",  # and Notion, Supabase, Shopify, DigitalOcean
        rf"(?:pypi-AgE|dckr_pat_|ya29\.|hvs\.){_URL_SAFE}{{24,}}+",  # and Google OAuth, Vault
        rf"[0-9]{{8,10}}:AA{_URL_SAFE}{{33}}",  # Telegram
        rf"(?<=hooks\.slack\.com/services/)T[A-Z0-9]++/B[A-Z0-9]++/{_ALNUM}{{20,}}+",
        rf"(?<=/api/webhooks/)[0-9]{{17,20}}/{_URL_SAFE}{{60,}}+",  # Discord
    ),
    "private key": (r"AGE-SECRET-KEY-1[A-Z0-9]{58}",),
}
_CATEGORIES = tuple(_SHAPES)
_TOKEN = "(?<![A-Za-z0-9-])(?<![A-Za-z0-9_]_)(?:{})(?![A-Za-z0-9])".format(
    "|".join(f"({'|'.join(shapes)})" for shapes in _SHAPES.values())
)
_TOKEN_CHARACTERS = shape_table(t=string.ascii_letters + string.digits + "_-", j=".:/")
# Every shape but a JWT has such a stretch without a joining `.`, `:` or `/`, and most paths and addresses have none.
_SHORTEST_STRETCH = b"t" * 16
_SHORTEST_JWT_HEADER = b"t" * 11

_KEY_BEGIN = r"-----BEGIN [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)?-----"
# Lines may be quoted, indented, or joined by a literal `\n` as in JSON.
_KEY_BREAK = r"(?:[\s>]|\\[rn])*+"
_KEY_HEADER = r"(?:Proc-Type|DEK-Info|Version|Comment): [^\r\n\\]{0,120}+"
_KEY_END = r"-----END [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)?-----"
_PRIVATE_KEY = (
    rf"{_KEY_BEGIN}(?:{_KEY_BREAK}{_KEY_HEADER}){{0,4}}+((?:{_KEY_BREAK}[A-Za-z0-9+/=]{{20,}}+)++)"
    rf"(?:(?:{_KEY_BREAK}[A-Za-z0-9+/=.]++){{0,3}}{_KEY_BREAK}{_KEY_END})?"
)


def find_tokens(text: str, view: bytes) -> Iterator[tuple[int, int, str]]:
    shape = view.translate(_TOKEN_CHARACTERS) + b"."
    shortest = _SHORTEST_JWT_HEADER if "eyJ" in text else _SHORTEST_STRETCH
    end = 0
    while (stretch := shape.find(shortest, end)) >= 0:
        start, end = shape.rfind(b".", end, stretch) + 1, shape.find(b".", stretch)
        # Most long words are lower-case paths and slugs, and every token has a capital or a digit.
        if compiled("[A-Z0-9]").search(text, start, end):
            for found in compiled(_TOKEN).finditer(text, start, end):
                if found.lastindex and not is_made_up(found[0]):
                    yield found.start(), found.end(), _CATEGORIES[found.lastindex - 1]


def find_private_keys(text: str) -> Iterator[tuple[int, int, str]]:
    """Each whole PEM block, or as much of it as was pasted."""
    if "PRIVATE KEY" in text:
        for found in compiled(_PRIVATE_KEY).finditer(text):
            if len(set(found[1])) > 8:
                yield found.start(), found.end(), "private key"
