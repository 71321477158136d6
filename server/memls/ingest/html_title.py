"""Finds the heading that is the title of a page's article, and not the name of its site or of a dialog."""

import re
from itertools import islice, takewhile

from bs4.element import PageElement, Tag

from memls.ingest.html_tree import BLOCKS, HEADINGS, attribute, is_text, names
from memls.text.patterns import regex
from memls.text.prose import one_line

_SEPARATOR = regex(r"\s[-–—|·•»›/]\s|\s?::\s|:\s|\s?[|｜]\s?|\s\(")
_NUMBER = regex(r"^[\d.]+\s")
_HOME = regex(r"(?:https?://[^/]+)?/|https?://[^/]+")
_LONGEST_TITLE = 300
_MOST_CANDIDATES = 100
_PARAGRAPH = 150


def find_title(page: Tag, main: Tag | None, declared: list[str]) -> Tag | None:
    """The element that the declared titles repeat, or else the leading heading. One in `main` comes first."""
    for scope in filter(None, (main, page)):
        if title := _title_within(scope, declared, is_main=scope is main):
            return title
    leading = page.find(HEADINGS)
    return leading if leading and title_of(leading) and (not declared or _extends(leading, declared)) else None


def _title_within(scope: Tag, declared: list[str], is_main: bool) -> Tag | None:
    repeated = {part for title in declared for part in _parts(title)}
    candidates = [tag for tag in scope.find_all(_may_be_title, limit=_MOST_CANDIDATES) if title_of(tag)]
    matches = [tag for tag in candidates if _key(title_of(tag)) in repeated]
    leading = next((tag for tag in candidates if tag.name in HEADINGS), None)
    if is_main and leading and _extends(leading, declared):
        matches.insert(0, leading)
    if matches:
        return _nearest_to_the_text([tag for tag in matches if tag.name in HEADINGS] or matches)
    return next((tag for tag in candidates if tag.name == "h1"), None)


def _extends(heading: Tag, declared: list[str]) -> bool:
    """Whether a heading has a declared title in it, as `Class Ledger` has that of `Ledger - Orchard API`."""
    parts = (part for title in declared for part in _SEPARATOR.split(title)[:-1] or [title])
    return any(len(key) > 3 and key in _key(title_of(heading)) for key in map(_key, parts))


def title_texts(element: Tag) -> list[PageElement]:
    """An element's texts and line breaks, up to a block inside it such as a subtitle."""
    texts: list[PageElement] = []
    for node in islice(element.descendants, _LONGEST_TITLE):
        if not isinstance(node, Tag) or node.name == "br":
            texts.append(node)
        elif node.name in BLOCKS and any(map(is_text, texts)):
            break
    return texts


def title_of(element: Tag) -> str:
    title = one_line("".join(" " if isinstance(node, Tag) else str(node) for node in title_texts(element)))
    return title if len(title) <= _LONGEST_TITLE else ""


def without_site_name(title: str) -> str:
    parts = re.split(r"\s[-–—|·•»]\s", title)
    return parts[0] if len(parts[0].split()) > 1 or "|" in title else title


def _may_be_title(element: Tag) -> bool:
    if element.name not in HEADINGS and not (element.name in BLOCKS and names(element) & {"title", "headline"}):
        return False
    link = element.find("a") or element.find_parent("a")
    return not (link and _HOME.fullmatch(attribute(link, "href"))) and not element.find_parent(("nav", "dialog"))


def _parts(title: str) -> set[str]:
    """Each run of whole parts of a title such as `Site: Article - Section`."""
    parts = _SEPARATOR.split(title)[:10]
    return {_key(" ".join(parts[start : end + 1])) for end in range(len(parts)) for start in range(end + 1)} - {""}


def _key(text: str) -> str:
    return re.sub(r"[\W_]+", "", _NUMBER.sub("", text)).casefold()


def _nearest_to_the_text(matches: list[Tag]) -> Tag:
    """The last match before the text starts, since the name of the site stands above that of the article."""
    title = matches[0]
    for later in matches[1:]:
        if _key(title_of(later)) == _key(title_of(title)):
            title = later if later.name < title.name else title
        elif _prose_between(title, later) < _PARAGRAPH:
            title = later
        else:
            break
    return title


def _prose_between(first: Tag, second: Tag) -> int:
    between = takewhile(lambda node: node is not second, first.next_elements)
    return sum(len(str(node).strip()) for node in between if is_text(node) and not node.find_parent(("a", "nav")))
