"""The form that a wiki's files have in common, learned from those beside which a new one will stand."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from statistics import fmean
from typing import Literal, NamedTuple, TypeVar

from memls.model.entry import Entry, Role
from memls.store.entries import is_empty
from memls.store.store import Store
from memls.syntax.document import Field
from memls.text import paths
from memls.text.prose import portability_problem, slugify
from memls.trust.lineage import is_withheld

Style = Literal["yaml", "quote", "none"]
Seen = TypeVar("Seen", bound=Hashable)

_DATED = re.compile(r"\d{4}-\d\d-\d\d([-_ ])")
_LONGEST_NAME = 80
_SAMPLE = 200


class Habit(NamedTuple):
    """A field that most of the neighbours carry, with each use of it."""

    key: str
    uses: tuple[tuple[Entry, Field], ...]

    @property
    def is_list(self) -> bool:
        return mostly(field.kind == "list" for _, field in self.uses)

    @property
    def texts(self) -> list[str]:
        return [item.text for _, field in self.uses for item in field.items if item.text]


class Form(NamedTuple):
    neighbours: Sequence[Entry]
    style: Style
    habits: tuple[Habit, ...]
    has_title: bool
    """Whether the title stands as a heading."""
    opening: str
    """The heading with which the prose usually starts, if there is one."""


def mostly(answers: Iterable[object]) -> bool:
    counts = Counter(map(bool, answers))
    return counts[True] > counts[False]


def usual(values: Iterable[Seen]) -> Seen | None:
    """The commonest value. Of two that are as common, the first wins."""
    return next((value for value, _ in Counter(values).most_common(1)), None)


def models(store: Store, role: Role) -> list[Entry]:
    """The pages or raw sources that a new one may take after."""
    found = (store.entry(path) for path in store.documents() if store.layout.role(path) == role)
    readable = (entry for entry in found if _is_readable(entry))
    if role == "source":
        return [entry for entry in readable if entry.stem.lower() != "readme" and not entry.facts.is_quarantined]
    return [entry for entry in readable if entry.is_live and not is_withheld(store, entry)]


def _is_readable(entry: Entry) -> bool:
    return not entry.unreadable and entry.fields_readable and bool(entry.text.strip())


def form_in(store: Store, folder: str, role: Role = "entry", is_answer: bool = False) -> Form:
    """The form of the files in `folder`, or of the whole store if that folder has none."""
    everything = [entry for entry in models(store, role) if is_answer or not entry.is_saved_answer]
    return form_of([entry for entry in everything if paths.parent(entry.path) == folder] or everything)


def nearby_notes(store: Store, path: str) -> list[Entry]:
    """A sample of the notes beside `path`, or of the whole store if there are none. It is small enough for typing."""
    others = [other for other in store.documents() if other != path and store.layout.role(other) == "entry"]
    for files in ([other for other in others if paths.parent(other) == paths.parent(path)], others):
        sample = map(store.entry, files[:: len(files) // _SAMPLE + 1])
        usable = (entry for entry in sample if _is_readable(entry) and entry.is_live and not entry.is_saved_answer)
        if found := [entry for entry in usable if not is_withheld(store, entry) and not is_empty(store.layout, entry)]:
            return found
    return []


def nested_form(form: Form, key: str) -> Form:
    """The form of the fields that the neighbours keep in a mapping under `key`."""
    uses = next((habit.uses for habit in form.habits if habit.key == key), ())
    return form._replace(habits=_habits([(entry, field.children) for entry, field in uses if field.kind == "map"]))


def form_of(neighbours: list[Entry]) -> Form:
    style = _usual_style(neighbours)
    alike = [entry for entry in neighbours if _style(entry) == style]
    openings = [_opening(entry) for entry in alike]
    opening = usual(openings) or ""
    return Form(
        neighbours,
        style,
        _habits(
            [(entry, block.fields if (block := entry.header or entry.document.frontmatter) else ()) for entry in alike]
        ),
        has_title=style != "yaml" or mostly(entry.prose_start > entry.body_start for entry in alike),
        opening=opening if mostly(other == opening for other in openings) and openings.count(opening) > 1 else "",
    )


def _usual_style(neighbours: list[Entry]) -> Style:
    """A store that has begun to write fields is taken to want them, unless two of three files do without."""
    with_fields = [style for style in map(_style, neighbours) if style != "none"]
    return (usual(with_fields) if 3 * len(with_fields) > len(neighbours) else None) or "none"


def _style(entry: Entry) -> Style:
    return "quote" if entry.header else "yaml" if entry.document.frontmatter else "none"


def _habits(alike: list[tuple[Entry, tuple[Field, ...]]]) -> tuple[Habit, ...]:
    uses: dict[str, list[tuple[Entry, Field]]] = {}
    places: dict[str, list[float]] = {}
    for entry, fields in alike:
        for place, field in enumerate(fields):
            uses.setdefault(field.key, []).append((entry, field))
            places.setdefault(field.key, []).append(place / max(1, len(fields) - 1))
    common = [key for key, found in uses.items() if 2 * len(found) > len(alike)]
    return tuple(Habit(key, tuple(uses[key])) for key in sorted(common, key=lambda key: fmean(places[key])))


def _opening(entry: Entry) -> str:
    first = next((heading for heading in entry.document.headings if heading.start >= entry.prose_start), None)
    return first.text if first and first.level == 2 and not entry.text[entry.prose_start : first.start].strip() else ""


def name_like(neighbours: Sequence[Entry], title: str, day: str) -> str:
    """A file name for `title`, with the date, separator and capitals that the neighbours' names have."""
    dates = [_DATED.match(entry.stem) for entry in neighbours]
    stems = [entry.stem[found.end() if found else 0 :] for entry, found in zip(neighbours, dates, strict=True)]
    separator = usual(found[0] for stem in stems if (found := re.search(r"[-_ ]", stem))) or "-"
    name = slugify(title).replace("-", separator if len(stems) > 1 else "-")
    if len(stems) > 1 and mostly(stem[:1].isupper() for stem in stems):
        words = separator.join(re.findall(r"\w+(?:['’+-]\w+)*", title))
        name = words if 0 < len(words) <= _LONGEST_NAME and not portability_problem(words) else name
    if len(stems) > 1 and mostly(dates) and not _DATED.match(name):
        name = f"{day}{usual(found[1] for found in dates if found)}{name}"
    return f"{name}.md"
