"""The outline of a new note: what the store settles is filled in, and the rest is left to its author."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from textwrap import indent
from typing import NamedTuple

from memls.changes.wiki.field_habits import (
    OWN_TO_MEMLS,
    FieldValue,
    can_be_copied,
    choices_for,
    fill,
    purpose_of,
    render_fields,
)
from memls.changes.wiki.form import Form, Habit, form_of, mostly, nearby_notes, nested_form
from memls.model.entry import Entry
from memls.model.errors import Refusal
from memls.model.layout import heading_text
from memls.store.links.cited_sources import is_source_key
from memls.store.store import Store
from memls.text import paths
from memls.text.patterns import regex
from memls.trust.lineage import SOURCE_DIGESTS

_MARK = regex(r"memlsblank(\d+)x")
"""Stands for a blank while the fields are written. YAML and Markdown both leave it as it is."""
_MOST_SECTIONS = 8


class Blank(NamedTuple):
    """A place for the author to fill. Blanks with one name hold the same text."""

    name: str
    default: str = ""
    choices: tuple[str, ...] = ()


Skeleton = list[str | Blank]


def as_plain_text(skeleton: Skeleton) -> str:
    """The skeleton with no choice made."""
    return "".join(part if isinstance(part, str) else part.default for part in skeleton)


def skeleton_for(store: Store, entry: Entry, now: datetime) -> Skeleton:
    """The skeleton of `entry`: its schema's template, or else the form of its neighbours and its layout."""
    writer = _Writer(store, entry, now)
    parts = _MARK.split(writer.from_template() or writer.from_habits())
    blanks = dict(zip(map(str, range(len(writer.blanks))), writer.blanks, strict=True))
    return [blanks.get(part, "") if number % 2 else part for number, part in enumerate(parts)]


class _Writer:
    def __init__(self, store: Store, entry: Entry, now: datetime) -> None:
        self.store, self.layout, self.entry, self.now = store, store.layout, entry, now
        self.blanks: list[Blank] = []
        words = " ".join(re.findall(r"[^\W_]+", entry.stem))
        # Where the title is the memory itself, a file's name is no stand-in for it.
        self.title = self._blank("title", "" if self.layout.states_in_title else words[:1].upper() + words[1:])

    def _blank(self, name: str, default: str = "", choices: tuple[str, ...] = ()) -> str:
        self.blanks.append(Blank(name, default, choices))
        return f"memlsblank{len(self.blanks) - 1}x"

    def from_template(self) -> str:
        base = self.store.settings.base
        if base is None or base.problem:
            return ""
        segments = base.segments_of(paths.without_markdown_suffix(paths.relative(self.entry.path, base.root)))
        for node, bound in base.matches(segments or ()):
            values = {"title": self.title, "date": str(self.now.date()), "description": node.description, **bound}
            with suppress(Refusal):
                text = self.store.host.render(node.template, values)
                return f"{text.rstrip()}\n\n{self._blank('text')}\n" if text else ""
        return ""

    def from_habits(self) -> str:
        form, required = form_of(nearby_notes(self.store, self.entry.path)), self._required()
        if form.style == "none" and required:
            form = form._replace(style=self.layout.field_style, has_title="description" not in required)
        fields = self._fields(form, required)
        title = f"# {self.title}\n" if form.has_title else ""
        sections = [f"## {heading_text(name)}\n\n{self._blank(f'## {name}')}\n" for name in _usual_sections(form)]
        opening = (title, fields) if form.style == "quote" else (fields, title)
        return "\n".join(filter(None, (*opening, *(sections or [self._blank("text") + "\n"]))))

    def _required(self) -> list[str]:
        # The digests follow from the sources, and a safe fix inserts them once those are named.
        keys = self.layout.required_fields(self.entry)
        return [key for key in keys if key != SOURCE_DIGESTS and self.store.requires(key)]

    def _fields(self, form: Form, required: list[str]) -> str:
        nest = nested_form(form, "metadata")
        inner = dict(self._values(nest, [habit.key for habit in nest.habits if habit.key in required], asks=False))
        text = render_fields(form, dict(self._values(form, [key for key in required if key not in inner], asks=True)))
        if not inner:
            return text
        nested = indent(render_fields(nest, inner).removeprefix("---\n").removesuffix("---\n"), "  ")
        return (text.removesuffix("---\n") or "---\n") + f"metadata:\n{nested}---\n"

    def _values(self, form: Form, required: list[str], asks: bool) -> Iterator[tuple[str, FieldValue]]:
        """Without `asks`, only required fields get a blank. The others are a tool's records, such as a session's id."""
        settled, _ = fill(form, self.entry.path, self.now, {"title": self.title})
        habits = {habit.key: habit for habit in form.habits}
        for key in dict.fromkeys((*habits, *required)):
            habit = habits.get(key)
            if key not in required and _is_kept_by_a_tool(key, habit):
                continue
            is_copied = habit is not None and purpose_of(habit) == "other" and key != "type"
            # An editor fills in the first choice, and another note's source is no guess at this one's.
            choices = tuple(choices_for(self.layout, key, () if is_source_key(key) else form.neighbours))
            is_slug = key in required and _holds_slugs(habit)
            is_chosen = key in self.layout.choices or (is_copied and asks and choices)
            if key in settled and not is_chosen and not (is_slug and self._known(key)):
                yield key, settled[key]
            elif known := self._known(key):
                yield key, known
            elif asks or key in required:
                blank = self._blank(key, choices=choices)
                yield key, [blank] if habit and habit.is_list else blank

    def _known(self, key: str) -> FieldValue | None:
        """The value that follows from the day, or from the file's name and place."""
        is_today = key in self.layout.date_fields and key in ("created", "updated")
        value = self.layout.stamp(self.now) if is_today else self.layout.derive(self.entry, key)
        return value if isinstance(value, str | date) else None


def _is_kept_by_a_tool(key: str, habit: Habit | None) -> bool:
    is_record = habit and any(item.kind == "map" for _, field in habit.uses for item in field.items)
    return bool(is_record or (OWN_TO_MEMLS.fullmatch(key) and key != "trust"))


def _holds_slugs(habit: Habit | None) -> bool:
    return habit is not None and not mostly(" " in text for text in habit.texts)


def _usual_sections(form: Form) -> list[str]:
    """The headings that most of the neighbours have, in their usual order."""
    counts: Counter[str] = Counter()
    places: Counter[str] = Counter()
    for entry in form.neighbours:
        titles = list(dict.fromkeys(heading.text for heading in entry.document.headings if heading.level == 2))
        counts.update(titles)
        places.update({title: place for place, title in enumerate(titles)})
    usual = [title for title, count in counts.items() if 2 * count > max(2, len(form.neighbours))]
    usual = [title for title in usual if can_be_copied(title) and title.lower() != "manual notes"]
    return sorted(usual, key=lambda title: places[title] / counts[title])[:_MOST_SECTIONS]
