"""Reduces a web page to its article, as Markdown."""

import re
import warnings
from contextlib import suppress
from urllib.parse import urljoin

import webencodings
from bs4 import BeautifulSoup, Tag, UnusualUsageWarning
from bs4.dammit import EncodingDetector

from memls.ingest import html_metadata
from memls.ingest.decoding import decode
from memls.ingest.html_article import find_article, remove_invisible
from memls.ingest.html_code import gather_code
from memls.ingest.html_formulas import gather_formulas
from memls.ingest.html_markdown import ArticleConverter
from memls.ingest.html_marks import strike_out, write_ticks
from memls.ingest.html_styles import styled_elements
from memls.ingest.html_tables import unfold_tables
from memls.ingest.html_tree import attribute, weigh, word_count
from memls.model.errors import Refusal
from memls.model.layout import heading_text
from memls.model.source import Source
from memls.text.lines import to_lf
from memls.text.patterns import regex
from memls.text.prose import count_with_noun

_MEDIA = ("svg", "canvas", "video", "audio", "iframe", "object", "embed")
_PLACEHOLDER = regex(r"javascript|redirect|loading", re.IGNORECASE)
_SHORT_TEXT = 150


def read_article(data: bytes, charset: str | None, uri: str, base_url: str = "") -> Source:
    """`charset` is the encoding that the server named, if it named one."""
    html, fault = decode(data, charset if webencodings.lookup(charset or "") else _own_charset(data), uri)
    notes = [f"{fault}, so some characters may be wrong."] if fault else []
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        # Spacing is kept everywhere, because code is not always in a <pre>.
        page = BeautifulSoup(to_lf(html), "lxml", preserve_whitespace_tags={"html"})
    try:
        return _read(page, uri, base_url, notes)
    except RecursionError:
        raise Refusal("unreadable", f"{uri} is nested too deeply to read. Paste its text, then retry.") from None


def _own_charset(data: bytes) -> str | None:
    charset = EncodingDetector.find_declared_encoding(data, is_html=True)
    # A page that is really UTF-16 could not have been read so far.
    return "utf-8" if charset and charset.startswith("utf-16") else charset


def _read(page: BeautifulSoup, uri: str, base_url: str, notes: list[str]) -> Source:
    author, published, titles = html_metadata.author(page), html_metadata.published(page), html_metadata.titles(page)
    if base := page.find("base", href=True):
        with suppress(ValueError):  # A malformed <base> leaves the links as they are written.
            base_url = urljoin(base_url, attribute(base, "href"))
    write_ticks(page)
    styled = styled_elements(page)
    gather_formulas(page)
    hidden = remove_invisible(page, styled.hidden)
    strike_out(page, styled.struck)
    gather_code(page)
    words, images = word_count(page), len(page.find_all("img"))
    article, title = find_article(page, titles)
    if not _has_content(article):
        raise Refusal(
            "unreadable",
            f"Found no article in {uri}: it has only links, or text that a script would load. "
            "Give the page that holds the text, or paste it, then retry.",
        )
    words, images = words - word_count(article) - len(title.split()), images - len(article.find_all("img"))
    if around := _amounts((words, "word"), (images, "image")):
        notes.append(f"Left out {around} of {uri} as navigation or other matter around the article.")
    if hidden:
        notes.append(f"Left out {count_with_noun(hidden, 'word')} that {uri} does not display.")
    media = [element.extract() for element in article.find_all(_MEDIA) if not element.find_parent(_MEDIA)]
    unfold_tables(page, article)
    converter = ArticleConverter(base_url)
    text = converter.markdown(article)
    if lost := len(media) + converter.lost_images:
        notes.append(
            f"Left out {count_with_noun(lost, 'embedded image or video', 'embedded images or videos')} of {uri}."
        )
    # Ingest writes the title itself, and would not know an escaped heading for the same one.
    heading = f"# {title}\n\n" if title and heading_text(title) == title else ""
    return Source(f"{heading}{text}\n", uri, title or None, author, published, notes=tuple(notes))


def _has_content(article: Tag) -> bool:
    weight = weigh(article)[id(article)]
    if article.find("pre"):
        return True
    if weight.prose >= _SHORT_TEXT:
        return weight.prose > weight.links / 10
    return weight.prose > weight.links and not _PLACEHOLDER.search(article.get_text())


def _amounts(*amounts: tuple[int, str]) -> str:
    return " and ".join(count_with_noun(number, noun) for number, noun in amounts if number > 0)
