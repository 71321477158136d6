from collections.abc import Iterator

from memls.model.finding import Finding
from memls.model.host import ALLOW_HELP, BAD_NAME, LEADS_OUT
from memls.rules.rule import EVERY_ROLE, LINKING_ROLES, Context, Rule
from memls.syntax.document import MAX_NESTING
from memls.text.lines import line_end

_HELP = {LEADS_OUT: ALLOW_HELP, BAD_NAME: "Rename it"}


class UnreadableFile(Rule):
    """A file or folder cannot be read: it is not UTF-8, cannot be opened, leads out of the project, or is past a limit.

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
        folders = store.unlistable_folders() if entry.path == store.front_page else []
        for folder in folders:
            subject = f"Not checked: the folder `{store.display(folder)}`"
            if store.host.link_out(folder):
                yield self.finding(context, entry.span(), f"{subject} leads out of the project", ALLOW_HELP)
            else:
                yield self.finding(context, entry.span(), f"{subject} cannot be listed", "Make it readable")
        if entry.unreadable:
            help = _HELP.get(entry.unreadable, "Save it as readable UTF-8 within the size limit")
            # An index may well link the files of another repository.
            is_anothers = entry.unreadable == LEADS_OUT and not store.owns(entry.path)
            message = f"Not checked: {'it lies outside the project' if is_anothers else entry.unreadable}"
            yield self.finding(context, (0, 0), message, help, severity="info" if is_anothers else None)
        elif entry.role in LINKING_ROLES and (start := entry.document.structure.too_deep) is not None:
            message = f"Lists or quotes nest over {MAX_NESTING // 2 - 1} deep, so later links are not checked"
            yield self.finding(context, (start, line_end(entry.text, start)), message, "Flatten them")
