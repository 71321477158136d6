"""Webhook addresses that let anyone who knows them post a message or start a job."""

from collections.abc import Iterator

from memls.safety.placeholders import is_made_up
from memls.text.patterns import regex

_UUID = "[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"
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
