from collections.abc import Iterator

from memls.drift.citations import cited_code, is_current, note_text
from memls.drift.claims import Cited
from memls.drift.code_names import is_code
from memls.drift.kinds.paths import has_suffix, whole_path
from memls.drift.second_opinion import looks_ahead, opinion_on, tells_of_other_times
from memls.model.finding import Finding
from memls.model.history import History
from memls.rules.rule import Context, Rule
from memls.store.repository import history_of, is_ignored, submodules
from memls.text import paths

_MADE_BY_TOOLS = ("build", "dist", "target", "out", "tmp", "node_modules", "vendor", "coverage", ".git", ".venv")


class DeadEvidence(Rule):
    """A note cites a source file that the repository never had, under a folder that it has.

    The path may have been guessed. With no history to prove that, this is only an info. Paths that git ignores, paths
    in submodules, and lines that give a plan or an example are left alone. In a shallow clone, it also reports the
    files that were lost before the clone's first commit.

        Seed with `scripts/seed_db.py`.    (scripts/ never had such a file)
    """

    name = "dead-evidence"
    level = "info"
    roles = ("entry", "instruction")
    is_store_wide = True

    def check(self, context: Context) -> Iterator[Finding]:
        entry = context.entry
        files = list(filter(_is_source_file, cited_code(entry))) if is_current(entry) else []
        if not files or tells_of_other_times(entry) or (history := history_of(context.store)) is None:
            return
        note, unknown = note_text(entry), [cited for cited in files if _never_existed(context, cited, history)]
        excused = {cited.name for cited in unknown if opinion_on(note, cited) or looks_ahead(note, cited)}
        for cited in {cited.name: cited for cited in reversed(unknown) if cited.name not in excused}.values():
            message = f"`{whole_path(cited, history)}` is not in the repository"
            help = "Check that the entry still holds, and correct the path"
            yield self.finding(context, (cited.start, cited.end), message, help)


def _is_source_file(cited: Cited) -> bool:
    is_file = cited.kind == "path" and has_suffix(cited.name) and is_code(cited.name)
    return is_file and cited.setting in ("span", "tree") and "/" in cited.name and "..." not in cited.name


def _never_existed(context: Context, cited: Cited, history: History) -> bool:
    store, name = context.store, whole_path(cited, history)
    top, path = name.partition("/")[0], paths.join(history.repository, name)
    if top in _MADE_BY_TOOLS or history.has_had_path(name) or not store.locate(paths.join(history.repository, top)):
        return False
    bases = (history.repository, store.root, paths.parent(context.entry.path))
    if any(store.locate(paths.join(base, name)) for base in bases):
        return False
    return not is_ignored(store, path) and not any(paths.within(path, folder) for folder in submodules(store))
