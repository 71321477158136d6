"""Turns the many ways in which pages mark up a listing into a plain `<pre>`."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from bs4 import BeautifulSoup, Tag

from memls.ingest.html_tree import BLOCKS, attribute, children, is_text, names, outermost
from memls.text.lines import to_lf
from memls.text.patterns import regex

_GUTTER = regex(r"gutter|line-?n(?:o|um)|\blnt?\b", re.IGNORECASE)
_LANGUAGE = regex(r"(?:\blang(?:uage)?-|\bhighlight[- ](?:source-)?|\bsourceCode |\bbrush: ?)([\w+#]{1,20})")
_CODE_START = regex(r"""[^\W\d]|[#$<{\["'@]|//""")
_CODE_NAMES = {"code", "highlight", "fragment", "listing", "syntaxhighlighter", "hljs"}


def gather_code(page: BeautifulSoup) -> None:
    """Leave each listing as a `<pre>` with only text in it, and with its language in `lang`."""
    for table in page.find_all("table"):
        _remove_gutter(table)
    for listing in outermost(page, _is_listing):
        language = _language(listing)
        for element in outermost(listing, _is_decoration):
            element.extract()
        lines = _lines(listing)
        _remove_line_numbers(listing)
        if listing.name != "pre" and lines:
            text = "\n".join(_text(line).rstrip("\n") for line in lines)
        elif listing.name == "code":  # Outside a <pre>, only a <br> ends a line.
            text = re.sub(r"\n[ \t]*\n[ \t]*", "\n", _text(listing))
        else:
            text = _text(listing)
        listing.name, listing.attrs = "pre", {"lang": language}
        listing.string = to_lf(text).replace("\xa0", " ")


def _remove_gutter(table: Tag) -> None:
    """Undo a table that only sets line numbers beside code."""
    rows = [children(row) for row in table.find_all("tr")]
    if not rows or any(len(cells) != 2 or re.search(r"[^\d\s]", cells[0].get_text()) for cells in rows):
        return
    is_one_listing = len(rows) == 1 and (rows[0][1].find("pre") or rows[0][1].find(_is_listing))
    is_code = _is_named_as_code(table) or all(names(code) & _CODE_NAMES or code.find("pre") for _, code in rows)
    if not (is_one_listing or is_code or table.find_parent(("pre", "code"))):
        return
    table.clear()
    table.name = "div" if is_one_listing else "pre"
    for _, code in rows:
        code.name = "div"
        table.append(code)
        if not is_one_listing:
            code.string = _text(code).strip("\n") + "\n"


def _is_listing(element: Tag) -> bool:
    if element.name == "code":
        is_alone = element.parent and len(element.parent) <= 3 and not any(map(is_text, element.parent.contents))
        return bool(is_alone and (element.find("br") or _lines(element)))
    if element.name == "div" and _lines(element):
        return _is_named_as_code(element)
    return element.name == "pre"


def _is_named_as_code(element: Tag) -> bool:
    return any(names(tag) & _CODE_NAMES for tag in (element, *islice(element.parents, 2)))


def _lines(element: Tag) -> list[Tag]:
    """The rows that are named as lines, or that all start with a number."""
    rows = [child for child in children(element) if child.name == "div"]
    if len(rows) > 1 and all(len(cells := children(row)) > 1 and _is_number(cells[0]) for row in rows):
        return rows
    return [row for row in rows if "line" in row.get_attribute_list("class")]


def _is_number(element: Tag) -> bool:
    return bool(re.fullmatch(r"\s*\d{1,7}\s*", element.string or ""))


def _remove_line_numbers(listing: Tag) -> None:
    """Remove cells that count the lines. Coloured numbers of the code itself have spacing or a sign after them."""
    first = next(filter(is_text, listing.descendants), None)
    cell = first.parent if first else None
    if cell is None or cell is listing or not _is_number(cell):
        return
    depth = len(list(cell.parents))
    alike = (other for other in listing.find_all(cell.name) if other.get("class") == cell.get("class"))
    cells = [other for other in alike if _is_number(other) and _opens_row(other) and len(list(other.parents)) == depth]
    numbers = [int(other.get_text()) for other in cells]
    is_counting = len(cells) > 1 and all(later == earlier + 1 for earlier, later in pairwise(numbers))
    is_lone_row = numbers == [1] and cell.name not in BLOCKS and cell.parent and cell.parent.name == "div"
    if (is_counting or is_lone_row) and any(_CODE_START.match(_text_after(other)) for other in cells):
        for number_cell in cells:
            row = number_cell.parent
            if row and row is not listing and getattr(row.next_sibling, "name", None) == row.name == "span":
                row.name = "div"  # Only a style ends its line.
            number_cell.extract()


def _opens_row(cell: Tag) -> bool:
    before = cell.previous_sibling
    return before is None or getattr(before, "name", None) == "br" or str(before).rstrip(" \t").endswith("\n")


def _text_after(cell: Tag) -> str:
    following = cell.find_next_sibling() if cell.name in BLOCKS else cell.next_sibling
    return following.get_text() if following else ""


def _is_decoration(element: Tag) -> bool:
    is_number = _GUTTER.search(attribute(element, "class")) and element.get_text().strip().isdigit()
    return bool(is_number) or element.name == "button"


def _text(element: Tag) -> str:
    """The text with a line end for each `<br>`, and after each block that lacks one."""
    text: list[str] = []
    for child in element.contents:
        if not isinstance(child, Tag):
            # The line end after a block is that block's own.
            follows_block = isinstance(child.previous_sibling, Tag) and child.previous_sibling.name in BLOCKS
            text.append(str(child).removeprefix("\n") if follows_block else str(child))
        elif child.name in BLOCKS:
            text.append(_text(child).removesuffix("\n") + "\n")
        else:
            text.append("\n" if child.name == "br" else _text(child))
    return "".join(text)


def _language(listing: Tag) -> str:
    return next((name for name in _languages(listing) if name not in ("default", "none", "notranslate")), "")


def _languages(listing: Tag) -> Iterator[str]:
    for element in (*listing.find_all("code", limit=1), listing, *islice(listing.parents, 2)):
        yield from _LANGUAGE.findall(f"lang-{attribute(element, 'data-lang')} {attribute(element, 'class')}")
