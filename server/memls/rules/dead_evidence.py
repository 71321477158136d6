import re
from collections.abc import Iterator

from memls.drift.citations import cited_code, is_current, note_text
from memls.drift.claims import Cited
from memls.drift.kinds.paths import is_named_by_code, is_program, whole_path
from memls.drift.second_opinion import looks_ahead, opinion_on, opinion_on_note
from memls.model.entry import Entry
from memls.model.finding import Finding
from memls.model.history import History
from memls.rules.rule import Context, Rule
from memls.store.repository import history_of, is_ignored, submodules
from memls.text import paths
from memls.text.patterns import regex

_MADE_BY_TOOLS = ("build", "dist", "target", "out", "tmp", "node_modules", "vendor", "coverage", ".git", ".venv")
_PLACEHOLDERS = frozenset(("foo", "bar", "baz", "xxx", "x", "my", "your", "name"))
_DEEP_FOLDER = regex(r"(?:[\w-]+/){2,}[A-Za-z_-]+")


class DeadEvidence(Rule):
    """A note cites a source file or folder that the repository never had, under a folder that it has.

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
        cited_paths = (
            [cited for cited in cited_code(entry) if _is_source_path(entry, cited)] if is_current(entry) else []
        )
        if not cited_paths or opinion_on_note(entry, context.store.display(entry.path)):
            return
        if (history := history_of(context.store)) is None or _is_about_other_code(cited_paths, history):
            return
        note, unknown = note_text(entry), [cited for cited in cited_paths if _never_existed(context, cited, history)]
        excused = {
            cited.name for cited in unknown if opinion_on(note, cited) in ("past", "gone") or looks_ahead(note, cited)
        }
        for cited in {cited.name: cited for cited in reversed(unknown) if cited.name not in excused}.values():
            message = f"`{whole_path(cited, history)}` is not in the repository"
            help = "Check that the entry still holds, and correct the path"
            yield self.finding(context, (cited.start, cited.end), message, help)


def _is_source_path(entry: Entry, cited: Cited) -> bool:
    """A program's file, or a folder that lies too deep to be an option, a route or a package."""
    if cited.kind != "path" or cited.setting not in ("span", "tree") or "/" not in cited.name:
        return False
    is_folder = _DEEP_FOLDER.fullmatch(cited.name) and entry.text.startswith(("`", "/"), cited.end)
    is_example = "..." in cited.name or not _PLACEHOLDERS.isdisjoint(re.split(r"[\W_]", cited.name.lower()))
    return bool(is_program(cited.name) or is_folder) and not is_example


def _is_about_other_code(cited_paths: list[Cited], history: History) -> bool:
    """Whether most of several source paths are unknown here. A shallow clone knows too little to tell."""
    names = {whole_path(cited, history) for cited in cited_paths}
    unknown = sum(not history.has_had_path(name) for name in names)
    return not history.gap and unknown > 1 and 2 * unknown > len(names)


def _never_existed(context: Context, cited: Cited, history: History) -> bool:
    store, name = context.store, whole_path(cited, history)
    top, path = name.partition("/")[0], paths.join(history.repository, name)
    if top in _MADE_BY_TOOLS or history.has_had_path(name) or not store.locate(paths.join(history.repository, top)):
        return False
    bases = (history.repository, store.root, paths.parent(context.entry.path))
    if any(store.locate(paths.join(base, name)) for base in bases):
        return False
    is_unknowable = is_ignored(store, path) or any(paths.within(path, folder) for folder in submodules(store))
    if is_program(name):
        return not is_unknowable
    is_unknowable = is_unknowable or is_ignored(store, f"{path}/_") or is_named_by_code(name, history)
    return not is_unknowable and history.has_path(name.rpartition("/")[0])
