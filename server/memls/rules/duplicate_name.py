from collections.abc import Iterator

from memls.model.finding import Finding, Related
from memls.rules.rule import Context, Rule
from memls.text.prose import list_first_few


class DuplicateName(Rule):
    """Two live entries claim the same `name` or `id`.

    A link by that name could mean either, and one of them is often a forgotten copy.

        name: deploy    (in both deploy.md and deploy-old.md)
    """

    name = "duplicate-name"
    level = "warning"
    roles = ("entry",)
    conventional = True
    about_file = True
    needs_all = True

    def check(self, context: Context) -> Iterator[Finding]:
        store, entry = context.store, context.entry
        if not entry.is_live:
            return
        for name in entry.facts.names:
            rivals = [
                path
                for path in store.named_like(name)
                if path != entry.path and (facts := store.facts(path)) and facts.is_live
                if name.casefold() in map(str.casefold, facts.names)
            ]
            if rivals:
                key = "name" if entry.value("name") == name else "id"
                others = list_first_few([f"`{store.display(path)}`" for path in rivals])
                message = f"The {key} `{name}` also belongs to {others}"
                related = (Related(path, f"The same {key}", key) for path in rivals[:10])
                yield self.finding(context, entry.span(key), message, "Rename one, or supersede it", *related)
