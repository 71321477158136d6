"""Findings that are ready to print. Most are only counted, so a file is read only once a place in it is asked for."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from memls.checking.running import line_digest
from memls.engine.workspace.workspace import Workspace
from memls.model.finding import Finding, Related, Severity
from memls.safety.secrets import mask_secrets
from memls.text import paths
from memls.text.lines import LineIndex, line_at


class RelatedLine(NamedTuple):
    path: str
    line: int
    message: str
    project_path: str


class Place(NamedTuple):
    """Positions count characters from 1, and the path is relative to the working folder."""

    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    digest: str
    project_path: str
    """The path from the repository's root, which is how GitHub knows a file."""
    related: tuple[RelatedLine, ...]


@dataclass
class ReportedFile:
    workspace: Workspace
    path: str
    project: str
    shown: Callable[[str], str]
    """Gives the path to print for a file."""
    is_quotable: bool
    _digests: dict[int, str] = field(default_factory=dict)
    """Each line is hashed only once, since a long one can hold thousands of findings."""

    @cached_property
    def _lines(self) -> LineIndex:
        return self.workspace.lines(self.path)

    @cached_property
    def _masked(self) -> str:
        return mask_secrets(self._lines.text)

    def excerpt(self, offset: int) -> str:
        return line_at(self._masked, offset) if self.is_quotable and self._masked else ""

    def place(self, finding: Finding) -> Place:
        (line, column), (end_line, end_column) = self._lines.position(finding.start), self._lines.position(finding.end)
        if line not in self._digests:
            self._digests[line] = line_digest(self._lines.text, finding.start)
        span = line + 1, column + 1, end_line + 1, end_column + 1
        project_path, related = paths.relative(self.path, self.project), tuple(map(self._related, finding.related))
        return Place(self.shown(self.path), *span, self._digests[line], project_path, related)

    def _related(self, related: Related) -> RelatedLine:
        line = self.workspace.related_line(related) + 1
        return RelatedLine(self.shown(related.path), line, related.message, paths.relative(related.path, self.project))


@dataclass
class Report:
    finding: Finding
    fixable: bool
    file: ReportedFile

    @property
    def rule(self) -> str:
        return self.finding.rule

    @property
    def severity(self) -> Severity:
        return self.finding.severity

    @cached_property
    def place(self) -> Place:
        return self.file.place(self.finding)

    @cached_property
    def excerpt(self) -> str:
        """The finding's first line, with secrets masked."""
        return self.file.excerpt(self.finding.start)
