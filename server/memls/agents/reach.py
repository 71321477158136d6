"""The stores that an agent may use."""

from memls.disk.finding.discover import home_folder
from memls.disk.folders import resolved
from memls.text import paths
from memls.workspace.selection import personal_folders
from memls.workspace.workspace import Workspace


class Reach(Workspace):
    """A repository's configuration or symlinks may name any folder, so only the user's own settings widen it."""

    def discover(self) -> None:
        super().discover()
        self.fence = self._admits
        project = resolved(self.project)
        for layout in list(self.checkers):
            is_around = paths.within(project, resolved(layout.root)) and layout.owns(self.project)
            if not (is_around or self._admits(layout.pages) or self.is_expected(layout)):
                del self.checkers[layout], self.sites[layout]

    @property
    def project(self) -> str:
        return self.targets[0]

    def leads_outside(self, path: str) -> bool:
        """Whether a store's file is a symlink to somewhere out of reach, or an index links to such a place."""
        store = self.store_for(path)
        is_in_store = store is not None and paths.within(resolved(path), resolved(store.root))
        return not is_in_store and self.reporter_of(path) is not None and not self._admits(path)

    def _admits(self, path: str) -> bool:
        bases = (root for root, base in self.discovery.bases.items() if paths.parent(base.config) == home_folder())
        declared = (store.path for store in self.discovery.user.stores)
        roots = (self.project, *personal_folders(self, self.project), *self.discovery.auto_memories, *bases, *declared)
        return any(paths.within(resolved(path), resolved(root)) for root in roots)
