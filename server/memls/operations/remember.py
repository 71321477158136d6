"""Keep one memory: add it, update the entry that holds it, or find that it is known."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, combinations, islice
from typing import Annotated, Literal

from memls.changes.content import append_prose, log_event, logged_path, scaffold
from memls.changes.draft import Draft
from memls.changes.index.listing import ensure_listed, set_row_summary
from memls.changes.wiki.new_page import create_entry
from memls.compare.closest import LiveTexts, Neighbour, closest
from memls.compare.conflict import Strength, conflict, least_shared
from memls.compare.similarity import terms, wording
from memls.compare.statements import read_statement
from memls.model.arguments import EVERYONE, PEOPLE, Argument
from memls.model.bases import BaseSpec
from memls.model.entry import Entry
from memls.model.errors import Refusal
from memls.model.layout import Layout
from memls.model.plan import Plan
from memls.model.records import Event, Note
from memls.model.remedy import Remedy
from memls.model.results import Result
from memls.operations.base.arguments import AllowPersonal, Body, Origin, SchemaNode, Title, Topic
from memls.operations.base.operation import Operation, check_privacy, live_entry, require_place_for_notes, unfit_layout
from memls.operations.base.prompts import (
    NODE,
    TOPIC,
    Answers,
    AskAboutEntry,
    AskEntry,
    AskListed,
    AskStore,
    AskText,
    Option,
    Prompt,
    has_any,
    is_usable,
)
from memls.operations.notes.naming import title_for
from memls.operations.notes.nodes import choose_node, create_from_template, routing_result
from memls.operations.notes.placement import existing_topic, keep_verbatim, place
from memls.operations.notes.revise import Revision, revise, says, sentences_to_choose_from, statements
from memls.operations.notes.shaping import has_lines, labelled, paragraphs, points, shaped, stated, summary_for
from memls.operations.supersede import supersede
from memls.operations.wiki.prose import supplied_prose
from memls.store.store import Store
from memls.text import paths
from memls.text.links import markdown_link
from memls.text.prose import as_typed, one_line, plain, shorten
from memls.trust.cascade import finish, refuse_withheld
from memls.trust.lineage import is_withheld

_MANY_FACTS = 3
_WORDS_SEARCHED = 3
_SAME_SUBJECT = 0.5
_NEEDS_RATIONALE = ("preference", "decision", "project", "feedback")
_ADD_AS_SOURCE = Remedy("add text as a source", command="ingest")
_NEAREST = 20
_MOST_NAMED = 3


@dataclass(frozen=True, kw_only=True)
class Remember(Operation):
    """Keep one memory. It is compared with what the store holds, and reported as ADD, UPDATE or NOOP."""

    name = "remember"
    title_in_menus = "Remember"
    callers = EVERYONE
    agent_help = (
        "Keep one memory, with its index row and log line. Reports ADD, UPDATE or NOOP and the closest entries."
    )
    opens_result = False
    repairs_links = True

    text: Annotated[
        str, Argument("One durable fact, preference or decision, in a sentence or two.", is_positional=True)
    ]
    type: Annotated[str, Argument("One of the store's types, such as fact or preference.")] = ""
    source: Origin = ""
    title: Title = ""
    tags: Annotated[tuple[str, ...], Argument("Its tags.", metavar="TAG,…")] = ()
    why: Annotated[str, Argument("The reason behind it.")] = ""
    how: Annotated[str, Argument("How to apply it.")] = ""
    confidence: Annotated[str, Argument("How sure it is: high, medium or low.", metavar="LEVEL")] = ""
    body: Body = ""
    topic: Topic = ""
    node: SchemaNode = ""
    update: Annotated[str, Argument("Edit this entry in place, and keep its earlier wording.", "entry")] = ""
    replaces: Annotated[str, Argument("In an update, the sentence that changes, or some of its words.")] = ""
    add: Annotated[bool, Argument("In an update, add the text and change no sentence.")] = False
    supersedes: Annotated[str, Argument("Retire this entry once the new one is written.", "entry")] = ""
    keep_raw: Annotated[bool, Argument("Also keep the input verbatim in _sources/.", callers=PEOPLE)] = False
    allow_personal: AllowPersonal = False
    standing: tuple[Entry, ...] = ()
    """The instruction files that always load, which the engine finds."""

    @classmethod
    def prompts(cls, answers: Answers) -> Iterator[Prompt]:
        is_new = not has_any(answers, "update", "supersedes")
        if is_new:
            refusal = Refusal("wrong-layout", "No store here takes a note that has no raw source.", _ADD_AS_SOURCE)
            yield AskStore(fits=lambda store: store.layout.takes_notes and not store.tracks_trust, otherwise=refusal)
        yield AskText("text", "What should be remembered?", takes_selection=True)
        if is_new:
            yield from (AskListed("type", "What kind of memory is it?", "types"), TOPIC, NODE)
        elif has_any(answers, "update"):
            yield AskEntry("update", "Which entry changes?", is_usable)
            if not has_any(answers, "add", "body"):
                options = partial(_sentence_options, str(answers.get("text", "")))
                yield AskAboutEntry("replaces", "Which sentence does it replace?", options)

    def plan(self, draft: Draft) -> Plan:
        name = draft.original.display
        prose = (self.text, self.title, self.why, self.how, self.body)
        labels = (self.source, self.type, self.confidence, self.topic, self.node, *self.tags)
        check_privacy(draft, paragraphs(*prose, *labels), self.allow_personal)
        self._check_request(draft)
        note = self._note(draft)
        nearest = closest(draft.original, f"{self.title}\n{self.text}")
        result: Result = {"closest": [{"path": path, "score": score} for path, score in nearest]}
        known = self._known(draft)
        path, is_new = (known, False) if known else self._write(draft, note, result)
        if not draft.steps():
            is_standing = any(path == entry.path for entry in self.standing) and path not in draft.original.files
            holder = (
                f"the standing instructions in {paths.relative(path, self.folder)} already say" if is_standing else ""
            )
            draft.note(f"NOOP: {holder or f'{name(path)} already says'} this.")
            return draft.plan("Remember nothing new", path, result | {"decision": "NOOP", "path": path})
        decision: Literal["ADD", "UPDATE"] = "ADD" if is_new else "UPDATE"
        draft.notes.insert(0, f"{decision}: {name(path)}{_tier(draft)}.")
        self._compare(draft, [match for match in nearest if match.path not in (path, self.supersedes)], is_new, result)
        if self.keep_raw:
            self._keep_raw(draft, path, note)
        ensure_listed(draft, path)
        if is_new and not (self.title and draft.original.layout.states_in_title):
            set_row_summary(draft, path, note.summary)
        if self.supersedes:
            supersede(draft, self.supersedes, path, "")
        self._log(draft, path, is_new)
        return finish(draft, f"Remember in {name(path)}", path, result | {"decision": decision, "path": path})

    def _compare(self, draft: Draft, others: list[Neighbour], is_new: bool, result: Result) -> None:
        """Say how the memory stands to what the store already holds."""
        name = draft.original.display
        if others:
            draft.note("Closest: " + ", ".join(f"{name(match.path)} ({match.score:.0%})" for match in others) + ".")
        opposing = [
            found
            for found in _opposing_notes(draft.original, self.text)
            if found[0] not in (self.update, self.supersedes)
        ]
        result["conflicts"] = [path for path, _ in opposing]
        for path, statement in opposing:
            remedy = Remedy("retire that entry", "supersedes", value=path) if is_new and not self.supersedes else None
            draft.note(f"This may conflict with {name(path)}, which says “{shorten(statement, 120)}”.", remedy)
        if is_new and not self.supersedes and others and others[0].score >= _SAME_SUBJECT:
            remedy = Remedy("change that entry", "update", value=others[0].path)
            draft.note(f"This may be an UPDATE of {name(others[0].path)}.", remedy)
            result["proposed"] = {"update": others[0].path}
        subjects = [] if has_lines(self.text) else [set(terms(point)) for point in points(self.text)]
        if len(subjects) >= _MANY_FACTS and all(a.isdisjoint(b) for a, b in combinations(subjects, 2)):
            draft.note(
                f"These look like {len(subjects)} separate facts. Each is easier to find and correct in its own note."
            )

    def _log(self, draft: Draft, path: str, is_new: bool) -> None:
        audit: dict[str, object] = {"op": "write", "added": int(is_new), "updated": int(not is_new), "deleted": 0}
        audit |= {"archived": 1} if self.supersedes else {}
        details = (("Created" if is_new else "Updated", logged_path(draft, path)),)
        log_event(draft, Event("remember", draft.entry(path).title, details, audit))

    def _check_request(self, draft: Draft) -> None:
        """Refuse arguments that conflict with each other or with the store's layout."""
        layout = draft.original.layout
        if not wording(self.text):
            raise Refusal("missing-argument", "There is nothing to remember. Give the memory as text.")
        if self.update and self.supersedes:
            raise Refusal(
                "invalid-argument", "A memory can update an entry or supersede one, but not both. Choose one."
            )
        if (self.replaces or self.add) and (not self.update or self.body or (self.replaces and self.add)):
            message = "`replaces` and `add` belong to an update without a body. Give one of them, with `update`."
            raise Refusal("invalid-argument", message)
        if self.node and not (draft.original.settings.base and draft.original.settings.base.nodes):
            raise Refusal(
                "wrong-layout",
                f"Only a base with schemas has nodes, and this is {layout.a_store}.",
                Remedy("choose a folder", argument="topic"),
            )
        if draft.original.tracks_trust:
            raise Refusal("wrong-layout", "Every article of this wiki rests on a raw source.", _ADD_AS_SOURCE)
        if not self.update:
            require_place_for_notes(layout)
        _check_choice(layout, "type", self.type)
        _check_choice(layout, "confidence", self.confidence)

    def _note(self, draft: Draft) -> Note:
        layout = draft.original.layout
        summary = summary_for(self.text)
        tags = tuple(dict.fromkeys(tag.strip() for written in self.tags for tag in written.split(",") if tag.strip()))
        return Note(
            title=one_line(self.title) or title_for(layout, summary),
            now=draft.now,
            summary=summary,
            type=self.type.lower() if "type" in layout.choices else self.type,
            source=layout.source_value(one_line(self.source) or "user-stated"),
            tags=tags,
            confidence=self.confidence.lower(),
        )

    def _known(self, draft: Draft) -> str | None:
        """The live entry that already holds every sentence, if the request brings nothing else."""
        store = draft.original
        sets_fields = any((self.type, self.tags, self.confidence, self.title, self.source))
        if self.node or self.supersedes or (self.update and sets_fields):
            return None
        entries = map(store.entry, [self.update] if self.update else self._possible_holders(store))
        live = sorted(
            (entry for entry in entries if entry.is_live or entry.is_memory_file), key=lambda e: not e.is_live
        )
        live += () if self.update else self.standing
        return next((entry.path for entry in live if self._is_said_by(entry) and not is_withheld(store, entry)), None)

    def _possible_holders(self, store: Store) -> list[str]:
        """The indexes, and the live entries that have the memory's longest words."""
        live = store.cached(LiveTexts)
        words = sorted(re.findall(r"[^\W\d_]+", summary_for(self.text)), key=len)[-_WORDS_SEARCHED:]
        return [*sorted(set(live.paths).intersection(*map(live.holding, words))), *store.indexes()]

    def _is_said_by(self, entry: Entry) -> bool:
        return not self.body and says(entry, self.text, self.why, self.how)

    def _write(self, draft: Draft, note: Note, result: Result) -> tuple[str, bool]:
        """Add or update the entry. Returns its path, and whether it is new."""
        if self.update:
            self._update(draft, note)
            return self.update, False
        base = draft.original.settings.base
        if base and base.nodes:
            return self._add_to_node(draft, base, note, result)
        return self._add(draft, note), True

    def _update(self, draft: Draft, note: Note) -> None:
        refuse_withheld(draft.store, live_entry(draft, self.update, "be updated"))
        body = supplied_prose(draft, self.body, self.update, self.folder)[1]
        given = note._replace(title=one_line(self.title), source=note.source if self.source else "", body=body)
        revise(draft, self.update, Revision(self.text, self.why, self.how, self.replaces, self.add), given)

    def _add_to_node(self, draft: Draft, base: BaseSpec, note: Note, result: Result) -> tuple[str, bool]:
        placed = choose_node(draft, base, self.node, f"{self.title} {self.text}")
        result |= routing_result(base, placed)
        draft.note(f"Base {base.name}, root {base.root}, node {placed.node.route}.")
        if is_new := not draft.exists(placed.path):
            create_from_template(draft, placed, self.title)
        entry = live_entry(draft, placed.path, "take more text")
        if not self._is_said_by(entry):
            prose = paragraphs(self._prose(draft, note, entry.path), self._source_line())
            append_prose(draft, entry.path, prose, "history")
        return entry.path, is_new

    def _add(self, draft: Draft, note: Note) -> str:
        layout = draft.original.layout
        topic = existing_topic(draft, self.topic)
        if self.supersedes and not topic:
            topic = paths.relative(self.supersedes, layout.pages).rpartition("/")[0]
        if not draft.original.documents():
            scaffold(draft, only=layout.essentials())
        path = place(draft, note, topic)
        field_names_source = note.source.lower() == self.source.lower()
        body = paragraphs(self._prose(draft, note, path), "" if field_names_source else self._source_line())
        create_entry(draft, path, note._replace(body=body))
        return path

    def _source_line(self) -> str:
        return f"Source: {as_typed(one_line(self.source))}" if self.source.strip() else ""

    def _prose(self, draft: Draft, note: Note, path: str) -> str:
        layout = draft.original.layout
        rationale = paragraphs(labelled("Why", self.why), labelled("How to apply", self.how))
        if self.body:
            body = supplied_prose(draft, self.body, path, self.folder)[1]
            return paragraphs(stated(layout, note, self.text), rationale, body)
        if (note.type or layout.default_type) in _NEEDS_RATIONALE and not self.why:
            draft.note("The note gives no reason, which helps an agent to apply it.", Remedy("add the reason", "why"))
        return paragraphs(shaped(layout, note, self.text), rationale)

    def _keep_raw(self, draft: Draft, path: str, note: Note) -> None:
        layout = draft.original.layout
        kept = None if layout.is_wiki else keep_verbatim(draft, note.title, paragraphs(self.text, self.body))
        if kept is None:
            raise unfit_layout(layout, "has no `_sources/`, so the input cannot be kept verbatim.")
        line = f"Kept verbatim: {markdown_link(paths.name(kept), kept, paths.parent(path))}"
        append_prose(draft, path, line, "history")


def _sentence_options(text: str, store: Store, entry: Entry) -> list[Option]:
    choices = [] if is_withheld(store, entry) else sentences_to_choose_from(store.layout, entry, text)
    addition = Option("None of these", "The text is added", {"replaces": "", "add": True})
    return [*map(Option, choices), addition] if choices else []


def _check_choice(layout: Layout, key: str, value: str) -> None:
    known = layout.choices.get(key, ())
    if value and known and not layout.open_choices and value.lower() not in known:
        raise Refusal(
            "invalid-argument", f"{value!r} is not a {key} in {layout.a_store}. Use one of {', '.join(known)}."
        )


def _tier(draft: Draft) -> str:
    store = draft.original
    return f", in {paths.name(store.root)} ({store.layout.tier})" if store.layout.tier else ""


def _opposing_notes(store: Store, text: str) -> list[tuple[str, str]]:
    """The path of each entry that `text` may contradict, with the sentence in question."""
    claims, live = [read_statement(plain(point)) for point in points(text)], store.cached(LiveTexts)
    holders = (path for claim in claims for path in live.holding_together(claim.terms, least_shared(len(claim.terms))))
    nearest = (match.path for match in closest(store, text, _NEAREST, floor=0))

    def is_opposed(words: str) -> bool:
        # Reading a statement takes several times as long as finding its terms.
        held = set(terms(words))
        near = (claim for claim in claims if len(claim.terms & held) >= 2)
        return any(conflict(claim, read_statement(words)).strength >= Strength.POSSIBLE for claim in near)

    def search() -> Iterator[tuple[str, str]]:
        for path in dict.fromkeys(chain(nearest, holders)):
            entry = store.entry(path)
            stated = [
                *(words for _, words in statements(entry)),
                entry.value("description", "summary"),
                entry.facts.title,
            ]
            other = next(filter(is_opposed, stated), None)
            if other and not entry.secrets and not is_withheld(store, entry):
                yield path, other

    return list(islice(search(), _MOST_NAMED))
