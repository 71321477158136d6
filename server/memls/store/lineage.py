"""What an entry is built on, and how far that is trusted."""

from collections.abc import Iterator

from memls.model.entry import Entry, digest
from memls.store.resolve import sources_of
from memls.store.store import Store

REVIEWED = "reviewed (sha-256)"
SOURCE_DIGESTS = "sources (sha-256)"


def review_flag(source: Entry) -> str:
    """An article has no digest of its own and its text may be repathed, so it is named by those of its sources."""
    own = source.facts.digests[0] if source.facts.digests else digest(source.value(SOURCE_DIGESTS) or source.title)
    return f"[REVIEW REQUIRED: quarantined source {own}]"


def built_on(store: Store, path: str) -> list[str]:
    """Every entry that draws on `path`, however indirectly, the nearest first."""
    users: dict[str, list[str]] = {}
    for entry in store.entries():
        for _, source in sources_of(store, entry):
            users.setdefault(source, []).append(entry.path)
    found = [path]
    for source in found:
        found += [user for user in dict.fromkeys(users.get(source, ())) if user not in found]
    return found[1:]


def foundations(store: Store, entry: Entry) -> Iterator[tuple[str, list[str]]]:
    """For each direct source of `entry`: its path, and it with everything beneath it."""
    for _, direct in sources_of(store, entry):
        beneath = [direct]
        for path in beneath:
            if (facts := store.facts(path)) and facts.role == "entry":
                beneath += [source for _, source in sources_of(store, store.entry(path)) if source not in beneath]
        yield direct, beneath


def trust_of(store: Store, path: str) -> str:
    """A file that does not say is unverified."""
    facts = store.facts(path)
    return (facts and facts.trust) or "unverified"


def source_digests(store: Store, entry: Entry) -> str:
    listed = (
        facts.digests[0] for _, path in sources_of(store, entry) if (facts := store.facts(path)) and facts.digests
    )
    return "; ".join(dict.fromkeys(listed))
