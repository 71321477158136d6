"""Open Knowledge Format 0.2: a tree of typed concepts with an optional index and log in each folder."""

from collections.abc import Mapping
from datetime import datetime
from typing import ClassVar, Self

from memls.layouts.detection import frontmatter_keys, sample_keys
from memls.model.entry import Entry, Role
from memls.model.finding import Severity
from memls.model.host import Host, files_under
from memls.model.layout import Layout, Retirement, RowForm, appended
from memls.model.records import Event, Note
from memls.syntax.document import Document, Field
from memls.syntax.fields import Added, Value
from memls.text import paths
from memls.text.dates import ISO_DATE, timestamp
from memls.text.edits import Edit
from memls.text.prose import literal


class Okf(Layout):
    name = "okf"
    description = "An Open Knowledge Format bundle"
    usual_folder = "knowledge"
    markers = ("index.md",)
    levels: ClassVar[Mapping[str, Severity]] = {
        "broken-link": "warning",
        "index-dangling": "warning",
        "link-to-retired": "info",
    }
    required = ("type",)
    date_fields = ("stale_after",)
    stamps_time = True
    choices: ClassVar[Mapping[str, tuple[str, ...]]] = {"status": ("draft", "stable", "deprecated")}
    source_type = "Reference"
    default_type = "Note"
    ageing_types = ()
    row_form = RowForm(marker="* ", separator=" - ")
    lists_retired = True
    rooted_links = True

    @classmethod
    def detect(cls, host: Host, folder: str) -> Self | None:
        if "index.md" not in host.listing(folder):
            return None
        if "okf_version" in frontmatter_keys(host, paths.join(folder, "index.md")):
            return cls.at(host, folder)
        sample = list(sample_keys(host, files_under(host, folder)))
        typed = [keys for keys in sample if "type" in keys]
        # OKF's values are mappings or lists; a wiki's `verified: true` is not a sign of it.
        signed = any(keys.get(key) in ("", "{", "[") for keys in typed for key in ("generated", "verified"))
        return cls.at(host, folder) if signed and 2 * len(typed) >= len(sample) else None

    @classmethod
    def at(cls, host: Host, folder: str) -> Self:
        index, log, sources = (paths.join(folder, name) for name in ("index.md", "log.md", "_sources"))
        # A wiki that has become a bundle keeps its raw folder. One with an index holds concepts.
        if (raw := host.listing(paths.join(folder, "raw"))) and "index.md" not in raw and not host.listing(sources):
            sources = paths.join(folder, "raw")
        return cls(folder, folder, (folder,), index=index, log=log, sources=sources)

    def role(self, path: str) -> Role:
        reserved: dict[str, Role] = {"index.md": "index", "log.md": "log"}
        return reserved.get(paths.name(path)) or super().role(path)

    def scaffold(self) -> dict[str, str]:
        return {
            paths.join(self.root, "index.md"): '---\nokf_version: "0.2"\n---\n\n# Concepts\n',
            paths.join(self.root, "log.md"): "# Bundle history\n",
        }

    def essentials(self) -> tuple[str, ...]:
        return ()

    def index_for(self, path: str) -> list[str]:
        return [paths.join(paths.parent(path), "index.md")]

    def trust(self, metadata: tuple[Field, ...]) -> str:
        checks = [check for field in metadata if field.key == "verified" for check in field.items]
        by_human = any((by := check.child("by")) and by.text.startswith("human:") for check in checks)
        return "verified" if by_human else "unverified"

    def source_fields(self, fields: Mapping[str, Field]) -> list[Field]:
        sources = fields["sources"].items if "sources" in fields else ()
        return [resource for source in sources if (resource := source.child("resource"))]

    def defines_footnote(self, entry: Entry, label: str) -> bool:
        sources = entry.fields["sources"].items if "sources" in entry.fields else ()
        return any((name := source.child("id")) and name.text.lower() == label for source in sources)

    def fields_for_edit(self, entry: Entry, now: datetime) -> dict[str, Value | None]:
        """Renew `generated` too, since readers compare it with `verified` to see whether a check predates the text."""
        return super().fields_for_edit(entry, now) | {"generated": _generated(now)}

    def fields_for_source(self, entry: Entry, source: str) -> dict[str, Value | None]:
        is_known = any(field.text == source for field in self.source_fields(entry.fields))
        return {} if is_known else {"sources": Added({"resource": source})}

    def fields_for_review(self, entry: Entry, reviewer: str, now: datetime, days: int) -> dict[str, Value | None]:
        values = super().fields_for_review(entry, reviewer, now, days)
        del values["updated"]
        check = {"by": "human:" + reviewer.removeprefix("human:"), "at": timestamp(now)}
        return values | {"verified": Added(check)}

    def retire(self, entry: Entry, successor: Entry | None, reference: str) -> Retirement:
        pointer = {"superseded_by": "/" + paths.relative(successor.path, self.root)} if successor else {}
        return Retirement({"status": "deprecated", **pointer})

    def fields_for_new_entry(self, path: str, note: Note) -> dict[str, Value]:
        fields: dict[str, Value] = {
            "type": note.type or self.default_type,
            "title": note.title,
            "description": note.summary,
            "tags": list(note.tags),
            "generated": _generated(note.now),
            "sources": [{"resource": note.source}] if note.source else [],
        }
        return {key: value for key, value in fields.items() if value}

    def log_edit(self, log: Document, event: Event, now: datetime) -> Edit | None:
        """Add the event at the top, since the newest day comes first."""
        if event.verb == "lint":
            return None
        details = "".join(f" {key}: {literal(value).rstrip('.')}." for key, value in event.details if value)
        line = f"- **{event.verb.capitalize()}** {literal(event.subject).rstrip('.')}.{details}\n"
        day = str(now.date())
        newest = next((heading for heading in log.headings if ISO_DATE.fullmatch(heading.text)), None)
        if newest is None:
            return appended(log, f"## {day}\n\n{line}", gap=True)
        first = next((block for block in log.blocks if newest.end <= block.start < log.section(newest).end), None)
        if newest.text == day and first:
            return Edit.insert(first.start, line.replace("\n", log.newline))
        return Edit.insert(newest.start, f"## {day}\n\n{line}\n".replace("\n", log.newline))


def _generated(now: datetime) -> dict[str, str]:
    return {"by": "process:memls", "at": timestamp(now)}
