"""Small questions about the elements of a web page."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from bs4.element import NavigableString, PageElement, Tag

from memls.text.patterns import regex

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
CONTAINERS = frozenset(
    ("div", "section", "article", "main", "header", "footer", "aside", "nav", "figure", "details", "form", "center")
) | {"body", "fieldset", "address", "hgroup", "summary", "legend", "noscript"}
BLOCKS = CONTAINERS.union(
    HEADINGS, ("p", "pre", "blockquote", "ul", "ol", "li", "dl", "dt", "dd", "table", "tr", "td", "th", "figcaption")
)
_WORD = regex(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


@dataclass
class Weight:
    """How many characters of an element are prose, and how many are the labels of links."""

    prose: int = 0
    links: int = 0


def attribute(element: Tag, name: str) -> str:
    value = element.get(name) or ""
    return (value if isinstance(value, str) else " ".join(value)).strip()


def names(element: Tag, name: str = "class") -> set[str]:
    """The words of an attribute, so that `siteNav` and `site-nav` both give `site` and `nav`."""
    return {word.lower() for word in _WORD.findall(attribute(element, name))}


def children(element: Tag) -> list[Tag]:
    return [child for child in element.contents if isinstance(child, Tag)]


def is_text(node: PageElement) -> bool:
    """Whether a node is text that is more than spacing."""
    return isinstance(node, NavigableString) and bool(node.strip())


def word_count(element: Tag) -> int:
    return sum(len(text.split()) for text in element.strings)


def outermost(root: Tag, matches: Callable[[Tag], object], closed: tuple[str, ...] = ()) -> Iterator[Tag]:
    """The elements that match, in the page's order, without looking inside them or inside the `closed` tags."""
    waiting = children(root)[::-1]
    while waiting:
        element = waiting.pop()
        if matches(element):
            yield element
        elif element.name not in closed:
            waiting += children(element)[::-1]


def weigh(root: Tag) -> dict[int, Weight]:
    """The weight of each element by its `id()`, because elements with the same markup compare as equal."""
    weights: dict[int, Weight] = {}
    for element in reversed([root, *root.find_all()]):
        weight = weights[id(element)] = Weight()
        for child in element.contents:
            if isinstance(child, Tag):
                weight.prose += weights[id(child)].prose
                weight.links += weights[id(child)].links
            else:
                weight.prose += len("".join(str(child).split()))
        if element.name == "a" and element.has_attr("href"):
            weight.prose, weight.links = 0, weight.prose + weight.links
    return weights


def blank(element: Tag) -> None:
    """Empty an element. Taking it out would search through its siblings, which is slow where there are thousands."""
    element.clear()
    element.name, element.attrs = "div" if element.name in BLOCKS else "span", {}
