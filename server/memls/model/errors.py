"""Failures that a user can act on."""


class Refusal(Exception):
    """The request cannot be done. The message is one line that names the cause and the remedy."""


class StalePlan(Refusal):
    """A file no longer holds what the Plan expects. Nothing was changed; plan again."""
