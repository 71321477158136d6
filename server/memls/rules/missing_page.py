from collections.abc import Iterator

from memls.compare.fingerprints import mention_key, mentions
from memls.model.entry import Entry
from memls.model.finding import Finding
from memls.rules.rule import Context, Rule
from memls.store import keys
from memls.store.store import Store
from memls.text import paths
from memls.text.prose import loose

_FEWEST_ENTRIES = 3


class MissingPage(Rule):
    """A name or a term in bold comes up in three or more entries, and has no entry of its own.

    What the store knows of it is scattered. It is reported once. The rule is off by default, because many such names
    deserve no entry.

        Three articles mention Consistent Hashing, and none is about it.
    """

    name = "missing-page"
    level = "info"
    roles = ("entry",)
    is_store_wide = True
    needs = ("mentions",)
    is_on = False

    def check(self, context: Context) -> Iterator[Finding]:
        entry = context.entry
        if entry.path not in context.peers.fingerprints:
            return
        for name, found in mentions(entry).items():
            holders = context.peers.entries_with(mention_key(name))
            if len(holders) < _FEWEST_ENTRIES or min(holders) != entry.path or entry.document.in_code(found.start()):
                continue
            is_linked = any(link.start <= found.start() < link.end for link in entry.links)
            if not (is_linked or _is_label(entry, found.start()) or _is_covered(context, found[0])):
                message = f"“{found[0]}” comes up in several entries, and none is about it"
                yield self.finding(context, found.span(), message, "Write an entry on it, and link it")


def _is_label(entry: Entry, start: int) -> bool:
    """Whether the bold words at `start` open an item or a paragraph, which then explains them."""
    block = entry.document.block_at(start)
    if block is None or not entry.text.startswith("**", block.content_start):
        return False
    return "**" not in entry.text[block.content_start + 2 : start]


def _is_covered(context: Context, name: str) -> bool:
    """Whether some entry has `name` in its title, an alias or its file name."""
    store, wanted = context.store, loose(name).removesuffix("s")
    store.depend_on(keys.TITLES)
    return wanted in store.cached_by_facts(_subjects)


def _subjects(store: Store) -> str:
    known = ((path, store.known_facts(path)) for path in store.documents())
    return "|".join(
        loose(name)
        for path, facts in known
        if facts and facts.role != "source"
        for name in (paths.stem(path), facts.title, *facts.aliases)
    )
