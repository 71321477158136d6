"""A project's instruction files and what they import. They are checked like a store's files, but are no store."""

from memls.model.entry import Role
from memls.model.layout import Layout
from memls.text import paths


class Instructions(Layout):
    name = "instructions"
    is_store = False
    links_only = True
    takes_notes = False

    def role(self, path: str) -> Role:
        return "instruction" if paths.is_markdown(path) else "attachment"
