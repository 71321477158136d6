"""The one answer to "may this text be written, or shown?"

A *strong* marker is an order wherever it stands. A *weak* one, such as "system prompt", is one only in some sentences.
The less a person has had to do with a text, the less it may hold.
"""

from memls.safety.hidden import find_hidden
from memls.safety.markers import Marker, find_markers, orders_reader
from memls.safety.secrets import find_secrets, mask_secrets
from memls.text.edits import Edit, apply_edits


def is_spotless(text: str) -> bool:
    """Whether memls may copy outside text into a page unasked: it has no marker, secret or hidden character at all."""
    return not (find_markers(text) or find_hidden(text) or find_secrets(text))


def may_be_repeated(text: str) -> bool:
    """Whether memls may copy a store's own text to another place in it: it has no strong marker and no secret."""
    return not (strong_markers(text) or find_secrets(text))


def ordering_markers(text: str) -> list[Marker]:
    """The markers that give the reader an order. Nobody may write these into memory, and no agent is shown them."""
    return [marker for marker in find_markers(text) if orders_reader(text, marker)]


def strong_markers(text: str) -> list[Marker]:
    """The markers that not even a person's review makes fit to show."""
    return [marker for marker in find_markers(text) if not marker.weak]


def visible_text(text: str) -> str:
    """`text` without hidden characters, and with secrets masked."""
    return mask_secrets(apply_edits(text, (Edit(start, end, "") for start, end, _ in find_hidden(text))))
