"""Failures that a user can act on."""

from typing import Literal

from memls.model.plan import Plan
from memls.model.remedy import Remedy

Code = Literal[
    "unknown-argument",
    "missing-argument",
    "invalid-argument",
    "not-found",
    "ambiguous",
    "exists",
    "wrong-layout",
    "wrong-state",
    "protected",
    "quarantined",
    "secret",
    "unsafe-text",
    "needs-consent",
    "declined",
    "unsaved",
    "stale",
    "unreadable",
    "unsupported",
    "io",
]
"""What kind of refusal it is, for programs. docs/protocol.md explains each."""


class Refusal(Exception):
    """The request cannot be done. The message is one line, and names no flag or command: `remedy` does that."""

    def __init__(self, code: Code, message: str, remedy: Remedy | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.remedy = remedy


class StalePlan(Refusal):
    """A file no longer holds what the Plan expects. Nothing was changed; plan again."""

    def __init__(self, message: str) -> None:
        super().__init__("stale", message)


class UnsavedChanges(Refusal):
    """The Plan would change files that have unsaved edits in the editor."""

    def __init__(self, files: list[str]) -> None:
        message = f"{', '.join(files)} {'have' if files[1:] else 'has'} unsaved changes. Save, then retry."
        super().__init__("unsaved", message)
        self.files = files


class RecordedRefusal(Refusal):
    """A refusal that the store's audit log should note. `record` writes that line and nothing else."""

    def __init__(self, code: Code, message: str, record: Plan) -> None:
        super().__init__(code, message)
        self.record = record
