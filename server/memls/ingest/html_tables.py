"""Lays out a page's tables. One that a Markdown table cannot hold becomes a list of its rows."""

from bs4 import BeautifulSoup, Tag

from memls.ingest.html_tree import HEADINGS, attribute, outermost
from memls.text.prose import one_line, shorten

_WIDEST_SPAN = 50
_LONGEST_LABEL = 60

TableRow = list[Tag | None]


def grid(table: Tag) -> list[TableRow]:
    """The cells by row and column. A place that is covered by a cell above it or to its left is None."""
    rows: list[TableRow] = []
    covered_until: dict[int, int] = {}
    for number, element in enumerate(outermost(table, lambda tag: tag.name == "tr", closed=("table",))):
        row: TableRow = []
        for cell in outermost(element, lambda tag: tag.name in ("td", "th"), closed=("table",)):
            while len(row) < _WIDEST_SPAN and covered_until.get(len(row), 0) > number:
                row.append(None)
            width = max(1, min(_span(cell, "colspan"), _WIDEST_SPAN - len(row)))
            covered_until |= dict.fromkeys(range(len(row), len(row) + width), number + _span(cell, "rowspan"))
            row += [cell, *[None] * (width - 1)]
        if row:
            rows.append(row)
    return rows


def has_header(rows: list[TableRow]) -> bool:
    cells = [cell for cell in rows[0] if cell and cell.get_text().strip()]
    return bool(cells) and all(cell.name == "th" or _is_in_head(cell) for cell in cells)


def _is_in_head(cell: Tag) -> bool:
    group = cell.find_parent(("thead", "table"))
    return bool(group and group.name == "thead")


def _span(cell: Tag, name: str) -> int:
    value = attribute(cell, name)
    return int(value) if value.isdecimal() and len(value) < 6 else 1


def unfold_tables(page: BeautifulSoup, article: Tag) -> None:
    """Rewrite each table that has code, headings or tables in its cells, or that only arranges the page."""
    if article.name in ("tbody", "tr", "td"):
        for element in (article, *outermost(article, lambda tag: tag.name in ("td", "th"), closed=("table",))):
            element.name = "div"
    itself = [article] if article.name == "table" else []
    for table in (*itself, *article.find_all("table")):
        rows = grid(table)
        is_arrangement = table.get("role") == "presentation" or all(len(row) == 1 for row in rows)
        if not is_arrangement and not table.find(("pre", "table", *HEADINGS)):
            continue
        if is_arrangement or len(rows) == 1 or table.find(HEADINGS):
            for cell in (cell for row in rows for cell in row if cell):
                cell.name = "div"
        else:
            table.append(_as_list(page, rows))
        table.name = "div"


def _take_labels(rows: list[TableRow]) -> list[str]:
    """The heading of each column."""
    labels = [one_line(cell.get_text()) if cell else "" for cell in rows[0]] if has_header(rows) else []
    filled = {column for row in rows[1:] for column, cell in enumerate(row) if cell and cell.get_text().strip()}
    # The header needs no item of its own if the labels repeat all of it.
    if labels and all(column in filled and len(label) <= _LONGEST_LABEL for column, label in enumerate(labels)):
        for cell in filter(None, rows[0]):
            cell.clear()
    return labels


def _as_list(page: BeautifulSoup, rows: list[TableRow]) -> Tag:
    """An item for each row, in which the later cells are items under the first. Each is labelled with its column."""
    labels, items = _take_labels(rows), page.new_tag("ul")
    for row in rows:
        cells = [(column, cell) for column, cell in enumerate(row) if cell and (cell.get_text().strip() or cell.img)]
        for column, cell in cells:
            cell.name = "li"
            if row is not rows[0] and column < len(labels) and labels[column]:
                cell.insert(0, page.new_tag("b", string=f"{shorten(labels[column], _LONGEST_LABEL).rstrip(':')}:"))
                cell.insert(1, " ")
        if cells:
            later = page.new_tag("ul")
            later.extend([cell for _, cell in cells[1:]])
            cells[0][1].append(later)
            items.append(cells[0][1])
    return items
