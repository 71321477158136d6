from collections.abc import Iterator
from shlex import quote

from memls.changes.content import ignore_in_git
from memls.model.finding import Finding
from memls.rules.rule import Context, Fix, Rule
from memls.store.repository import is_ignored
from memls.text import paths


class PrivateStoreTracked(Rule):
    """A store that is meant to stay private is tracked by git, or not ignored by it.

    The next `git add` publishes it. Private are `.agent/memory/` and `.claude/agent-memory-local/`.

        .agent/memory/notes/, with no `.agent/` line in .gitignore.

    Safe fix: add the line to `.gitignore`. Files that git already tracks also need `git rm --cached`, which the
    finding spells out.
    """

    name = "private-store-tracked"
    level = "warning"
    roles = ("index",)
    about_file = True

    def check(self, context: Context) -> Iterator[Finding]:
        store, entry = context.store, context.entry
        folder = store.layout.private_folder
        if folder and store.repository and paths.within(folder, store.repository) and entry.path == store.layout.index:
            if not is_ignored(store, entry.path):
                line = paths.relative(folder, store.repository) + "/"
                yield self.finding(
                    context, entry.span(), "This private store is not ignored by git", f"Add `{line}` to `.gitignore`"
                )
            elif store.host.is_tracked(store.repository, store.root):
                command = f"git rm -r --cached -- {quote(paths.relative(store.root, store.repository))}"
                help = f"Run `{command}` at the repository's root. Earlier commits keep their copy"
                yield self.finding(context, entry.span(), "git still tracks this private store", help)

    def safe_fix(self, context: Context, finding: Finding) -> Fix | None:
        if is_ignored(context.store, context.entry.path):
            return None
        return Fix("Add the store to `.gitignore`", ignore_in_git, safe=True)
