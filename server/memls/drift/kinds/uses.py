"""A word that the code only used, and uses no more: a library's name, a flag, or the name of a table in a string."""

from collections.abc import Iterator

from memls.drift.claims import Cited, ClaimKind, with_commit
from memls.drift.code_names import is_compound
from memls.drift.kinds.paths import is_program
from memls.drift.note_text import NoteText
from memls.drift.second_opinion import has_negation
from memls.model.history import History, Loss
from memls.store.store import Store
from memls.text.patterns import regex

_WORD = regex(r"[.@]?(?P<word>[\w-]{3,80}+)(?:\(\))?")
_NAME_IN_PROSE = regex(r"(?<![A-Za-z\d_./@-])[A-Za-z][a-z]++(?:[A-Z][a-z]++)++(?![A-Za-z\d_/-]|\.[a-z])")


class Uses(ClaimKind):
    name = "use"
    # It may live on outside the project, and the note may be about that.
    needs_reader = True

    def cited_in(self, note: NoteText) -> Iterator[Cited]:
        """A skill is mostly about other tools, and a warning against a word holds the better for its absence."""
        if not note.entry.facts.is_on_demand:
            yield from (cited for cited in _words(note) if not has_negation(note, cited))

    def applies_to(self, store: Store) -> bool:
        """A wiki names many products, and is seldom about the repository that it lies in."""
        return not store.layout.is_wiki

    def loss(self, cited: Cited, history: History) -> Loss | None:
        loss = history.lost_word(cited.name)
        return loss if loss and is_program(loss.old_path) else None

    def held_at(self, commit: str, cited: Cited, loss: Loss, history: History) -> bool:
        return history.had_word(commit, cited.name)

    def message(self, cited: Cited, loss: Loss) -> str:
        return f"The code no longer uses `{cited.name}` ({with_commit(f'last removed from {loss.old_path}', loss)})"


def _words(note: NoteText) -> Iterator[Cited]:
    for start, end in note.code_spans:
        found = _WORD.fullmatch(note.text, start, end)
        if found and (is_compound(word := found["word"]) or word.startswith("--") or not word.isascii()):
            yield Cited("use", word, *found.span("word"))
    for start, end in note.prose():
        yield from (
            Cited("use", name[0], *name.span(), "prose") for name in _NAME_IN_PROSE.finditer(note.text, start, end)
        )
