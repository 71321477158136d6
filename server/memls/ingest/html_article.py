"""Finds the article in a web page. Where in doubt it keeps text, because the kept copy is evidence."""

from bs4 import BeautifulSoup, Tag
from bs4.element import PreformattedString

from memls.ingest.html_formulas import FORMULA
from memls.ingest.html_title import find_title, title_of, title_texts, without_site_name
from memls.ingest.html_tree import (
    CONTAINERS,
    HEADINGS,
    Weight,
    attribute,
    blank,
    children,
    is_text,
    names,
    outermost,
    weigh,
    word_count,
)
from memls.text.patterns import regex

_NO_TEXT = ("title", "script", "style", "template", "select", "textarea", "meta", "link")
_PERMALINK_LABELS = ("", "#", "¶", "§", "🔗", "◆", "\u200b")
_FURNITURE_TAGS = ("nav", "footer", "dialog", "button", "noscript")
_PART_OF = {"footer": ("blockquote", "figure"), "button": (*HEADINGS, "p", "td")}
"""Inside these elements, those tags hold some of the text."""
_FURNITURE_ROLES = {"navigation", "banner", "contentinfo", "dialog", "alertdialog", "search", "menu", "complementary"}
_FURNITURE_NAME = regex(
    r"nav(?:bar|igation|header|footer)?|menu|breadcrumbs?|sidebar|footer|masthead|toolbar|pagination|pager|toc|skip"
    r"|cookies?|consent|gdpr|modal|popup|newsletter|subscribe|subscription|signup|promo|sponsored|ads?|advert\w*"
    r"|share|sharing|sharedaddy|social|related(?:posts)?|recommended|trending|comments|disqus|editsection"
)
_NOTE_NAMES = {"note", "footnote", "footnotes", "admonition", "callout", "warning", "tip", "caution", "topic"}
_TEXT_BLOCKS = ("p", "pre", "dl", "blockquote", *HEADINGS)
_CORE_SHARE = 0.7
_SHORT_ARTICLE = 800
_SHORT_NOTICE = 200
_SHORT_LABEL = 20

Weights = dict[int, Weight]


def remove_invisible(page: BeautifulSoup, hidden_by_style: list[Tag]) -> int:
    """Remove what a reader does not see. Returns the number of words that were hidden."""
    for parent in (page, *page.find_all()):
        for index in reversed(range(len(parent.contents))):
            if isinstance(parent.contents[index], PreformattedString):  # A comment or a declaration.
                parent.contents[index].extract(index)
    for element in outermost(page, lambda tag: tag.name in _NO_TEXT or _is_permalink(tag)):
        blank(element)
    words, hidden = 0, set(map(id, (*hidden_by_style, *page.select("[aria-hidden=true]"))))
    for element in outermost(page, lambda tag: id(tag) in hidden and _stays_hidden(tag)):
        words += word_count(element)
        blank(element)
    return words


def _is_permalink(element: Tag) -> bool:
    if element.name != "a" or "#" not in attribute(element, "href") or element.find("img"):
        return False
    label = element.get_text().strip()
    # Icon fonts use the private range of Unicode.
    return label in _PERMALINK_LABELS or (len(label) == 1 and "\ue000" <= label <= "\uf8ff")


def _stays_hidden(element: Tag) -> bool:
    """A page that waits for its script does not, nor does a closed tab with code or the source of a drawn formula."""
    is_shown_later = element.name in ("html", "body", "pre") or element.get("role") == "tabpanel"
    return not is_shown_later and not element.find(("pre", "main", "h1", FORMULA))


def find_article(page: BeautifulSoup, declared_titles: list[str]) -> tuple[Tag, str]:
    """The element that holds the article, cleared of everything else, and the article's title."""
    weights = weigh(page)
    main = _declared_main(page, weights)
    heading = find_title(page, main, declared_titles)
    title = title_of(heading) if heading else without_site_name(next(iter(declared_titles), ""))
    root = _own_article(heading, weights) or main or page
    _remove_furniture(root, heading, weights)
    weights = weigh(root)
    core = _core(root, weights)
    if heading is None or id(heading) not in weights:
        return core, title
    around_heading = {id(parent) for parent in heading.parents}
    article = next(parent for parent in (core, *core.parents) if id(parent) in around_heading)
    _remove_beside(core, article, around_heading | {id(heading)}, weights)
    _remove_before(heading, article, weights)
    for text in title_texts(heading):
        text.extract()
    return article, title


def _declared_main(page: Tag, weights: Weights) -> Tag | None:
    """The element that the page marks as its content, unless that holds hardly any of the text."""
    marked = list(outermost(page, _is_main))
    main = max(marked, key=lambda tag: weights[id(tag)].prose, default=None)
    return main if main and weights[id(main)].prose >= weights[id(page)].prose / 10 else None


def _own_article(heading: Tag | None, weights: Weights) -> Tag | None:
    """The `<article>` around the title, unless it is only the head of the text."""
    article = heading.find_parent("article") if heading else None
    if article is None or weights[id(article)].prose < _SHORT_ARTICLE:
        return None
    has_sequel = any(
        _are_alike(sibling, article) or sibling.name in _TEXT_BLOCKS for sibling in article.find_next_siblings()
    )
    return None if has_sequel else article


def _remove_furniture(root: Tag, heading: Tag | None, weights: Weights) -> None:
    around_title = {id(parent) for parent in (heading, *heading.parents)} if heading else set()

    def is_removable(element: Tag) -> bool:
        if id(element) in around_title:
            return False
        own, rest = weights[id(element)], weights[id(root)].prose - weights[id(element)].prose
        # A wrapper may be named after what is beside the article, as in `has-sidebar`.
        is_small = own.prose <= rest
        if _is_furniture(element):
            return is_small and not element.find("pre")
        if not _is_named_as_furniture(element):
            return False
        if _has_no_content(element, own):
            return is_small and not element.find("pre")
        if _lies_in_text(element):
            return False
        if "comments" in names(element) | names(element, "id"):
            # Below a short text, as in a forum, the replies are what the page has to say.
            return rest >= _SHORT_ARTICLE and (is_small or not _follows_closely(heading, element))
        return is_small and own.prose < _SHORT_NOTICE and not element.find("pre")

    for element in outermost(root, is_removable, closed=("pre", "code")):
        blank(element)


def _has_no_content(element: Tag, weight: Weight) -> bool:
    """Whether it has only links, a label such as "Advertisement", or a few words around a button or a field."""
    if weight.prose < _SHORT_NOTICE and (weight.links or element.find(("input", "button"))):
        return not element.find(("p", "td")) or bool(element.find(("input", "button"))) or _is_mostly_links(weight)
    return _is_mostly_links(weight) or (weight.prose < _SHORT_LABEL and not element.find(("p", "li", "td", "img")))


def _lies_in_text(element: Tag) -> bool:
    """Whether the page marks it as part of its content, or it stands among paragraphs or its like."""
    if element.find_parent(lambda tag: tag.name == "article" or _is_main(tag)):
        return True
    neighbours = filter(None, (element.find_previous_sibling(), element.find_next_sibling()))
    return any(sibling.name in (*_TEXT_BLOCKS, "section") or _are_alike(sibling, element) for sibling in neighbours)


def _follows_closely(heading: Tag | None, element: Tag) -> bool:
    """Whether no paragraph lies between the title and the element, which then holds the text itself."""
    paragraph = heading.find_next(lambda tag: tag.name == "p" and len(tag.get_text()) > 100) if heading else None
    return paragraph is not None and any(parent is element for parent in paragraph.parents)


def _is_furniture(element: Tag) -> bool:
    if element.name in _PART_OF and element.find_parent(_PART_OF[element.name]):
        return False
    if element.name in _FURNITURE_TAGS or attribute(element, "role") in _FURNITURE_ROLES:
        return True
    if element.name == "aside":
        if (names(element) | names(element, "role")) & _NOTE_NAMES or element.find("pre"):
            return False
        if not element.find_parent(("article", "main", "section")) or _is_mostly_links(weigh(element)[id(element)]):
            return True
    is_form = element.name == "form" and element.find("input")
    return bool(is_form and not element.find(("table", "pre")) and not element.select_one("li [aria-checked]"))


def _is_named_as_furniture(element: Tag) -> bool:
    is_in_sentence = any(is_text(sibling) for sibling in (element.previous_sibling, element.next_sibling) if sibling)
    if element.name not in CONTAINERS and (element.name not in ("ul", "table", "span") or is_in_sentence):
        return False
    return _is_named(element, "class") or (_is_named(element, "id") and not _is_section(element))


def _is_named(element: Tag, name: str) -> bool:
    return any(map(_FURNITURE_NAME.fullmatch, names(element, name)))


def _is_section(element: Tag) -> bool:
    """Whether an element is a part of the text, whose `id` only repeats its subject, such as `cookies`."""
    if element.name in ("span", "table") or any(name.startswith("sect") for name in names(element)):
        return True
    neighbours = (element.find_previous_sibling(), element.find_next_sibling())
    is_one_of_several = any(sibling and _are_alike(sibling, element) for sibling in neighbours)
    return element.name == "section" and (is_one_of_several or not element.has_attr("class"))


def _are_alike(one: Tag, other: Tag) -> bool:
    """Whether two elements are of one series, like the sections of a text. Bare `<div>`s tell nothing."""
    classes = attribute(one, "class")
    return one.name == other.name and classes == attribute(other, "class") and bool(classes or one.name == "section")


def _is_mostly_links(weight: Weight) -> bool:
    return weight.links > weight.prose


def _core(root: Tag, weights: Weights) -> Tag:
    """The smallest element that has most of the prose, and does not cut a text in two."""
    core = root
    while parts := children(core):
        heaviest = max(parts, key=lambda part: weights[id(part)].prose)
        others = [part for part in parts if part is not heaviest and weights[id(part)].prose]
        if (
            weights[id(heaviest)].prose < _CORE_SHARE * weights[id(root)].prose
            or heaviest.name in (*_TEXT_BLOCKS, "ul", "ol")
            or (heaviest.name == "table" and not heaviest.find(("h1", "h2", "p")))
            or any(_continues(part, heaviest, weights) for part in others)
        ):
            break
        core = heaviest
    return core


def _continues(part: Tag, text: Tag, weights: Weights) -> bool:
    """Whether `part` belongs to the `text` beside it."""
    if part.name in (*_TEXT_BLOCKS, "tr") or _are_alike(part, text) or part.find("pre"):
        return True
    has_paragraphs = part.find("p") and not _is_mostly_links(weights[id(part)])
    return bool(has_paragraphs and (weights[id(text)].prose < _SHORT_ARTICLE or _is_main(part.parent)))


def _is_main(element: Tag | None) -> bool:
    return element is not None and (element.name == "main" or element.get("role") == "main")


def _remove_beside(core: Tag, article: Tag, around_title: set[int], weights: Weights) -> None:
    """Remove the lists of links that lie in the article's element but outside its text."""
    if core is article:
        return

    def is_links(element: Tag) -> bool:
        is_block = element.name in CONTAINERS or element.name == "ul"
        return is_block and id(element) not in around_text and _is_mostly_links(weights[id(element)])

    around_text = around_title | {id(parent) for parent in (core, *core.parents)}
    for element in outermost(article, lambda tag: tag is core or is_links(tag)):
        if element is not core:
            blank(element)


def _remove_before(heading: Tag, article: Tag, weights: Weights) -> None:
    """Remove what stands above the title, unless there is so much of it that it belongs to the text."""
    above = []
    for element in (heading, *heading.parents):
        if element is article:
            break
        above += [sibling for sibling in element.previous_siblings if isinstance(sibling, Tag)]
    if sum(weights[id(sibling)].prose for sibling in above) < weights[id(article)].prose / 5:
        for element in above:
            if element.name not in ("p", "pre", "figure", "blockquote") and not element.find("pre"):
                blank(element)
