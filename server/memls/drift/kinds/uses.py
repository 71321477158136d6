"""A word that the code only used, and uses no more: a library's name, a flag, or the name of a table in a string."""

from collections.abc import Iterator

from memls.drift.claims import Cited, ClaimKind, with_commit
from memls.drift.code_names import is_compound
from memls.drift.kinds.paths import is_program
from memls.drift.note_text import NoteText
from memls.drift.second_opinion import has_negation
from memls.model.history import History, Loss
from memls.text.patterns import regex

_WORD = regex(r"[.@]?(?P<word>[\w-]{3,80}+)(?:\(\))?")


class Uses(ClaimKind):
    name = "use"
    # It may live on outside the project, and the note may be about that.
    needs_reader = True

    def cited_in(self, note: NoteText) -> Iterator[Cited]:
        """A skill is mostly about other tools, and a warning against a word holds the better for its absence."""
        for start, end in () if note.entry.facts.is_on_demand else note.code_spans:
            found = _WORD.fullmatch(note.text, start, end)
            if found and (is_compound(word := found["word"]) or word.startswith("--") or not word.isascii()):
                if not has_negation(note, cited := Cited(self.name, word, *found.span("word"))):
                    yield cited

    def loss(self, cited: Cited, history: History) -> Loss | None:
        loss = history.lost_word(cited.name)
        return loss if loss and is_program(loss.old_path) else None

    def held_at(self, commit: str, cited: Cited, loss: Loss, history: History) -> bool:
        return history.had_word(commit, cited.name)

    def message(self, cited: Cited, loss: Loss) -> str:
        return f"The code no longer uses `{cited.name}` ({with_commit(f'last removed from {loss.old_path}', loss)})"
