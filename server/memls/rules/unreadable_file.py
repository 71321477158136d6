from collections.abc import Iterator

from memls.model.finding import Finding
from memls.rules.rule import EVERY_ROLE, LINKING_ROLES, Context, Rule
from memls.syntax.markdown import MAX_NESTING
from memls.text.lines import line_end


class UnreadableFile(Rule):
    """A file is not UTF-8, cannot be opened, or is past a limit.

    memls cannot check it, for safety either, and never rewrites it. Other files are not affected.

        A note saved as UTF-16 or Windows-1252.
    """

    name = "unreadable-file"
    level = "error"
    roles = EVERY_ROLE
    safety = True

    def check(self, context: Context) -> Iterator[Finding]:
        entry = context.entry
        if entry.unreadable:
            yield self.finding(
                context, (0, 0), f"Not checked: {entry.unreadable}", "Save it as readable UTF-8 within the size limit"
            )
        elif (start := entry.document.too_deep) is not None and entry.role in LINKING_ROLES:
            message = f"Lists or quotes nest over {MAX_NESTING // 2 - 1} deep, so later links are not checked"
            yield self.finding(context, (start, line_end(entry.text, start)), message, "Flatten them")
