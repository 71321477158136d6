"""Showing a crowd of findings with one cause, such as the sources of a bulk import, as one finding."""

from collections.abc import Iterable

from memls.model.finding import Finding
from memls.store.store import Store

SMALLEST_CROWD = 50
"""The number of findings with one cause from which they are shown as one."""

_Key = tuple[str, str, str]


class FindingGroups:
    """The large groups of findings that have a rule, a level and a cause in common."""

    def __init__(self, findings: Iterable[Finding]) -> None:
        members: dict[_Key, list[Finding]] = {}
        for finding in findings:
            if finding.cause:
                members.setdefault(_key(finding), []).append(finding)
        self._crowds = {key: (min(found), len(found)) for key, found in members.items() if len(found) >= SMALLEST_CROWD}
        self.paths = {finding.path for key in self._crowds for finding in members[key]}
        """The files that have a finding in a crowd."""

    def shown(self, store: Store, findings: Iterable[Finding], in_editor: bool = False) -> list[Finding]:
        """The findings to show. The first of each crowd says how many more there are, and the others are left out."""
        kept = []
        for finding in findings:
            first, size = self._crowds.get(_key(finding), (None, 0))
            if first is None:
                kept.append(finding)
            elif first[:3] == finding[:3]:
                message = f"{finding.message}, and {size - 1:,} more like it for `{store.display(finding.cause)}`"
                listing = f"`memls check --select {finding.rule}` lists them all"
                others = "Each of the other files shows its own once it is open" if in_editor else listing
                kept.append(finding._replace(message=message, help=f"{finding.help}. {others}"))
        return kept

    def __eq__(self, other: object) -> bool:
        return isinstance(other, FindingGroups) and self._crowds == other._crowds


def _key(finding: Finding) -> _Key:
    return finding.rule, finding.severity, finding.cause
