"""Create what a store lacks, and nothing else."""

from dataclasses import dataclass

from memls.changes.content import ignore_in_git, scaffold
from memls.changes.draft import Draft
from memls.model.layout import appended
from memls.model.plan import Plan
from memls.operations.operation import Operation
from memls.syntax.fields import quoted
from memls.syntax.markdown import parse
from memls.text import paths


@dataclass(frozen=True, kw_only=True)
class Init(Operation):
    name = "init"

    config: str = ""
    """The `.memls.toml` in which to declare a store that its files alone would not reveal."""

    def plan(self, draft: Draft) -> Plan:
        store = draft.original
        scaffold(draft)
        ignore_in_git(draft)
        if self.config:
            if not store.files and not draft.steps():
                draft.create(paths.join(store.root, ".gitkeep"), "")
            folder = quoted(paths.relative(store.root, paths.parent(self.config)))
            table = f'[[store]]\npath = {folder}\nlayout = "{store.layout.name}"\n'
            draft.allow(self.config)
            if draft.exists(self.config):
                draft.edit(self.config, [appended(parse(draft.text(self.config)), table, gap=True)])
            else:
                draft.create(self.config, table)
        return draft.plan(f"Create the {store.layout.name} store {paths.name(store.root)}", store.layout.index)
