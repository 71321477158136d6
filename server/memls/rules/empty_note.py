from collections.abc import Iterator

from memls.changes.fields.skeleton import as_plain_text, skeleton_for
from memls.model.finding import Finding
from memls.rules.rule import Context, Fix, Rule
from memls.text import paths
from memls.text.edits import Edit
from memls.text.lines import first_offset


class EmptyNote(Rule):
    """An unlisted note has no description and no text yet.

    Its row would say nothing, so no fix lists it. Until it says something, this is the only finding about its fields
    and its row. Headings, comments and bare labels such as `**Why:**` are not text.

        A file that was just created, or that holds only frontmatter and a title.

    Fix, in an editor: give a blank file the fields and headings that the store's other notes have.
    """

    name = "empty-note"
    level = "info"
    roles = ("entry",)
    conventional = True
    about_file = True
    needs_all = True

    def check(self, context: Context) -> Iterator[Finding]:
        entry = context.entry
        if entry.is_live and context.is_unstarted:
            what = "a description or some text" if "description" in entry.fields else "some text"
            is_blank = not entry.text[first_offset(entry.text) :].strip()
            help = "Start it with completion or the quick fix" if is_blank else f"Write {what}"
            message = "This note says nothing yet, so it is not listed"
            yield self.finding(context, entry.span(), message, help).caused_by(paths.parent(entry.path))

    def other_fixes(self, context: Context, finding: Finding) -> Iterator[Fix]:
        entry, start = context.entry, first_offset(context.entry.text)
        if not entry.text[start:].strip():
            text = as_plain_text(skeleton_for(context.store, entry, context.now))
            edit = Edit(start, len(entry.text), text.replace("\n", entry.document.newline))
            yield Fix.editing("Insert the outline of a note", entry.path, [edit])._replace(needs_choice=True)
