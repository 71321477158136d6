"""What an entry is built on, and how far that is trusted."""

import re
from collections.abc import Iterator

from memls.model.entry import Entry, digest
from memls.store.links.cited_sources import source_fields, source_lists
from memls.store.links.resolution import Resolution
from memls.store.links.resolve import resolve, resolved_links, sources_of
from memls.store.store import Store
from memls.syntax.document import Link
from memls.text import paths
from memls.text.edits import Span
from memls.text.patterns import regex

REVIEWED = "reviewed (sha-256)"
SOURCE_DIGESTS = "sources (sha-256)"
_STATED_ADDRESS = regex(
    r"^[ \t>*_-]*(?:source(?:[ _-]ur[il])?|url)[*_]*:[^\r\n]{0,200}?(https?://[^\s<>\"')\]]*[\w/])",
    re.IGNORECASE | re.MULTILINE,
)
_OPENING = 2000


def review_flag(source: Entry) -> str:
    """The flag for whatever is built on `source`.

    An article has no digest of its own and its links may be rewritten, so its flag is made from the digests of its
    sources.
    """
    own = source.facts.digests[0] if source.facts.digests else digest(source.value(SOURCE_DIGESTS) or source.title)
    return f"[REVIEW REQUIRED: quarantined source {own}]"


def address_of(source: Entry) -> str:
    """The web address that a raw source gives for itself, in its fields or its first lines."""
    stated = _STATED_ADDRESS.search(source.text, 0, _OPENING)
    return stated[1] if stated else ""


def cited(store: Store, entry: Entry, links: list[tuple[Link, Resolution]] | None = None) -> dict[str, Span]:
    """The store's files that `entry` draws on, each with where it says so.

    A raw source counts however it is linked or named. Another page counts where it is listed as a source. A caller
    that has the entry's `resolved_links` passes them, since resolving is most of the work.
    """
    found = {path: Span(link.target_start, link.target_end) for link, path in sources_of(store, entry)}
    if not store.layout.has_trust or entry.role != "entry":
        return found
    lists = [*((field.start - 1, field.end) for field in source_fields(entry)), *source_lists(entry)]
    named = [(link, resolve(store, entry.path, link)) for link in entry.citations]
    for link, resolution in (*(links or resolved_links(store, entry)), *named):
        is_listed = any(start <= link.start < end for start, end in lists)
        for path in resolution.targets:
            role = store.layout.role(path) if path in store.files and path != entry.path else None
            if role == "source" or (role == "entry" and is_listed):
                found.setdefault(path, Span(link.target_start, link.target_end))
    for source in map(store.entry, store.quarantined()):
        if source.role != "source":
            continue
        for sign in filter(None, (address_of(source), source.value("sha-256"))):
            if mention := re.search(re.escape(sign) + r"(?![.?/]?[\w%-])", entry.text):
                found.setdefault(source.path, Span(*mention.span()))
    return found


def built_on(store: Store, path: str) -> list[str]:
    """Every entry that draws on `path`, however indirectly, the nearest first."""
    users: dict[str, list[str]] = {}
    for entry in store.entries():
        for source in cited(store, entry):
            users.setdefault(source, []).append(entry.path)
    found = {path: None}
    for source in (waiting := [path]):
        waiting += [user for user in users.get(source, ()) if user not in found]
        found.update(dict.fromkeys(users.get(source, ())))
    return list(found)[1:]


def source_chains(store: Store, entry: Entry) -> Iterator[tuple[Span, list[str]]]:
    """For each direct source of `entry`: the span that cites it, and a list of it and all that it is built on."""
    for direct, span in cited(store, entry).items():
        beneath, seen = [direct], {direct, entry.path}
        for path in beneath:
            if (facts := store.facts(path)) and facts.role == "entry":
                beneath += [source for source in cited(store, store.entry(path)) if source not in seen]
                seen.update(beneath)
        yield span, beneath


def is_withheld(store: Store, entry: Entry) -> bool:
    """Whether the entry is quarantined, or built on something that is or was. Only a review ends that."""
    if entry.facts.is_quarantined or entry.facts.is_flagged:
        return True
    if not store.holds_quarantined:
        return False
    beneath = (store.facts(path) for _, chain in source_chains(store, entry) for path in chain)
    return any(facts and (facts.is_quarantined or facts.is_flagged) for facts in beneath)


def tracks_trust(store: Store, entry: Entry) -> bool:
    """Whether the trust rules apply to `entry`. In any wiki they apply to a file with a digest or a Trust line."""
    return store.layout.has_trust and (bool(entry.facts.trust or entry.value("sha-256")) or store.tracks_trust)


def was_reviewed_with_digest(store: Store, entry: Entry) -> bool:
    """Whether the log shows a review by memls, which always records a digest. Other tools and people record none."""
    if store.layout.log is None or store.facts(store.layout.log) is None:
        return False
    name = re.escape(paths.relative(entry.path, store.repository or paths.parent(store.root)))
    log = store.entry(store.layout.log).text.replace("\\", "")
    return bool(re.search(rf"\b(?:review|release)\W+{name}\W+reviewer: ", log, re.IGNORECASE))


def trust_of(store: Store, path: str) -> str:
    """The file's trust state, which is unverified if the file does not say."""
    facts = store.facts(path)
    return (facts and facts.trust) or "unverified"


def is_quarantined(store: Store, path: str) -> bool:
    return trust_of(store, path) == "quarantined"


def source_digests(store: Store, entry: Entry) -> str:
    listed = (
        facts.digests[0] for _, path in sources_of(store, entry) if (facts := store.facts(path)) and facts.digests
    )
    return "; ".join(dict.fromkeys(listed))


def shown_trust(store: Store, entry: Entry) -> str | None:
    """What the entry states. One that states nothing is unverified only in a wiki that tracks trust."""
    is_tracked = store.tracks_trust and entry.role in ("entry", "source") and not entry.is_saved_answer
    return entry.facts.trust or ("unverified" if is_tracked else None)
