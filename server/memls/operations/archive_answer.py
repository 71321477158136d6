"""Save an answer that was drawn from a wiki as a new page of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from memls.changes.content import log_event, logged_page
from memls.changes.draft import Draft
from memls.changes.entry_paths import free_entry_path
from memls.changes.index.listing import ensure_listed
from memls.changes.index.row_update import date_rows
from memls.changes.links import spell_name
from memls.changes.wiki.citing import uses_wikilinks
from memls.changes.wiki.field_habits import FieldValue, purpose_of
from memls.changes.wiki.filing import topic_for_answer
from memls.changes.wiki.form import form_in, name_like
from memls.changes.wiki.new_page import NewPage, change_fields, create_page, given_fields, note_left_out
from memls.model.arguments import EVERYONE, Argument
from memls.model.errors import Refusal
from memls.model.layout import heading_text
from memls.model.plan import Plan
from memls.model.records import Event, Note
from memls.model.remedy import Remedy
from memls.model.results import OpenField, Result
from memls.operations.base.arguments import Fields, Title, Topic
from memls.operations.base.operation import Operation, refuse_unsafe
from memls.operations.base.prompts import (
    TOPIC,
    Answers,
    AskFields,
    AskStore,
    AskText,
    Choose,
    Option,
    Prompt,
    TakeFromEditor,
)
from memls.operations.notes.placement import existing_topic
from memls.operations.wiki.drafts import opening_sentence
from memls.operations.wiki.prose import supplied_prose
from memls.store.entries import read_entry
from memls.store.links.resolve import resolved_links
from memls.syntax.fields import render_header
from memls.text import paths
from memls.text.links import encode_path, source_link
from memls.text.prose import one_line
from memls.trust.cascade import finish, flag_for_review
from memls.trust.lineage import is_quarantined, source_chains

_KEEP_AS_NOTE = Remedy("keep the answer here", command="remember")


@dataclass(frozen=True, kw_only=True)
class ArchiveAnswer(Operation):
    """Save the answer in FILE (- for standard input) as a new page of a wiki. It must link the articles it draws on."""

    name = "archive-answer"
    title_in_menus = "Archive an Answer"
    effect = "adds"
    callers = EVERYONE
    agent_help = "Save an answer as a new page of a wiki. Use it only when the user asks to keep the answer."
    words = ("title",)

    text: Annotated[
        str, Argument("The answer in Markdown, linking the articles that it draws on.", "markdown", is_positional=True)
    ]
    title: Title
    topic: Topic = ""
    fields: Fields = ()

    @classmethod
    def prompts(cls, answers: Answers) -> Iterator[Prompt]:
        refusal = Refusal("wrong-layout", "Only a wiki has saved answers, and there is none here.", _KEEP_AS_NOTE)
        yield AskStore(fits=lambda store: store.layout.is_wiki, otherwise=refusal)
        if "text" not in answers:
            here = Option("Selection", "Or the whole file, if nothing is selected")
            yield Choose("?from", "Where is the answer?", (here, Option("Clipboard")))
            yield TakeFromEditor("text", "", "selection" if answers.get("?from") == here.label else "clipboard")
        yield AskText("title", "The answer's title")
        yield from (TOPIC, AskFields(is_answer=True))

    def plan(self, draft: Draft) -> Plan:
        store, layout = draft.original, draft.original.layout
        if not layout.is_wiki:
            raise Refusal(
                "wrong-layout", f"Only a wiki has saved answers, and this is {layout.a_store}.", _KEEP_AS_NOTE
            )
        if not (title := one_line(self.title)):
            raise Refusal(
                "missing-argument", "A saved answer needs a title.", Remedy("give the title", argument="title")
            )
        refuse_unsafe("\n\n".join((title, self.text, *self.fields)), "The answer")
        topic = existing_topic(draft, self.topic)
        cited = self._cited(draft, paths.join(layout.pages, topic, "_.md"))
        folder = paths.join(layout.pages, topic or topic_for_answer(store, cited))
        path, left_out = self._create(draft, folder, title, cited)
        note_left_out(draft, left_out)
        for _, beneath in list(source_chains(draft.store, draft.entry(path))):
            for source in (source for source in beneath if is_quarantined(store, source)):
                flag_for_review(draft, path, source)
                draft.note(f"The answer rests on the quarantined {store.display(source)}, and is flagged for review.")
        ensure_listed(draft, path)
        date_rows(draft, path)
        log_event(draft, Event("query", f"Archived: {title}", pages=(logged_page(draft, path),)))
        result: Result = {"path": path, "sources": cited}
        if left_out:
            result["left_out"] = left_out
        return finish(draft, f"Archive the answer as {store.display(path)}", path, result)

    def _create(self, draft: Draft, folder: str, title: str, cited: list[str]) -> tuple[str, list[OpenField]]:
        """Create the page. In any form it has `sources` and `archived`, by which a later change finds it."""
        store, today = draft.original, draft.now.date()
        form = form_in(store, folder, is_answer=True)
        name = name_like(() if store.layout.demands_trust else form.neighbours, title, str(today))
        path = free_entry_path(draft, paths.join(folder, name))
        prose, given = supplied_prose(draft, self.text, path, self.folder)[1], given_fields(self.fields)
        if "sources" in given:
            raise Refusal("invalid-argument", "An answer's sources are the articles that it links. Link them there.")
        if form.style != "yaml":
            sources = "; ".join(source_link(store.entry(page).title, page, folder) for page in cited)
            header = render_header({"sources": sources, "archived": today})
            draft.create(path, f"# {heading_text(title)}\n\n{header}\n{prose}\n")
            change_fields(draft, path, given)
            return path, []
        if uses_wikilinks(form.neighbours):
            listed = [f"[[{spell_name(store, path, page)}]]" for page in cited]
        else:
            listed = [encode_path(paths.relative(page, folder)) for page in cited]
        # An answer has no author or address of its own, and opens in its own way.
        habits = tuple(habit for habit in form.habits if purpose_of(habit) not in ("address", "author", "published"))
        note = Note(title, draft.now, opening_sentence(prose), prose)
        settled: dict[str, FieldValue] = {**given, "sources": listed, "archived": today}
        return path, create_page(draft, path, form._replace(habits=habits, opening=""), NewPage(note, settled))

    def _cited(self, draft: Draft, place: str) -> list[str]:
        store = draft.original
        answer = read_entry(store.layout, place, supplied_prose(draft, self.text, place, self.folder)[1])
        linked = dict.fromkeys(found.path for _, found in resolved_links(store, answer))
        cited = [path for path in linked if path and (facts := store.facts(path)) and facts.role == "entry"]
        if not cited:
            raise Refusal(
                "wrong-state", "The answer cites no article of this wiki. Link the articles that it draws on."
            )
        if quarantined := next((path for path in cited if is_quarantined(store, path)), None):
            raise Refusal(
                "quarantined",
                f"The answer cites {store.display(quarantined)}, which is quarantined. Remove what came from it.",
            )
        return cited
