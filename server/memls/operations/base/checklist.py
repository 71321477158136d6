"""The items of an operation, any of which the user can leave out."""

from collections.abc import Callable
from typing import get_args

from memls.changes.draft import Draft
from memls.model.errors import Refusal
from memls.model.results import Item, ItemKind


class Checklist:
    def __init__(self, draft: Draft, skip: tuple[str, ...]) -> None:
        self.draft = draft
        self.items: dict[str, Item] = {}
        self.skip = skip

    def offer(self, kind: ItemKind, subject: str, description: str) -> bool:
        """List an item, or add to the one on this subject. Returns whether to carry it out."""
        name = f"{kind}:{subject}"
        is_skipped = name in self.skip or kind in self.skip
        item = self.items.setdefault(name, Item(id=name, kind=kind, description=description, skipped=is_skipped))
        if description not in item["description"]:
            item["description"] += " " + description
        return not is_skipped

    def attempt(self, kind: ItemKind, path: str, description: str, change: Callable[[Draft], object]) -> bool:
        """Offer a change, and make it unless it is skipped. Returns whether it was made.

        One that is refused, say for broken frontmatter, becomes a note.
        """
        draft, name = self.draft, self.draft.original.display(path)
        trial = Draft(draft.store, draft.now)
        try:
            change(trial)
        except Refusal as reason:
            draft.note(f"Left {name} as it is: {reason}")
            return False
        # A change that finds nothing to do is no item, but its note says why.
        if is_made := not trial.steps() or self.offer(kind, name, description):
            change(draft)
        return is_made

    def refuse_unknown_skips(self) -> None:
        for name in self.skip:
            if name not in self.items and name not in get_args(ItemKind):
                raise Refusal("not-found", f"There is no item {name!r} to skip. The preview lists the items.")
