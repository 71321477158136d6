"""memory-store: one concept per file, filed by domain under an `INDEX.md`."""

from collections.abc import Mapping
from typing import ClassVar, Self

from memls.layouts.detection import named_for_memory, sample_keys
from memls.model.entry import Entry, Role
from memls.model.host import Host, files_under
from memls.model.layout import Budget, Layout, RowForm, is_sub_index
from memls.model.records import Note
from memls.syntax.fields import Value
from memls.text import paths
from memls.text.dates import read_date


class Concept(Layout):
    name = "concept"
    description = "One concept a file, under INDEX.md"
    usual_folder = "memory"
    markers = ("INDEX.md",)
    budget = Budget("info", truncates=False)
    required = ("updated", "source", "type")
    date_fields = ("updated",)
    choices: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "type": ("fact", "reference", "preference", "decision", "project", "procedure", "event"),
        "confidence": ("high", "medium", "low"),
    }
    source_type = "reference"
    default_type = "fact"
    fact_types = ("fact", "reference")
    reasoned_types = ("preference", "decision", "project")
    leaves_tombstones = True
    row_form = RowForm(label="stem", separator=" - ", suffix=" · {type} · updated: {updated}")
    sections_by = "folder"

    @classmethod
    def detect(cls, host: Host, folder: str) -> Self | None:
        if "INDEX.md" not in host.listing(folder):
            return None
        if named_for_memory(folder):
            return cls.at(host, folder)
        typed = ["type" in keys for keys in sample_keys(host, files_under(host, folder))]
        return cls.at(host, folder) if any(typed) and 2 * sum(typed) >= len(typed) else None

    @classmethod
    def at(cls, host: Host, folder: str) -> Self:
        index, sources = paths.join(folder, "INDEX.md"), paths.join(folder, "_sources")
        return cls(folder, folder, (folder,), index=index, sources=sources)

    def role(self, path: str) -> Role:
        role = super().role(path)
        return "index" if role == "entry" and (is_sub_index(path) or paths.name(path) == "INDEX.md") else role

    def scaffold(self) -> dict[str, str]:
        return {paths.join(self.root, "INDEX.md"): "# Memory Index\n"}

    def index_for(self, path: str) -> list[str]:
        folders = [folder for folder in paths.ancestors(paths.parent(path)) if paths.within(folder, self.root)]
        return [paths.join(folder, name) for folder in folders for name in ("INDEX.md", "_index.md")]

    def recognisable(self) -> bool:
        return named_for_memory(self.root)

    def derive(self, entry: Entry, key: str) -> Value | None:
        return read_date(entry.value("created", "date")) if key == "updated" else None

    def fields_for_new_entry(self, path: str, note: Note) -> dict[str, Value]:
        fields: dict[str, Value] = {
            "updated": note.now.date(),
            "source": note.source,
            "type": note.type or self.default_type,
            "tags": list(note.tags),
            "confidence": note.confidence if note.confidence == "low" else "",
        }
        return {key: value for key, value in fields.items() if value}
