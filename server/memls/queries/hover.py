"""What a link leads to, why an entry has its trust, and where a line came from. A store's text stays text."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date

from memls.model.entry import Entry
from memls.model.origins import OutsideText
from memls.queries.references import link_at
from memls.safety.secrets import mask_secrets
from memls.store.links.resolve import anchor_span, resolve, sources_of, successor_of
from memls.store.store import Store
from memls.text import paths
from memls.text.edits import Span
from memls.text.prose import count_with_noun, literal, literal_block, plain, shorten
from memls.trust.lineage import REVIEWED, is_withheld, trust_of

Linker = Callable[[str], str]
"""A function that gives a path's URI."""

_MOST_SOURCES = 12


def with_origin(card: tuple[Span, str] | None, outside: Sequence[OutsideText], offset: int) -> tuple[Span, str] | None:
    passage = next((passage for passage in outside if passage.start <= offset <= passage.end), None)
    if passage is None:
        return card
    state = "A person has reviewed it." if passage.is_reviewed else "It is **unverified** until you review the file."
    # As code, the address is no link that a click could follow.
    origin = f"An agent took this from `{passage.source.replace('`', '')}`. {state}"
    return (card[0], f"{card[1]}\n\n{origin}") if card else (Span(passage.start, passage.end), origin)


def hover(store: Store, entry: Entry, offset: int, today: date, uri: Linker) -> tuple[Span, str] | None:
    if link := link_at(entry, offset):
        path = resolve(store, entry.path, link).path
        if path is None or not paths.is_markdown(path):
            return None
        section = anchor_span(store, path, link)
        return Span(link.start, link.end), _card(store, store.entry(path), section, today, uri)
    field = entry.fields.get("trust") or entry.fields.get("verified")
    if field and entry.facts.trust and field.key_start <= offset <= field.end:
        return Span(field.key_start, field.end), "\n".join(_why(store, entry, uri, 0, {entry.path}))
    return None


def age(updated: date | None, today: date) -> str:
    if updated is None:
        return ""
    days = (today - updated).days
    return f"updated {updated}" + (
        " (today)" if days == 0 else f" ({count_with_noun(days, 'day')} ago)" if days > 0 else ""
    )


def _text(words: str) -> str:
    return literal(shorten(mask_secrets(words), 300))


def _linked(store: Store, path: str, uri: Linker) -> str:
    title = store.entry(path).title if paths.is_markdown(path) else paths.name(path)
    return f"[{_text(title)}](<{uri(path)}>)"


def _card(store: Store, target: Entry, section: Span | None, today: date, uri: Linker) -> str:
    facts = target.facts
    state = (
        f"**{facts.retired}**" if facts.retired else "",
        _text(facts.type),
        facts.trust,
        age(target.updated, today),
    )
    parts = [f"**{_text(target.title)}**" + (f" › {_text(target.text[slice(*section)])}" if section else "")]
    summary = plain(target.summary)
    if section and (
        block := next((b for b in target.document.blocks if b.start > section.end and b.kind != "code"), None)
    ):
        summary = target.document.words(block)
    parts.append(
        "Its text is withheld." if is_withheld(store, target) else literal_block(shorten(mask_secrets(summary), 300))
    )
    parts.append(" · ".join(filter(None, state)))
    if facts.retired and (successor := successor_of(store, target.path)):
        parts.append(f"Successor: {_linked(store, successor, uri)}")
    sources = [_linked(store, path, uri) for _, path in sources_of(store, target)[:_MOST_SOURCES]]
    if named := ", ".join(sources) or _text(plain(target.value("source uri", "source", "sources"))):
        parts.append(f"{'Sources' if sources[1:] else 'Source'}: {named}")
    return "\n\n".join(filter(None, parts))


def _why(store: Store, entry: Entry, uri: Linker, depth: int, seen: set[str]) -> Iterator[str]:
    """The lines that explain the entry's trust, with that of each source nested below, down to the raw ones."""
    trust, sources = trust_of(store, entry.path), [path for _, path in sources_of(store, entry)]
    subject = f"{'  ' * (depth - 1)}- {_linked(store, entry.path, uri)} is " if depth else ""
    yield f"{subject}**{trust}**: {_reason(store, entry, trust, sources)}." + ("" if depth else "\n")
    for path in sources[:_MOST_SOURCES]:
        if path not in seen and store.facts(path):
            seen.add(path)
            yield from _why(store, store.entry(path), uri, depth + 1, seen)


def _reason(store: Store, entry: Entry, trust: str, sources: list[str]) -> str:
    if trust == "quarantined":
        found = entry.value("sanitizer findings")
        return f"the sanitizer found {_text(found)}" if found else "somebody set it aside"
    weaker = [path for path in sources if trust_of(store, path) != "verified" and store.layout.has_trust]
    if trust == "unverified":
        if weaker:
            verb = "are" if weaker[1:] else "is"
            return f"it cannot be verified before {count_with_noun(len(weaker), 'source')} below {verb}"
        return "no person has reviewed it"
    checks = entry.fields["verified"].items if "verified" in entry.fields else ()
    reviewers = [
        by.text.removeprefix("human:") for check in checks if (by := check.child("by")) and by.text.startswith("human:")
    ]
    reviewer = plain(entry.value("reviewer")) or ", ".join(dict.fromkeys(reviewers))
    reason = f"reviewed by {_text(reviewer)}" if reviewer else "no reviewer is named"
    if entry.value(REVIEWED):
        is_unchanged = entry.value(REVIEWED).lower() in entry.body_digests
        reason += ", and unchanged since" if is_unchanged else ", but its text has changed since, which voids that"
    elif entry.value("reviewer"):
        reason += ", with no digest to show that it is unchanged since"
    return reason + (", but not all of its sources are verified" if weaker else "")
