from collections.abc import Iterator
from datetime import timedelta

from memls.changes.content import in_manual_notes
from memls.changes.draft import Draft
from memls.model.finding import Finding
from memls.rules.rule import Context, Fix, Rule
from memls.rules.support.relative_dates import undated_phrases
from memls.text.edits import Edit
from memls.text.prose import list_first_few


class RelativeDate(Rule):
    """A note says "yesterday" or "next week", and gives no date to count from.

    An agent reads it months later as if it were written that day. A date in the note's fields, in its file name or
    earlier in its text is enough. Quotations, code and habits ("always check the logs from yesterday") do not count,
    and nor does a "today" that only means "at present". A note gets one finding.

        The certificate expires next week.

    Fix, not safe: add the date after each phrase, counted from the commit that wrote its line. A line that is not
    committed, or is older than a shallow clone's history, is left as it is.
    """

    name = "relative-date"
    level = "info"
    roles = ("entry", "index")
    conventional = True

    def check(self, context: Context) -> Iterator[Finding]:
        entry = context.entry
        if (entry.is_live or entry.is_memory_file) and (phrases := undated_phrases(entry)):
            words = list(dict.fromkeys(f"“{entry.text[start:end]}”" for start, end, _ in phrases))
            message = f"There is no date to count {list_first_few(words)} from"
            yield self.finding(context, phrases[0][:2], message, "Write the date")

    def other_fixes(self, context: Context, finding: Finding) -> Iterator[Fix]:
        if repository := context.store.repository:
            yield Fix("Add the date from git", lambda draft: _add_dates(draft, repository, finding.path))


def _add_dates(draft: Draft, repository: str, path: str) -> None:
    entry = draft.entry(path)
    age_at = draft.original.host.line_ages(repository, path, entry.text)
    edits = []
    for start, end, days_ahead in undated_phrases(entry):
        written = age_at(start).day if age_at else None
        if written and not in_manual_notes(entry.text, start):
            day = f"as of {written}" if days_ahead is None else written + timedelta(days_ahead)
            edits.append(Edit.insert(end, f" ({day})"))
    draft.edit(path, edits)
