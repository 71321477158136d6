"""Correct one claim, on evidence that memls can find."""

import re
from dataclasses import dataclass
from typing import Annotated

from memls.changes.content import log_event, logged_path
from memls.changes.draft import Draft
from memls.model.arguments import Argument
from memls.model.entry import Entry
from memls.model.errors import Refusal
from memls.model.plan import Plan
from memls.model.records import Event
from memls.operations.base.arguments import AllowPersonal, EntryName
from memls.operations.base.operation import Operation, check_privacy, live_entry, refuse_unsafe
from memls.safety.screen import ordering_markers
from memls.safety.secrets import mask_secrets
from memls.text.edits import Edit
from memls.text.prose import one_line
from memls.trust.cascade import finish
from memls.trust.view import sanitised

_SHORTEST_QUOTE = 8
_LONGEST = 1000


@dataclass(frozen=True, kw_only=True)
class Correct(Operation):
    """Replace some words of ENTRY, if a file of the project holds the quote that shows them to be wrong."""

    name = "correct"
    title_in_menus = ""
    callers = ("terminal", "agent")
    agent_help = (
        "Correct one claim of a note. Give the words that are wrong, the right ones, and a quote from the file that "
        "proves it. It is refused unless that file holds the quote."
    )

    entry: EntryName
    old: Annotated[str, Argument("The wrong words, as the note has them. They must occur once.")]
    new: Annotated[str, Argument("The words to put in their place.")]
    evidence: Annotated[str, Argument("The file of the project that shows it.", "path", metavar="FILE")]
    quote: Annotated[str, Argument("What that file says, word for word.")]
    allow_personal: AllowPersonal = False
    evidence_text: str = ""
    """What `evidence` holds, which the engine fills in."""

    def plan(self, draft: Draft) -> Plan:
        entry, name = draft.entry(self.entry), draft.original.display(self.entry)
        if entry.role not in ("index", "instruction"):
            live_entry(draft, self.entry, "be corrected")
        if max(map(len, (self.old, self.new, self.quote))) > _LONGEST:
            raise Refusal("invalid-argument", f"Correct one claim at a time, in at most {_LONGEST:,} characters.")
        self._check_quote()
        check_privacy(draft, self.new, self.allow_personal)
        draft.edit(self.entry, [Edit(*self._place(entry, name), one_line(self.new))])
        self._check_result(entry, draft.entry(self.entry))
        details = (("Entry", logged_path(draft, self.entry)), ("Evidence", self.evidence))
        log_event(draft, Event("correct", entry.title, details, {"op": "write", "added": 0, "updated": 1}))
        return finish(draft, f"Correct {name}", self.entry, {"path": self.entry})

    def _check_quote(self) -> None:
        refuse_unsafe(self.quote, "The quote")
        if len(quoted := one_line(self.quote)) < _SHORTEST_QUOTE:
            raise Refusal("invalid-argument", "The quote is too short to show anything. Quote the whole line.")
        # The text is masked, or the answer would confirm a guess at a secret.
        if quoted not in one_line(mask_secrets(self.evidence_text)):
            raise Refusal("invalid-argument", f"{self.evidence} does not hold that quote. Copy it from the file.")

    def _place(self, entry: Entry, name: str) -> tuple[int, int]:
        """The words are found however the note wraps them."""
        words = r"\s[\s>]*+".join(map(re.escape, self.old.split())) or "(?!)"
        # The 8 of "8 seats" is not that of "48 seats".
        edges = (
            r"(?a:\b)" if re.match(r"(?a)\w", end) else "" for end in (self.old.strip()[:1], self.old.strip()[-1:])
        )
        places = [found.span() for found in re.finditer(words.join(edges), sanitised(entry))]
        if len(places) != 1:
            fault = "more than once. Give more of the sentence" if places else "nowhere. Copy them from the note"
            raise Refusal("invalid-argument", f"{name} has those words {fault}.")
        return places[0]

    def _check_result(self, old: Entry, new: Entry) -> None:
        """Words that are harmless alone can complete an order, or change what the fields say of the note."""
        if len(ordering_markers(new.text)) > len(ordering_markers(old.text)):
            raise Refusal("unsafe-text", "The corrected sentence would give the reader an order. Reword it.")
        if _fields(old) != _fields(new):
            raise Refusal("protected", "Only a note's text and its description can be corrected, and no other field.")
        if old.facts.is_flagged and not new.facts.is_flagged:
            raise Refusal("protected", "The review flag stays until a person has reviewed the source.")


def _fields(entry: Entry) -> tuple[bool, dict[str, str]]:
    fields = entry.fields.items()
    kept = {key: entry.text[field.start : field.end] for key, field in fields if key not in ("description", "summary")}
    return entry.fields_readable, kept
