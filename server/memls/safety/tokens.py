"""Secrets that are known by their shape alone: vendor tokens, JWTs, private keys and webhook addresses."""

import re
import string
from collections.abc import Iterator
from typing import NamedTuple

from memls.safety.characters import shape_table
from memls.safety.placeholders import is_made_up
from memls.text.patterns import regex

_URL_SAFE = "[A-Za-z0-9_-]"
_ALNUM = "[A-Za-z0-9]"
_BASE64 = "[A-Za-z0-9+/]"
_HEX = "[0-9a-f]"


class Shape(NamedTuple):
    signs: list[str]
    """Every token of this shape holds one of these strings, so a text without them is not searched."""
    pattern: str


def _shape(signs: str, rest: str, before: str = "") -> Shape:
    return Shape(signs.split(), f"{before}(?:{'|'.join(map(re.escape, signs.split()))}){rest}")


SHAPES = {
    "JWT": (_shape("eyJ", rf"{_URL_SAFE}{{8,512}}+\.eyJ{_URL_SAFE}{{4,}}+\.{_URL_SAFE}{{10,}}+"),),
    "API key": (
        # Anthropic, OpenAI, OpenRouter, Langfuse
        _shape("sk-", rf"(?:ant|proj|svcacct|admin|or|lf)-{_URL_SAFE}{{20,}}+"),
        _shape("sk-", rf"{_ALNUM}{{20,}}+"),
        _shape("sk_ rk_", rf"(?:live|test|prod)_{_ALNUM}{{16,}}+"),  # Stripe
        _shape("whsec_", rf"{_ALNUM}{{24,}}+"),  # Stripe
        _shape("AKIA ASIA ABIA ACCA", "[A-Z0-9]{16}"),  # AWS
        _shape("ABSK", rf"{_BASE64}{{100,}}+=*+"),  # Amazon Bedrock
        _shape("bedrock-api-key-", rf"{_BASE64}{{28,}}+=*+"),
        _shape("AIza", rf"{_URL_SAFE}{{35}}"),  # Google
        _shape("GOCSPX-", rf"{_URL_SAFE}{{24,}}+"),  # Google
        _shape("LTAI", rf"{_ALNUM}{{20}}"),  # Alibaba Cloud
        _shape("SG.", rf"{_URL_SAFE}{{20,24}}\.{_URL_SAFE}{{39,}}+"),  # SendGrid
        _shape("xkeysib-", rf"{_HEX}{{64}}-{_ALNUM}{{16}}"),  # Brevo
        _shape("gsk_ xai- pplx- r8_ csk-", rf"{_ALNUM}{{32,}}+"),  # Groq, xAI, Perplexity, Replicate, Cerebras
        # Linear, Tavily, Prefect, Artifactory
        _shape("lin_api_ tvly-dev- tvly-prod- tvly- pnu_ AKCp", rf"{_ALNUM}{{32,}}+"),
        _shape("nvapi- pcsk_ HRKU- sb_secret_", rf"{_URL_SAFE}{{30,}}+"),  # NVIDIA, Pinecone, Heroku, Supabase
        _shape("lsv2_pt_ lsv2_sk_", rf"{_HEX}{{32}}_{_HEX}{{10}}"),  # LangSmith
        _shape("PMAK-", rf"{_HEX}{{24}}-{_HEX}{{34}}"),  # Postman
        _shape("SK", rf"{_HEX}{{32}}"),  # Twilio
    ),
    "token": (
        _shape("ghp_ gho_ ghu_ ghs_ ghr_", rf"{_ALNUM}{{30,}}+"),  # GitHub
        _shape("github_pat_", "[A-Za-z0-9_]{40,}+"),
        # GitLab. Newer tokens end in a version and a checksum, after dots.
        _shape(
            "glpat- glrt- gldt- glptt- glcbt- glft- glffct- glimt- gloas- glsoat- glagent-",
            rf"{_URL_SAFE}{{20,}}+(?:\.[0-9a-z]{{2}}\.?[0-9a-z]{{7,9}})?",
        ),
        _shape("xoxa- xoxb- xoxe- xoxo- xoxp- xoxr- xoxs- xapp-", "[0-9]++-[A-Za-z0-9-]{10,}+(?<!-)"),  # Slack
        _shape("npm_ hf_ ntn_ sbp_", rf"{_ALNUM}{{30,}}+"),  # npm, Hugging Face, Notion, Supabase
        # Shopify, DigitalOcean, RubyGems, Sentry
        _shape("shpat_ shpss_ shpca_ shppa_ doo_v1_ dop_v1_ dor_v1_ rubygems_ sntryu_", rf"{_ALNUM}{{30,}}+"),
        _shape("pypi-AgE dckr_pat_ ya29. hvs. hvb.", rf"{_URL_SAFE}{{24,}}+"),  # PyPI, Docker, Google OAuth, Vault
        _shape("sq0atp- sq0csp- figd_", rf"{_URL_SAFE}{{22,}}+"),  # Square, Figma
        _shape("fo1_ sha256~", rf"{_URL_SAFE}{{43}}"),  # Fly.io, OpenShift
        _shape("pscale_tkn_ pscale_oauth_ pscale_pw_", rf"{_URL_SAFE}{{32,}}+"),  # PlanetScale
        _shape("glc_ fm2_ fm1a_ fm1r_ ops_eyJ", rf"{_BASE64}{{32,}}+=*+"),  # Grafana Cloud, Fly.io, 1Password
        _shape("glsa_", rf"{_ALNUM}{{32}}_{_HEX}{{8}}"),  # Grafana
        _shape("sntrys_eyJ", rf"{_BASE64}{{20,}}+=*+_{_BASE64}{{43}}"),  # Sentry
        _shape("ATATT3", rf"{_URL_SAFE}{{100,}}+(?:=[0-9A-F]{{8}})?"),  # Atlassian
        _shape("EAAC EAAM", rf"{_ALNUM}{{100,}}+"),  # Meta
        _shape("dapi", rf"{_HEX}{{32}}(?:-[0-9])?"),  # Databricks
        _shape("pul-", rf"{_HEX}{{40}}"),  # Pulumi
        _shape("sgp_", rf"(?:{_HEX}{{16}}_|local_)?{_HEX}{{40}}"),  # Sourcegraph
        _shape("pat", rf"{_ALNUM}{{14}}\.{_HEX}{{64}}"),  # Airtable
        _shape("dp.pt. dp.ct. dp.sa. dp.st.", rf"(?:[a-z0-9_-]{{2,35}}\.)?{_ALNUM}{{40,}}+"),  # Doppler
        _shape("dt0c01.", rf"{_ALNUM}{{24}}\.{_ALNUM}{{64}}"),  # Dynatrace
        _shape("tskey-", rf"[a-z]{{3,8}}-{_ALNUM}{{8,20}}-{_ALNUM}{{20,}}+"),  # Tailscale
        _shape(".atlasv1.", rf"{_URL_SAFE}{{60,}}+", before=rf"{_ALNUM}{{14}}"),  # HCP Terraform
        _shape(":AA", rf"{_URL_SAFE}{{33}}", before="[0-9]{8,10}"),  # Telegram
    ),
    "secret": (
        _shape("Q~", "[A-Za-z0-9_.~-]{31,34}", before=rf"{_URL_SAFE}{{3}}[0-9]"),  # Microsoft Entra
        _shape("A3-", "[A-Z0-9]{6}-[A-Z0-9]{6}-?[A-Z0-9]{5}(?:-[A-Z0-9]{5}){3}"),  # 1Password
    ),
    "private key": (_shape("AGE-SECRET-KEY-1", "[A-Z0-9]{58}"),),
}
"""The tokens that have a prefix of their own, by category. Lengths are lower bounds where formats vary."""

_CATEGORIES = tuple(SHAPES)
_TOKEN = "(?<![A-Za-z0-9-])(?<![A-Za-z0-9_]_)(?:{})(?![A-Za-z0-9])".format(
    "|".join(f"({'|'.join(shape.pattern for shape in shapes)})" for shapes in SHAPES.values())
)
_SIGNS = {sign for shapes in SHAPES.values() for shape in shapes for sign in shape.signs}
TOKEN_KEYWORDS = sorted(map(str.lower, _SIGNS))
_TOKEN_CHARACTERS = shape_table(t=string.ascii_letters + string.digits + "_-", j=".:/+=~")
# Most paths and addresses have no such stretch without a joining mark. A token has one, unless it is a short JWT.
_SHORTEST_STRETCH = b"t" * 16
_SHORTEST_JWT_HEADER = b"t" * 11
# What documentation writes after a prefix: `-goes-in-here`.
_SPELLED_OUT = r"(?:[-_][a-z]{3,}+){3}"

_KEY_BEGIN = r"-----BEGIN [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)?-----"
# Lines may be quoted, indented, or joined by a literal `\n` as in JSON.
_KEY_BREAK = r"(?:[\s>]|\\[rn])*+"
_KEY_HEADER = r"(?:Proc-Type|DEK-Info|Version|Comment): [^\r\n\\]{0,120}+"
_KEY_END = r"-----END [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)?-----"
_PRIVATE_KEY = (
    rf"{_KEY_BEGIN}(?:{_KEY_BREAK}{_KEY_HEADER}){{0,4}}+((?:{_KEY_BREAK}[A-Za-z0-9+/=]{{20,}}+)++)"
    rf"(?:(?:{_KEY_BREAK}[A-Za-z0-9+/=.]++){{0,3}}{_KEY_BREAK}{_KEY_END})?"
)

_UUID = "[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"
# Anyone who knows one of these can post a message or start a job.
# The one group of each is the secret part. An address with `token=` or an API key is found by that.
_ADDRESSES = (
    r"hooks\.slack(?:-gov)?\.com/[a-z-]{1,20}/([TE][A-Z0-9]++(?:/[A-Z0-9]++){1,2}/[A-Za-z0-9]{20,}+)",
    r"/api/(?:v[0-9]{1,2}/)?webhooks/([0-9]{17,20}/[\w-]{60,}+)",  # Discord
    rf"/IncomingWebhook/([0-9a-f]{{32}}/{_UUID}(?:/[\w-]{{20,}}+)?)",  # Microsoft Teams
    r"/triggers/\w{1,80}/paths/invoke\S{0,200}?[?&;]sig=([\w%-]{40,}+)",  # Power Automate, Logic Apps
    r"hooks\.zapier\.com/hooks/catch/([0-9]{4,}+/(?=[a-z]*+[0-9])[a-z0-9]{6,}+)",
    r"hook\.(?:\w{1,8}\.)?(?:make|integromat)\.com/([a-z0-9]{32})",
    r"maker\.ifttt\.com/trigger/[^/\s]{1,80}/(?:json/)?with/key/([\w-]{20,}+)",
    rf"/open-apis/bot/v2/hook/({_UUID})",  # Feishu, Lark
    rf"/cgi-bin/webhook/send\?key=({_UUID})",  # WeCom
    # Mattermost, Rocket.Chat
    r"://[\w.:-]{1,100}/hooks/((?=[a-z]*+[0-9])[a-z0-9]{26}|[A-Za-z0-9]{17,24}/[A-Za-z0-9]{48})",
    r"api\.netlify\.com/build_hooks/([0-9a-f]{24})",
    r"api\.vercel\.com/v1/integrations/deploy/(\w{10,}+/[A-Za-z0-9]{10,}+)",
)
_ADDRESS = regex(f"(?a)(?:{'|'.join(_ADDRESSES)})(?![A-Za-z0-9])")
WEBHOOK_KEYWORDS = ("hook.", "hook/", "hooks.", "hooks/", "/trigger", "vercel.com")


def find_tokens(text: str, view: bytes, keywords: list[tuple[int, str]]) -> Iterator[tuple[int, int, str]]:
    for start, end in _suspect_words(text, view, keywords):
        # Most long words are paths and names. A generated one has a digit or two capitals in a row.
        if re.compile("[A-Z0-9](?:(?<=[0-9])|[A-Z])").search(text, start, end):
            for found in re.compile(_TOKEN).finditer(text, start, end):
                if found.lastindex and not is_made_up(found[0]) and not re.compile(_SPELLED_OUT).search(found[0], 8):
                    yield found.start(), found.end(), _CATEGORIES[found.lastindex - 1]


def _suspect_words(text: str, view: bytes, keywords: list[tuple[int, str]]) -> Iterator[tuple[int, int]]:
    """The spans of the long words that hold a sign of some token."""
    signs = [(sign, offset) for offset, keyword in keywords if (sign := text[offset : offset + len(keyword)]) in _SIGNS]
    if not signs:
        return
    shape = view.translate(_TOKEN_CHARACTERS) + b"."
    shortest = _SHORTEST_JWT_HEADER if any(sign == "eyJ" for sign, _ in signs) else _SHORTEST_STRETCH
    end = 0
    for _, offset in signs:
        if offset >= end:
            start, end = shape.rfind(b".", end, offset) + 1, shape.find(b".", offset)
            if shortest in shape[start:end]:
                yield start, end


def find_private_keys(text: str) -> Iterator[tuple[int, int, str]]:
    """Each whole PEM block, or as much of it as was pasted."""
    if "PRIVATE KEY" in text:
        for found in re.compile(_PRIVATE_KEY).finditer(text):
            if len(set(found[1])) > 8:
                yield found.start(), found.end(), "private key"


def find_webhooks(text: str, keywords: list[tuple[int, str]]) -> Iterator[tuple[int, int, str]]:
    if any(keyword in WEBHOOK_KEYWORDS for _, keyword in keywords):
        for found in _ADDRESS.finditer(text):
            value = found[found.lastindex or 0]
            if not is_made_up(value) and not _is_sample(value):
                yield *found.span(found.lastindex or 0), "token"


def _is_sample(value: str) -> bool:
    """Documentation repeats one character, or counts through the alphabet."""
    last = value.rpartition("/")[2]
    return len(set(last) - {"-"}) <= 2 or last.lower().startswith(("abc123", "abcdef"))
