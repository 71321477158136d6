"""An environment variable, and the value that a shell or dotenv block gives it."""

import re
from collections.abc import Iterator
from functools import partial

from memls.drift.claims import Cited, Setting
from memls.drift.code_names import without_comments
from memls.drift.kinds.names import Names
from memls.drift.kinds.values import Values
from memls.drift.literals import BARE, QUOTED
from memls.drift.note_text import CodeBlock, NoteText
from memls.drift.tracing import is_aside, nearest_the_root
from memls.model.history import History, Loss
from memls.text.patterns import regex

_REST_OF_NAME = r"[A-Z\d]*+(?:_[A-Z\d]++)++"
_NAME = f"[A-Z]{_REST_OF_NAME}"
_IN_PROSE = regex(rf"[A-Z](?<![\w./*-].){_REST_OF_NAME}(?![\w*/{{<-]|\.\w)", re.ASCII)
_IN_CODE = regex(rf"(?:(?<=\$)|(?<=\$\{{)|(?<=\$env:)){_NAME}(?!\w)|(?<![\w./-]){_NAME}(?==)")
# With a command after it, it is an example of use.
_SETTING = regex(
    rf"(?m)^[ \t]*+(?:export )?(?P<name>[A-Z][A-Z\d_]++)=(?P<value>{QUOTED}|{BARE})(?=[ \t]++#|[ \t]*+\r?$)"
)
_DOTENV = ("env", "dotenv", "ini", "properties")


class Variables(Names):
    """It finds those that do not stand as names do: in prose, in quotes, or before a path or an address."""

    name = "variable"

    def cited_in(self, note: NoteText) -> list[Cited]:
        if "_" not in note.text:
            return []
        places: list[tuple[re.Pattern[str], int, int, Setting]] = [(_IN_PROSE, *span, "prose") for span in note.prose()]
        places += ((_IN_CODE, *span, "span") for span in note.code_spans)
        places += ((_IN_CODE, block.start, block.end, "block") for block in _blocks(note))
        return [
            Cited(self.name, found[0], *found.span(), setting)
            for pattern, start, end, setting in places
            for found in pattern.finditer(note.text, start, end)
        ]

    def loss(self, cited: Cited, history: History) -> Loss | None:
        if (loss := super().loss(cited, history)) is None:
            return None
        is_own = partial(_was_own, history, cited.name, f"{loss.commit}^" if loss.commit else history.head)
        return loss if history.remembered((loss.commit, "own variable", cited.name), is_own) else None


class VariableValues(Values):
    name = "variable-value"

    def statements(self, note: NoteText) -> Iterator[tuple[str, re.Match[str], Setting]]:
        for start, end, _ in _blocks(note):
            yield from ((found["name"], found, "block") for found in _SETTING.finditer(note.text, start, end))


def _was_own(history: History, name: str, commit: str) -> bool:
    """One that the code only set for another program, or used only in tests and examples, may well live on."""
    use = re.compile(rf"""\b{name}\b(?!=|["']?: ?["'\d])""")
    files = nearest_the_root(path for path in history.files_with(name, commit) if not is_aside(path))
    return any(use.search(without_comments(history.text(path, commit))) for path in files)


def _blocks(note: NoteText) -> list[CodeBlock]:
    return [block for block in note.code_blocks if block.is_shell or block.language in _DOTENV]
