from collections.abc import Iterator

from memls.model.finding import Finding
from memls.rules.rule import EVERY_ROLE, Context, Rule


class ConventionNotAdopted(Rule):
    """Most entries carry none of their layout's fields.

    A store's own habits count as right, so this rule is off unless you give it a level.

        A concept store whose notes have no frontmatter.
    """

    name = "convention-not-adopted"
    level = "info"
    roles = EVERY_ROLE
    conventional = True
    about_file = True
    needs_all = True
    is_on = False

    def check(self, context: Context) -> Iterator[Finding]:
        store, layout = context.store, context.store.layout
        if (
            (layout.required or layout.has_trust)
            and context.entry.path == store.front_page
            and not store.follows_convention
        ):
            fields = ", ".join(f"`{key}`" for key in layout.required) or "trust and provenance"
            message = f"Fewer than half of this store's entries carry the {layout.name} fields ({fields})"
            yield self.finding(
                context, context.entry.span(), message, "Adopt the store to add them, or turn this rule off"
            )
