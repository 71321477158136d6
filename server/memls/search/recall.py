"""Finding what the stores know, and exporting it."""

import re
from collections.abc import Iterator
from datetime import date

from memls.model.answers import Caution, ExportedEntry, Hit, Provenance, Remarks
from memls.model.entry import Entry
from memls.rules.suspicious_instruction import warning_about
from memls.safety.screen import strong_markers
from memls.safety.secrets import mask_secrets
from memls.search.excerpts import Excerpt, best_excerpt
from memls.search.keywords import Filters
from memls.search.ranking import rank
from memls.store.links.resolve import sources_of, successor_of
from memls.store.store import Store
from memls.store.unread import report_unread
from memls.system.folders import home_folder, signature
from memls.text.dates import read_date
from memls.text.lines import to_lf
from memls.trust.lineage import is_withheld, shown_trust
from memls.trust.view import holds_facts, own_text, without_secret_values

_CANDIDATES = 30


def recall(stores: list[Store], query: str, filters: Filters, most: int, today: date) -> list[Hit]:
    results: dict[str, Hit] = {}
    ranking = rank(stores, query, filters, max(_CANDIDATES, most * 3), today)
    for store, path, score, passage in ranking.candidates:
        hit = store.entry(path)
        heir = successor_of(store, path) if hit.facts.retired else path
        if (
            heir is None
            or heir in results
            or is_withheld(store, entry := store.entry(heir))
            or not filters.admit(entry)
        ):
            continue
        excerpt = best_excerpt(entry, passage if heir == path else None, ranking.weights)
        results[heir] = hit_for(store, entry, excerpt, round(score, 4), today)
        results[heir]["relevance"] = round(ranking.relevance.get(path, 0), 2)
        results[heir]["supersedes"] = path if heir != path else None
        if len(results) >= most:
            break
    return list(results.values())


def caution(store: Store, entry: Entry) -> Caution:
    """It marks a hostile order anywhere in the entry, since what an excerpt leaves out may be read next."""
    return {"warning": warning} if (warning := warning_about(store, entry)) else {}


def hit_for(store: Store, entry: Entry, excerpt: Excerpt, score: float, today: date) -> Hit:
    return {
        **provenance(store, entry, today),
        "trust": shown_trust(store, entry),
        "line": excerpt.line,
        "excerpt": excerpt.text,
        "score": score,
        "relevance": 1,
        "supersedes": None,
        **caution(store, entry),
        **Remarks(),
    }


def provenance(store: Store, entry: Entry, today: date) -> Provenance:
    """What a reader needs in order to weigh an entry's text."""

    def safe(text: str) -> str | None:
        return None if not text or strong_markers(text) else mask_secrets(text)

    raws = [
        (path, store.entry(path).value("source uri", "source"))
        for _, path in sources_of(store, entry)
        if store.facts(path)
    ]
    resources = [field.text for field in store.layout.source_fields(entry.fields)] if not store.layout.has_trust else []
    origin = entry.value("source uri", "source") or "; ".join(
        [uri or store.display(path) for path, uri in raws] or resources
    )
    written = last_written(store, entry)
    return {
        "path": entry.path,
        "store": store.root,
        "title": safe(entry.title) or entry.stem,
        "type": "".join(without_secret_values(entry, [entry.facts.type])) or None,
        "tags": list(filter(None, map(safe, entry.values("tags")))),
        "trust": entry.facts.trust or "unverified",
        "source": safe(origin),
        "updated": entry.facts.updated or None,
        "age_days": (today - written).days if written else None,
    }


def last_written(store: Store, entry: Entry) -> date | None:
    """The day that the entry states, or else its file's. In a repository, that would only tell of the checkout."""
    if stated := [day for day in (entry.updated, read_date(entry.value("modified"))) if day]:
        return max(stated)
    is_checked_out = store.repository and store.repository == store.project and store.repository != home_folder()
    known = None if is_checked_out else signature(entry.path)
    return date.fromtimestamp(known[0] / 1e9) if known else None


def export(stores: list[Store], today: date) -> Iterator[ExportedEntry]:
    """Each live entry with its provenance."""
    for store in stores:
        for entry in store.entries():
            if (entry.is_live or holds_facts(entry)) and not entry.unreadable and not is_withheld(store, entry):
                yield _exported(store, entry, today)
        report_unread(store)


def _exported(store: Store, entry: Entry, today: date) -> ExportedEntry:
    text = own_text(entry)
    body = to_lf(text[entry.body_start :])
    return {
        "id": f"{store.root.rpartition('/')[2]}/{store.display(entry.path)}",
        "layout": store.layout.name,
        **provenance(store, entry, today),
        "text": (re.sub(r"(?m)^ +$\n?", "", body) if entry.role == "index" else body).strip("\n"),
        "fields": {
            key: text[f.start : f.end] if text[f.start : f.end] != entry.text[f.start : f.end] else f.text
            for key, f in entry.fields.items()
            if f.text
        },
        "sources": [
            {"path": path, "sha256": next(iter(facts.digests), None), "trust": facts.trust or "unverified"}
            for _, path in sources_of(store, entry)
            if (facts := store.facts(path))
        ],
        "sha256": entry.body_digests[0],
        **Remarks(),
    }
