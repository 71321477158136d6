"""What a rule reports."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Literal, NamedTuple

Severity = Literal["error", "warning", "info"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "info")


class Related(NamedTuple):
    """Another file that a finding concerns.

    It names a field and not an offset, so that edits there do not outdate the finding.
    """

    path: str
    message: str
    field: str = ""


class Finding(NamedTuple):
    path: str
    start: int
    end: int
    rule: str
    severity: Severity
    message: str
    """What is wrong."""
    help: str
    """What to do."""
    related: tuple[Related, ...] = ()
    is_failure: bool = False
    """Whether the finding reports that the rule itself raised an error."""
    cause: str = ""
    """A file or folder that many such findings may have in common. A large group with one cause is shown as one."""
    subject: str = ""
    """For drift, the claim. It tells one finding from another, since the message changes with each commit."""

    @property
    def identity(self) -> tuple[str, ...]:
        """What stays the same when other text changes.

        An index that was already over its budget is not new because other rows are now cut off.
        """
        subject = self.subject or ("" if self.rule == "index-over-budget" else self.message)
        return self.path, self.rule, self.severity, subject

    def caused_by(self, cause: str) -> "Finding":
        return self._replace(cause=cause)

    @property
    def full_message(self) -> str:
        return f"{self.message}. {self.help}."


def new_findings(
    before: Iterable[Finding], after: Iterable[Finding], key: Callable[[Finding], Hashable]
) -> Iterator[Finding]:
    """The findings in `after` that are not in `before`.

    They are counted, so that a second link to the same missing file is new.
    """
    known = Counter(map(key, before))
    for finding in after:
        known[key(finding)] -= 1
        if known[key(finding)] < 0:
            yield finding
