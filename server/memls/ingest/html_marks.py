"""Keeps what a page says without words: that a box is ticked, or that a text is struck out."""

from itertools import groupby

from bs4 import BeautifulSoup, Tag
from bs4.element import PageElement

from memls.ingest.html_tree import BLOCKS, attribute

TICKED, UNTICKED = "☑", "☐"

_BOXES = {"true": TICKED, "false": UNTICKED, "mixed": "▣"}
_STRIKING_TAGS = ("s", "del", "strike")
_CODE_TAGS = ("pre", "code", "tt", "kbd", "samp")


def write_ticks(page: BeautifulSoup) -> None:
    """Put a sign in place of each checkbox. A page often hides the real box, and draws its own."""
    for box in page.select("input[type=checkbox i]"):
        if box.get("aria-hidden") != "true" and not box.find_parent(attrs={"aria-checked": True}):
            state = attribute(box, "aria-checked") or str(box.has_attr("checked")).lower()
            box.attrs = {"aria-checked": state}
    for box in page.select("[aria-checked]"):
        if sign := _BOXES.get(attribute(box, "aria-checked").lower()):
            box.name = "span" if box.name in ("button", "input", "svg", "img") else box.name
            box.insert(0, f"{sign} ")


def strike_out(page: BeautifulSoup, styled: list[Tag]) -> None:
    """Put each struck run of text in an `<s>` of its own, since Markdown cannot strike across lines."""
    tagged = page.find_all(_STRIKING_TAGS)
    struck = {id(tag): tag for tag in (*tagged, *styled) if tag.get_text().strip()}
    outermost = [tag for tag in struck.values() if not any(id(parent) in struck for parent in tag.parents)]
    for element in tagged:
        element.name = "span"
    for element in outermost:
        _strike(page, element)


def _strike(page: BeautifulSoup, element: Tag) -> None:
    if element.name == "pre" or element.find_parent(_CODE_TAGS):
        element.insert(0, "~~")
        element.append("~~")
    elif element.name in _CODE_TAGS:
        element.wrap(page.new_tag("s"))
    else:
        for breaks, nodes in groupby(list(element.contents), _breaks_line):
            run = list(nodes)
            if breaks:
                for block in run:
                    assert isinstance(block, Tag)
                    _strike(page, block)
            elif any(node.get_text().strip() for node in run):
                run[0].wrap(page.new_tag("s")).extend(run[1:])


def _breaks_line(node: PageElement) -> bool:
    return isinstance(node, Tag) and any(tag.name in BLOCKS or tag.name == "br" for tag in (node, *node.find_all()))
