"""What a note can say of the code, and what each kind of claim must provide."""

from collections.abc import Callable, Iterable
from typing import ClassVar, Literal, NamedTuple

from memls.drift.code_names import definitions_in, has_word
from memls.drift.note_text import NoteText
from memls.model.history import FileVersion, History, Loss
from memls.store.store import Store
from memls.text.edits import Edit

Setting = Literal["prose", "span", "block", "tree", "item"]
"""Where a citation stands: in prose, a code span, a code block, a drawn tree, or bare at the start of an item."""

_MOST_HOLDERS = 40


class Cited(NamedTuple):
    kind: str
    name: str
    """What it is about: a path, a name, a task or a dependency."""
    start: int
    end: int
    setting: Setting = "span"
    value: str = ""
    """What the note says of it, as written, if that is more than that it exists."""
    value_start: int = 0
    folder: str = ""
    """For a path in an instruction file, that file's folder, from which it may start."""
    listed_in: str = ""
    """For a path that starts an item, the folder that its list is about."""

    @property
    def subject(self) -> str:
        """It is the same for each mention of one claim."""
        return f"{self.name} {self.value}" if self.value else self.name


class ClaimKind:
    name: ClassVar[str]
    is_correction_likely: ClassVar[bool] = True
    """Whether `--unsafe-fixes` may make the correction. If not, only a person can choose it."""
    needs_reader: ClassVar[bool] = False
    """Whether its drift is only ever an item of the audit."""

    def cited_in(self, note: NoteText) -> Iterable[Cited]:
        """It may take too much for a claim, since only what the code once had is ever reported."""
        raise NotImplementedError

    def applies_to(self, store: Store) -> bool:
        """A note with a claim is checked again after each change to the code. This spares notes that need not be."""
        return True

    def loss(self, cited: Cited, history: History) -> Loss | None:
        """How the claim stopped being true. None if it is true today, and if it never was."""
        raise NotImplementedError

    def held_at(self, commit: str, cited: Cited, loss: Loss, history: History) -> bool:
        """Whether the claim was true in this commit."""
        raise NotImplementedError

    def message(self, cited: Cited, loss: Loss) -> str:
        """What the code has now, where, and since which commit."""
        replaced = f"replaced by `{loss.new}` at {loss.place}" if loss.new else "removed"
        return f"The code no longer has `{cited.name}` ({with_commit(replaced, loss)})"

    def correction(self, cited: Cited, loss: Loss) -> Edit | None:
        """The edit that makes the note say what the code has now."""
        if not loss.new:
            return None
        if cited.value:
            return Edit(cited.value_start, cited.value_start + len(cited.value), loss.new)
        return Edit(cited.start, cited.end, loss.new)

    def names_the_new(self, beside: str, cited: Cited, loss: Loss) -> bool:
        """Whether the rest of the claim's sentence gives what the code has now."""
        return bool(loss.new) and has_word(beside, loss.new)


def with_commit(event: str, loss: Loss) -> str:
    return f"{event} in {loss.commit[:7]} on {loss.day}" if loss.commit else f"{event}, not yet committed"


def first_without(history: History, path: str, holds: Callable[[str], bool]) -> FileVersion | None:
    """The version since which the file's text has failed `holds`. None if it passes today, and if it never did."""
    later = None
    for version in history.versions(path):
        if holds(version.text):
            return later
        later = version
    return None


def defines(text: str, name: str) -> bool:
    return name in text and name in definitions_in("\n".join(line for line in text.split("\n") if name in line))


def places_defining(history: History, name: str) -> list[str]:
    """Where today's code defines the name, each as `PATH:LINE`."""
    texts = ((path, history.text(path)) for path in history.files_with(name)[:_MOST_HOLDERS])
    lines = ((path, *row) for path, text in texts for row in enumerate(text.split("\n"), 1))
    return [f"{path}:{number}" for path, number, line in lines if defines(line, name)]


def around(history: History, loss: Loss) -> tuple[str, str]:
    """The text of the file that held what was lost, before and after that change."""
    before = history.text(loss.old_path, f"{loss.commit}^" if loss.commit else history.head)
    moved = history.lost_path(loss.old_path)
    path = moved.new if moved and moved.new and moved.commit == loss.commit else loss.old_path
    return before, history.text(path, loss.commit)
