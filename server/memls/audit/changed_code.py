"""A note whose cited files have changed much since the note last did."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date

from memls.audit.items import Item, quote
from memls.audit.notes import Note
from memls.compare.statements import Statement
from memls.text import paths
from memls.text.patterns import regex
from memls.text.prose import count_with_noun, list_first_few

_FILE = regex(r"(?<![\w./@-])(?:\./)?((?:[\w.@-]+/)*[\w@-][\w.@-]*\.[A-Za-z]\w{0,7})(?![\w/])")
_LINE_NUMBER = regex(r"\.[A-Za-z]\w{0,7}`?(?::|#L|,? \(?lines? ~?)\d")
_LASTING = ("feedback", "user")
"""These types cite a file only as an example."""
_DATA = (".json", ".lock", ".toml", ".mdx", ".txt", ".sum", ".mod")
"""Manifests, translations and manuals grow with every feature, while what a note says of them stays true."""
_LEAST_CHANGE = 0.2
_FEWEST_COMMITS = 3
_MANY_COMMITS = 10


class History:
    """A repository's commits. Each is known by its number, and 0 is the latest."""

    def __init__(self, repository: str, commits: Sequence[tuple[date, list[str]]], uncommitted: set[str]) -> None:
        self._repository, self._uncommitted = repository, uncommitted
        self._days = [day for day, _ in commits]
        self.commits_of: dict[str, list[int]] = {}
        for number, (_, names) in enumerate(commits):
            for name in names:
                self.commits_of.setdefault(name, []).append(number)
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for name in self.commits_of:
            self._by_name[paths.name(name)].append(name)

    def file_named(self, written: str) -> str | None:
        """The file with this path, or else the only one whose path ends so."""
        fitting = [name for name in self._by_name.get(paths.name(written), ()) if name.endswith("/" + written)]
        return written if written in self.commits_of else fitting[0] if len(fitting) == 1 else None

    def commits_since(self, note: Note, written: date | None) -> int:
        """How many commits came after the note's last change. `written` dates a note that git does not hold."""
        name = paths.relative(note.path, self._repository)
        if name in self.commits_of:
            return 0 if name in self._uncommitted else self.commits_of[name][0]
        return sum(day > written for day in self._days) if written else 0


def changed_code(note: Note, history: History, written: date | None) -> Iterator[Item]:
    since = history.commits_since(note, written) if note.entry.is_live and note.entry.facts.type not in _LASTING else 0
    cited = _cited_files(note, history) if since else {}
    later = {name: bisect_left(history.commits_of[name], since) for name in cited}
    # A file that always changes says little. What counts is the share of its life that is new.
    weights = {
        name: min(count / _MANY_COMMITS, 1) * count / len(history.commits_of[name])
        for name, count in later.items()
        if _FEWEST_COMMITS <= count < len(history.commits_of[name])
    }
    if weights and (change := sum(weights.values()) / len(cited)) >= _LEAST_CHANGE:
        busiest = sorted(weights, key=lambda name: -weights[name])
        changes = list_first_few([f"{name} in {count_with_noun(later[name], 'commit')}" for name in busiest])
        # A line number does not outlast many commits, and several changed files say more than one.
        has_line_numbers = any(_LINE_NUMBER.search(cited[name].words) for name in weights)
        score = 0.3 + 0.15 * change + 0.02 * min(len(weights), 4) + 0.08 * has_line_numbers
        reason = f"What it cites has changed since: {changes}."
        yield Item("changed-code", score, reason, (quote(note, cited[busiest[0]]),))


def _cited_files(note: Note, history: History) -> dict[str, Statement]:
    cited: dict[str, Statement] = {}
    for statement in note.statements:
        for written in _FILE.findall(statement.words):
            if not written.lower().endswith((*paths.MARKDOWN_SUFFIXES, *_DATA)) and (
                name := history.file_named(written)
            ):
                cited.setdefault(name, statement)
    return cited
