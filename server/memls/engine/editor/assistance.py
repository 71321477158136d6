"""Help while writing: completion, lenses above a file, and hints after its links."""

from memls.engine.editor.quick_fixes import QuickFix, budget_fixes
from memls.engine.workspace.workspace import Workspace
from memls.queries.annotations import Annotation, hints, lenses
from memls.queries.completion import MOST, Completions, complete


class Assistance:
    most_completions = MOST

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def complete(self, path: str, offset: int, takes_snippets: bool) -> Completions | None:
        return complete(*self._workspace.note(path), offset, self._workspace.now, takes_snippets)

    def lenses(self, path: str) -> list[Annotation]:
        return list(lenses(list(self._workspace.checkers.values()), *self._workspace.note(path)))

    def lens_fixes(self, path: str) -> list[QuickFix]:
        return list(budget_fixes(self._workspace, path))

    def hints(self, path: str, start: int, end: int) -> list[Annotation]:
        return list(hints(*self._workspace.note(path), start, end))
