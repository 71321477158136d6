"""What a note cites of the code, and which file each citation means."""

import re

from memls.drift.citations import cited_code, is_current
from memls.drift.claims import Cited
from memls.drift.code_names import is_compound
from memls.drift.kinds.paths import whole_path
from memls.drift.path_table import PathTable
from memls.drift.tracing import distance_from_the_root, is_aside
from memls.engine.editor.code.project import ProjectCode
from memls.model.entry import Entry
from memls.store.authorship import is_vendored
from memls.store.links.resolve import resolved_links
from memls.store.store import Store
from memls.text import paths
from memls.trust.lineage import is_withheld

NAMES = ("name", "variable")
VALUES = ("value", "variable-value")


class CitingNote:
    """One version of a note."""

    def __init__(self, store: Store, entry: Entry) -> None:
        self.store, self.entry = store, entry
        self.citations = [cited for cited in cited_code(entry) if cited.kind in ("path", *NAMES, *VALUES)]
        self.names = {cited.name for cited in self.citations if cited.kind != "path"}
        self.paths = [cited for cited in self.citations if cited.kind == "path"]
        linked = (paths.name(link.target) for link in entry.links if not paths.is_markdown(link.target))
        self.file_names = {*(paths.name(cited.name) for cited in self.paths), *linked}

    @property
    def counts(self) -> bool:
        """Whether a source file should lead to it."""
        store, entry = self.store, self.entry
        return is_current(entry) and not is_vendored(store, entry.path) and not is_withheld(store, entry)

    def cited_at(self, offset: int) -> Cited | None:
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

    def _neighbours(self, name: str) -> set[str]:
        """Its names, and the class before this one, as in `Kiln.fire()`."""
        return self.names.union(re.findall(rf"\b(\w+)(?:\.|::|#|->){re.escape(name)}\b", self.entry.text))

    def definers(self, name: str, code: ProjectCode) -> list[str]:
        """The files that define the name. Of several, the note means those that it cites, and a test comes last."""
        files = code.definers(name)
        # A method such as `update` is as likely a library's, unless the note speaks of its file or its class.
        is_common = bool(files) and name.islower() and not is_compound(name) and not code.is_outer(name, files[0])
        if len(files) > 1 or is_common:
            near = {path for cited in self.paths for path in self.paths_meant(cited, code.table)}
            others = (code.definers(other) for other in self._neighbours(name) if other != name and not other.islower())
            near.update(homes[0] for homes in others if len(homes) == 1)
            own = [] if is_common else [file for file in files if not is_aside(file)] or files
            files = [file for file in files if file in near] or own
        return sorted(files, key=distance_from_the_root)
