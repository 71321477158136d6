"""Gathering what the questions of a correction are about: the page, and the text of its source."""

from memls.engine.commands.ingesting import fetch
from memls.engine.dialogue import FetchProgress
from memls.ingest.sources import read_source
from memls.model.errors import Refusal
from memls.model.remedy import Remedy
from memls.operations.base.prompts import Answers
from memls.operations.correct_page import CorrectPage
from memls.operations.ingest import Ingest
from memls.operations.wiki.questions import SOURCE_TEXT, Correction
from memls.safety.screen import visible_text
from memls.store.entries import read_entry
from memls.store.store import Store
from memls.text import paths
from memls.text.lines import BOM, to_lf

_MOST_OFFERED = 200_000
"""In characters. The text goes to the editor and back with each question."""


def needs_source(command: str, answers: Answers) -> bool:
    is_open = answers.keys().isdisjoint((SOURCE_TEXT, "body"))
    return command == CorrectPage.name and is_open and bool(answers.get("sources"))


def with_source(answers: Answers, folder: str, progress: FetchProgress | None) -> dict[str, object]:
    """The answers, and the text of the source that they name. This touches no store, and may take long."""
    named = answers["sources"]
    request = Ingest(sources=tuple(map(str, named if isinstance(named, list) else [named])))
    first, *others = fetch(request, lambda written: read_source(written, folder), progress, folder).fetched
    if others:
        message = "A section is corrected from one source at a time."
        raise Refusal("invalid-argument", message, Remedy("choose one source", argument="sources"))
    return {**answers, SOURCE_TEXT: visible_text(first.text)[:_MOST_OFFERED]}


def correction_of(store: Store, page: str, raw: str | None, answers: Answers, has_writer: bool) -> Correction:
    text = store.text(raw) if raw else str(answers.get(SOURCE_TEXT) or answers.get("text", ""))
    place = raw or paths.join(store.layout.sources or store.root, "_.md")
    source = read_entry(store.layout, place, to_lf(visible_text(text).removeprefix(BOM))[:_MOST_OFFERED])
    return Correction(store.entry(page), source, has_writer and not answers.get("no_writer"))
