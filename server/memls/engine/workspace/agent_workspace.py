"""The stores that an agent may use."""

from memls.discovery.stores import home_folder
from memls.engine.workspace.selection import personal_folders
from memls.engine.workspace.workspace import Workspace
from memls.model.errors import Refusal
from memls.model.remedy import Remedy
from memls.system.folders import resolved
from memls.text import paths
from memls.trust.withholding import is_withheld_path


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

    def _admits(self, path: str) -> bool:
        bases = (root for root, base in self.discovery.bases.items() if paths.parent(base.config) == home_folder())
        declared = (store.path for store in self.discovery.user.stores)
        roots = (self.project, *personal_folders(self, self.project), *self.discovery.auto_memories, *bases, *declared)
        return any(paths.within(resolved(path), resolved(root)) for root in roots)


def is_hidden_from_agents(workspace: Workspace, path: str) -> bool:
    store = workspace.store_for(path)
    return workspace.leads_outside(path) or (store is not None and is_withheld_path(store, path))


def refuse_to_show(workspace: Workspace, path: str, name: str) -> None:
    """Refuse an agent a file that is out of its reach, or that could show it quarantined text."""
    if workspace.leads_outside(path):
        raise Refusal("protected", f"{name} is a link to a file outside the workspace. Ask the user to read it.")
    if is_hidden_from_agents(workspace, path):
        raise Refusal(
            "quarantined", f"{name} is quarantined or rests on a quarantined source. A person must review it."
        )
    store = workspace.store_for(path)
    if store and store.layout.role(path) in ("index", "log") and store.holds_quarantined:
        raise Refusal("quarantined", f"{name} may quote quarantined text.", Remedy("get the index", command="read"))
