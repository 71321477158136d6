"""A name that the code defines: `mix_glaze`, `mixGlaze`, `mix()` or `Kiln`."""

from collections.abc import Iterator
from functools import lru_cache

from memls.drift.claims import Cited, ClaimKind, Setting, around, places_defining
from memls.drift.code_names import has_word, is_compound, line_of_word, without_comments
from memls.drift.note_text import NoteText
from memls.model.history import History, Loss
from memls.safety.secrets import mask_secrets
from memls.text.patterns import regex

_WORD = regex(
    # Paths and quoted texts hold no names, and are passed over.
    r"""(?<![^\s`])[^\s/`]*+/[^\s`]*+|(?<![\w.-])[\w.-]+\.(?:[a-z]{1,4}|phtml|swift|scala)(?![\w(.])|"[^"\n]*"|'[^'\n]*'"""
    r"|(?<![\w*-])(?P<word>[^\W\d](?:[\w-]*\w)?)(?![\w*{-])"
)
_TOKEN = regex(r"[\w-]+|\S")
_PROSE_AND_DATA = ("text", "txt", "markdown", "md", "diff", "mermaid", "json", "jsonc")


class Names(ClaimKind):
    name = "name"

    def cited_in(self, note: NoteText) -> list[Cited]:
        return cited_names(note)

    def loss(self, cited: Cited, history: History) -> Loss | None:
        loss = history.lost_name(cited.name)
        if loss is None:
            return None
        new = history.remembered((loss.commit, cited.name), lambda: successor(cited.name, *around(history, loss)))
        places = places_defining(history, new) or places_of_use(history, new) if new else []
        return loss._replace(new=new, place=places[0]) if places else loss

    def held_at(self, commit: str, cited: Cited, loss: Loss, history: History) -> bool:
        return has_word(history.text(loss.old_path, commit), cited.name) or history.had_word(commit, cited.name)


@lru_cache(maxsize=1)  # Placements are made of them.
def cited_names(note: NoteText) -> list[Cited]:
    text, found = note.text, list[Cited]()
    for start, end in note.code_spans:
        for name in _words(text, start, end, "span"):
            is_whole_span = (name.start, name.end) == (start, end) and not name.name.islower()
            if is_compound(name.name) or is_whole_span or _is_called(text, name):
                found.append(name)
    for block in (block for block in note.code_blocks if block.language not in _PROSE_AND_DATA):
        # An example's own variables can be any that the code once had, so only types, constants and calls count.
        compound = (name for name in _words(text, block.start, block.end, "block") if is_compound(name.name))
        found += (name for name in compound if name.name[0].isupper() or _is_called(text, name))
    return found


def _words(text: str, start: int, end: int, setting: Setting) -> Iterator[Cited]:
    found = _WORD.finditer(text, start, end)
    return (Cited("name", word["word"], *word.span(), setting) for word in found if word["word"])


def _is_called(text: str, name: Cited) -> bool:
    return text.startswith("(", name.end)


def places_of_use(history: History, name: str) -> list[str]:
    """An environment variable is only ever read."""
    lines = ((path, line_of_word(history.text(path), name)) for path in history.files_with(name)[:3])
    return [f"{path}:{line}" for path, line in lines if line]


def successor(name: str, before: str, after: str) -> str:
    """The name was replaced if a line of it stayed the same but for one word, which is new to the file."""
    old_lines = [_TOKEN.findall(without_comments(line)) for line in before.split("\n") if name in line]
    new_lines = map(_TOKEN.findall, set(after.split("\n")) - set(before.split("\n")))
    replaced = {
        new[old.index(name)]
        for new in new_lines
        for old in old_lines[:20]
        if len(old) == len(new) > 2 and name in old
        if new == [new[old.index(name)] if token == name else token for token in old]
    }
    words = [word for word in replaced if word.replace("-", "_").isidentifier() and not has_word(before, word)]
    # The word is shown and cached, so it must not be the value of a password.
    line = next((line for line in after.split("\n") if has_word(line, words[0])), "") if len(words) == 1 else ""
    return words[0] if line and words[0] in mask_secrets(line) else ""
