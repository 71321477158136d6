from collections.abc import Iterator

from memls.model.finding import Finding
from memls.rules.rule import EVERY_ROLE, LINKING_ROLES, Context, Rule
from memls.syntax.document import MAX_NESTING
from memls.text.lines import line_end


class UnreadableFile(Rule):
    """A file is not UTF-8, cannot be opened, or is past a limit; or a folder cannot be listed.

    memls cannot check it, for safety either, never rewrites it, and never takes it for gone. Other files are not
    affected. A folder is reported on the store's index.

        A note saved as UTF-16 or Windows-1252.
    """

    name = "unreadable-file"
    level = "error"
    roles = EVERY_ROLE
    safety = True

    def check(self, context: Context) -> Iterator[Finding]:
        store, entry = context.store, context.entry
        for folder in store.unlistable_folders() if entry.path == store.front_page else ():
            message = f"Not checked: the folder `{store.display(folder)}` cannot be listed"
            yield self.finding(context, entry.span(), message, "Make it readable")
        if entry.unreadable:
            yield self.finding(
                context, (0, 0), f"Not checked: {entry.unreadable}", "Save it as readable UTF-8 within the size limit"
            )
        elif entry.role in LINKING_ROLES and (start := entry.document.structure.too_deep) is not None:
            message = f"Lists or quotes nest over {MAX_NESTING // 2 - 1} deep, so later links are not checked"
            yield self.finding(context, (start, line_end(entry.text, start)), message, "Flatten them")
