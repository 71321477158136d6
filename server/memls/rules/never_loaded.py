import re
from collections.abc import Iterator

from memls.model.finding import Finding
from memls.model.instructions import Rules
from memls.rules.rule import LINKING_ROLES, Context, Rule
from memls.store.index.budget import instruction_cut
from memls.store.repository import ignored_files, project_files
from memls.syntax.rule_files import RuleField, globs_of, has_value, rule_field, rule_mode
from memls.text import paths
from memls.text.globs import covers_everything, selects
from memls.text.lines import line_end
from memls.text.prose import list_first_few


class NeverLoaded(Rule):
    """An agent never reads this instruction file, or the end of it.

    Its author believes that the agent follows it. The rule reports a rule file whose globs match no file, a file in a
    place or with a suffix that its agent passes over, and text past an agent's cut. Codex reads 32 KiB of
    `AGENTS.md` files together, so the deepest ones lose. That is only an info if neither you nor the project has a
    `.codex` folder, and another agent of the project reads `AGENTS.md`. A folder's `AGENTS.md` that Claude Code passes
    over because of a `CLAUDE.md` above it is an info too.

        paths: ["server/**/*.go"]    (in a project that has no Go)
    """

    name = "never-loaded"
    level = "warning"
    roles = (*LINKING_ROLES, "attachment")
    about_file = True

    def check(self, context: Context) -> Iterator[Finding]:
        entry = context.entry
        if (known := context.store.settings.instructions.get(entry.path)) is None:
            return
        if known.misplaced:
            yield self.finding(context, entry.span(), *known.misplaced)
        if known.rules and (field := _dead_globs(context, known.rules, known.base)):
            globs = list_first_few([f"`{glob}`" for glob in globs_of(field)])
            message, help = (
                f"No file matches {globs}, so this rule never loads",
                "Correct the globs, or delete the rule",
            )
            if known.rules.is_like_gitignore and any(glob.startswith("./") for glob in globs_of(field)):
                help = "Write the globs without `./`"
            yield self.finding(context, field.span, message, help)
        if known.limit and (cut := instruction_cut(context.store, entry)) is not None:
            agent, total, earlier, is_likely = known.limit
            shared = ", with those above this folder" if earlier else ""
            message = f"{agent} reads {total:,} bytes of instructions{shared}"
            help = "Shorten the file, or move details into files that it names"
            span, message = (cut, line_end(entry.text, cut)), f"{message}, and stops at this line"
            yield self.finding(context, span, message, help, severity=None if is_likely else "info")
        if known.passed_over and not known.is_vendored and entry.text.strip():
            agent, own = known.passed_over
            message = f"{agent} does not load this file, because a folder above has a `{own}`"
            help = f"Put a `{own}` with the line `@{paths.name(entry.path)}` beside it"
            yield self.finding(context, entry.span(), message, help, severity="info")


def _dead_globs(context: Context, rules: Rules, base: str) -> RuleField | None:
    text = context.entry.text
    field = rule_field(text, rules.globs_key)
    globs = [glob for glob in globs_of(field) if not glob.startswith("!")]
    if not globs or has_value(text, rules.always_key) or has_value(text, rules.request_key):
        return None
    if rule_mode(text, rules.mode_key) not in ("", "filematch"):
        return None
    is_alive = covers_everything(globs, rules.is_like_gitignore) or any(
        selects(globs, path, rules.is_like_gitignore) for path in project_files(context.store, base)
    )
    # What git ignores may exist on the author's machine.
    samples = [paths.join(base, re.sub(r"[*?]+|[{\[].*?[}\]]", "x", glob).lstrip("/")) for glob in globs]
    return None if is_alive or ignored_files(context.store, samples) else field
