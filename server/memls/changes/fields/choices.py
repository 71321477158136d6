"""The values from which a note's author can choose for a field."""

from collections import Counter
from collections.abc import Sequence

from memls.changes.wiki.field_habits import OWN_TO_MEMLS, can_be_copied
from memls.model.entry import Entry
from memls.model.layout import Layout
from memls.text.patterns import regex

_WORDS = regex(r"[^\W\d_][\w./-]{0,30}(?: [\w./-]{1,30}){0,2}")
_MOST_CHOICES = 12


def choices_for(layout: Layout, key: str, neighbours: Sequence[Entry]) -> list[str]:
    """The layout's values, and the store's own where it may have some. Only a review or a quarantine sets trust."""
    if key == "trust":
        return ["unverified"]
    known = list(layout.choices.get(key, ()))
    if (known and not layout.open_choices) or OWN_TO_MEMLS.fullmatch(key):
        return known
    return known + [value for value in _vocabulary(key, neighbours) if value.lower() not in known]


def _vocabulary(key: str, neighbours: Sequence[Entry]) -> list[str]:
    """The neighbours' values, the commonest first, if they draw on a few. A `type` is always drawn from a few."""
    fields = (entry.fields.get(key) for entry in neighbours)
    counts = Counter(field.text for field in fields if field and field.kind == "scalar" and field.text)
    common = {
        text: count
        for text, count in counts.most_common(_MOST_CHOICES)
        if (count > 1 or key == "type") and _WORDS.fullmatch(text) and can_be_copied(text)
    }
    return list(common) if key == "type" or 2 * sum(common.values()) > counts.total() else []
