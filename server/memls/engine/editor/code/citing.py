"""What a note cites of the code, and which file each citation means."""

from typing import TYPE_CHECKING

from memls.drift.citations import cited_code, is_current
from memls.drift.claims import Cited
from memls.drift.code_names import is_compound
from memls.drift.kinds.paths import whole_path
from memls.drift.path_table import PathTable
from memls.drift.tracing import distance_from_the_root, is_aside
from memls.model.entry import Entry
from memls.queries.references import link_at
from memls.store.authorship import is_vendored
from memls.store.links.resolve import resolve, resolved_links
from memls.store.store import Store
from memls.text import paths
from memls.text.patterns import regex
from memls.trust.lineage import is_withheld

if TYPE_CHECKING:
    from memls.engine.editor.code.project import ProjectCode  # It imports asyncio, which a command does not need.

NAMES = ("name", "variable")
VALUES = ("value", "variable-value")

_QUALIFIED = regex(r"\b(\w++)(?:\.|::|#|->)(?=(\w+))")
"""A member with what it belongs to, as in `Kiln.fire()`."""


class CitingNote:
    """One version of a note."""

    def __init__(self, store: Store, entry: Entry) -> None:
        self.store, self.entry = store, entry
        self.citations = [cited for cited in cited_code(entry) if cited.kind in ("path", *NAMES, *VALUES)]
        self.names = {cited.name for cited in self.citations if cited.kind != "path"}
        self.paths = [cited for cited in self.citations if cited.kind == "path"]
        self._qualified = set(_QUALIFIED.findall(entry.text)) if self.names else set()
        linked = (paths.name(link.target) for link in entry.links if not paths.is_markdown(link.target))
        self.file_names = {*(paths.name(cited.name) for cited in self.paths), *linked}

    @property
    def counts(self) -> bool:
        """Whether a source file should lead to it."""
        store, entry = self.store, self.entry
        return is_current(entry) and not is_vendored(store, entry.path) and not is_withheld(store, entry)

    def cited_at(self, offset: int) -> Cited | None:
        """A link to a file of the project cites that file."""
        link, root = link_at(self.entry, offset), self.store.project
        if link and root and (path := resolve(self.store, self.entry.path, link).path):
            return Cited("path", paths.relative(path, root), link.start, link.target_end)
        return next((cited for cited in self.citations if cited.start <= offset <= cited.end), None)

    def paths_meant(self, cited: Cited, table: PathTable) -> list[str]:
        """The files, or else the folders, that a cited path can mean."""
        history, root = self.store.history, self.store.project or ""
        name = whole_path(cited, history) if history and history.repository == root else cited.name
        fitting = table.files_ending(name) or table.folders_ending(name)
        beside = paths.relative(paths.join(cited.folder, name), root) if cited.folder else name
        return next(([path] for path in (beside, name) if path in fitting), fitting)

    def links_to(self, path: str) -> list[int]:
        """The offsets of its links to a file, which is given by its absolute path."""
        return [link.start for link, found in resolved_links(self.store, self.entry) if found.path == path]

    def definers(self, name: str, code: "ProjectCode") -> list[str]:
        """The files that define the name. Of several, the note means those that it speaks of, and a test comes last."""
        files = code.definers(name)
        owners = {owner for owner, member in self._qualified if member == name}
        sure = [file for file in files if _is_sure(name, file, code, has_owner=bool(owners))]
        if len(files) > 1 or sure != files:
            near = self._files_spoken_of(code, (self.names | owners) - {name})
            near.update(file for file in files if owners & {paths.stem(file), paths.name(paths.parent(file))})
            files = [file for file in files if file in near] or [file for file in sure if not is_aside(file)] or sure
        return sorted(files, key=distance_from_the_root)

    def _files_spoken_of(self, code: "ProjectCode", names: set[str]) -> set[str]:
        cited = {path for cited in self.paths for path in self.paths_meant(cited, code.table)}
        homes = ((name, code.definers(name)) for name in names if not name.islower())
        return cited | {files[0] for name, files in homes if len(files) == 1 and code.is_outer(name, files[0])}


def _is_sure(name: str, file: str, code: "ProjectCode", has_owner: bool) -> bool:
    """Whether the name alone is enough. A key, a local variable or a plain `update()` is as likely someone else's."""
    if not is_compound(name):
        return code.is_outer(name, file) and not has_owner and not is_aside(file)
    return code.is_outer(name, file) or code.is_declared(name, file)
