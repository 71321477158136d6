"""persistent-memory: a scope of dated entries with an index, an archive and an audit ledger."""

import json
from collections.abc import Mapping
from datetime import datetime
from typing import ClassVar, Self

from memls.layouts.detection import is_folder
from memls.model.entry import Entry, Role
from memls.model.errors import Refusal
from memls.model.host import Host, named
from memls.model.layout import Budget, Layout, Retirement, RowForm, appended, is_sub_index
from memls.model.records import Event, Note
from memls.syntax.document import Dialect, Document
from memls.syntax.fields import Value
from memls.text import paths
from memls.text.dates import ISO_DATE, read_date, timestamp
from memls.text.edits import Edit
from memls.text.patterns import regex
from memls.text.prose import literal

TIERS = {"project-local": ".agent/memory", "project-shared": "memory", "home": ".agent-memory"}
"""The tiers in lookup order, each with its folder below the project or the home folder."""

_NAME = regex(r"[a-z0-9][a-z0-9-]{0,63}")
_RESERVED = ("claude", "anthropic", "system", "default")


def scope_folder(name: str, tier: str, project: str, home: str) -> str:
    if not _NAME.fullmatch(name) or name in _RESERVED:
        reserved = ", ".join(_RESERVED)
        raise Refusal(
            "invalid-argument",
            f"{name!r} cannot name a scope. Use up to 64 of a-z, 0-9 and `-`, and none of {reserved}.",
        )
    return paths.join(home if tier == "home" else project, TIERS[tier], name)


class Scope(Layout):
    name = "scope"
    description = "A named scope, with an audit log"
    markers = ("AUDIT.log",)
    budget = Budget("warning", truncates=False)
    required = ("id", "created", "updated", "type", "scope", "confidence", "source")
    date_fields = ("created", "updated", "expires")
    stamps_time = True
    choices: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "type": ("semantic", "episodic", "procedural", "preference"),
        "confidence": ("high", "medium", "low"),
        "source": ("user-stated", "inferred", "external", "system"),
    }
    default_type = "semantic"
    has_reports = False
    states_in_title = True
    ageing_types = ("episodic",)
    archives_stale = True
    row_form = RowForm(kind="code", label="stem", separator=" → ")
    sections_by = "type"

    @classmethod
    def detect(cls, host: Host, folder: str) -> Self | None:
        listing = host.listing(folder)
        signs = ("INDEX.md" in listing) + ("AUDIT.log" in listing) + is_folder(host, folder, "entries")
        return cls.at(host, folder) if signs >= 2 else None

    @classmethod
    def at(cls, host: Host, folder: str) -> Self:
        index = named(host, folder, "INDEX.md") or paths.join(folder, "INDEX.md")
        log, sources = paths.join(folder, "AUDIT.log"), paths.join(folder, "_sources")
        return cls(folder, paths.join(folder, "entries"), (folder,), index=index, log=log, sources=sources)

    @property
    def tier(self) -> str:
        above = paths.parent(self.root)
        return next((tier for tier, folder in TIERS.items() if above.endswith("/" + folder)), "project-shared")

    @property
    def breadth(self) -> int | None:
        return list(TIERS).index(self.tier)

    @property
    def private_folder(self) -> str | None:
        if self.tier == "project-local":
            return paths.parent(paths.parent(self.root))
        return None

    @property
    def needs_log(self) -> bool:
        return True

    def role(self, path: str) -> Role:
        if paths.within(path, paths.join(self.root, "archive")):
            return "archived"
        return "index" if is_sub_index(path) else super().role(path)

    def scaffold(self) -> dict[str, str]:
        return {
            paths.join(self.root, "INDEX.md"): f"# {literal(paths.name(self.root))} — Memory Index\n",
            paths.join(self.root, "entries/.gitkeep"): "",
            paths.join(self.root, "archive/.gitkeep"): "",
            paths.join(self.root, "AUDIT.log"): "",
        }

    def dialect_of(self, role: Role) -> Dialect:
        return Dialect(code_links=role == "index")

    def derive(self, entry: Entry, key: str) -> Value | None:
        day = read_date(entry.stem[:10]) if ISO_DATE.match(entry.stem) else None
        created = entry.value("created") or (f"{day}T00:00:00Z" if day else "")
        known = {"id": entry.stem, "scope": paths.name(self.root), "created": created, "updated": created}
        return known.get(key) or None

    def retire(self, entry: Entry, successor: Entry | None, reference: str) -> Retirement:
        fields = {"superseded_by": successor.value("id") or successor.stem} if successor else {}
        return Retirement(fields, paths.join(self.root, "archive", paths.name(entry.path)))

    def path_for(self, slug: str, note: Note, topic: str = "") -> str:
        undated = slug[11:] if ISO_DATE.match(slug) and slug[11:] else slug
        return paths.join(self.pages, f"{note.now.date()}-{undated}.md")

    def source_value(self, origin: str) -> str:
        return origin.lower() if origin.lower() in self.choices["source"] else "external"

    def fields_for_new_entry(self, path: str, note: Note) -> dict[str, Value]:
        fields: dict[str, Value] = {
            "id": paths.stem(path),
            "created": self.stamp(note.now),
            "updated": self.stamp(note.now),
            "type": note.type or self.default_type,
            "scope": paths.name(self.root),
            "tags": list(note.tags),
            "confidence": note.confidence or ("high" if note.source == "user-stated" else "medium"),
            "source": note.source,
        }
        return {key: value for key, value in fields.items() if value} | {"redacted": False}

    def log_edit(self, log: Document, event: Event, now: datetime) -> Edit | None:
        if not event.audit:
            return None
        record = {"ts": timestamp(now), "op": event.audit["op"], "scope": paths.name(self.root), **event.audit}
        return appended(log, json.dumps(record, separators=(",", ":")) + "\n")
