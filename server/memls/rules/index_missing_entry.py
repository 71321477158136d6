from collections.abc import Iterator

from memls.changes.index.listing import add_row, has_room_for
from memls.compare.records import retired_in_prose
from memls.model.finding import Finding, Related, Severity
from memls.rules.rule import Context, Fix, Rule
from memls.rules.support.repairs import misspelled_rows
from memls.store.index.rows import index_of, part_of
from memls.store.repository import ask_which_are_ignored, ignored_files
from memls.text import paths
from memls.text.patterns import regex
from memls.trust.lineage import is_withheld

_GENERATED = regex(r"(?im)^generat\w+ ?:|\bauto-?generated\b|<!--[^>]*\b(?:generated|do not edit)\b")
_OPENING = 1000


class IndexMissingEntry(Rule):
    """A live entry is not listed in the index.

    Agents find entries through the index, so this one is never read.
    An entry is listed when an index links or names it, or a page links it that the index reaches and that is mostly
    links. A dated report needs no row, and nor does a note that is empty or calls itself retired.

        cache.md exists, and MEMORY.md does not mention it.

    It is only an info where the store seems to keep the entry out on purpose: the index lists nothing of its folder,
    it is named in capitals like a README, it is marked as a draft or as private, or git ignores it and not the index.

    Safe fix: add a row with the entry's own summary, in the section, syntax and order of its neighbours. It is not
    safe for such an entry, where a program generates the index, where the index has no room for the row, or where a
    broken row may already mean this entry.
    """

    name = "index-missing-entry"
    level = "warning"
    roles = ("entry",)
    conventional = True
    about_file = True
    fixed_last = True
    needs_all = True

    def check(self, context: Context) -> Iterator[Finding]:
        store, entry = context.store, context.entry
        if store.layout.index is None or not entry.is_live or context.is_listed(entry.path):
            return
        if is_withheld(store, entry) or retired_in_prose(entry) or context.is_unstarted:
            return
        # An index that cannot be read may well list it.
        is_known = all(facts.is_readable for path in store.indexes() if (facts := store.facts(path)))
        if is_known and (index := index_of(store, entry.path)):
            message = (
                f"`{paths.name(entry.path)}` is not listed in `{store.display(index)}`, so agents will not find it"
            )
            related, cause = Related(index, "The index"), paths.parent(entry.path)
            reason = reason_to_leave_out(context)
            help = f"That may be meant, since {reason}. If not, add a row for it" if reason else "Add a row for it"
            severity: Severity | None = "info" if reason else None
            yield self.finding(context, entry.span(), message, help, related, severity=severity).caused_by(cause)

    def sole_fix(self, context: Context, finding: Finding) -> Fix | None:
        store, entry, index = context.store, context.entry, finding.related[0].path
        fix = Fix(f"Add a row to `{paths.name(index)}`", lambda draft: add_row(draft, entry.path))
        # A program would write its index again without the row.
        if reason_to_leave_out(context) or _GENERATED.search(store.entry(index).text, 0, _OPENING):
            return fix
        is_meant = entry.path in store.cached(misspelled_rows, index).values()
        return fix._replace(safe=entry.fields_readable and has_room_for(store, index, entry) and not is_meant)


def reason_to_leave_out(context: Context) -> str:
    """The sign that the store keeps this entry out of its index on purpose, if there is one."""
    store, entry = context.store, context.entry
    index = index_of(store, entry.path) or entry.path
    part, listed_parts = part_of(store, entry.path), context.listed_parts()
    # Beside a wiki's folders of pages lie the files about the wiki. In other stores, new notes go there.
    if listed_parts and part not in listed_parts and (part or store.layout.is_wiki):
        return "it lists nothing of this folder"
    if entry.stem.isupper() and entry.stem.replace("_", "").isalpha() and not entry.value("description", "summary"):
        return "it is named like a README, and has no description"
    if entry.value("status").lower() == "draft" or entry.value("draft", "unlisted", "private").lower() == "true":
        return "it is marked as a draft or as private"
    store.cached_by_facts(ask_which_are_ignored)
    if ignored_files(store, [entry.path, index]) == {entry.path}:
        return "git ignores it, and a row would publish its summary"
    return ""
