"""The text helpers that front ends share with the engine."""

from memls.safety.secrets import mask_secrets
from memls.system.folders import absolute
from memls.text import paths
from memls.text.dates import read_date
from memls.text.lines import Encoding, LineIndex
from memls.text.prose import count_with_noun, list_first_few, one_line, plain

__all__ = [
    "Encoding",
    "LineIndex",
    "absolute",
    "count_with_noun",
    "list_first_few",
    "mask_secrets",
    "one_line",
    "paths",
    "plain",
    "read_date",
]
