"""Failures that a user can act on."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from memls.model.plan import Plan


class Refusal(Exception):
    """The request cannot be done. The message is one line that names the cause and the remedy."""


class StalePlan(Refusal):
    """A file no longer holds what the Plan expects. Nothing was changed; plan again."""


class NeedsConsent(Refusal):
    """The request goes ahead only with a further yes, which is given by setting the flag `argument`."""

    def __init__(self, question: str, argument: str) -> None:
        super().__init__(f"{question} Pass --{argument.replace('_', '-')} to confirm.")
        self.question = question
        self.argument = argument


class RecordedRefusal(Refusal):
    """A refusal that the store's ledger should note. `record` writes that line and nothing else."""

    def __init__(self, message: str, record: "Plan") -> None:
        super().__init__(message)
        self.record = record
