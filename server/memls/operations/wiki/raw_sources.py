"""Keeping a source in a wiki's raw folder, and recognising one that is there already."""

import re
from urllib.parse import urlsplit

from memls.changes.content import add_notice
from memls.changes.draft import Draft
from memls.changes.wiki.citing import pages_citing
from memls.changes.wiki.field_habits import FieldValue, Purpose, as_text, fill, purpose_of, render_fields
from memls.changes.wiki.form import Form, form_in, mostly, name_like, usual
from memls.model.entry import Entry, digest
from memls.model.layout import heading_text
from memls.model.remedy import Remedy
from memls.model.source import Source
from memls.store.entries import read_entry
from memls.store.index.rows import listed_paths
from memls.store.store import Store
from memls.syntax.fields import Value, render_header
from memls.text import paths
from memls.text.edits import Edit
from memls.text.lines import BOM, to_lf
from memls.text.prose import list_first_few, literal, slugify
from memls.trust.cascade import downgrade
from memls.trust.lineage import address_of

_ADDRESS_LINE = re.compile(r"\s*([*_-]* ?(?:source|url)[*_]*:[*_]* )<?https?://\S+[ \t]*(?:\n|\Z)", re.IGNORECASE)
_TRACKING = re.compile(r"utm_\w+=|fbclid=|gclid=")
_NOTICE = re.compile(r"> \*\*Source changed\.\*\* [^\r\n]*?`([^`\r\n]+)`[^\r\n]*(?:\r\n?|\n){0,2}")


def _own_text(raw: Entry) -> str:
    """A raw source's text without its title, its fields and a line that gives its address."""
    text = to_lf(raw.text[raw.prose_start :])
    return text[line.end() if (line := _ADDRESS_LINE.match(text)) else 0 :].strip()


def _raws(store: Store) -> list[Entry]:
    return [store.entry(path) for path in store.documents() if store.layout.role(path) == "source"]


def is_own_page(store: Store, path: str) -> bool:
    role = store.layout.role(path) if path in store.files else ""
    return role in ("index", "log") or (role == "entry" and path in listed_paths(store))


def stored_file(store: Store, source: Source) -> str | None:
    """The raw file that `source` was read from, or of which it is an exact copy."""
    if source.file in store.files and paths.is_markdown(source.file) and store.layout.role(source.file) == "source":
        return source.file
    text = to_lf(source.text.removeprefix(BOM)).strip()
    return next((raw.path for raw in _raws(store) if to_lf(raw.text.removeprefix(BOM)).strip() == text), None)


def stored_text(store: Store, source: Source) -> str | None:
    """The raw file that holds the text of `source`, under whatever title and fields."""
    checksum, text = digest(source.text), source.text.strip()
    return next(
        (raw.path for raw in _raws(store) if checksum in raw.facts.digests[-2:] or _own_text(raw) == text), None
    )


def keep_raw(draft: Draft, folder: str, source: Source, collector: str) -> str:
    """Create the raw file, in the form of those beside it. A wiki that tracks trust gets all of its fields."""
    store = draft.original
    assert source.title
    form = form_in(store, folder, "source")
    is_empty = not (form.neighbours or form_in(store, store.layout.pages).neighbours)
    is_own_form = store.tracks_trust or is_empty or any(habit.key in ("sha-256", "trust") for habit in form.habits)
    if is_own_form or not form.neighbours:
        name = "-".join(filter(None, (source.published, slugify(source.title)))) + ".md"
    else:
        name = name_like(form.neighbours, source.title, source.published or str(draft.now.date()))
    if not store.layout.is_ordinary(paths.join(store.layout.pages, name)):
        name = f"{paths.stem(name)}-source.md"  # Such as `claude.md`, which an agent would take for its instructions.
    path = draft.free_path(paths.join(folder, name))
    text = None if is_own_form else _like_neighbours(draft, path, source, form)
    draft.create(path, text or _with_trust_fields(draft, source, collector), copy_of=source.file)
    return path


def _with_trust_fields(draft: Draft, source: Source, collector: str) -> str:
    header: dict[str, Value] = {
        "source": literal(source.author) if source.author else as_text(source.uri),
        "collected": draft.now.date(),
        "published": source.published or "Unknown",
        "source uri": as_text(source.uri),
        "sha-256": digest(source.text),
        "collector": literal(collector) or "memls",
        "trust": "unverified",
        "sanitizer findings": "",
    }
    return f"# {heading_text(source.title or '')}\n\n{render_header(header)}\n{source.text}"


def _like_neighbours(draft: Draft, path: str, source: Source, form: Form) -> str | None:
    """The raw file's text. It always says where it came from. None if the source's own words would pass for fields."""
    assert source.title
    unknown = "Unknown" if form.style == "quote" else ""
    known: dict[Purpose, str] = {"title": source.title, "address": source.uri, "citation": source.uri}
    known |= {"author": source.author or "", "published": source.published or unknown}
    values: dict[str, FieldValue] = fill(form, path, draft.now, known)[0]
    if not any(purpose_of(habit) in ("address", "citation") for habit in form.habits):
        values["source uri" if form.style == "quote" and "source" in values else "source"] = source.uri
    credits = any(habit.key == "sources" for habit in form_in(draft.original, draft.original.layout.pages).habits)
    if source.author and form.style == "quote" and credits and source.author not in values.values():
        values["author"] = source.author  # Its pages will credit the author, as their neighbours do.
    has_title = form.has_title or "title" not in values
    title = f"# {heading_text(source.title)}\n" if has_title else ""
    if form.style == "yaml":
        parts = (render_fields(form, values), title)
    elif label := _address_label(form, source):
        parts, values = (title, f"{label}{source.uri}\n"), {}
    else:
        parts = (title, render_fields(form._replace(style="quote"), values))
    text = "\n".join(filter(None, (*parts, source.text)))
    entry = read_entry(draft.original.layout, path, text)
    return text if entry.fields.keys() == values.keys() and not (form.style == "yaml" and entry.header) else None


def _address_label(form: Form, source: Source) -> str | None:
    """The words before the address, where raw files give it on a plain line under their title."""
    lines = [_ADDRESS_LINE.match(to_lf(raw.text[raw.prose_start :][:1000])) for raw in form.neighbours]
    is_usable = (
        form.style == "none" and mostly(lines) and _web_address(source.uri) and as_text(source.uri) == source.uri
    )
    return usual(line[1] for line in lines if line) if is_usable else None


def _web_address(uri: str) -> str:
    """An address without the parts that do not change which page it names. Empty if it is no web address."""
    try:
        parts = urlsplit(uri)
    except ValueError:
        return ""
    query = "&".join(part for part in parts.query.split("&") if not _TRACKING.match(part))
    route = parts.fragment if parts.fragment.startswith(("/", "!")) else ""
    place = f"{parts.netloc.lower().removeprefix('www.')}{parts.path.rstrip('/')}?{query}#{route}"
    return place if parts.scheme in ("http", "https") else ""


def _origin(raw: Entry) -> str:
    stated = raw.value("source uri", "url", "source")
    return _web_address(stated) or _web_address(address_of(raw)) or re.sub(r"\\(?=[\W_])", "", stated)


def other_versions(store: Store, raw: Entry, needs_same_title: bool = False) -> list[str]:
    """The other raw files from the same place. A file's name may be reused, so its title must agree too."""
    origin = _origin(raw)
    is_file = bool(re.search(r"\.\w{1,8}$", origin))
    if not (is_file or "?" in origin):
        return []
    same = (other for other in _raws(store) if other.path != raw.path and _origin(other) == origin)
    return [other.path for other in same if other.title == raw.title or not (needs_same_title or is_file)]


def awaits_revision(store: Store, raw: str) -> bool:
    """Whether only other versions of `raw` have pages, so that it should revise those and not get its own."""
    versions = other_versions(store, store.entry(raw), needs_same_title=True)
    return not pages_citing(store, raw) and any(pages_citing(store, other) for other in versions)


def flag_outdated(draft: Draft, raw: str, older: list[str]) -> list[str]:
    """Put a notice on each page that rests on an older version of `raw` and not yet on this one."""
    store, name = draft.store, draft.original.display
    current = pages_citing(store, raw)
    pages = [
        page for page in dict.fromkeys(p for old in older for p in pages_citing(store, old)) if page not in current
    ]
    for page in pages:
        remove_notices(draft, page, older)
        newer = f"`{paths.stem(raw)}` of {draft.now.date()}"
        add_notice(draft, page, f"> **Source changed.** This page was written before the newer version {newer}.")
        downgrade(draft, page)
    if pages:
        draft.note(
            f"Flagged as built on the old version: {list_first_few([name(page) for page in pages], 10)}.",
            Remedy("revise a page from the new one", "into", "compile", about=(("raw", raw),), candidates=tuple(pages)),
        )
    return pages


def remove_notices(draft: Draft, page: str, raws: list[str]) -> None:
    """Remove the page's notices of these newer versions."""
    stems = {paths.stem(raw) for raw in raws}
    draft.edit(page, [Edit(*found.span(), "") for found in _NOTICE.finditer(draft.text(page)) if found[1] in stems])
