"""What the writer is told of a wiki: its conventions, and the pages that it may link."""

import re
from collections import Counter
from collections.abc import Iterator

from memls.changes.links import spell_name
from memls.changes.wiki.citing import uses_wikilinks
from memls.changes.wiki.form import form_in, models
from memls.changes.wiki.sections import CLOSING_SECTIONS
from memls.compare.closest import closest_in_words
from memls.model.entry import Entry
from memls.model.host import Unreadable
from memls.safety.screen import ordering_markers
from memls.store.store import Store
from memls.syntax.markdown import parse
from memls.text import paths
from memls.text.lines import to_lf
from memls.text.links import markdown_link
from memls.text.patterns import regex
from memls.text.prose import one_line, plain, shorten
from memls.trust.lineage import is_withheld

_SCHEMAS = ("schema.md", "conventions.md", "agents.md", "claude.md")
_ON_FORM = regex(
    r"convention|style|writing|page (?:format|structure|template|type)|linking|links|规范|约定|格式|规则", re.IGNORECASE
)
_MOST_CONVENTIONS = 4000
_LARGEST_SCHEMA = 200_000
_MOST_PAGES = 80
_LONGEST_TITLE = 100


def guide_to(store: Store, source: str, page: str | None) -> str:
    """The guide for writing `page` from `source`. It is empty for a wiki without pages or conventions."""
    pages = [entry for entry in models(store, "entry") if entry.path != page and not ordering_markers(entry.title)]
    folder = paths.parent(page) if page else store.layout.pages
    parts = {
        "Its own rules:": "\n\n".join(dict.fromkeys(_stated_rules(store)))[:_MOST_CONVENTIONS],
        "The sections that most pages like this one have:": "\n".join(_usual_sections(store, folder)),
        "Its pages, each as a link:": "\n".join(_links(store, pages, source)),
    }
    return "\n\n".join(f"{heading}\n{text}" for heading, text in parts.items() if text)


def _stated_rules(store: Store) -> Iterator[str]:
    """The sections on the form of pages, from the schema at the wiki's top. The rest of that file is not sent."""
    for folder in dict.fromkeys((store.layout.pages, store.root)):
        for name in sorted(name for name in store.host.listing(folder) if name.lower() in _SCHEMAS):
            document, end = parse(_schema_text(store, paths.join(folder, name))), 0
            for heading in document.headings:
                if heading.start >= end and heading.level > 1 and _ON_FORM.search(heading.text):
                    end = document.section(heading).end
                    if not ordering_markers(text := document.text[heading.start : end].strip()):
                        yield text


def _schema_text(store: Store, path: str) -> str:
    if store.host.link_out(path) or (path in store.files and is_withheld(store, store.entry(path))):
        return ""
    try:
        return to_lf(store.host.read(path, _LARGEST_SCHEMA))
    except Unreadable:
        return ""


def _usual_sections(store: Store, folder: str) -> Iterator[str]:
    neighbours = form_in(store, folder).neighbours
    headings = (dict.fromkeys(plain(h.text) for h in page.document.headings if h.level == 2) for page in neighbours)
    for heading, count in Counter(heading for own in headings for heading in own).items():
        # memls itself writes the citations.
        if count > max(1, len(neighbours) / 2) and heading.casefold() not in CLOSING_SECTIONS:
            yield from [] if ordering_markers(heading) else [f"## {heading}"]


def _links(store: Store, pages: list[Entry], source: str) -> Iterator[str]:
    """Links to the pages that are most like the source, as they are written from the wiki's folder of pages."""
    likeness = dict(closest_in_words(store, source, _MOST_PAGES, floor=0))
    origin, as_wikilink = paths.join(store.layout.pages, "_.md"), uses_wikilinks(pages)
    for page in sorted(pages, key=lambda page: -likeness.get(page.path, 0))[:_MOST_PAGES]:
        title = shorten(one_line(page.title), _LONGEST_TITLE)
        if as_wikilink:
            yield f"- [[{spell_name(store, origin, page.path)}]]: {title}"
        else:
            yield f"- {markdown_link(title, page.path, store.layout.pages)}"
