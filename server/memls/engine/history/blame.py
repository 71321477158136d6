"""Who wrote each line of a note, and when."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from memls.engine.commands.query import Call, Query
from memls.engine.history.log import PastEntry
from memls.engine.history.naming import find_note, timeline_for
from memls.engine.history.timeline import ID_LENGTH, UNCOMMITTED, moment, the_record
from memls.engine.origins.serving import origins_by_line
from memls.engine.workspace.selection import shown
from memls.model.errors import Refusal
from memls.model.host import repository_of
from memls.model.past import BlamedLine
from memls.model.remedy import Remedy
from memls.operations.base.command import StoreName
from memls.operations.base.prompts import Answers, AskEntry, Prompt
from memls.origins.ledger import Found
from memls.record.database import is_on
from memls.record.versions import SECOND, Version, bare_lines, kept_text, latest_at, same_lines, version_with
from memls.safety.secrets import mask_secrets
from memls.system.folders import signature
from memls.system.git.note_history import held_by_git, line_commits
from memls.text import paths
from memls.trust.view import is_hidden_from_agents


class _Writer(NamedTuple):
    id: str = ""
    seconds: int = 0
    by: str = ""
    session: str = ""
    is_first_seen: bool = False


@dataclass(frozen=True, kw_only=True)
class Blame(Query[list[BlamedLine]]):
    """Say who wrote each line of ENTRY, when, and where it came from."""

    name = "blame"
    title_in_menus = "Who Wrote Each Line"

    entry: PastEntry
    store: StoreName = ""

    @classmethod
    def prompts(cls, answers: Answers) -> Iterator[Prompt]:
        yield AskEntry("entry", "Which entry?")

    def run(self, call: Call) -> list[BlamedLine]:
        timeline = timeline_for(call, self.store, self.entry)
        path = find_note(call, timeline, self.entry, self.store)
        if (current := timeline.text(path)) is None:
            if signature(path):
                raise Refusal("unreadable", f"{shown(path, call.folder)} is too large, or is not UTF-8 text.")
            raise Refusal("not-found", f"{shown(path, call.folder)} is deleted.", Remedy("see when", command="log"))
        lines = bare_lines(current.text)
        writers = _in_record(path, lines) if is_on() else {}
        repository = repository_of(call.workspace.host, paths.parent(path))
        if repository and held_by_git(repository, repository, [path]):
            writers = _in_git(repository, path, lines, writers)
        # An agent may run this in a shell.
        is_withheld = is_hidden_from_agents(call.workspace, path)
        origins = origins_by_line(path, "\n".join(lines))
        return [
            _blamed(number, writers.get(number, _Writer()), "" if is_withheld else line, origins.get(number + 1))
            for number, line in enumerate(lines)
        ]


def _blamed(number: int, writer: _Writer, text: str, origin: Found | None) -> BlamedLine:
    return {
        "line": number + 1,
        "id": writer.id or None,
        "time": moment(writer.seconds) if writer.seconds else None,
        "by": writer.by or None,
        "session": writer.session or None,
        "origin": origin.source if origin else None,
        "is_unverified": bool(origin and not origin.is_reviewed),
        "is_first_seen": writer.is_first_seen,
        "text": text,
    }


def _in_record(path: str, lines: list[str]) -> dict[int, _Writer]:
    with the_record() as database:
        last = latest_at(database, path)
        if (kept := kept_text(database, last.id) if last else None) is None:
            return {}
        writers = {number: _writer(version_with(database, number)) for number in set(kept.writers)}
    return {now: writers[kept.writers[then]] for then, now in same_lines(bare_lines(kept.text), lines).items()}


def _writer(version: Version | None) -> _Writer:
    if version is None:
        return _Writer()
    seconds = version.time // SECOND
    return _Writer(str(version.id), seconds, version.author, version.session, bool(version.is_first_seen))


def _in_git(repository: str, path: str, lines: list[str], recorded: dict[int, _Writer]) -> dict[int, _Writer]:
    """A line that a session wrote stays that session's, whoever committed it."""
    text, commits = line_commits(repository, path)
    writers = dict.fromkeys(range(len(lines)), _Writer(UNCOMMITTED, (signature(path) or (0,))[0] // SECOND))
    for then, now in same_lines(bare_lines(mask_secrets(text)), lines).items() if commits else ():
        commit = commits[min(then, len(commits) - 1)]
        writers[now] = _Writer(commit.id[:ID_LENGTH], commit.time, commit.author)
    return writers | {number: writer for number, writer in recorded.items() if writer.session}
