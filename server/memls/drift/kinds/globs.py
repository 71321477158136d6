"""A pattern for files, such as `voice/notice*.txt` or `src/{mix,sieve}.py`."""

from collections.abc import Iterator

from memls.drift.claims import Cited, ClaimKind, with_commit
from memls.drift.note_text import NoteText
from memls.model.history import History, Loss
from memls.text.patterns import regex

_GLOB = regex(r"(?<![^\s`'\"(=])(?:\./)?(?P<glob>[\w.@/\[\]-]{0,200}+[*{][\w.@/\[\]*{},-]{0,200}+)(?![^\s`'\"):;])")
_SPECIFIC = regex(r"\w/.*\*|\w/.*\{.*,|\w[\w-]{2}\*.*\.\w|\*[\w-]{3,}\.\w")
"""`*.log` is about any project. A pattern is about this one if it gives a folder, or a part of a name."""


class Globs(ClaimKind):
    name = "glob"

    def cited_in(self, note: NoteText) -> Iterator[Cited]:
        shell = [(block.start, block.end, "block") for block in note.code_blocks if block.is_shell]
        for start, end, setting in (*((*span, "span") for span in note.code_spans), *shell):
            for found in _GLOB.finditer(note.text, start, end):
                if _SPECIFIC.search(found["glob"]) and not found["glob"].startswith(("/", "../")):
                    yield Cited("glob", found["glob"], *found.span("glob"), "span" if setting == "span" else "block")

    def loss(self, cited: Cited, history: History) -> Loss | None:
        return history.lost_matches(cited.name)

    def held_at(self, commit: str, cited: Cited, loss: Loss, history: History) -> bool:
        return history.had_path(commit, loss.old_path)

    def message(self, cited: Cited, loss: Loss) -> str:
        return f"No file matches `{cited.name}` any more ({with_commit('the last one was moved or removed', loss)})"
