from collections.abc import Iterator

from memls.changes.retiring import retire
from memls.compare.records import finished_in_prose, retired_in_prose
from memls.model.finding import Finding
from memls.rules.rule import Context, Fix, Rule
from memls.store.links.names import resolve_name
from memls.text.lines import line_end
from memls.text.patterns import regex
from memls.trust.lineage import is_withheld

_FILE_NAME = regex(r"(?<![\w./-])[\w./-]{1,200}\.md\b")


class RetiredInProse(Rule):
    """A live entry's title, description or opening says that it is retired.

    No field says so. Recall therefore still serves the entry, and links and index rows still lead to it. A `project`
    note also counts if it opens with a status in capitals, such as `DONE` or `RESOLVED`.

        **Superseded** by deploy.md. Do not follow this.

    Fixes, not safe: supersede it with the one note that it names there; archive it.
    """

    name = "retired-in-prose"
    level = "info"
    roles = ("entry",)
    conventional = True
    about_file = True

    def check(self, context: Context) -> Iterator[Finding]:
        entry = context.entry
        if entry.is_live and (span := retired_in_prose(entry) or finished_in_prose(entry)):
            message = f"This entry says “{entry.text[span.start : span.end]}”, but still counts as live"
            yield self.finding(context, span, message, "Archive it, or supersede it")

    def other_fixes(self, context: Context, finding: Finding) -> Iterator[Fix]:
        path = finding.path
        if retired_in_prose(context.entry) and (successor := _named_successor(context, finding)):
            title = f"Supersede with `{context.store.display(successor)}`"
            yield Fix(title, lambda draft: retire(draft, path, successor, ""))
        yield Fix("Archive this entry", lambda draft: retire(draft, path, None, ""))


def _named_successor(context: Context, finding: Finding) -> str | None:
    """The note that the rest of the line links or names, if there is just one and it is in use."""
    store, entry = context.store, context.entry
    start, end = finding.end, line_end(entry.text, finding.end)
    named = {found.path for link, found in context.links if start <= link.start < end}
    named |= {resolve_name(store, entry.path, name).path for name in _FILE_NAME.findall(entry.text, start, end)}
    notes = [store.entry(path) for path in named if path and path != entry.path and store.facts(path)]
    if len(notes) != 1 or not notes[0].is_live or retired_in_prose(notes[0]) or is_withheld(store, notes[0]):
        return None
    return notes[0].path
