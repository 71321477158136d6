"""Save an answer that was drawn from a wiki as a new page of it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from memls.changes.content import log_event
from memls.changes.draft import Draft
from memls.changes.index import ensure_listed
from memls.model.arguments import EVERYONE, Argument
from memls.model.errors import Refusal
from memls.model.layout import heading_text
from memls.model.plan import Plan
from memls.model.records import Event, Note
from memls.model.remedy import Remedy
from memls.operations.arguments import Title, Topic
from memls.operations.operation import Operation, refuse_unsafe
from memls.operations.placement import existing_topic
from memls.operations.prompts import TOPIC, Answers, AskStore, AskText, Choose, Option, Prompt, TakeFromEditor
from memls.operations.prose import supplied_prose
from memls.store.entries import read_entry
from memls.store.resolve import resolved_links
from memls.syntax.fields import render_header
from memls.text import paths
from memls.text.links import source_link
from memls.text.prose import one_line, slugify
from memls.trust.cascade import finish, flag_for_review
from memls.trust.lineage import is_quarantined, source_chains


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

    @classmethod
    def prompts(cls, answers: Answers) -> Iterator[Prompt]:
        if "text" not in answers:
            here = Option("Selection", "Or the whole file, if nothing is selected")
            yield Choose("?from", "Where is the answer?", (here, Option("Clipboard")))
            yield TakeFromEditor("text", "", "selection" if answers.get("?from") == here.label else "clipboard")
        yield AskStore(fits=lambda store: store.layout.has_trust)
        yield AskText("title", "The answer's title")
        yield TOPIC

    def plan(self, draft: Draft) -> Plan:
        store, layout = draft.original, draft.original.layout
        if not layout.has_trust:
            raise Refusal(
                "wrong-layout",
                f"Only a wiki has saved answers, and this is {layout.a_store}.",
                Remedy("keep the answer here", command="remember"),
            )
        if not (title := one_line(self.title)):
            raise Refusal("missing-argument", "A saved answer needs a title.", Remedy("give one", argument="title"))
        refuse_unsafe(f"{title}\n\n{self.text}", "The answer")
        topic = existing_topic(draft, self.topic)
        cited = self._cited(draft, paths.join(layout.pages, topic, "_.md"))
        topics = Counter(paths.relative(path, layout.pages).rpartition("/")[0] for path in cited)
        path = draft.free_path(
            layout.path_for(slugify(title), Note(title, draft.now), topic or topics.most_common(1)[0][0])
        )
        sources = "; ".join(source_link(store.entry(each).title, each, paths.parent(path)) for each in cited)
        header = render_header({"sources": sources, "archived": draft.now.date()})
        draft.create(
            path, f"# {heading_text(title)}\n\n{header}\n{supplied_prose(draft, self.text, path, self.folder)[1]}\n"
        )
        for _, beneath in list(source_chains(draft.store, draft.entry(path))):
            for source in (source for source in beneath if is_quarantined(store, source)):
                flag_for_review(draft, path, source)
                draft.note(f"The answer rests on the quarantined {store.display(source)}, and is flagged for review.")
        ensure_listed(draft, path)
        log_event(draft, Event("query", f"Archived: {title}"))
        return finish(draft, f"Archive the answer as {store.display(path)}", path, {"path": path, "sources": cited})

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
