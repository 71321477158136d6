"""Writing an index row the way its neighbours are written."""

import re
from collections import Counter
from itertools import accumulate
from typing import Literal, NamedTuple

from memls.changes.links import ResolvedLink
from memls.language.sentences import sentences
from memls.model.entry import Entry
from memls.safety.screen import may_be_repeated
from memls.store.index.rows import MISSING_MARK, Row
from memls.store.links.resolution import Resolution
from memls.store.store import Store
from memls.syntax.document import Link
from memls.text import paths
from memls.text.dates import ISO_DATE
from memls.text.edits import Edit, Span, apply_edits
from memls.text.lines import LINE_END
from memls.text.links import markdown_link
from memls.text.patterns import regex
from memls.text.prose import (
    SLUG_LENGTH,
    as_typed,
    literal,
    one_line,
    opening_no_block,
    shorten,
    slugify,
    table_cell,
    without_stop,
)

LabelKind = Literal["target", "file", "stem", "name", "title"]

NO_SUMMARY = "(no summary)"
TABLE_HEAD = "| Article | Summary | Updated |\n|---------|---------|---------|"

_LONGEST_SUMMARY = 240
_ASIDE = regex(r"(?:Why|How to apply|Source|Kept verbatim|\d{4}-\d\d-\d\d): ")
_CELL = regex(r"(?:\[\[[^\[\]\r\n]*\]\]|\\\||[^|\r\n])*")
_MARKER = regex(r"[ \t>]*(?:[-*+]|\d+[.)])?[ \t]*")
_SEPARATOR = regex(r"([*_`]*)(\s*[-–—:·|→]+\s*|\s+)")
_BRACKETED = regex(r"([*_`]*\s+\()[^()]*[^\W\d][^()]*(\)\.?)")
_MARK = regex(r"(?:[\u203c\u2049\u2300-\u2bff\U0001f000-\U0001faff\ufe0f\u200d]+|\[[ xX]\]|\(!+\)|!+(?= |$)) ?|~~")
_TAIL = regex(r"\s·\s")
_SUMMARY_COLUMN = regex(r"summary|description|hook|about|note|what|purpose|content|one.liner|detail", re.IGNORECASE)
_DATE_COLUMN = regex(r"updated|date|modified|changed|created", re.IGNORECASE)


class Listed(NamedTuple):
    row: Row
    resolution: Resolution


def gist(entry: Entry) -> str:
    """The entry's summary, or its title if the body opens with a reason, an origin or history."""
    is_aside = not entry.value("description", "summary") and _ASIDE.match(entry.summary)
    return entry.facts.title if is_aside and entry.facts.title else entry.summary


def summary_of(entry: Entry) -> str:
    """The Markdown summary for the entry's row."""
    summary = as_summary(gist(entry))
    return f"[Archived] {summary}" if entry.is_saved_answer and entry.header else summary


def as_summary(text: str) -> str:
    """`text` as a row's summary. An index is always loaded, so one with a secret or a marker is left out."""
    summary = _opening(one_line(text))
    is_unsafe = not may_be_repeated(summary)
    return NO_SUMMARY if is_unsafe or not summary else as_typed(summary)


def _opening(description: str) -> str:
    """The first whole sentences of a description, as many as fit in a row."""
    lengths = accumulate(len(sentence) + 1 for sentence in sentences(description))
    end = max((length for length in lengths if length <= _LONGEST_SUMMARY), default=0)
    return description[:end].rstrip() or shorten(description, _LONGEST_SUMMARY)


def default_row(store: Store, index: str, entry: Entry) -> str:
    """The row that the layout's specification gives."""
    form, folder = store.layout.row_form, paths.parent(index)
    link = markdown_link(entry.stem if form.label == "stem" else _title(entry), entry.path, folder)
    if form.kind == "table":
        return f"| {table_cell(link)} | {table_cell(summary_of(entry))} | {entry.facts.updated} |"
    if form.kind == "code":
        sentence = opening_no_block(as_typed(entry.title))
        return f"- {_with_stop(sentence, has_stop=True)}{form.separator}`{paths.relative(entry.path, folder)}`"
    has_fields = entry.facts.type and entry.facts.updated
    suffix = form.suffix.format(type=literal(entry.facts.type), updated=entry.facts.updated) if has_fields else ""
    return f"{form.marker}{link}{form.separator}{summary_of(entry)}{suffix}"


def row_like(store: Store, index: Entry, neighbours: list[Listed], entry: Entry) -> str:
    """A row for `entry` in the style of the most typical of `neighbours`, without its line end."""
    model = _most_typical(index, neighbours)
    row, text = model.row, index.text
    link = _link_like(store, index, model, entry, _usual_label(store, neighbours))
    if row.block.kind == "row":
        return _table_row(index, row, table_cell(link.replace("\\|", "|")), entry)
    marker = _next_marker(text, neighbours[-1].row)
    before, after = _around_link(text, row)
    has_stop = all(_description(text, other.row).endswith(".") for other in neighbours[-5:])
    if re.search(r"[^\W\d_]", before) or (row.link.kind == "code" and "→" in before[1:]):
        return marker + _summary_before_link(store, entry, before, has_stop) + link + _unless_words(after)
    opening = marker + ISO_DATE.sub(entry.facts.updated, before) + link
    if bracketed := _BRACKETED.fullmatch(after):
        return opening + bracketed[1] + _with_stop(summary_of(entry), has_stop=False) + bracketed[2]
    if separator := _SEPARATOR.match(after):
        tail = "".join(_tail(store, model, part, entry) for part in after.split(" · ")[1:])
        return opening + separator[0] + _with_stop(_summary_after_link(store, entry, link), has_stop) + tail
    described = [other for other in neighbours if other is not model and _description(text, other.row)]
    if described and not re.search(r"\w", after):
        return row_like(store, index, described, entry)
    return opening + _unless_words(after)


def _next_marker(text: str, last: Row) -> str:
    """The indent and list marker for a row that follows `last`. A number goes up by one."""
    marker = _MARKER.match(text, last.start, last.link.start)
    return re.sub(r"\d+", lambda number: str(int(number[0]) + 1), marker[0]) if marker else ""


def _around_link(text: str, row: Row) -> tuple[str, str]:
    """A row's text before and after its link, without its list marker and its status marks."""
    before = text[row.start : row.link.start]
    after = one_line(" x" + text[row.link.end : row.end])[1:].replace(" " + MISSING_MARK, "")
    marker = _MARKER.match(before)
    return _without_marks(before[marker.end() if marker else 0 :]).lstrip(), _without_marks(after)


def _unless_words(text: str) -> str:
    """Keep `text` only if it is punctuation, since the words of another row are about another entry."""
    return "" if re.search(r"\w", text) else text


def _summary_before_link(store: Store, entry: Entry, example: str, has_stop: bool) -> str:
    """The entry's summary, followed by the separator with which `example` ends."""
    separator = re.search(r"[^\w.!?`)\"*]*$", one_line(example + "x")[:-1])
    sentence = as_typed(entry.title) if store.layout.row_form.kind == "code" else summary_of(entry)
    return _with_stop(opening_no_block(sentence), has_stop) + (separator[0] if separator else " ")


def _summary_after_link(store: Store, entry: Entry, link: str) -> str:
    """The entry's summary, or its title where that states the memory and the link does not show it."""
    summary = summary_of(entry)
    is_title_unshown = entry.facts.title and literal(entry.title) not in link
    if store.layout.states_in_title and (is_title_unshown or summary == NO_SUMMARY):
        return as_typed(entry.title)
    return summary


def _most_typical(index: Entry, neighbours: list[Listed]) -> Listed:
    """The last of the rows that open in the commonest way. Of two ways that are as common, the shorter wins."""
    # In a row of several links, what follows the first one is no summary.
    single = [listed for listed in neighbours if "](" not in index.text[listed.row.link.end : listed.row.end]]
    neighbours = single or neighbours
    openings = [
        re.sub(r"\d+", "0", index.text[row.start : row.link.start]) + ("**" if row.link.label.startswith("**") else "")
        for row, _ in neighbours
    ]
    counts = Counter(openings)
    usual = max(counts, key=lambda opening: (counts[opening], -len(opening)))
    return next(listed for listed, opening in zip(neighbours[::-1], openings[::-1], strict=True) if opening == usual)


def _without_marks(text: str) -> str:
    """Remove stars, emoji, check boxes and strike-through, which show the state of one note only."""
    return _MARK.sub("", text)


def summary_span(index: Entry, row: Row) -> Span:
    """Where a row describes its note: after the link, before it, or in a table's summary column."""
    text = index.text
    if row.block.kind == "row":
        columns = zip(column_names(index, row), cells(text, row.start, row.end), strict=False)
        start, end = next((cell for name, cell in columns if _SUMMARY_COLUMN.search(name)), Span(row.end, row.end))
    elif separator := _SEPARATOR.match(text, row.link.end, row.start + len(text[row.start : row.end].rstrip())):
        tail = _TAIL.search(text, separator.end(), row.end)
        start, end = separator.end(), tail.start() if tail else row.end
    else:
        start = max(row.start, row.block.content_start)
        end = start + len(text[start : row.link.start].rstrip("*_").rstrip(" →—–-:("))
    start = end - len(text[start:end].lstrip())
    return Span(start, start + len(text[start:end].rstrip()))


def _description(text: str, row: Row) -> str:
    after = one_line(text[row.link.end : row.end]).partition(" · ")[0].strip("*_ ")
    return after if re.search(r"\w", after) else re.sub(r"[^\w.]+$", "", text[row.block.content_start : row.link.start])


def _with_stop(sentence: str, has_stop: bool) -> str:
    if sentence == NO_SUMMARY:
        return sentence
    if has_stop:
        return sentence if sentence.endswith((".", "!", "?", "…", "。")) else sentence + "."
    return without_stop(sentence)


def _tail(store: Store, model: Listed, part: str, entry: Entry) -> str:
    """The entry's version of one part of a ` · type · updated: date` suffix."""
    facts = store.facts(model.resolution.path) if model.resolution.path else None
    if ISO_DATE.search(part):
        return f" · {ISO_DATE.sub(entry.facts.updated, part)}" if entry.facts.updated else ""
    is_type = part.strip("`* ").lower() in (facts.type if facts else "", *store.layout.choices.get("type", ()))
    return f" · {part.replace(part.strip('`* '), literal(entry.facts.type))}" if is_type and entry.facts.type else ""


def _title(entry: Entry) -> str:
    if entry.facts.title:
        return entry.facts.title
    if slugify(entry.summary) == entry.stem and len(entry.summary) <= SLUG_LENGTH:
        return without_stop(entry.summary)
    # A name such as `feedback_no_mocks` starts with the note's type, which is no part of its subject.
    name = re.sub(rf"^{re.escape(entry.facts.type)}(?:_|-(?=.+-))(?=.)", "", entry.title)
    words = entry.title if " " in entry.title else re.sub(r"[-_]+", " ", name)
    return words[:1].upper() + words[1:]


def _bare_label(link: Link) -> str:
    """Marks around the whole label are style. A code span at one end of it is part of the words."""
    return link.label.strip("`*") if re.fullmatch(r"[`*]+[^`*]+[`*]+", link.label) else link.label


def _label_kind(store: Store, listed: Listed) -> LabelKind:
    link, path = listed.row.link, listed.resolution.path
    label, facts = _bare_label(link), store.facts(path) if path else None
    if label == link.target:
        return "target"
    if label in (paths.name(link.target), paths.stem(link.target)):
        return "stem" if label == paths.stem(link.target) else "file"
    # Many notes keep a title in `name`, and a new note's `name` is that of its file.
    return "name" if facts and label in facts.names and label != facts.title and " " not in label else "title"


def _usual_label(store: Store, neighbours: list[Listed]) -> LabelKind:
    """What most labels show. Of two kinds that are as common, the later one wins."""
    kinds = Counter(_label_kind(store, listed) for listed in reversed(neighbours) if listed.row.link.label)
    return next((kind for kind, _ in kinds.most_common(1)), "title")


def _link_like(store: Store, index: Entry, model: Listed, entry: Entry, kind: LabelKind) -> str:
    link, was = model.row.link, model.resolution
    if link.kind == "definition":
        return markdown_link(_title(entry), entry.path, paths.parent(index.path))
    target = ResolvedLink(store, index, link, was).spell(entry.path)
    edits = [Edit(link.target_start - link.start, link.destination_end - link.start, target)]
    written = index.text[link.start : link.end]
    if label := _bare_label(link):
        name = (*entry.facts.names, entry.stem)[0]
        labels = {"target": target, "file": paths.name(entry.path), "stem": entry.stem, "name": name}
        new = labels.get(kind) or _title(entry)
        label_follows = link.kind == "wiki" and written.startswith("[[") and not store.layout.dialect.label_first
        start = written.rindex(label) if label_follows else written.find(label)
        new = re.sub(r"[\[\]|]+", " ", new) if written.startswith("[[") else literal(new)
        edits += [Edit(start, start + len(label), one_line(new))] if start >= 0 else []
    return re.sub(r'\s+"[^"]*"\)$', ")", LINE_END.sub(" ", apply_edits(written, edits)))


def cells(text: str, start: int, end: int) -> list[Span]:
    """The cells of a table row, padding included."""
    content = text[start:end].rstrip()
    position = start + len(content) - len(content.lstrip(" \t>"))
    position += text.startswith("|", position)
    found = []
    while position < start + len(content) and (cell := _CELL.match(text, position, start + len(content))):
        found.append(Span(*cell.span()))
        position = cell.end() + 1
    return found


def column_names(index: Entry, row: Row) -> list[str]:
    head = index.document.table_head(row.start)
    return [index.text[start:end].strip(" *") for start, end in cells(index.text, head.start, head.end)]


def table_values(names: list[str], link_column: int, entry: Entry) -> list[str]:
    """What each column but the link's holds for `entry`."""
    values = []
    for name in names:
        if _DATE_COLUMN.search(name):
            values.append(entry.facts.updated)
        else:
            values.append(table_cell(literal(", ".join(entry.values(name.lower())))))
    others = [column for column in range(len(names)) if column != link_column]
    named = [column for column in others if _SUMMARY_COLUMN.search(names[column])]
    unknown = [column for column in others if not values[column] and not _DATE_COLUMN.search(names[column])]
    if named or unknown:
        values[(named or unknown)[0]] = table_cell(summary_of(entry))
    return values


def _table_row(index: Entry, row: Row, link: str, entry: Entry) -> str:
    text = index.text
    spans, names = cells(text, row.start, row.end), column_names(index, row)
    link_column = next((n for n, span in enumerate(spans) if span.start <= row.link.start < span.end), 0)
    values = table_values(names + [""] * (len(spans) - len(names)), link_column, entry)
    summary = table_cell(summary_of(entry))
    for column, (start, end) in enumerate(spans):
        if values[column] == summary and text[start:end].strip():
            values[column] = _with_stop(summary, text[start:end].rstrip().endswith("."))
    emphasis = _without_marks(text[spans[link_column].start : row.link.start]).strip()
    values[link_column] = emphasis + link + emphasis[::-1] if set(emphasis) <= set("*_") else link
    is_aligned = any(text[start:end].endswith("  ") and text[start:end].strip() for start, end in spans)
    pad = " " if text[spans[-1].start : spans[-1].end].startswith(" ") else ""
    edits = []
    for (start, end), value in zip(spans, values, strict=False):
        cell = (pad if text[start - 1 : start] == "|" else "") + value + (pad if text[end : end + 1] == "|" else "")
        edits.append(Edit(start - row.start, end - row.start, cell.ljust(end - start) if is_aligned else cell))
    return apply_edits(text[row.start : row.end].rstrip("\r\n"), edits)
