from collections.abc import Iterator

from memls.drift.citations import current_citations
from memls.model.finding import Finding
from memls.rules.rule import Context, Rule
from memls.store.repository import history_of, is_ignored, submodules
from memls.text import paths

_MADE_BY_TOOLS = ("build", "dist", "target", "out", "tmp", "node_modules", "vendor", "coverage", ".git", ".venv", "..")


class DeadEvidence(Rule):
    """An entry cites a file that is not there, in a repository without a full history.

    Where git has the history, `code-drift` proves what was lost, and this rule says nothing. In a shallow clone, or
    before the first commit, a path in a code span counts when its first folder exists at the repository's root.
    Paths that git ignores, paths in submodules, and lines that speak of the past or of a plan are left alone.

        Seed with `scripts/seed_db.py`.    (scripts/ has no such file)
    """

    name = "dead-evidence"
    level = "info"
    roles = ("entry",)
    conventional = True
    is_store_wide = True

    def check(self, context: Context) -> Iterator[Finding]:
        store, entry = context.store, context.entry
        files = current_citations(entry, lambda cited: cited.kind == "file" and cited.in_code and "/" in cited.name)
        if not (files and entry.is_live and (history := history_of(store)) and history.gap):
            return
        for cited in {cited.name: cited for cited in reversed(files)}.values():
            top, path = cited.name.partition("/")[0], paths.join(history.repository, cited.name)
            if top in _MADE_BY_TOOLS or "..." in cited.name or not store.locate(paths.join(history.repository, top)):
                continue
            bases = (history.repository, store.root, paths.parent(entry.path))
            if history.has_file(cited.name) or any(store.locate(paths.join(base, cited.name)) for base in bases):
                continue
            is_unknowable = is_ignored(store, path) or any(paths.within(path, folder) for folder in submodules(store))
            if not is_unknowable and not history.loss_of("file", cited.name):
                help = "Check that the entry still holds, and correct the path"
                yield self.finding(context, (cited.start, cited.end), f"`{cited.name}` is not in the repository", help)
