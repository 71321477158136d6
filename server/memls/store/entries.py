"""Reading a file's text into an Entry, through its store's layout."""

import re
from collections.abc import Iterator
from typing import Literal
from urllib.parse import unquote

from memls.model.entry import RETIRED_STATES, Entry, Facts, Role
from memls.model.layout import Layout
from memls.store.links.cited_sources import find_citations
from memls.syntax.document import Block, Document, Field, Link
from memls.syntax.imports import in_markdown
from memls.syntax.markdown import field_link, parse
from memls.syntax.protected import manual_notes
from memls.text import paths
from memls.text.dates import read_date
from memls.text.patterns import regex
from memls.text.prose import loose, one_line

DIGEST = regex(r"[0-9a-f]{64}")
FURTHER_READING = ("related", "see also", "related pages", "related notes", "sources", "references", "links")

_TOMBSTONE = regex(r"^> ?merged into ", re.IGNORECASE | re.MULTILINE)
_NO_VALUE = ("", "null", "~", "none", "n/a", "-")
_REVIEW_FLAG = r"\[REVIEW REQUIRED: quarantined source \w+\]"
REVIEW_FLAG = regex(rf"<!--\s*{_REVIEW_FLAG}\s*-->|{_REVIEW_FLAG}")
_BARE_ROW = regex(r"\**((`?)(\w[\w./-]*\.md)\2)\**(?:\s+[-–—]\s|:\s|\s*$)")
_NAMING_KEYS = ("title", "name", "id", "description", "summary", "aliases", "alias")
_MARKS_ONLY = regex(r"[\s>*+-]*(?:\[ \]|\*\*[^*\r\n]{1,40}(?::\*\*|\*\*:))?\s*")
_COMMENT = regex(r"\s*<!--(?:(?!-->)[\s\S])*+-->\s*")
_DAY = regex(r"(?<!\d)(20\d\d)([-._]?)(0[1-9]|1[0-2])\2(0[1-9]|[12]\d|3[01])(?!\d)")
_RECORD_FOLDER = regex(r"(?i)(?:^|/)_?(?:archive[sd]?|releases|release[-_]notes|changelogs?)/")
_REPORT_WORD = regex(
    r"(?<![a-z])(?:report|audit|lint|journal|diary|daily|weekly|session|stand-?up|meeting|minutes|retro|log|snapshot"
    r"|digest|scratch)s?(?![a-z])"
)


def read_entry(layout: Layout, path: str, text: str, unreadable: str | None = None, is_excluded: bool = False) -> Entry:
    role = layout.role(path)
    document = parse(text, layout.dialect_of(role))
    if role != "source":
        # Its links are needed anyway, and then its title need not be parsed apart.
        document.headings  # noqa: B018
    header = layout.header(document) if role in ("entry", "source") else None
    written = _all_fields(document) + (header.fields if header else ())
    fields = {field.key: field for field in reversed(written)}
    entry = Entry(path, document, header, fields, Facts(role), unreadable=unreadable)
    if role != "source":
        _add_links(layout, entry)
    facts = _read_facts(layout, entry, written, is_excluded)
    entry.facts = _with_provenance(layout, entry, facts) if layout.is_wiki else facts
    return entry


def _add_links(layout: Layout, entry: Entry) -> None:
    """Add the links that Markdown does not know: those in fields, bare rows and imports."""
    document = entry.document
    if entry.role in ("entry", "archived"):
        _read_lineage(layout, entry)
    if document.frontmatter and entry.text.find(".md", 0, document.content_start) >= 0:
        entry.links += _paths_in_fields(entry, document.frontmatter.fields)
    if entry.role == "index":
        entry.links += _bare_rows(entry)
    if "@" in entry.text:
        entry.links += _imports(entry)
    entry.links.sort(key=lambda link: link.start)


def _read_lineage(layout: Layout, entry: Entry) -> None:
    """Set the entry's sources, successor and citations."""
    fields = entry.fields
    entry.sources = tuple(link for field in layout.source_fields(fields) for link in _field_links(entry, field))
    pointer = fields.get("superseded_by") or fields.get("superseded by")
    items = pointer.items if pointer else ()
    pointers = [link for item in items for link in _field_links(entry, item, by_name=True)]
    entry.successor = pointers[0] if pointers else _tombstone(entry)
    entry.citations = find_citations(entry) if layout.is_wiki else ()


def _read_facts(layout: Layout, entry: Entry, written: tuple[Field, ...], is_excluded: bool) -> Facts:
    """The Facts that every layout has. `written` holds all of the fields, repeated keys included."""
    role, title = entry.role, _title(entry)
    updated = read_date(entry.value("updated", "archived", "collected", "modified")) if entry.fields else None
    is_dated = role == "entry" and layout.has_reports and _is_report(paths.relative(entry.path, layout.pages), title)
    is_note = role in ("entry", "page")
    return Facts(
        role,
        title=title,
        names=tuple(dict.fromkeys(filter(None, (entry.value("name"), entry.value("id"))))),
        aliases=(*(entry.values("aliases") or entry.values("alias")), *entry.values("permalink")),
        type=entry.value("type").lower(),
        updated=str(updated or ""),
        retired=_retired(entry, role),
        trust=layout.trust(written) if role in ("entry", "source") else "",
        records_adoption=layout.records_adoption(entry),
        has_manual_notes=role != "source" and bool(manual_notes(entry.text)),
        is_report=is_dated,
        is_excluded=is_excluded,
        lacks=_lacking_fields(layout, entry),
        wikilinks=_wikilinks(entry) if is_note and not (is_dated or is_excluded) else (),
        follows_convention=layout.follows_convention(entry.fields, entry.header) or not entry.fields_readable,
        is_hub=is_note and _is_hub(entry),
        is_readable=not entry.unreadable,
        path_style=_path_style(entry) if role == "entry" and paths.parent(entry.path) != layout.pages else "",
    )


def _path_style(entry: Entry) -> Literal["", "upward", "downward"]:
    targets = [link.target for link in entry.links if link.kind == "inline" and paths.is_markdown(link.target)]
    if any(target.startswith("..") for target in targets):
        return "upward"
    return (
        "downward" if any("/" in target and ":" not in target and target[0] not in "./" for target in targets) else ""
    )


def _with_provenance(layout: Layout, entry: Entry, facts: Facts) -> Facts:
    """Add the Facts that only a wiki has: a source's digests, or an article's sources and review flag."""
    if entry.role == "source":
        return facts._replace(digests=_digests(entry))
    if entry.role == "entry":
        cites = tuple(sorted(set(_cited(layout, entry))))
        return facts._replace(cites=cites, is_flagged=bool(REVIEW_FLAG.search(entry.text)))
    return facts


def _title(entry: Entry) -> str:
    return one_line(entry.value("title")) or (heading.text if (heading := entry.document.title) else "")


def _lacking_fields(layout: Layout, entry: Entry) -> tuple[str, ...]:
    required = layout.required_fields(entry) if entry.fields_readable and not entry.unreadable else ()
    return tuple(key for key in required if key not in entry.fields or not entry.fields[key].items)


def _wikilinks(entry: Entry) -> tuple[str, ...]:
    return tuple(sorted({loose(link.target) for link in entry.links if link.kind == "wiki" and not link.tentative}))


def _all_fields(document: Document) -> tuple[Field, ...]:
    top = document.frontmatter.fields if document.frontmatter else ()
    return top + tuple(
        child for field in top if field.key == "metadata" and field.kind == "map" for child in field.children
    )


def _field_links(entry: Entry, field: Field, by_name: bool = False) -> list[Link]:
    """The links in a field's value. Bare paths, and with `by_name` a bare name, become links of the entry too."""
    if written := [link for link in entry.links if field.start - 1 <= link.start < field.end]:
        firm = {link: link._replace(tentative=False) if link.kind == "inline" else link for link in written}
        entry.links = [firm.get(link, link) for link in entry.links]
        return list(firm.values())
    found = []
    # OKF's `resource` may be free text, which names a file only if that file exists.
    is_prose = field.key == "resource" and bool(re.search(r"[\s;\"'`\[\]]", field.text))
    for part in re.finditer(r"[^;\s\"'`](?:[^;\"`\r\n]*[^;\s\"'`])?", entry.text[field.start : field.end]):
        start, end = field.start + part.start(), field.start + part.end()
        if inner := re.search(r"\]\(([^()]+)\)$", part[0]):
            start, end = start + inner.start(1), start + inner.end(1)
        link = field_link(entry.text, start, end)
        if (
            field.kind == "scalar"
            and link.target.lower() not in _NO_VALUE
            and (by_name or paths.is_markdown(link.target))
        ):
            is_phrase = " " in link.target and not paths.is_markdown(link.target)
            found.append(link._replace(tentative=is_prose or is_phrase))
    entry.links += found
    return found


def _paths_in_fields(entry: Entry, fields: tuple[Field, ...]) -> list[Link]:
    """Links for the other values that are just the path of a Markdown file, such as `related: [deploy.md]`."""
    found = []
    for field in fields:
        if field.key in _NAMING_KEYS:
            continue
        found += _paths_in_fields(entry, field.children)
        start = entry.text.find(field.text, field.start, field.end) if paths.is_markdown(field.text) else -1
        if start >= 0 and not any(link.start <= start < link.end for link in (*entry.links, *entry.citations)):
            end = start + len(field.text)
            found.append(Link("field", start, end, start, end, end, field.text, "", "", tentative=True))
    return found


def _imports(entry: Entry) -> list[Link]:
    """Each `@path` that could name a file. It counts as a link wherever that file exists."""
    found = (link for link in in_markdown(entry.document) if "." in link.target)
    return [link for link in found if not any(other.start <= link.start < other.end for other in entry.links)]


def _bare_rows(index: Entry) -> list[Link]:
    """Links for the rows that give their note as a bare file name, such as `- glazing.md — the recipes`."""
    items = (block for block in index.document.blocks if block.kind == "item")
    rows = {block: found for block in items if (found := _BARE_ROW.match(index.text, block.content_start, block.end))}
    linked = {index.document.block_at(link.start) for link in index.links} if rows else set()
    return [
        Link("code", *found.span(1), *found.span(3), found.end(3), found[3], "", "")
        for block, found in rows.items()
        if block not in linked
    ]


def _tombstone(entry: Entry) -> Link | None:
    """The link of a `> merged into [slug](path)` line that opens the body."""
    found = _TOMBSTONE.search(entry.text, entry.prose_start, entry.prose_start + 200)
    if found is None or entry.text[entry.prose_start : found.start()].strip():
        return None
    return next((link for link in entry.links if link.start == found.end()), None)


def _retired(entry: Entry, role: Role) -> str:
    status = entry.value("status").strip("*` ").lower()
    if entry.value("redacted").lower() in ("true", "yes"):
        return "redacted"
    if status in RETIRED_STATES and role in ("entry", "archived"):
        return status
    if entry.successor and not entry.successor.tentative:
        return "merged" if entry.successor.start >= entry.body_start else "superseded"
    return "archived" if role == "archived" else ""


def _digests(entry: Entry) -> tuple[str, ...]:
    declared = DIGEST.search(entry.value("sha-256").lower())
    return (*([declared[0]] if declared else []), *entry.body_digests)


def _cited(layout: Layout, entry: Entry) -> Iterator[str]:
    assert layout.sources
    folder = paths.parent(entry.path)
    for link in entry.links:
        path = paths.nfc(paths.join(folder, unquote(link.target)))
        if paths.within(path, layout.sources) and paths.is_markdown(path):
            yield path
        elif "raw/" in link.target or link.kind == "wiki":
            yield loose(paths.stem(unquote(link.target)))
    yield from (loose(paths.stem(link.target)) for link in entry.citations)


def _is_hub(entry: Entry) -> bool:
    """Whether the entry is mostly a list of links. A closing Related section does not count."""
    document = entry.document
    linking = {document.block_at(link.start) for link in entry.links if "://" not in link.target}
    rows = {block for block in linking if block and block.kind in ("item", "row")}
    rows -= {
        row for row in rows if (above := document.heading_above(row.start)) and above.text.lower() in FURTHER_READING
    }
    if not rows:
        return False
    content = [block for block in document.blocks if block.start >= entry.body_start and block.kind != "columns"]
    size = sum(block.end - block.start for block in content)
    return 2 * sum(row.end - row.start for row in rows) > size or (len(rows) >= 3 and 3 * len(rows) >= 2 * len(content))


def has_changed(source: Entry) -> bool:
    """Whether a source's body differs from the digest that it declares."""
    declared = DIGEST.search(source.value("sha-256").lower())
    return declared is not None and declared[0] not in source.body_digests


def is_empty(layout: Layout, entry: Entry) -> bool:
    """Whether the note has no description and no text: at most fields, headings, comments and bare labels."""
    if entry.role != "entry" or entry.value("description", "summary") or entry.unreadable or not entry.fields_readable:
        return False
    if layout.states_in_title and entry.facts.title:
        return False
    return all(_is_blank(entry, block) for block in entry.document.blocks if block.start >= entry.body_start)


def _is_blank(entry: Entry, block: Block) -> bool:
    pattern = _COMMENT if block.kind == "html" else _MARKS_ONLY
    return bool(pattern.fullmatch(entry.text, block.start, block.end))


def is_in_archive(name: str) -> bool:
    """Whether this path within a store lies in an archive, or among the notes on releases."""
    return bool(_RECORD_FOLDER.search(name))


def _is_report(name: str, title: str) -> bool:
    """Whether a file records one day, as a lint result or a journal does. `name` is its path within its store.

    A date in a name often only says when a note was written. It marks a report where it is the whole name, where
    the name or its folder says "report" or the like, or where the title ends or starts with that date. What lies in an
    archive, or among the notes on releases, needs no date.
    """
    if is_in_archive(name):
        return True
    day = _DAY.search(paths.stem(name))
    if day is None:
        return False
    rest = paths.stem(name).replace(day[0], "")
    iso = f"{day[1]}-{day[3]}-{day[4]}"
    is_titled_by_day = title.startswith(iso) or bool(re.search(rf"{iso}\w?\Z", title))
    return len(re.sub(r"[\W\d_]", "", rest)) < 2 or bool(_REPORT_WORD.search(name.lower())) or is_titled_by_day
