"""What a field that the neighbours carry is for, and what a new file can say in it."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date, datetime
from typing import Literal

from memls.changes.wiki.form import Form, Habit, mostly, usual
from memls.model.entry import Entry
from memls.model.layout import Layout
from memls.model.results import OpenField
from memls.safety.screen import is_spotless
from memls.store.links.cited_sources import is_source_key
from memls.syntax.fields import quoted, yaml_value
from memls.text import paths
from memls.text.dates import DATE_OF_CHANGE, read_date, timestamp
from memls.text.lines import line_start
from memls.text.patterns import regex
from memls.text.prose import literal, loose, one_line

Purpose = Literal["trust", "title", "stem", "today", "published", "address", "author", "summary", "citation", "other"]
FieldValue = str | date | list[str]

OWN_TO_MEMLS = re.compile(
    r"trust|raw|collector|archived|redacted|sanitizer findings|superseded.by|.*(?:review|verif|sha-?256).*"
)
"""The fields that state trust, lineage or retirement. They are never copied, and never taken from a caller."""

_DATE_OF_WRITING = re.compile(
    r"date|.*(?:creat|ingest|collect|add|clipp|fetch|retriev|access|captur|compil|sav|synthes|generat|writ).*"
)
_WEB_ADDRESS = re.compile(r"<?https?://")
_PLAIN_SCALAR = re.compile(r"true|false|\d+(?:\.\d+)?")
_CLAIMS_REVIEW = re.compile(r"verified|reviewed|approved", re.IGNORECASE)
_NEARLY_ALL = 0.95
_MOST_EXAMPLES = 5
_WORDS = regex(r"[^\W\d_][\w./-]{0,30}(?: [\w./-]{1,30}){0,2}")
_MOST_CHOICES = 12


def purpose_of(habit: Habit) -> Purpose:
    key, texts = habit.key, habit.texts
    if OWN_TO_MEMLS.fullmatch(key):
        return "trust"
    if key in ("name", "id", "slug") and mostly(field.text == entry.stem for entry, field in habit.uses):
        return "stem"
    if key in ("title", "name"):
        return "title"
    if "publi" in key and (key == "published" or mostly(map(read_date, texts))) and "true" not in texts:
        return "published"
    if DATE_OF_CHANGE.fullmatch(key) or (_DATE_OF_WRITING.fullmatch(key) and mostly(map(read_date, texts))):
        return "today"
    if mostly(map(_WEB_ADDRESS.match, texts)) and re.search("source|ur[il]|link|origin", key):
        return "address"
    if is_source_key(key):
        return "citation"
    named: dict[str, Purpose] = {
        "author": "author",
        "authors": "author",
        "description": "summary",
        "summary": "summary",
    }
    return named.get(key, "other")


def fill(
    form: Form, path: str, now: datetime, known: Mapping[Purpose, str]
) -> tuple[dict[str, FieldValue], list[Habit]]:
    """The values for a new file at `path`, and the fields for which neither `known` nor the neighbours have one."""
    values: dict[str, FieldValue] = {}
    unsettled = []
    for habit in form.habits:
        purpose = purpose_of(habit)
        if purpose == "today":
            values[habit.key] = timestamp(now) if mostly(":" in text for text in habit.texts) else now.date()
        elif purpose == "other" and (shared := _shared(habit, paths.parent(path))) is not None:
            values[habit.key] = shared
        elif said := paths.stem(path) if purpose == "stem" else known.get(purpose):
            day = read_date(said) if purpose == "published" else None
            values[habit.key] = day or ([said] if habit.is_list else said)
        elif purpose not in ("trust", "citation"):
            unsettled.append(habit)
    return values, unsettled


def is_open(habit: Habit, folder: str) -> bool:
    """Whether only a page's author can settle this field."""
    return purpose_of(habit) == "other" and _shared(habit, folder) is None


def _type_named_after(habit: Habit, folder: str) -> str | None:
    """The type of a page in `folder`, where each type has a folder of its name."""
    if paths.parent(habit.uses[0][0].path) != folder:
        is_plural = mostly(field.text == paths.name(paths.parent(entry.path)) for entry, field in habit.uses)
        return paths.name(folder) if is_plural else _singular(paths.name(folder))
    return usual(text for text in habit.texts if _is_named_after(text, habit.uses[0][0].path))


def _shared(habit: Habit, folder: str) -> FieldValue | None:
    """The value on which the neighbours agree. Of a list, it is the items that all of them have."""
    if habit.key in ("type", "kind", "category") and mostly(
        _is_named_after(field.text, entry.path) for entry, field in habit.uses
    ):
        return _type_named_after(habit, folder)
    if len(habit.uses) < 2 or any(item.kind == "map" for _, field in habit.uses for item in field.items):
        return None
    if mostly(map(read_date, habit.texts)):
        return None
    if not habit.texts:
        return [] if habit.is_list else ""
    counts = Counter(text for _, field in habit.uses for text in dict.fromkeys(item.text for item in field.items))
    agreed = [text for text, count in counts.items() if count >= _NEARLY_ALL * len(habit.uses) and can_be_copied(text)]
    if not agreed:
        return None
    return agreed if habit.is_list else agreed[0]


def _is_named_after(kind: str, path: str) -> bool:
    folder = paths.name(paths.parent(path))
    return loose(kind) in (loose(folder), loose(_singular(folder)))


def _singular(word: str) -> str:
    for plural, singular in (("ies", "y"), ("yses", "ysis"), ("eses", "esis"), ("people", "person"), ("s", "")):
        if word.endswith(plural):
            return word.removesuffix(plural) + singular
    return word


def can_be_copied(text: str) -> bool:
    return not _CLAIMS_REVIEW.fullmatch(text) and is_spotless(text)


def open_field(habit: Habit) -> OpenField:
    """A field to ask for, with the values that several neighbours give it."""
    counts = Counter(habit.texts).most_common(_MOST_EXAMPLES)
    examples = [one_line(text) for text, count in counts if count > 1 and can_be_copied(text)]
    question = f"The page's {habit.key}, separated by commas" if habit.is_list else f"The page's {habit.key}"
    return {"key": habit.key, "question": f"{question} (others have {', '.join(examples)})" if examples else question}


def render_fields(form: Form, values: Mapping[str, FieldValue]) -> str:
    """The frontmatter or the quoted header for `values`, in the neighbours' order and spelling."""
    known = {habit.key: habit for habit in form.habits if habit.key in values}
    habits = [*known.values(), *(Habit(key, ()) for key in values if key not in known)]
    if form.style == "quote":
        return "".join(_header_line(values[habit.key], habit) for habit in habits)
    lines = "".join(_yaml_line(values[habit.key], habit) for habit in habits)
    return f"---\n{lines}---\n" if lines else ""


def _header_line(value: FieldValue, habit: Habit) -> str:
    labels = (entry.text[line_start(entry.text, field.key_start) : field.start] for entry, field in habit.uses)
    text = ", ".join(value) if isinstance(value, list) else str(value)
    return f"{(usual(labels) or f'> {habit.key.capitalize()}:').rstrip()} {as_text(text)}".rstrip() + "\n"


def as_text(value: str) -> str:
    """A value for a line of Markdown. A plain web address needs no escaping."""
    return value if re.fullmatch(r"https?://[^\s\[\]<>`]+", value) else literal(value)


def _list_dash(habit: Habit) -> str:
    """What opens each item, where the neighbours write this list one item to a line. Empty if they use brackets."""
    lists = [(entry.text, field) for entry, field in habit.uses if field.children]
    if not mostly(text[field.start] != "[" for text, field in lists):
        return ""
    starts = ((text, field.children[0].start) for text, field in lists)
    dash = usual(text[line_start(text, start) : start] for text, start in starts) or ""
    return dash if dash.strip() == "-" else "  - "


def _yaml_line(value: FieldValue, habit: Habit) -> str:
    key, uses = habit
    spellings = (entry.text[field.key_start : field.key_start + len(key)] for entry, field in uses)
    name = usual(spelling for spelling in spellings if spelling.lower() == key) or key
    name = name if re.fullmatch(r"\w[\w -]*", name) else quoted(name)
    is_quoted = mostly(entry.text[item.start] == '"' for entry, field in uses for item in field.items if item.text)
    if not isinstance(value, list):
        return f"{name}: {_scalar(value, is_quoted, habit)}".rstrip() + "\n"
    if value and (dash := _list_dash(habit)):
        return f"{name}:\n" + "".join(f"{dash}{_scalar(item, is_quoted, habit)}\n" for item in value)
    items = (quoted(one_line(item)) if is_quoted or "[[" in item else yaml_value([item])[1:-1] for item in value)
    return f"{name}: [{', '.join(items)}]\n"


def _scalar(value: str | date, is_quoted: bool, habit: Habit) -> str:
    if is_quoted or "[[" in str(value):
        return quoted(one_line(str(value)))
    is_typed = mostly(map(_PLAIN_SCALAR.fullmatch, habit.texts)) and _PLAIN_SCALAR.fullmatch(str(value))
    return str(value) if is_typed or value == "" else yaml_value(value)


def choices_for(layout: Layout, key: str, neighbours: Sequence[Entry]) -> list[str]:
    """The layout's values, and the store's own where it may have some. Only a review or a quarantine sets trust."""
    if key == "trust":
        return ["unverified"]
    known = list(layout.choices.get(key, ()))
    if (known and not layout.open_choices) or OWN_TO_MEMLS.fullmatch(key):
        return known
    return known + [value for value in _vocabulary(key, neighbours) if value.lower() not in known]


def _vocabulary(key: str, neighbours: Sequence[Entry]) -> list[str]:
    """The neighbours' values, the commonest first, if they draw on a few. A `type` is always drawn from a few."""
    fields = (entry.fields.get(key) for entry in neighbours)
    counts = Counter(field.text for field in fields if field and field.kind == "scalar" and field.text)
    common = {
        text: count
        for text, count in counts.most_common(_MOST_CHOICES)
        if (count > 1 or key == "type") and _WORDS.fullmatch(text) and can_be_copied(text)
    }
    return list(common) if key == "type" or 2 * sum(common.values()) > counts.total() else []
