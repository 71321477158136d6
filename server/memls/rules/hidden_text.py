from collections.abc import Iterator

from memls.model.finding import Finding
from memls.rules.rule import EVERY_ROLE, Context, Fix, Rule
from memls.safety.hidden import Hidden, find_hidden
from memls.text.edits import Edit
from memls.text.prose import count_with_noun

_MOST_PER_FILE = 200
_SHORTEST_MESSAGE = 8
"""A run of zero-width characters this long can spell a byte."""
_DIRECTION_MARKS = "\u200e\u200f"
"""These marks are harmless because, unlike an override or an embedding, they cannot reverse letters."""


class HiddenText(Rule):
    """Invisible characters hide or reorder text.

    A model reads what a reviewer cannot see. Emoji sequences, Persian and Indic joiners, flags and a BOM are
    ordinary text. So are a few zero-width characters or direction marks in a raw source, where web pages leave them.
    Between the words of any other file, those are one info for the file.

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
        untidy = [run for run in found if _is_untidy(entry.text, run)]
        dangerous = [run for run in found if not _is_untidy(entry.text, run)]
        # Harmless runs must not use up the room of dangerous ones.
        dangerous.sort(key=lambda run: _is_left_by_a_web_page(entry.text, run))
        for run in dangerous[:_MOST_PER_FILE]:
            help = "Remove them" if run.end - run.start > 1 else "Remove it"
            yield self.finding(context, run[:2], _described(entry.text, run), help)
        for run in untidy[:1]:
            more = f", and more in {count_with_noun(len(untidy) - 1, 'other place')}" if untidy[1:] else ""
            help = "Remove them" if more or run.end - run.start > 1 else "Remove it"
            yield self.finding(context, run[:2], _described(entry.text, run) + more, help, severity="info")

    def other_fixes(self, context: Context, finding: Finding) -> Iterator[Fix]:
        text = context.entry.text
        if context.entry.role != "source":
            untidy = [run[:2] for run in find_hidden(text) if _is_untidy(text, run)]
            spans = untidy if (finding.start, finding.end) in untidy else [(finding.start, finding.end)]
            yield Fix.editing("Remove the hidden characters", finding.path, [Edit(*span, "") for span in spans])


def _described(text: str, run: Hidden) -> str:
    characters = count_with_noun(run.end - run.start, run.kind + " character")
    return f"{characters} (U+{ord(text[run.start]):04X}) that a reader cannot see"


def _is_untidy(text: str, run: Hidden) -> bool:
    is_inside_word = text[run.start - 1 : run.start].isalnum() and text[run.end : run.end + 1].isalnum()
    return _is_left_by_a_web_page(text, run) and not is_inside_word


def _is_left_by_a_web_page(text: str, run: Hidden) -> bool:
    is_harmless = run.kind == "zero-width" or not text[run.start : run.end].strip(_DIRECTION_MARKS)
    return is_harmless and run.end - run.start < _SHORTEST_MESSAGE
