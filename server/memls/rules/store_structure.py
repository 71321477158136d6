from collections.abc import Iterator

from memls.model.finding import Finding
from memls.rules.rule import EVERY_ROLE, Context, Fix, Rule


class StoreStructure(Rule):
    """The store lacks its index, or `llmmem/` its log.

    Without an index an agent starts every conversation knowing nothing.

        entries/ and AUDIT.log, but no INDEX.md.

    Safe fix: create the missing files, and nothing else.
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
            help = "Run `memls check --fix` to create it, or declare another layout in `.memls.toml`"
            yield self.finding(context, context.entry.span(), f"This {store.layout.name} store has no {names}", help)

    def safe_fix(self, context: Context, finding: Finding) -> Fix | None:
        from memls.changes.content import scaffold

        essentials = context.store.layout.essentials()
        return Fix("Create the missing files", lambda draft: scaffold(draft, only=essentials), safe=True)
