"""One Markdown file of a store, as its layout reads it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Literal, NamedTuple

from memls.language.sentences import sentences
from memls.safety.secrets import FoundSecret, find_secrets
from memls.syntax.document import Document, Field, Link, Metadata
from memls.syntax.frontmatter import misplaced_frontmatter
from memls.text import paths
from memls.text.edits import Span
from memls.text.lines import first_offset, line_end, next_line, to_lf
from memls.text.prose import loose, one_line, shorten

Role = Literal["entry", "index", "log", "source", "archived", "page", "report", "attachment", "instruction"]
"""What a file is for, which decides the rules that it gets.

A `source` is someone else's text, kept verbatim. A `page`, such as a README, lives in the store without being a
memory. An `attachment` is an image, a template or the like. A `report` records one day: it is an entry to every
command, and only the rules tell it apart.
"""

TRUST_STATES = ("quarantined", "unverified", "verified")
"""The trust states, from the least trusted to the most."""

RETIRED_STATES = ("superseded", "merged", "archived", "deprecated", "redacted")
SUMMARY_LENGTH = 160


class Facts(NamedTuple):
    """What other files can know about a file. It holds no positions, so typing prose changes nothing here."""

    role: Role
    title: str = ""
    names: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    type: str = ""
    updated: str = ""
    """The date as `YYYY-MM-DD`, or empty."""
    retired: str = ""
    """One of RETIRED_STATES, or empty for a live file."""
    trust: str = ""
    """One of TRUST_STATES, or empty where the file does not say."""
    digests: tuple[str, ...] = ()
    """Every digest by which an article may cite this source, the declared one first."""
    cites: tuple[str, ...] = ()
    """The sources that the file mentions: whole paths where it links them, or else bare names."""
    follows_convention: bool = False
    is_hub: bool = False
    """Whether the file is mostly a list of links."""
    is_readable: bool = True
    is_flagged: bool = False
    """Whether the file has the review flag, which a quarantine leaves in all that was built on the source."""
    records_adoption: bool = False
    """Whether the file shows that `memls adopt` was run on its store."""
    has_manual_notes: bool = False
    is_report: bool = False
    is_on_demand: bool = False
    """Whether it is a subagent, a command or a part of a skill. Those are checked, but are no memory to search."""
    is_excluded: bool = False
    """Whether configuration excludes the file."""
    lacks: tuple[str, ...] = ()
    """The fields that the layout requires and that the file does not have."""
    wikilinks: tuple[str, ...] = ()
    """The targets of the file's wikilinks, in their loose form."""
    path_style: Literal["", "upward", "downward"] = ""
    """For a note in a subfolder: whether a link of it starts with `..`, or else whether one starts with a folder."""

    @property
    def is_live(self) -> bool:
        return self.role == "entry" and not self.retired and not self.is_excluded

    @property
    def is_quarantined(self) -> bool:
        return self.trust == "quarantined"


@dataclass(eq=False, repr=False)
class Entry:
    path: str
    document: Document
    header: Metadata | None
    fields: dict[str, Field]
    """The fields of the header and of the frontmatter, both at its top level and under `metadata:`."""
    facts: Facts
    sources: tuple[Link, ...] = ()
    """The links to what this entry was built from."""
    citations: tuple[Link, ...] = ()
    """The sources that the entry names without a link."""
    successor: Link | None = None
    unreadable: str | None = None
    """Why the file could not be read; its text is then empty."""

    @property
    def text(self) -> str:
        return self.document.text

    @property
    def role(self) -> Role:
        return self.facts.role

    @property
    def role_in_checks(self) -> Role:
        return "report" if self.facts.is_report else self.facts.role

    @cached_property
    def links(self) -> list[Link]:
        """The links of the document. `read_entry` adds the paths and names that fields refer to."""
        return list(self.document.links)

    @property
    def is_live(self) -> bool:
        return self.facts.is_live

    @property
    def is_saved_answer(self) -> bool:
        return is_saved_answer(self.fields)

    @property
    def is_memory_file(self) -> bool:
        """Whether this is an index named `MEMORY.md`. Agents write facts straight into it, between its rows."""
        return self.role == "index" and paths.name(self.path) == "MEMORY.md"

    @property
    def stem(self) -> str:
        return paths.stem(self.path)

    @property
    def title(self) -> str:
        return self.facts.title or next(iter(self.facts.names), self.stem)

    @property
    def fields_readable(self) -> bool:
        frontmatter = self.document.frontmatter
        return frontmatter.readable if frontmatter else self.misplaced_fields is None

    @cached_property
    def misplaced_fields(self) -> int | None:
        """The offset of frontmatter that is not at the top. A source is exempt, because it may quote anything."""
        is_own = self.role != "source" and not self.document.frontmatter and not self.header
        return misplaced_frontmatter(self.text) if is_own else None

    def value(self, *keys: str) -> str:
        """The text of the first of these fields that has any."""
        return next((text for key in keys if key in self.fields and (text := self.fields[key].text.strip())), "")

    def values(self, key: str) -> list[str]:
        """A list field's items; a scalar is split at commas."""
        field = self.fields.get(key)
        if field is None:
            return []
        items = field.text.split(",") if field.kind == "scalar" else [item.text for item in field.items]
        return [item.strip() for item in items if item.strip()]

    @property
    def updated(self) -> date | None:
        return date.fromisoformat(self.facts.updated) if self.facts.updated else None

    def span(self, *keys: str) -> Span:
        """Where to report on one of these fields, or else on the file as a whole."""
        for key in keys:
            if field := self.fields.get(key):
                end = min(field.end, line_end(self.text, field.start))
                return Span(field.start, end) if field.start < end else Span(field.key_start, max(end, field.key_start))
        if title := self.document.title:
            return Span(title.text_start, title.text_end)
        named = next((key for key in ("title", "name", "id") if self.value(key)), None)
        start = first_offset(self.text)
        return self.span(named) if named else Span(start, line_end(self.text, start))

    @cached_property
    def body_start(self) -> int:
        """The offset after the metadata and the blank line that ends it."""
        if self.header:
            return self.header.end
        start = self.document.content_start
        is_blank = self.document.frontmatter and not self.text[start : line_end(self.text, start)].strip()
        return next_line(self.text, start) if is_blank else start

    @property
    def body(self) -> str:
        return self.text[self.body_start :]

    @cached_property
    def prose_start(self) -> int:
        """The offset after the metadata and the title."""
        title = self.document.title
        if title and title.start >= self.body_start and not self.text[self.body_start : title.start].strip():
            return title.end
        return self.body_start

    @cached_property
    def body_digests(self) -> tuple[str, str]:
        """The digest of the body, and its digest with the final newline added or removed, as other tools compute it."""
        body = to_lf(self.body).encode("utf-8", "surrogatepass")
        hashed = hashlib.sha256(body.removesuffix(b"\n"))
        without_newline = hashed.hexdigest()
        hashed.update(b"\n")
        both = hashed.hexdigest(), without_newline
        return both if body.endswith(b"\n") else both[::-1]

    @cached_property
    def secrets(self) -> list[FoundSecret]:
        return find_secrets(self.text)

    def leaks_into(self, text: str) -> bool:
        """Whether `text` holds one of its secrets, as written, in lower case or in the loose form of a name."""
        values = (self.text[start:end] for start, end, _ in self.secrets)
        return any(form in text for value in values for form in (value, value.lower(), loose(value)))

    @cached_property
    def summary(self) -> str:
        """The entry's description, or else its first sentence, as plain words."""
        if described := self.value("description", "summary"):
            return one_line(described)
        for block in self.document.blocks:
            if block.start >= self.body_start and block.kind in ("paragraph", "item") and not block.quoted:
                if words := self.document.words(block):
                    return shorten(sentences(words)[0], SUMMARY_LENGTH)
        return ""


def is_saved_answer(fields: Mapping[str, Field]) -> bool:
    """Whether `Archived` holds the day on which an answer was saved. Other tools use that key for true or false."""
    return "archived" in fields and "raw" not in fields and any(map(str.isdigit, fields["archived"].text))


def digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()
