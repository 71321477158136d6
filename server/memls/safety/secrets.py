"""Finds and masks values that memory must never hold."""

import re
from bisect import bisect_left
from itertools import chain
from typing import NamedTuple

from memls.safety.assignments import SCHEME_KEYWORDS, find_assigned, find_authorizations
from memls.safety.characters import ascii_view
from memls.safety.embeds import find_embeds
from memls.safety.identifiers import IDENTIFIER_KEYWORDS, find_identifiers
from memls.safety.labels import LABEL_KEYWORDS, find_labels
from memls.safety.logins import find_logins
from memls.safety.mentions import find_in_columns, find_mentioned
from memls.safety.passwords import restates_surroundings
from memls.safety.tokens import TOKEN_KEYWORDS, WEBHOOK_KEYWORDS, find_private_keys, find_tokens, find_webhooks
from memls.text.edits import Edit, apply_edits
from memls.text.keywords import Keywords

_MOST_TRACED = 1000
_KEYWORDS = Keywords((*LABEL_KEYWORDS, *IDENTIFIER_KEYWORDS, *SCHEME_KEYWORDS, *TOKEN_KEYWORDS, *WEBHOOK_KEYWORDS))


class FoundSecret(NamedTuple):
    start: int
    end: int
    category: str


def find_secrets(text: str) -> list[FoundSecret]:
    """The span of each secret value, without its label. The spans are sorted and never overlap."""
    view = ascii_view(text)
    lowered = view.lower().decode()
    keywords = _KEYWORDS.offsets_in(lowered)
    labels = find_labels(text, lowered, keywords)
    candidates = chain(
        find_private_keys(text),
        find_tokens(text, view, keywords),
        find_webhooks(text, keywords),
        find_identifiers(text, view, lowered, keywords),
        find_logins(text, view, labels),
        find_assigned(text, labels),
        find_authorizations(text, lowered, keywords),
        find_mentioned(text, labels),
        find_in_columns(text, keywords, labels),
    )
    # The sort is stable, so a value's own shape names its category ahead of its label.
    ordered = sorted(candidates, key=lambda candidate: candidate[0])
    embeds = find_embeds(text) if ordered else []
    secrets: list[FoundSecret] = []
    for start, end, category in ordered:
        if _is_inside(embeds, start, end) or (category == "password" and restates_surroundings(text, start, end)):
            continue
        if secrets and start < secrets[-1].end:
            secrets[-1] = secrets[-1]._replace(end=max(end, secrets[-1].end))
        else:
            secrets.append(FoundSecret(start, end, category))
    return secrets


def mask_secrets(text: str) -> str:
    """`text` with `*` for each character of a secret, also where the value is repeated without its label.

    Its length and line ends stay, so offsets carry over.
    """
    secrets = find_secrets(text)
    values = {text[start:end] for start, end, _ in secrets[:_MOST_TRACED]}
    text = apply_edits(text, (Edit(start, end, _stars(text[start:end])) for start, end, _ in secrets))
    for value in sorted(values, key=len, reverse=True):
        text = text.replace(value, _stars(value))
    return text


def _is_inside(spans: list[tuple[int, int]], start: int, end: int) -> bool:
    following = bisect_left(spans, (start + 1,))
    return following > 0 and end <= spans[following - 1][1]


def _stars(value: str) -> str:
    return re.compile(r"[^\r\n]").sub("*", value)
