"""Writes an article as Markdown in which the page's text stays text."""

import re
from collections.abc import Callable
from itertools import islice, takewhile
from urllib.parse import quote, urljoin, urlsplit

from bs4.element import NavigableString, PageElement, Tag
from markdownify import MarkdownConverter

from memls.ingest.escaping import BLOCK_START, at_line_start, backticks, escaped, fenced
from memls.ingest.html_formulas import FORMULA
from memls.ingest.html_marks import TICKED, UNTICKED
from memls.ingest.html_tables import grid, has_header
from memls.ingest.html_tree import BLOCKS, CONTAINERS, attribute, is_text
from memls.text.patterns import regex
from memls.text.prose import one_line, table_cell

_ACTIVE_IN_TEX = regex(r"<(?=\S)|\](?=[(\[:])|\[(?=[\[^])")
_UNSAFE_IN_ADDRESS = regex(r"[\s<>()\[\]\\`\"|]")
_BOX = regex(rf"\A\s*([{TICKED}{UNTICKED}])\s*")
_CODE_TAGS = ("code", "tt", "kbd", "samp")
_CONVERTED = BLOCKS.union(
    (
        "a",
        "img",
        "br",
        "hr",
        "b",
        "strong",
        "i",
        "em",
        "var",
        "s",
        "q",
        "sub",
        "sup",
        "thead",
        "caption",
        FORMULA,
    )
)
_LOOK_BACK = 200
_SCHEMES = ("", "http", "https", "ftp", "mailto")
_EDGE = "\0"
"""Marks both ends of code or struck text, because two that touch would run together. No page holds this character."""

Parents = set[str]


def _wrapped(text: str, before: str, after: str) -> str:
    """Put marks around inline text, inside its spacing. Text with several lines may hold blocks, and gets none."""
    if not (bare := text.strip()) or "\n" in text:
        return text
    left, right = (" " if edge.isspace() else "" for edge in (text[0], text[-1]))
    return left + before + bare + after + right


def _indented(text: str, first: str) -> str:
    """Put `first` before the text, and indent the other lines as far."""
    return first + re.sub(r"\n(?=[^\n])", "\n" + " " * len(first), text)


def _emphasis(mark: str, *tags: str) -> Callable[..., str]:
    def convert(self: object, element: Tag, text: str, parent_tags: Parents) -> str:
        is_plain = parent_tags & {"_noformat", *tags} or not any(map(str.isalnum, text))
        return text if is_plain else _wrapped(text, mark, mark)

    return convert


def _starts_line(node: PageElement) -> bool:
    for before in islice(node.previous_elements, _LOOK_BACK):
        if isinstance(before, Tag) and (before.name in BLOCKS or before.name in ("br", "hr")):
            return True
        if is_text(before):
            return _block_of(before) is not _block_of(node)
    return True


def _precedes_link(node: PageElement) -> bool:
    between = takewhile(lambda following: not is_text(following), node.next_elements)
    return any(isinstance(following, Tag) and following.name == "a" for following in between)


def _block_of(node: PageElement) -> Tag | None:
    return next((parent for parent in node.parents if parent.name in BLOCKS), None)


class ArticleConverter(MarkdownConverter):
    """markdownify calls `convert_NAME` for each element, with the Markdown of what is inside it."""

    def __init__(self, base_url: str) -> None:
        super().__init__(wrap=True, wrap_width=None)
        self.lost_images = 0
        self._base_url = base_url
        self._cells: dict[int, str] = {}
        self._numbers: dict[int, int] = {}

    def markdown(self, article: Tag) -> str:
        for element in article.find_all():
            if element.name in _CODE_TAGS:
                element.name = "div" if element.find("pre") else "code"
            elif element.name in CONTAINERS:
                element.name = "div"
            elif element.name not in _CONVERTED:
                element.name = "span"
        text: str = self.convert_soup(article)
        return text.replace(_EDGE * 2, " ").replace(_EDGE, "").strip()

    def process_text(self, el: NavigableString, parent_tags: Parents) -> str:
        text: str = super().process_text(el, parent_tags)  # type: ignore[misc]
        if "_noformat" in parent_tags:
            return text
        if "_inline" not in parent_tags and (text[:1] == " " or BLOCK_START.match(text)) and _starts_line(el):
            text = at_line_start(text.lstrip(" "))
        # Before a link, an exclamation mark would make it an image.
        return f"{text[:-1]}\\!" if text.endswith("!") and _precedes_link(el) else text

    def escape(self, text: str, parent_tags: Parents) -> str:
        return escaped(text)

    convert_b = convert_strong = _emphasis("**", "b", "strong")
    convert_i = convert_em = convert_var = _emphasis("*", "i", "em", "var")

    def convert_s(self, el: Tag, text: str, parent_tags: Parents) -> str:
        return _wrapped(text, f"{_EDGE}~~", f"~~{_EDGE}")

    def convert_sup(self, el: Tag, text: str, parent_tags: Parents) -> str:
        if el.find("a") or el.find_parent("a"):  # The mark of a footnote.
            return text
        sign = "^" if el.name == "sup" else "_"
        return _wrapped(text, sign, "") if text.strip().isalnum() else _wrapped(text, f"{sign}(", ")")

    convert_sub = convert_sup

    def convert_code(self, el: Tag, text: str, parent_tags: Parents) -> str:
        if "_noformat" in parent_tags:
            return text
        ticks, gap = backticks(text, 1), " " if "`" in text else ""
        return _wrapped(re.sub(r"\s+", " ", text), _EDGE + ticks + gap, gap + ticks + _EDGE)

    def convert_pre(self, el: Tag, text: str, parent_tags: Parents) -> str:
        code = re.sub(r"\A(?:[ \t]*\n)+", "", el.get_text()).rstrip()
        if "_inline" in parent_tags or "_noformat" in parent_tags:
            return self.convert_code(el, f" {code} ", parent_tags)
        return f"\n\n{fenced(code, attribute(el, 'lang'))}\n\n" if code else ""

    def convert_memls_formula(self, el: Tag, text: str, parent_tags: Parents) -> str:
        # Spaces mean nothing to TeX, and keep Markdown from seeing a tag or a link.
        tex = _ACTIVE_IN_TEX.sub(r"\g<0> ", one_line(el.get_text())).replace("`", "‘")
        sign = "$$" if el.get("sign") == "$$" else "$"
        formula = _wrapped(tex, sign, sign)
        return f"\n\n{formula}\n\n" if sign == "$$" and "_inline" not in parent_tags else formula

    def convert_a(self, el: Tag, text: str, parent_tags: Parents) -> str:
        address = self._address(attribute(el, "href"))
        return _wrapped(text, "[", f"]({address})") if address and not parent_tags & {"_noformat", "a"} else text

    def convert_img(self, el: Tag, text: str, parent_tags: Parents) -> str:
        label = escaped(one_line(attribute(el, "alt")))
        if "_noformat" in parent_tags or attribute(el, "width") in ("0", "1"):
            return ""
        if address := self._address(attribute(el, "data-src") or attribute(el, "src")):
            return f"![{label}]({address})"
        self.lost_images += 1
        return f"(Image: {label})" if label else ""

    def _address(self, written: str) -> str:
        """An address that is safe in a link. It is empty for a script, for inline data and for a place in a file."""
        try:
            address = urljoin(self._base_url, written) if written else ""
            if urlsplit(address).scheme not in _SCHEMES or address.startswith("#"):
                return ""
        except ValueError:
            return ""
        return re.sub(r"&(?=#?\w+;)", "&amp;", _UNSAFE_IN_ADDRESS.sub(lambda found: quote(found[0]), address))

    def convert_hN(self, n: int, el: Tag, text: str, parent_tags: Parents) -> str:
        if "_inline" in parent_tags or not text.strip():
            return f" {text} "
        words = re.sub(r" (?=#+$)", r" \\", " ".join(text.split()))
        return f"\n\n{'#' * n} {words}\n\n"

    def convert_div(self, el: Tag, text: str, parent_tags: Parents) -> str:
        if not text.strip():
            return "" if _starts_line(el) else " "
        return f" {text.strip()} " if parent_tags & {"_inline", "_noformat"} else f"\n\n{text.strip()}\n\n"

    convert_p = convert_caption = convert_figcaption = convert_div

    def convert_q(self, el: Tag, text: str, parent_tags: Parents) -> str:
        return _wrapped(text, "“", "”")

    def convert_hr(self, el: Tag, text: str, parent_tags: Parents) -> str:
        return " " if "_inline" in parent_tags else "\n\n***\n\n"

    def convert_list(self, el: Tag, text: str, parent_tags: Parents) -> str:
        if "_inline" in parent_tags:
            return f" {text} "
        # Only a list that starts at 1 may follow a line of text directly.
        is_tight = el.parent and el.parent.name == "li" and not el.has_attr("start")
        return ("\n" if is_tight else "\n\n") + text.strip("\n") + "\n\n"

    convert_ul = convert_ol = convert_dl = convert_list

    def convert_li(self, el: Tag, text: str, parent_tags: Parents) -> str:
        bullet = "•" if "_inline" in parent_tags else "-"
        if el.parent and el.parent.name == "ol":
            stated = attribute(el, "value") or ("" if id(el.parent) in self._numbers else attribute(el.parent, "start"))
            number = int(stated) if stated.isdecimal() and len(stated) < 9 else self._numbers.get(id(el.parent), 0) + 1
            self._numbers[id(el.parent)], bullet = number, f"{number}."
        if not text.strip():
            return ""
        if "_inline" not in parent_tags:
            text = _BOX.sub(lambda box: "[x] " if box[1] == TICKED else "[ ] ", text)
        return f" {bullet} {text}" if "_inline" in parent_tags else f"\n{_indented(text.strip(), bullet + ' ')}\n"

    convert_dt = convert_li

    def convert_dd(self, el: Tag, text: str, parent_tags: Parents) -> str:
        if "_inline" in parent_tags:
            return f" {text} "
        return f"\n\n{_indented(text.strip(), '  ' if el.find_previous_sibling('dt') else '')}\n\n"

    def convert_td(self, el: Tag, text: str, parent_tags: Parents) -> str:
        self._cells[id(el)] = " ".join(text.split())
        return "" if "table" in parent_tags else f" {self._cells[id(el)]} "

    convert_th = convert_td

    def convert_tr(self, el: Tag, text: str, parent_tags: Parents) -> str:
        return text

    def convert_table(self, el: Tag, text: str, parent_tags: Parents) -> str:
        """`text` is what the table has outside its cells, such as a caption."""
        cells = grid(el)
        rows = [[table_cell(self._cells.get(id(cell), "")) for cell in row] for row in cells]
        width = max(map(len, rows))
        header = rows.pop(0) if has_header(cells) else []
        lines = (header + [""] * (width - len(header)), ["---"] * width, *filter(any, rows))
        return f"\n\n{text.strip()}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines) + "\n"
