"""The Layout protocol: all that differs between memory systems. The defaults suit a store of frontmatter notes."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import ClassVar, Literal, NamedTuple, Self

from memls.model.entry import Entry, Role
from memls.model.finding import Severity
from memls.model.host import Host
from memls.model.records import Event, Note
from memls.syntax.document import Dialect, Document, Field, Metadata
from memls.syntax.fields import Value, render_frontmatter
from memls.text import paths
from memls.text.dates import DATE_OF_CHANGE, read_date, timestamp
from memls.text.edits import Edit
from memls.text.patterns import regex
from memls.text.prose import literal

_INSTRUCTIONS = frozenset({"claude", "agents", "gemini", "skill"})
_PAGES = _INSTRUCTIONS | {"readme", "contributing", "changelog", "license"}

_ATTACHMENT = regex(r"/_?(?:templates?|attachments)/|/_?template\.md$|\.(?:excalidraw|template)\.md$", re.IGNORECASE)


class Budget(NamedTuple):
    """How much of the index an agent reads."""

    severity: Severity
    truncates: bool
    """Whether the agent's harness cuts the text off, by size as well as lines, and skips frontmatter and comments."""


class RowForm(NamedTuple):
    """How a row is written in an index that has no rows to go by."""

    kind: Literal["list", "table", "code"] = "list"
    marker: str = "- "
    label: Literal["title", "stem"] = "title"
    separator: str = " — "
    suffix: str = ""


class Retirement(NamedTuple):
    """How an entry is retired: the fields to set, and where to move it, if anywhere."""

    fields: Mapping[str, Value | None]
    move_to: str | None = None


@dataclass(frozen=True)
class Layout:
    """How one store is laid out.

    Every path is absolute, and the index and log have their paths even if they are missing.
    """

    root: str
    pages: str
    """The folder that holds the entries."""
    folders: tuple[str, ...]
    """The folders that belong to the store, with all that is below them."""
    loose_files: tuple[str, ...] = ()
    """Single files that belong to the store, wherever they are."""
    flat: bool = False
    """Whether the files directly in the root belong to the store too."""
    index: str | None = None
    log: str | None = None
    sources: str | None = None
    """The folder for verbatim input."""
    dialect: Dialect = Dialect()  # noqa: RUF009
    vaults: tuple[tuple[str, str], ...] = ()
    """The name and folder of each vault that a `dendron://` link can name."""
    project: str = ""
    """The project's folder, for memory that an agent keeps outside the project."""

    name: ClassVar[str]
    is_store: ClassVar[bool] = True
    """Whether it is a store that commands can name, and not only a set of files that are checked."""
    description: ClassVar[str] = ""
    """The text with which `init` offers the layout. A layout without one is recognised, but never created."""
    usual_folder: ClassVar[str] = ""
    markers: ClassVar[tuple[str, ...]] = ()
    """The names of the files and folders by which the layout is recognised."""
    links_only: ClassVar[bool] = False
    """Whether only the link and safety rules apply."""
    takes_notes: ClassVar[bool] = True
    """Whether new notes can be added."""
    has_reports: ClassVar[bool] = True
    """Whether a date in a file's name can mark a report. It cannot where every entry has one."""
    levels: ClassVar[Mapping[str, Severity]] = {}
    """The rules that have another level in this layout."""
    names_are_subjects: ClassVar[bool] = False
    """Whether a file's name says what it is about, so that the same text under two names is no copy."""
    is_wiki: ClassVar[bool] = False
    """Whether its pages are compiled from raw sources, which they cite, and take their form from their neighbours."""
    has_trust: ClassVar[bool] = False
    """Whether sources and entries can carry digests and a trust state, and be quarantined."""
    rooted_links: ClassVar[bool] = False
    """Whether `/path` starts at the store's root."""

    # Fields

    field_style: ClassVar[Literal["yaml", "quote"]] = "yaml"
    """How fields are written where no neighbour shows it: as frontmatter, or as a `> Key: value` block."""
    required: ClassVar[tuple[str, ...]] = ()
    date_fields: ClassVar[tuple[str, ...]] = ()
    stamps_time: ClassVar[bool] = False
    choices: ClassVar[Mapping[str, tuple[str, ...]]] = {}
    """The known values of fields."""
    open_choices: ClassVar[bool] = False
    """Whether stores may add values of their own, so that `choices` are only suggestions."""
    default_type: ClassVar[str] = ""
    source_type: ClassVar[str] = ""
    """The type of an entry made from a source."""
    fact_types: ClassVar[tuple[str, ...]] = ()
    """The types whose body is a `## Facts` list."""
    states_in_title: ClassVar[bool] = False
    """Whether an entry's title is the memory itself."""
    reasoned_types: ClassVar[tuple[str, ...]] = ()
    """The types whose entries should give a reason."""
    standing_types: ClassVar[tuple[str, ...]] = ("user", "feedback", "preference")
    """The types that apply to every task, so that their rows must stay where an agent reads them."""
    ageing_types: ClassVar[tuple[str, ...]] = ("fact", "reference", "project")
    archives_stale: ClassVar[bool] = False
    """Whether consolidation archives a stale entry. Otherwise it flags the entry."""
    leaves_tombstones: ClassVar[bool] = False
    """Whether a merged entry becomes one line that points to the other."""

    # The index's form

    budget: ClassVar[Budget | None] = None
    row_form: ClassVar[RowForm] = RowForm()
    sections_by: ClassVar[Literal["folder", "type", "nothing"]] = "nothing"
    lists_retired: ClassVar[bool] = False

    # Places

    @classmethod
    def detect(cls, host: Host, folder: str) -> Self | None:
        """The store of this layout whose root or index is in `folder`, if there is one."""
        return None

    @classmethod
    def at(cls, host: Host, folder: str) -> Self:
        """The store that a user declared or is creating in `folder`."""
        return cls(folder, folder, (folder,))

    def owns(self, path: str) -> bool:
        if path in self.loose_files or (
            self.flat and paths.parent(path) == self.root and "/." not in path[len(self.root) :]
        ):
            return True
        return any(paths.within(path, folder) and "/." not in path[len(folder) :] for folder in self.folders)

    def role(self, path: str) -> Role:
        if path == self.index:
            return "index"
        if path == self.log:
            return "log"
        if self.sources and paths.within(path, self.sources):
            return "source"
        if path in self.loose_files:
            return "entry"
        if not paths.is_markdown(path) or _ATTACHMENT.search(path, len(self.pages)):
            return "attachment"
        stem = paths.stem(path)
        # `README.md` is a page wherever it lies, but `topic/agents.md` is a note about agents.
        is_page = stem.lower() in _PAGES and (stem.isupper() or stem.lower() == "readme")
        return "entry" if paths.within(path, self.pages) and not is_page else "page"

    def is_ordinary(self, path: str) -> bool:
        """Whether a new file there would be just an entry, also on a disk that takes `agents.md` for `AGENTS.md`."""
        return self.role(path) == "entry" and paths.stem(path).lower() not in _INSTRUCTIONS

    @property
    def tier(self) -> str:
        return ""

    @property
    def breadth(self) -> int | None:
        """How widely the store's memories apply, as a position in the order of tiers. None if that is unknown."""
        return None

    @property
    def is_main(self) -> bool:
        """Whether it can be the project's main memory, where a note goes when no store is named."""
        return self.takes_notes

    @property
    def a_store(self) -> str:
        """The store's kind with its article, for messages: `a wiki store`, `an agent store`."""
        return f"{'an' if self.name[0] in 'aeiou' else 'a'} {self.name} store"

    @property
    def private_folder(self) -> str | None:
        """The folder that version control must not see."""
        return None

    @property
    def demands_trust(self) -> bool:
        """Whether trust fields are required even before any file carries one."""
        return False

    @property
    def needs_log(self) -> bool:
        """Whether an operation starts the log if there is none."""
        return self.demands_trust

    def scaffold(self) -> dict[str, str]:
        """The files of a new store."""
        return {}

    def essentials(self) -> tuple[str, ...]:
        """The files without which the store is broken."""
        return (self.index,) if self.index else ()

    def index_for(self, path: str) -> list[str]:
        """The index files that could list `path`, the most suitable first."""
        return [self.index] if self.index else []

    # Reading

    def dialect_of(self, role: Role) -> Dialect:
        return self.dialect

    def header(self, document: Document) -> Metadata | None:
        return None

    def trust(self, metadata: tuple[Field, ...]) -> str:
        return ""

    def source_fields(self, fields: Mapping[str, Field]) -> list[Field]:
        """The values that link to what the entry was built from."""
        return []

    def follows_convention(self, fields: Mapping[str, Field], header: Metadata | None) -> bool:
        return any(key in fields for key in self.required)

    def records_adoption(self, entry: Entry) -> bool:
        return False

    def required_fields(self, entry: Entry) -> tuple[str, ...]:
        return self.required if entry.role == "entry" else ()

    def defines_footnote(self, entry: Entry, label: str) -> bool:
        return False

    def derive(self, entry: Entry, key: str) -> Value | None:
        """The value of a missing field, if it follows from the file itself."""
        return None

    # Writing

    def prefers_header(self, entry: Entry) -> bool:
        """Whether new fields go into a `> Key: value` block rather than frontmatter."""
        return False

    def stamp(self, now: datetime) -> Value:
        """How this layout writes the moment of a change."""
        return timestamp(now) if self.stamps_time else now.date()

    def fields_for_edit(self, entry: Entry, now: datetime) -> dict[str, Value | None]:
        """The fields that record a change of content."""
        if "updated" in (*entry.fields, *self.required):
            return {"updated": self.stamp(now)}
        dated = (key for key in entry.fields if DATE_OF_CHANGE.fullmatch(key) and read_date(entry.value(key)))
        return {key: timestamp(now) if ":" in entry.value(key) else now.date() for key in dated}

    def fields_for_source(self, entry: Entry, source: str) -> dict[str, Value | None]:
        """The fields that add one more origin to an entry. A `source` with fixed choices holds only the latest."""
        known = "" if "source" in self.choices else entry.value("source")
        if entry.header or source in known.split("; "):
            return {}
        return {"source": f"{known}; {source}" if known else source}

    def fields_for_review(self, entry: Entry, reviewer: str, now: datetime, days: int) -> dict[str, Value | None]:
        """The fields that confirm an entry as still true. An expiry date that has passed is set `days` ahead."""
        values: dict[str, Value | None] = {"updated": self.stamp(now)}
        if entry.value("status").lower() == "stale":
            values["status"] = None
        for key in ("expires", "stale_after"):
            if (end := read_date(entry.value(key))) and end <= now.date():
                values[key] = self.stamp(now + timedelta(days))
        return values

    def retire(self, entry: Entry, successor: Entry | None, reference: str) -> Retirement:
        """How to archive `entry`, or to supersede it with `successor`, which `reference` names as a wikilink would."""
        return Retirement({"status": "superseded", "superseded_by": reference} if successor else {"status": "archived"})

    def path_for(self, slug: str, note: Note, topic: str = "") -> str:
        return paths.join(self.pages, topic, f"{slug}.md")

    def source_value(self, origin: str) -> str:
        """What the `source` field says for material from `origin`."""
        return origin

    def recognisable(self) -> bool:
        """Whether a newly scaffolded store is found without configuration."""
        return bool(self.scaffold())

    def fields_for_new_entry(self, path: str, note: Note) -> dict[str, Value]:
        """The fields of a new entry."""
        return {"source": note.source} if note.source else {}

    def compose(self, path: str, note: Note, sibling: Entry | None) -> str:
        """A new entry's text. `sibling` shows how this store writes its entries."""
        fields = self.fields_for_new_entry(path, note)
        return (render_frontmatter(fields) + "\n" if fields else "") + titled(note)

    def log_edit(self, log: Document, event: Event, now: datetime) -> Edit | None:
        return None


def is_sub_index(path: str) -> bool:
    """Whether the file is `_index.md`, or an `_index-<section>.md` that folding has made."""
    return paths.name(path).lower().startswith(("_index.", "_index-"))


def titled(note: Note) -> str:
    """A note's Markdown: its title as a heading, then its body."""
    return f"# {heading_text(note.title)}\n" + body_below(note)


def body_below(note: Note) -> str:
    """A note's body after a blank line. Its first line keeps its indent, which may make it code."""
    return "\n" + note.body.lstrip("\r\n").rstrip() + "\n" if note.body.strip() else ""


def heading_text(title: str) -> str:
    """Escape a title for a heading, including a final `#`, which would be read as the closing mark."""
    text = literal(title)
    return text[:-1] + "\\#" if text.endswith(" #") else text


def appended(document: Document, lines: str, gap: bool = False) -> Edit:
    """Add LF-ended `lines` at the end of a file, in its own line ends, after a blank line if `gap`."""
    tail = document.text.lstrip("\ufeff")[-4:].replace("\r\n", "\n").replace("\r", "\n")
    missing = max(0, 1 + gap - (len(tail) - len(tail.rstrip("\n")))) if tail else 0
    return Edit.insert(len(document.text), ("\n" * missing + lines).replace("\n", document.newline))
