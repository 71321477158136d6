"""A task of a runner, such as `npm run build` or `make test`."""

from collections.abc import Iterator

from memls.drift.claims import Cited, ClaimKind
from memls.drift.code_names import scripts_in
from memls.drift.note_text import NoteText
from memls.model.history import History, Loss
from memls.text.patterns import regex

_CALL = regex(
    r"\b(?:(?:npm|pnpm|yarn|bun) run(?:-script)?|pnpm|yarn) +(?P<npm>\w[\w:.-]*+)(?![*{<])"
    r"|\bmake +(?P<make>\w[\w./-]*+)(?!=)"
)


class Tasks(ClaimKind):
    name = "task"

    def cited_in(self, note: NoteText) -> Iterator[Cited]:
        for start, end in (*note.code_spans, *(block[:2] for block in note.code_blocks)):
            for found in _CALL.finditer(note.text, start, end):
                name = f"npm run {found['npm']}" if found["npm"] else f"make {found['make']}"
                yield Cited("task", name.rstrip(".:"), *found.span(), "span" if note.passage_at(start) else "block")

    def loss(self, cited: Cited, history: History) -> Loss | None:
        return history.lost_name(cited.name)

    def held_at(self, commit: str, cited: Cited, loss: Loss, history: History) -> bool:
        return cited.name.encode() in scripts_in(loss.old_path, history.text(loss.old_path, commit).encode())
