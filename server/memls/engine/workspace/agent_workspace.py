"""The stores that an agent may use."""

from memls.engine.workspace.selection import personal_folders
from memls.engine.workspace.workspace import Workspace
from memls.system.folders import home_folder, resolved
from memls.text import paths
from memls.trust.view import refuse_to_show


class AgentWorkspace(Workspace):
    """A workspace that is limited to the project.

    A repository's configuration or symlinks may name any folder, so only the user's own settings widen it.
    """

    def discover(self) -> None:
        super().discover()
        self.is_allowed_path = self._admits
        project = resolved(self.project)
        for layout in list(self.checkers):
            is_around = paths.within(project, resolved(layout.root)) and layout.owns(self.project)
            if not (is_around or self._admits(layout.pages) or self.is_expected(layout)):
                del self.checkers[layout], self.specs[layout]

    @property
    def project(self) -> str:
        return self.targets[0]

    def leads_outside(self, path: str) -> bool:
        store = self.store_for(path)
        is_in_store = store is not None and paths.within(resolved(path), resolved(store.root))
        return not is_in_store and self.reporter_of(path) is not None and not self._admits(path)

    def require_visible(self, path: str, name: str) -> None:
        refuse_to_show(self, path, name)

    def _admits(self, path: str) -> bool:
        bases = (root for root, base in self.discovery.bases.items() if paths.parent(base.config) == home_folder())
        declared = (store.path for store in self.discovery.user.stores)
        roots = (self.project, *personal_folders(self, self.project), *self.discovery.auto_memories, *bases, *declared)
        return any(paths.within(resolved(path), resolved(root)) for root in roots)
