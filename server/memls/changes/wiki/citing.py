"""Citing a raw source from a page, in the way that the page or its neighbours cite theirs."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from memls.changes.content import add_to_list, in_manual_notes, paragraph_at, set_fields, writable_end
from memls.changes.draft import Draft
from memls.changes.links import ResolvedLink, links_in, spell_name
from memls.changes.wiki.field_habits import FieldValue, as_text
from memls.changes.wiki.filing import folder_of, source_pages_folder
from memls.changes.wiki.form import Form, form_in, mostly, usual
from memls.model.entry import Entry
from memls.safety.screen import is_spotless, ordering_markers
from memls.store.entries import FURTHER_READING
from memls.store.links.cited_sources import source_fields
from memls.store.links.names import resolve_name
from memls.store.links.resolve import sources_of
from memls.store.store import Store
from memls.syntax.document import Field, Heading
from memls.syntax.fields import Added, Value
from memls.text import paths
from memls.text.links import markdown_link, source_link
from memls.text.patterns import regex
from memls.text.prose import literal, loose, plain
from memls.trust.lineage import SOURCE_DIGESTS, address_of, cited, source_digests

SOURCE_SECTIONS = ("sources", "source", "raw sources", "references", "resources")

_FILE_NAME = regex(r"(?i)[^:]+\.(?:pdf|md|markdown|txt|html?)")


class Example(NamedTuple):
    """How one page cites one source in a field."""

    field: Field
    citation: ResolvedLink


def safe_title(source: Entry) -> str:
    """The source's title, unless that holds a marker.

    A released source may have one, which must not spread to the index and the log.
    """
    is_unsafe = bool(ordering_markers(source.title))
    return "Released source" if is_unsafe else source.title


def raws_of(store: Store, page: Entry) -> list[str]:
    """The raw sources that a page cites. If it has a Raw field, that field alone says so."""
    named = [path for _, path in sources_of(store, page)] if "raw" in page.fields else cited(store, page)
    return [path for path in named if store.layout.role(path) == "source"]


def pages_citing(store: Store, raw: str) -> list[str]:
    """The live articles that draw on `raw` directly. The one that is named after it comes first."""
    pages = (store.entry(path) for path in sorted(store.citing(raw)))
    articles = (page for page in pages if page.is_live and not page.is_saved_answer)
    found = [page.path for page in articles if raw in raws_of(store, page)]
    return sorted(found, key=lambda path: not paths.stem(raw).endswith(paths.stem(path)))


def uses_wikilinks(pages: Sequence[Entry]) -> bool:
    links = (link for page in pages for link in page.links if link.kind in ("wiki", "inline"))
    return mostly(link.kind == "wiki" for link in links if "://" not in link.target)


def citing_field(store: Store, path: str, form: Form, raw: str) -> dict[str, FieldValue]:
    """The frontmatter field by which a new page at `path` cites `raw`, if its neighbours have one."""
    example = _usual_example(store, form.neighbours) if form.style == "yaml" else None
    if example is None or (example.field.key == "raw" and store.tracks_trust):
        return {}
    item = _item(store, path, example, raw)
    return {example.field.key: [item] if example.field.kind == "list" else item}


def cite(draft: Draft, path: str, raw: str, drafts: Collection[str] = ()) -> None:
    """Make the page cite `raw`, unless it does. A wiki that tracks trust gets its trust fields as well.

    None of `drafts` is linked as the source's own page.
    """
    store, page = draft.store, draft.entry(path)
    neighbours = form_in(draft.original, paths.parent(path)).neighbours
    own = list(_examples(store, page))
    example = own[0] if own else _usual_example(draft.original, neighbours)
    has_raw = "raw" in page.fields or (example and example.field.key == "raw")
    needs_raw = store.tracks_trust or has_raw or not neighbours
    summary = _link_to_summary(draft, page, neighbours, raw, drafts)
    if example and example.field.key != "raw" and all(other.citation.resolution.path != raw for other in own):
        set_fields(draft, path, {example.field.key: Added(_item(store, path, example, raw))})
    elif not (example or needs_raw or raw in cited(store, page)):
        _cite_in_prose(draft, page, neighbours, _reference(store, page, neighbours, draft.entry(raw), summary))
    if not (example or page.header):
        _list_address(draft, path, address_of(draft.entry(raw)))
    if summary:
        _list_summary(draft, page, summary)
    if needs_raw and all(raw != known for _, known in sources_of(draft.store, draft.entry(path))):
        _cite_as_raw(draft, path, draft.entry(raw), credits=not example or example.field.key != "sources")


def _list_address(draft: Draft, path: str, address: str) -> None:
    """Add the source's address to a field that lists the addresses of the page's sources."""
    for field in source_fields(draft.entry(path)):
        known = [item.text for item in field.items]
        if address and field.kind == "list" and mostly("://" in text for text in known) and address not in known:
            set_fields(draft, path, {field.key: Added(address)})
            return


def _list_summary(draft: Draft, page: Entry, link: str) -> None:
    """Add the link to the source's own page to the page's list of sources, if it has one."""
    closing = page.document.heading_named(*SOURCE_SECTIONS) or _further_reading_with_sources(draft.original, page)
    if closing and link not in draft.text(page.path) and not in_manual_notes(page.text, closing.start):
        add_to_list(draft, page.path, closing.text.rstrip(":"), link)


def _further_reading_with_sources(store: Store, page: Entry) -> Heading | None:
    """A list such as "See also" is one of sources only if it links the page of a source already."""
    if (heading := page.document.heading_named(*FURTHER_READING)) is None:
        return None
    start, end = page.document.section(heading)
    linked = (found.resolution.path for found in links_in(store, page) if start <= found.link.start < end)
    folder = source_pages_folder(store)
    return heading if any(path and folder_of(store, path) == folder for path in linked) else None


def _link_to_summary(draft: Draft, page: Entry, neighbours: Sequence[Entry], raw: str, drafts: Collection[str]) -> str:
    """A link to the source's own page, in a wiki that has one for each source. Empty if `page` links it already."""
    store = draft.store
    others = [path for path in pages_citing(store, raw) if path != page.path and path not in drafts]
    folder = source_pages_folder(draft.original) if others else ""
    own = next((path for path in others if folder and folder_of(store, path) == folder), None)
    if own is None or any(found.resolution.path == own for found in links_in(store, page)):
        return ""
    if uses_wikilinks(neighbours):
        return f"[[{spell_name(store, page.path, own)}]]"
    return markdown_link(store.entry(own).title, own, paths.parent(page.path))


def _examples(store: Store, page: Entry) -> Iterator[Example]:
    fields = [] if page.is_saved_answer else sorted(source_fields(page), key=lambda field: field.key == "raw")
    links = links_in(store, page) if fields else []
    for field in fields:
        for citation in links:
            _, _, link, resolution = citation
            # A citation whose source is not in this clone still shows the form. Beside Raw, it may be a mere credit.
            names_file = resolution.path or paths.is_markdown(link.target) or link.kind == "wiki"
            if field.key != "raw" and "raw" in page.fields:
                names_file = bool(resolution.path) and not page.header
            if field.start - 1 <= link.start < field.end and names_file and "://" not in link.target:
                yield Example(field, citation)


def _usual_example(store: Store, pages: Sequence[Entry]) -> Example | None:
    found = [example for page in pages if (example := next(_examples(store, page), None))]
    ways = [(example.field.key, example.citation.link.kind) for example in found]
    way = usual(ways)
    return dict(zip(ways, found, strict=True))[way] if way and 3 * len(found) >= len(pages) else None


def _item(store: Store, path: str, example: Example, raw: str) -> str:
    _, page, link, was = example.citation
    if link.kind == "inline":
        return source_link(safe_title(store.entry(raw)), raw, paths.parent(path))
    if link.kind == "wiki" and "/" not in link.target:
        return _wikilink(store, path, raw)
    if was.base == paths.parent(page.path):
        was = was._replace(base=paths.parent(path))
    target = ResolvedLink(store, page, link, was).spell(raw, origin=path)
    return f"[[{target}]]" if link.kind == "wiki" else target


def _wikilink(store: Store, path: str, raw: str) -> str:
    """A wikilink to a raw file. It needs the folder if a page has the same name, as the citing page often does."""
    from_root = paths.without_markdown_suffix(paths.relative(raw, store.root))
    is_shared = loose(paths.stem(path)) == loose(paths.stem(raw)) or len(store.files_like(paths.stem(raw))) > 1
    is_by_folder = is_shared and resolve_name(store, path, from_root).path == raw
    return f"[[{from_root if is_by_folder else spell_name(store, path, raw)}]]"


def _cite_in_prose(draft: Draft, page: Entry, neighbours: Sequence[Entry], reference: str) -> None:
    """Cite in the section that lists sources, or else on a closing line."""
    listing = [
        (other, heading) for other in (page, *neighbours) if (heading := other.document.heading_named(*SOURCE_SECTIONS))
    ]
    if listing and (listing[0][0] is page or 2 * len(listing) > len(neighbours)):
        section = listing[0][1].text if listing[0][0] is page else usual(heading.text for _, heading in listing)
        add_to_list(draft, page.path, (section or "Sources").rstrip(":"), reference)
    else:
        end = writable_end(page.document, "see also")
        draft.edit(page.path, [paragraph_at(page.document, end, f"Source: {reference}")])


def _reference(store: Store, page: Entry, neighbours: Sequence[Entry], source: Entry, summary: str) -> str:
    """A link to the raw file if the neighbours link theirs. Otherwise its path, which no clone finds broken."""
    kinds = [
        found.link.kind
        for other in neighbours
        for found in links_in(store, other)
        if found.resolution.path and store.layout.role(found.resolution.path) == "source"
    ]
    if usual(kinds) == "wiki":
        return _wikilink(store, page.path, source.path)
    if usual(kinds) == "inline":
        return markdown_link(safe_title(source), source.path, paths.parent(page.path))
    place = f"`{paths.relative(source.path, paths.parent(store.layout.sources or store.root))}`"
    if summary:
        return f"{summary}, kept as {place}"
    address = address_of(source)
    if address and address not in page.text and as_text(address) == address and is_spotless(address):
        return f"[{literal(safe_title(source))}]({address.replace('(', '%28')}), kept as {place}"
    return place


def _cite_as_raw(draft: Draft, path: str, source: Entry, credits: bool) -> None:
    """Cite in the Raw field, with the credit and the trust fields that go with it."""
    article = draft.entry(path)
    in_header = draft.original.layout.prefers_header(article)
    published = source.value("published")
    day = published if published and published.lower() != "unknown" else source.value("collected")
    origin = plain(source.value("author", "source", "source uri"))
    if _FILE_NAME.fullmatch(origin) and not draft.store.tracks_trust:
        origin = source.title  # A credit names a person or a work, and the Raw field already names the file.
    origin = origin.replace(";", ",")
    credit = ", ".join(filter(None, (origin if is_spotless(origin) else "", day)))
    link = source_link(safe_title(source), source.path, paths.parent(path))
    values: dict[str, Value | None] = {
        "raw": Added(link if in_header else paths.relative(source.path, paths.parent(path)))
    }
    if in_header and credit and credits:
        values["sources"] = Added(literal(credit))
    if draft.store.tracks_trust:
        values |= {} if article.facts.trust else {"trust": "unverified"}
        values |= {"reviewer": ""} if in_header and "reviewer" not in article.fields else {}
    set_fields(draft, path, values)
    if draft.store.tracks_trust or SOURCE_DIGESTS in article.fields:
        set_fields(draft, path, {SOURCE_DIGESTS: source_digests(draft.store, draft.entry(path))})
