"""Reduces a web page to its article, as Markdown."""

import re
from contextlib import suppress
from datetime import date
from typing import Any

from memls.model.errors import Refusal
from memls.model.source import Source
from memls.text.lines import BOM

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
_LINKED_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]*)"')
_DAY = re.compile(r"\s*(\d{4})[-/](\d\d?)[-/](\d\d?)(?!\d)")


def read_article(html: str, uri: str, base_url: str | None) -> Source:
    import trafilatura

    tree = trafilatura.load_html(html.removeprefix(BOM))
    if tree is not None:
        with suppress(ValueError):  # A malformed <base> leaves the links as they are written.
            tree.make_links_absolute(base_url or "", handle_failures="ignore")
        published = _published(tree)
        metadata = trafilatura.extract_metadata(tree, extensive=False)
        text = trafilatura.extract(
            tree,
            output_format="markdown",
            include_comments=False,
            include_formatting=True,
            include_links=True,
            include_tables=True,
        )
        if text and text.strip():
            return Source(text.rstrip() + "\n", uri, metadata.title, metadata.author, published)
    raise Refusal("unreadable", f"Found no article in {uri}. Paste the text or give a local file, then retry.")


def _published(tree: Any) -> str | None:
    """The date that the page declares.

    trafilatura is not asked, because it also takes one from the URL, the prose or a copyright line.
    """
    fields = {
        name.lower(): element.get("content") or element.get("datetime") or ""
        for element in reversed(tree.xpath("//meta | //*[@itemprop='datePublished']"))
        for name in (element.get("property"), element.get("name"), element.get("itemprop"))
        if name
    }
    linked_data = " ".join(tree.xpath("//script[@type='application/ld+json']/text()"))
    for value in (*_LINKED_DATE.findall(linked_data), *(fields.get(name, "") for name in _DATE_FIELDS)):
        if found := _DAY.match(value):
            with suppress(ValueError):
                return date(int(found[1]), int(found[2]), int(found[3])).isoformat()
    return None
