"""The findings that a workspace had at an earlier commit, so that `check --since` can leave them out."""

from dataclasses import replace
from functools import cached_property

from memls.discovery.stores import CONFIG_NAMES
from memls.engine.check.histories import renew_histories
from memls.engine.workspace.workspace import Workspace
from memls.model.errors import Refusal
from memls.model.finding import Finding, new_findings
from memls.model.host import repository_of
from memls.system.git.commands import required
from memls.system.git.commits import changed_since, head_of, read_blobs
from memls.text import paths

_LARGEST_FILE = 64 * 1024 * 1024


class FindingsAtRevision:
    def __init__(self, workspace: Workspace, project: str, revision: str, wants_infos: bool) -> None:
        """The commit is the one from which HEAD and `revision` parted, as in a pull request."""
        self._workspace = workspace
        self._wants_infos = wants_infos
        if (repository := repository_of(workspace.host, project)) is None:
            raise Refusal("unsupported", f"{project} is not in a git repository, so there is no {revision}.")
        if not (commit := head_of(repository, revision)[0]):
            raise Refusal("not-found", f"git knows no revision {revision}. In a shallow clone, fetch it first.")
        self._repository = repository
        self._commit = required(repository, "merge-base", commit, "HEAD").strip() or commit

    def new_among(self, findings: list[Finding]) -> list[Finding]:
        """Those of one file's findings that it did not have then."""
        new = new_findings(self._findings.get(findings[0].path, ()), findings, lambda finding: finding.identity)
        return sorted(new, key=lambda finding: finding.start)

    def had(self, finding: Finding) -> bool:
        return not self.new_among([finding])

    @cached_property
    def _findings(self) -> dict[str, list[Finding]]:
        """The findings by the path that each file has now."""
        now, repository = self._workspace, self._repository
        changed = changed_since(repository, self._commit)
        # Only the text of notes and configuration matters. Any other file just has to be there, or not.
        texts = {file.path: "" if file.is_in_commit else None for file in changed}
        read = (f"{self._commit}:{path}" for path, text in texts.items() if text == "" and _is_read(path))
        for name, content in read_blobs(repository, list(read), _LARGEST_FILE):
            texts[name.partition(":")[2]] = content.decode(errors="replace")
        buffers = {paths.join(repository, path): text for path, text in texts.items()}
        then = Workspace(now.targets, replace(now.options, buffers=buffers))
        renew_histories(then.checkers.values(), now.options.uses_cache, self._commit)
        moved = {paths.join(repository, file.path): file.renamed_to for file in changed if file.renamed_to}
        by_file: dict[str, list[Finding]] = {}
        for finding in then.all_findings(self._wants_infos):
            path = paths.join(repository, moved[finding.path]) if finding.path in moved else finding.path
            by_file.setdefault(path, []).append(finding._replace(path=path))
        return by_file


def _is_read(path: str) -> bool:
    return (
        paths.is_markdown(path) or paths.name(path) in CONFIG_NAMES or path.endswith((".json", ".yaml", ".yml", ".txt"))
    )
