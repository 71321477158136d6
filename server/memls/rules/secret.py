from collections.abc import Iterator

from memls.model.finding import Finding
from memls.rules.rule import EVERY_ROLE, Context, Fix, Rule
from memls.store.authorship import is_vendored
from memls.text.edits import Edit


class Secret(Rule):
    """The text holds a password, key, token, card or bank number, or a government or medical id.

    Memory is copied into prompts, logs and repositories. Placeholders and references to variables are left alone.
    No message, excerpt, diff, cache or journal of memls shows the value. A password in the example code of a skill
    that was installed from elsewhere is only an info.

        password: <a real one>

    Fix, not safe: replace it with `[REDACTED]`. That cannot be undone, and git history keeps its own copy.
    """

    name = "secret"
    level = "error"
    roles = EVERY_ROLE
    safety = True

    def check(self, context: Context) -> Iterator[Finding]:
        is_installed = is_vendored(context.store, context.entry.path)
        for start, end, category in context.entry.secrets:
            message = (
                f"This looks like {'an' if category[0] in 'AEIOU' else 'a'} {category}, which memory must never hold"
            )
            help = "Redact it, and replace the real one if it was shared"
            is_example = category == "password" and is_installed and context.entry.document.in_code(start)
            yield self.finding(context, (start, end), message, help, severity="info" if is_example else None)

    def other_fixes(self, context: Context, finding: Finding) -> Iterator[Fix]:
        entry = context.entry
        starts_yaml_value = finding.start < entry.document.content_start and entry.text[: finding.start].endswith(
            (": ", "- ")
        )
        edit = Edit(finding.start, finding.end, "REDACTED" if starts_yaml_value else "[REDACTED]")
        yield Fix.editing("Redact the secret", finding.path, [edit])._replace(redacts=True)
