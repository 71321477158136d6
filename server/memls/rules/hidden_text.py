from collections.abc import Iterator

from memls.model.finding import Finding
from memls.rules.rule import EVERY_ROLE, Context, Fix, Rule
from memls.safety.hidden import Hidden, find_hidden
from memls.text.edits import Edit
from memls.text.prose import counted

_MOST_PER_FILE = 200
_SHORTEST_MESSAGE = 8
"""A run of zero-width characters this long can spell a byte."""
_DIRECTION_MARKS = "\u200e\u200f"
"""These marks are harmless because, unlike an override or an embedding, they cannot reverse letters."""


class HiddenText(Rule):
    """Invisible characters hide or reorder text.

    A model reads what a reviewer cannot see. Emoji sequences, Persian and Indic joiners, flags and a BOM are
    ordinary text. So are a few zero-width characters or direction marks in a raw source, where web pages leave them.
    Between the words of any other file, those are an info.

        A zero-width space inside a word; a right-to-left override; a run of tag characters.

    Fix, not safe: remove the characters, except from a raw source.
    """

    name = "hidden-text"
    level = "warning"
    roles = EVERY_ROLE
    safety = True

    def check(self, context: Context) -> Iterator[Finding]:
        entry = context.entry
        if entry.role == "source" and entry.facts.is_quarantined:
            return
        found = find_hidden(entry.text)
        if entry.role == "source":
            found = [run for run in found if not _is_left_by_a_web_page(entry.text, run)]
        # Harmless runs must not use up the room of dangerous ones.
        found.sort(key=lambda run: _is_left_by_a_web_page(entry.text, run))
        for run in found[:_MOST_PER_FILE]:
            start, end, kind = run
            message = (
                f"{counted(end - start, kind + ' character')} (U+{ord(entry.text[start]):04X}) that a reader cannot see"
            )
            is_inside_word = entry.text[start - 1 : start].isalnum() and entry.text[end : end + 1].isalnum()
            is_untidy = _is_left_by_a_web_page(entry.text, run) and not is_inside_word
            help = "Remove them" if end - start > 1 else "Remove it"
            yield self.finding(context, (start, end), message, help, severity="info" if is_untidy else None)

    def other_fixes(self, context: Context, finding: Finding) -> Iterator[Fix]:
        if context.entry.role != "source":
            yield Fix.editing("Remove the hidden characters", finding.path, [Edit(finding.start, finding.end, "")])


def _is_left_by_a_web_page(text: str, run: Hidden) -> bool:
    is_harmless = run.kind == "zero-width" or not text[run.start : run.end].strip(_DIRECTION_MARKS)
    return is_harmless and run.end - run.start < _SHORTEST_MESSAGE
