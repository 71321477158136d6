"""An editor's way to revise a page: an ingest that starts from the page, and asks for one section's new text."""

from collections.abc import Iterator
from dataclasses import dataclass

from memls.model.entry import Entry
from memls.operations.base.arguments import Replace
from memls.operations.base.operation import CodeAction
from memls.operations.base.prompts import Answers, AskAboutEntry, AskCorrection, AskEntry, Prompt, has_any
from memls.operations.ingest import Ingest
from memls.operations.wiki.questions import SOURCE_KINDS, source_options, takes_sources
from memls.store.store import Store


@dataclass(frozen=True, kw_only=True)
class CorrectPage(Ingest):
    """Replace a section of a wiki's page with what a new or stored source says, and cite that source."""

    name = "correct-page"
    title_in_menus = "Correct a Wiki Page from a Source"
    callers = ("editor",)
    words = ("into", "sources")

    replace: Replace = True

    @classmethod
    def prompts(cls, answers: Answers) -> Iterator[Prompt]:
        yield AskEntry("into", "Which page is wrong?", takes_sources)
        if not has_any(answers, "sources", "text"):
            yield AskAboutEntry("?from", "Which source corrects it?", source_options)
            yield SOURCE_KINDS.get(str(answers.get("?from")), SOURCE_KINDS["URL"])
        yield AskCorrection()

    @classmethod
    def code_action(cls, store: Store, entry: Entry) -> CodeAction | None:
        is_page = takes_sources(store, entry)
        return CodeAction("Correct this page from a source…", {"into": entry.path}) if is_page else None
