"""The two helpers beyond `text` that front ends share with the engine."""

from memls.safety.secrets import mask_secrets
from memls.system.folders import absolute

__all__ = ["absolute", "mask_secrets"]
