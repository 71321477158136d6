"""How many things a folder holds: "`migrations/` (14 files)"."""

from collections import Counter
from collections.abc import Collection, Iterator
from posixpath import split, splitext

from memls.drift.claims import Cited, ClaimKind, with_commit
from memls.drift.kinds.paths import cited_paths, has_suffix, whole_path
from memls.drift.note_text import NoteText
from memls.model.history import History, Loss
from memls.text.patterns import regex

_COUNT = regex(r"[^\d`\n/]{1,60}?(?<![A-Za-z~#.-])(?P<count>[4-9]|[1-9]\d\d?)(?= [^\W\d]|[^\W\x00-\x7f]|[)）])")
"""A smaller number would too often be the count by chance."""


class Counts(ClaimKind):
    """No word says that a number is a count. It is one if the folder held just that many when the line was written."""

    name = "count"
    needs_reader = True

    def cited_in(self, note: NoteText) -> Iterator[Cited]:
        for folder in (path for path in cited_paths(note) if path.setting != "block" and not has_suffix(path.name)):
            after = folder.end + note.text.startswith("/", folder.end)
            after += note.text.startswith("`", after)
            if found := _COUNT.match(note.text, after, note.sentence_at(folder.start).end):
                start, end = found.span("count")
                yield folder._replace(kind=self.name, start=start, end=end, value=found["count"], value_start=start)

    def loss(self, cited: Cited, history: History) -> Loss | None:
        folder, later, today = whole_path(cited, history), None, None
        for commit, day, files in history.listings(folder):
            counts = _counts(files)
            today = today or counts
            if int(cited.value) in counts:
                new = today[counts.index(int(cited.value))]
                return Loss(*later, folder, str(new)) if later and new else None
            later = commit, day
        return None

    def held_at(self, commit: str, cited: Cited, loss: Loss, history: History) -> bool:
        return int(cited.value) in _counts(history.files_in(loss.old_path, commit))

    def message(self, cited: Cited, loss: Loss) -> str:
        return f"`{loss.old_path}` now holds {loss.new}, not {cited.value} ({with_commit('changed', loss)})"


def _counts(files: Collection[str]) -> tuple[int, ...]:
    """The ways to count: its largest group of like files, its subfolders, and all of its files."""
    named = [(folder, name) for folder, name in map(split, files) if not name.startswith((".", "_"))]
    groups = Counter((folder, splitext(name)[1]) for folder, name in named)
    subfolders = {folder.partition("/")[0] for folder, _ in named if folder}
    return max(groups.values(), default=0), len(subfolders), len(named)
