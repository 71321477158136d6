"""llm-mem, and the wider family of LLM wikis: raw sources compiled into articles, with an index and a log."""

import re
from collections.abc import Mapping
from datetime import datetime
from typing import ClassVar, Self

from memls.layouts.detection import is_folder
from memls.layouts.wiki_log import detail_lines, edit_like_others
from memls.model.entry import TRUST_STATES, Entry, Role, is_saved_answer
from memls.model.host import Host, named, text_or_nothing
from memls.model.layout import Layout, Retirement, RowForm, appended, heading_text, titled
from memls.model.records import Event, Note
from memls.syntax.document import Document, Field, Metadata
from memls.syntax.fields import Value, render_frontmatter, render_header
from memls.syntax.header import read_header
from memls.text import paths
from memls.text.dates import read_date
from memls.text.edits import Edit
from memls.text.links import markdown_link
from memls.text.prose import literal

_PAGE_FOLDERS = ("mem", "wiki")
_RAW_FOLDERS = ("raw", "_raw")
_LONGEST_IGNORE_FILE = 100_000
_RAW_FIELDS = ("collected", "source uri", "sha-256", "collector", "trust")
_ARTICLE_FIELDS = ("raw", "updated", "trust", "sources (sha-256)")
_ANSWER_FIELDS = ("sources", "archived")
_ROW = re.compile(r"^(?:[-*+]|\|) *\**(?:\[\[|\[[^\]\n]*\]\([^):\n]*\.md\))", re.MULTILINE)
_ADOPTED = re.compile(r"\badopt\W{1,8}fields added to \d", re.IGNORECASE)


class Wiki(Layout):
    name = "wiki"
    description = "An LLM wiki: raw sources, and articles that track their trust"
    usual_folder = "llmmem"
    markers = ("index.md", "log.md", "raw")
    date_fields = ("collected", "updated", "archived")
    choices: ClassVar[Mapping[str, tuple[str, ...]]] = {"trust": TRUST_STATES}
    row_form = RowForm(kind="table")
    sections_by = "folder"
    is_wiki = True
    has_trust = True
    field_style = "quote"

    @classmethod
    def detect(cls, host: Host, folder: str) -> Self | None:
        if paths.name(folder) == "llmmem" and (is_folder(host, folder, "mem") or is_folder(host, folder, "raw")):
            return cls.at(host, folder)
        if not _index_in(host, folder):
            return None
        companions = (_has_companions(host, place) for place in _places(host, folder))
        return cls.at(host, folder) if _has_own_sub_index(host, folder) or any(companions) else None

    @classmethod
    def at(cls, host: Host, folder: str) -> Self:
        inner = next((paths.join(folder, name) for name in _PAGE_FOLDERS if is_folder(host, folder, name)), None)
        index = _index_in(host, folder) or (inner and _index_in(host, inner))
        is_new = (
            not index
            and paths.name(folder) not in _PAGE_FOLDERS
            and not any(map(paths.is_markdown, host.listing(folder)))
        )
        pages = inner or (paths.join(folder, "mem") if is_new else folder)
        index = index or paths.join(pages, "index.md")
        home = paths.parent(index)
        places = _places(host, home)
        log = next(
            filter(None, (named(host, place, "log.md") for place in (pages, *places))), paths.join(home, "log.md")
        )
        kept = (paths.join(place, name) for name in _RAW_FOLDERS for place in places if is_folder(host, place, name))
        raw = next(kept, None) or paths.join(folder, _ignored_raw_folder(host, folder) or "raw")
        root = min(folder, paths.parent(raw), paths.parent(log), key=len)
        folders = (pages,) if paths.within(raw, pages) else (pages, raw)
        return cls(root, pages, folders, (index, log), index=index, log=log, sources=raw)

    @property
    def demands_trust(self) -> bool:
        return paths.name(self.root) == "llmmem"

    def recognisable(self) -> bool:
        """A new wiki that is not named `llmmem` must be declared, since nothing else says that it tracks trust."""
        return self.demands_trust

    def role(self, path: str) -> Role:
        role = super().role(path)
        return "index" if role == "entry" and paths.name(path).lower() in ("index.md", "_index.md") else role

    def scaffold(self) -> dict[str, str]:
        assert self.index and self.log and self.sources
        return {
            paths.join(self.sources, ".gitkeep"): "",
            paths.join(self.pages, ".gitkeep"): "",
            self.index: "# Knowledge Base Index\n",
            self.log: "# mem Log\n",
        }

    def essentials(self) -> tuple[str, ...]:
        return tuple(path for path in (self.index, self.log if self.demands_trust else None) if path)

    def index_for(self, path: str) -> list[str]:
        own_folder = [paths.join(paths.parent(path), name) for name in ("index.md", "_index.md")]
        return own_folder + super().index_for(path)

    def header(self, document: Document) -> Metadata | None:
        return read_header(document)

    def trust(self, metadata: tuple[Field, ...]) -> str:
        """The lowest of the file's Trust lines, so that adding one cannot raise it."""
        stated = {field.text.strip("*` ").lower() for field in metadata if field.key == "trust"}
        known = [state for state in TRUST_STATES if state in stated]
        return known[0] if known else ""

    def source_fields(self, fields: Mapping[str, Field]) -> list[Field]:
        field = fields.get("sources" if is_saved_answer(fields) else "raw")
        return list(field.items) if field else []

    def follows_convention(self, fields: Mapping[str, Field], header: Metadata | None) -> bool:
        return header is not None or "trust" in fields

    def records_adoption(self, entry: Entry) -> bool:
        """`adopt` writes a line to the log, and marks each source that it finds as collected by `unknown`."""
        if entry.role == "log":
            return bool(_ADOPTED.search(entry.text))
        return entry.role == "source" and entry.value("collector") == "unknown" and bool(entry.value("sha-256"))

    def required_fields(self, entry: Entry) -> tuple[str, ...]:
        if entry.role == "source":
            return _RAW_FIELDS
        if entry.role != "entry":
            return ()
        return _ANSWER_FIELDS if entry.is_saved_answer else _ARTICLE_FIELDS

    def derive(self, entry: Entry, key: str) -> Value | None:
        if key == "trust":
            return "unverified"
        if key == "source uri":
            return entry.value("source", "url") or None
        return read_date(entry.value("created", "date")) if key in ("updated", "collected") else None

    def prefers_header(self, entry: Entry) -> bool:
        if entry.header or entry.document.frontmatter:
            return entry.header is not None
        return entry.prose_start > entry.body_start

    def retire(self, entry: Entry, successor: Entry | None, reference: str) -> Retirement:
        if successor is None or not self.prefers_header(entry):
            return super().retire(entry, successor, reference)
        link = markdown_link(successor.title, successor.path, paths.parent(entry.path))
        return Retirement({"status": "superseded", "superseded by": link})

    def compose(self, path: str, note: Note, sibling: Entry | None) -> str:
        if sibling and sibling.document.frontmatter and not sibling.header:
            fields: dict[str, Value] = {"title": note.title, "updated": note.now.date()}
            return render_frontmatter(fields | self.fields_for_new_entry(path, note)) + "\n" + titled(note)
        header: dict[str, Value] = {"updated": note.now.date()}
        if note.source:
            header["sources"] = literal(note.source)
        if self.demands_trust or (sibling and sibling.facts.trust):
            header["trust"] = "unverified"
        body = note.body.strip() if note.body.lstrip().startswith("## ") else f"## Overview\n\n{note.body.strip()}"
        return f"# {heading_text(note.title)}\n\n{render_header(header)}\n{body.rstrip()}\n"

    def log_edit(self, log: Document, event: Event, now: datetime) -> Edit | None:
        learned = None if self.demands_trust else edit_like_others(log, event, now)
        opening = f"## [{now.date()}] {event.verb} | {literal(event.subject)}\n"
        return learned or appended(log, opening + detail_lines(event), gap=True)


def _ignored_raw_folder(host: Host, folder: str) -> str | None:
    """The raw folder that `.gitignore` names. A clone of such a wiki has none, yet its sources belong there."""
    if ".gitignore" not in host.listing(folder):
        return None
    text = text_or_nothing(host, paths.join(folder, ".gitignore"), _LONGEST_IGNORE_FILE)
    ignored = {line.strip("/*") for line in text.split()}
    return next((name for name in _RAW_FOLDERS if name in ignored), None)


def _index_in(host: Host, folder: str) -> str | None:
    """The wiki's index in `folder`, if any. `INDEX.md` belongs to other layouts unless `raw/` stands beside it."""
    index = named(host, folder, "index.md")
    if index is None and _has_own_sub_index(host, folder):
        return paths.join(folder, "_index.md")
    return index if index and (paths.name(index) != "INDEX.md" or is_folder(host, folder, "raw")) else None


def _has_own_sub_index(host: Host, folder: str) -> bool:
    """Whether it is a `wiki/` that `_index.md` lists. Each folder of a Hugo site has that file, but as its opening."""
    if (
        paths.name(folder).lower() != "wiki"
        or "_index.md" not in host.listing(folder)
        or named(host, folder, "index.md")
    ):
        return False
    return len(_ROW.findall(host.head(paths.join(folder, "_index.md")))) > 1


def _places(host: Host, home: str) -> tuple[str, ...]:
    """Where the log and the raw folder may be: beside the index, or one level up if the project may go there."""
    above = paths.parent(home)
    companions = (paths.join(above, name) for name in host.listing(above) if name.lower() in ("log.md", *_RAW_FOLDERS))
    refused = [path for path in companions if not host.may_name(home, path)]
    return (home,) if refused else (home, above)


def _has_companions(host: Host, folder: str) -> bool:
    return named(host, folder, "log.md") is not None or is_folder(host, folder, "raw")
