"""What an editor asks to correct a page: from which source, which section, and what that section says now."""

from collections.abc import Iterator
from typing import NamedTuple

from memls.changes.wiki.citing import pages_citing
from memls.changes.wiki.sections import CLOSING_SECTIONS, OPENING, PageSection, section_named, sections_of
from memls.compare.similarity import terms
from memls.model.entry import Entry
from memls.operations.base.prompts import (
    Answers,
    AskLongText,
    AskText,
    Choose,
    Option,
    Prompt,
    TakeFromEditor,
    is_usable,
    is_usable_source,
)
from memls.operations.wiki.articles import is_only_a_draft
from memls.operations.wiki.prose import without_links
from memls.safety.secrets import mask_secrets
from memls.store.store import Store
from memls.text.prose import one_line, plain, shorten

SOURCE_KINDS: dict[str, Prompt] = {
    "URL": AskText("sources", "The URL"),
    "File": TakeFromEditor("sources", "Files to ingest", "files"),
    "Selection": TakeFromEditor("text", "", "selection"),
    "Clipboard": TakeFromEditor("text", "", "clipboard"),
}
START_FROM = "?start"
"""The answer that holds the text from which the user starts to write."""
SOURCE_TEXT = "?source"
"""The answer that holds the text of a source that is not stored yet."""

_NEW_SECTION = Option("A new section", "Correct nothing, and add to the page")
_MOST_PARTS = 40
_EXCERPT = 160


class Correction(NamedTuple):
    page: Entry
    source: Entry
    """The source without secrets or hidden text. It need not be stored."""
    has_writer: bool


def takes_sources(store: Store, entry: Entry) -> bool:
    return store.layout.is_wiki and is_usable(store, entry) and not entry.is_saved_answer


def source_options(store: Store, page: Entry) -> list[Option]:
    """The ways to a new source, and the stored ones. Those that no page draws on yet come first, then the likest."""
    words = set(terms(page.body))

    def rank(source: Entry) -> tuple[bool, float]:
        is_used = any(not is_only_a_draft(store.entry(path), source) for path in pages_citing(store, source.path))
        return is_used, -_likeness(words, source.body)

    stored = sorted((entry for entry in store.entries() if is_usable_source(store, entry)), key=rank)
    # The selection would be a part of the page itself.
    return [Option(kind) for kind in SOURCE_KINDS if kind != "Selection"] + [
        Option(mask_secrets(source.title), store.display(source.path), {"sources": [source.path]}) for source in stored
    ]


def correction_prompts(correction: Correction, answers: Answers) -> Iterator[Prompt]:
    """The questions that lead to `section` and `body`. An empty body is left to the writer."""
    page, source, _ = correction
    if "section" not in answers:
        yield Choose("?section", "Which section does the source correct?", tuple(_section_options(correction)))
        yield AskText("section", "The heading of the new section")
    name = str(answers.get("section", ""))
    section = section_named(page, name)
    old = section.text_in(page) if section else ""
    subject = "the opening" if name == OPENING else f"“{name}”"
    if START_FROM not in answers:
        yield Choose("?wording", f"What should {subject} say?", tuple(_wording_options(correction, name, old)))
    start = str(answers.get(START_FROM, old))
    yield AskLongText("body", f"Write what {subject} should say", initial=start, beside=source.body.strip())


def _section_options(correction: Correction) -> Iterator[Option]:
    page = correction.page
    if correction.has_writer:
        sets = {"section": "", "body": "", "replace": True}
        yield Option("Let my writer find the sections", "It rewrites those that the source makes wrong", sets)
    for section in sections_of(page):
        if section.name.casefold().rstrip(":") not in CLOSING_SECTIONS:
            label = "The opening" if section.name == OPENING else mask_secrets(section.name)
            yield Option(label, _excerpt(section.text_in(page)), {"section": section.name})
    yield _NEW_SECTION


def _wording_options(correction: Correction, name: str, old: str) -> Iterator[Option]:
    source = correction.source
    yield Option("Write it myself", "Start from what it says now, with the source beside it" if old else "")
    if correction.has_writer:
        yield Option("Ask my writer", "It writes the section from the source", {"body": ""})
    words = set(terms(f"{name}\n{old}"))

    def rank(part: PageSection) -> tuple[bool, float]:
        return part.name.casefold() != name.casefold(), -_likeness(words, f"{part.name}\n{part.text_in(source)}")

    parts = sorted(sections_of(source), key=rank)[:_MOST_PARTS]
    texts = {
        "the source's opening" if part.name == OPENING else f"“{part.name}”": part.text_in(source) for part in parts
    }
    whole = source.text[source.prose_start :].strip()
    texts = {"the source's text": whole} if len(parts) < 2 else texts | {"the whole source": whole}
    for label, text in texts.items():
        # The source's links to its own site or folder would lead nowhere from the page.
        if taken := without_links(text, text, lambda link: "://" in link.target and not link.embed)[0].strip():
            yield Option(f"Take {label}", _excerpt(taken), {"body": taken})


def _likeness(words: set[str], text: str) -> float:
    own = set(terms(text))
    return len(words & own) / (len(words | own) or 1)


def _excerpt(text: str) -> str:
    return shorten(one_line(plain(mask_secrets(text)[: 4 * _EXCERPT])), _EXCERPT)
