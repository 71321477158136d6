"""The text helpers that front ends share with the engine."""

from memls.files.folders import absolute
from memls.safety.secrets import mask_secrets
from memls.text import paths
from memls.text.dates import read_date
from memls.text.lines import Encoding, LineIndex
from memls.text.prose import counted, one_line, plain, some

__all__ = [
    "Encoding",
    "LineIndex",
    "absolute",
    "counted",
    "mask_secrets",
    "one_line",
    "paths",
    "plain",
    "read_date",
    "some",
]
