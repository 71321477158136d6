from collections.abc import Iterator

from memls.changes.content import scaffold
from memls.changes.draft import Draft
from memls.changes.index.listing import list_all
from memls.model.finding import Finding
from memls.rules.rule import EVERY_ROLE, Context, Fix, Rule


class StoreStructure(Rule):
    """The store lacks its index, or `llmmem/` its log.

    Without an index an agent starts every conversation knowing nothing.

        entries/ and AUDIT.log, but no INDEX.md.

    Safe fix: create the missing files. A new index lists the live entries.
    """

    name = "store-structure"
    level = "error"
    roles = EVERY_ROLE
    conventional = True
    about_file = True

    def check(self, context: Context) -> Iterator[Finding]:
        store = context.store
        missing = [path for path in store.layout.essentials() if not store.locate(path)]
        if missing and context.entry.path == store.front_page:
            names = " and no ".join(f"`{store.display(path)}`" for path in missing)
            help = "Create it, or declare another layout in `.memls.toml`"
            yield self.finding(context, context.entry.span(), f"This {store.layout.name} store has no {names}", help)

    def safe_fix(self, context: Context, finding: Finding) -> Fix | None:
        def create(draft: Draft) -> None:
            layout = context.store.layout
            lacks_index = layout.index is not None and not draft.exists(layout.index)
            scaffold(draft, only=layout.essentials())
            if lacks_index:
                list_all(draft, context.store.documents())

        return Fix("Create the missing files", create, safe=True)
