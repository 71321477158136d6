"""What a web page declares about itself: its title, author and date."""

import json
from contextlib import suppress
from datetime import date

from bs4 import Tag

from memls.ingest.html_tree import attribute
from memls.text.patterns import regex
from memls.text.prose import one_line

_DATE_FIELDS = (
    "article:published_time",
    "datepublished",
    "citation_publication_date",
    "citation_date",
    "dcterms.issued",
    "dc.date.issued",
    "dc.date",
    "pubdate",
    "date",
)
_AUTHOR_FIELDS = ("author", "citation_author", "dc.creator", "dcterms.creator", "article:author", "parsely-author")
_TITLE_FIELDS = ("citation_title", "og:title", "twitter:title")
_LINKED_DATE = regex(r'"datePublished"\s*:\s*"([^"]*)"')
_LINKED_AUTHOR = regex(r'"author"\s*:[\s\[]*(?:\{[^{}]{0,500}?"name"\s*:\s*)?("(?:[^"\\]|\\.){1,200}")')
_DAY = regex(r"\s*(\d{4})[-/](\d\d?)[-/](\d\d?)(?!\d)")
_LONGEST_NAME = 100


def titles(page: Tag) -> list[str]:
    """The declared titles, best first. They often include the name of the site."""
    fields = _fields(page)
    element = page.select_one("title:not(svg title)")
    declared = (*(fields.get(name, "") for name in _TITLE_FIELDS), element.get_text() if element else "")
    return [one_line(title) for title in declared if title.strip()]


def author(page: Tag) -> str | None:
    fields = _fields(page)
    found = [fields.get(name, "") for name in _AUTHOR_FIELDS]
    if linked := _LINKED_AUTHOR.search(_linked_data(page)):
        with suppress(ValueError):
            found.append(json.loads(linked[1]).encode(errors="replace").decode())
    if byline := page.select_one("[rel~=author], [itemprop~=author] [itemprop=name]"):
        found.append(byline.get_text())
    return next((name for name in map(one_line, found) if 0 < len(name) <= _LONGEST_NAME and "://" not in name), None)


def published(page: Tag) -> str | None:
    """The declared date. One in the address, the prose or a copyright line is too often the date of something else."""
    fields = _fields(page)
    for value in (*_LINKED_DATE.findall(_linked_data(page)), *(fields.get(name, "") for name in _DATE_FIELDS)):
        if found := _DAY.match(value):
            with suppress(ValueError):
                return date(int(found[1]), int(found[2]), int(found[3])).isoformat()
    return None


def _fields(page: Tag) -> dict[str, str]:
    elements = [tag for tag in page.find_all() if tag.name == "meta" or tag.get("itemprop") == "datePublished"]
    return {
        attribute(element, key).lower(): attribute(element, "content") or attribute(element, "datetime")
        for element in reversed(elements)
        for key in ("property", "name", "itemprop")
    }


def _linked_data(page: Tag) -> str:
    return " ".join(script.string or "" for script in page.find_all("script", type="application/ld+json"))
