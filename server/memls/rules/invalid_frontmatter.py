from collections.abc import Iterator

from memls.model.finding import Finding
from memls.rules.rule import Context, Fix, Rule
from memls.syntax.fields import quoted
from memls.text.edits import Edit


class InvalidFrontmatter(Rule):
    """The YAML frontmatter does not say what its author meant.

    Bad YAML, a repeated key or a second block is an error: tools skip the file or disagree about it.
    An unquoted `: ` or ` #7` in a one-line value, or a backtick, `@` or `%` at its start, is a warning, and memls still
    reads the other fields.

        description: Rule: see PR #7 first

    Safe fix: quote the value.
    """

    name = "invalid-frontmatter"
    level = "error"
    roles = ("entry", "report", "index", "page")
    conventional = True
    about_file = True

    def check(self, context: Context) -> Iterator[Finding]:
        frontmatter = context.entry.document.frontmatter
        if (start := context.entry.misplaced_fields) is not None:
            message = "No tool reads these fields, because the file does not start with them"
            help = "Move the block to the first line, outside any code fence"
            yield self.finding(context, (start, start + 3), message, help, severity="warning")
        if frontmatter is None:
            return
        for flaw in frontmatter.flaws:
            help = "Put the value in quotes" if flaw.quotable else "Correct it by hand; memls does not guess"
            yield self.finding(context, flaw[:2], flaw.message, help, severity="warning" if flaw.quotable else None)

    def safe_fix(self, context: Context, finding: Finding) -> Fix | None:
        entry, (start, end) = context.entry, (finding.start, finding.end)
        flaws = entry.document.frontmatter.flaws if entry.document.frontmatter else ()
        if not any(flaw.quotable and flaw.start == start for flaw in flaws):
            return None
        return Fix.editing("Quote the value", entry.path, [Edit(start, end, quoted(entry.text[start:end]))], safe=True)
