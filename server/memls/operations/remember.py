"""Keep one memory: add it, update the entry that holds it, or find that it is known."""

import re
from dataclasses import dataclass, replace

from memls.changes.content import log_event, logged_path, paragraph_at, sibling_of, writable_end
from memls.changes.draft import Draft
from memls.changes.index import ensure_listed
from memls.changes.trust import finish
from memls.model.entry import Entry
from memls.model.errors import Refusal
from memls.model.plan import Plan
from memls.model.records import Event, Note
from memls.operations.nodes import choose_node, materialise, reported
from memls.operations.operation import Operation, live_entry
from memls.operations.placement import existing_topic, keep_verbatim, place
from memls.operations.privacy import check_privacy
from memls.operations.prose import supplied
from memls.operations.revise import revise, statements
from memls.operations.supersede import supersede
from memls.store.similarity import closest, wording
from memls.text import paths
from memls.text.links import markdown_link
from memls.text.prose import literal, literal_block, one_line, sentences, shorten

_TITLE_LENGTH = 100
_SAME_SUBJECT = 0.5
_NEEDS_RATIONALE = ("preference", "decision", "project", "feedback")


@dataclass(frozen=True, kw_only=True)
class Remember(Operation):
    name = "remember"
    entry_fields = ("update", "supersedes")
    repairs_links = True

    text: str
    type: str = ""
    source: str = ""
    title: str = ""
    tags: tuple[str, ...] = ()
    why: str = ""
    how: str = ""
    confidence: str = ""
    body: str = ""
    topic: str = ""
    node: str = ""
    update: str = ""
    supersedes: str = ""
    keep_raw: bool = False
    allow_personal: bool = False
    folder: str = ""

    def plan(self, draft: Draft) -> Plan:
        store, name = draft.original, draft.original.display
        everything = (
            self.text,
            self.title,
            self.why,
            self.how,
            self.body,
            self.source,
            self.type,
            self.topic,
            self.node,
        )
        check_privacy(draft, "\n\n".join((*everything, *self.tags)), self.allow_personal)
        note = self._note(draft)
        nearest = closest(store, f"{self.title}\n{self.text}")
        result: dict[str, object] = {"closest": [match._asdict() for match in nearest]}
        if known := self._known(draft):
            draft.note(f"NOOP: {name(known)} already says this.")
            return draft.plan("Remember nothing new", known, result | {"decision": "NOOP", "path": known})
        path, is_new = self._write(draft, note, result)
        decision = "ADD" if is_new else "UPDATE"
        draft.notes.insert(0, f"{decision}: {name(path)}.")
        others = [match for match in nearest if match.path not in (path, self.supersedes)]
        if others:
            draft.note("Closest: " + ", ".join(f"{name(match.path)} ({match.score:.0%})" for match in others) + ".")
        if is_new and not self.supersedes and others and others[0].score >= _SAME_SUBJECT:
            draft.note(f"This may be an UPDATE of {name(others[0].path)}: see --update and --supersedes.")
            result["proposed"] = {"update": others[0].path}
        if self.keep_raw:
            self._keep_raw(draft, path, note)
        ensure_listed(draft, path)
        if self.supersedes and self.supersedes != path:
            supersede(draft, self.supersedes, path, "")
        audit: dict[str, object] = {"op": "write", "added": int(is_new), "updated": int(not is_new), "deleted": 0}
        audit |= {"archived": 1} if self.supersedes else {}
        details = (("Created" if is_new else "Updated", logged_path(draft, path)),)
        log_event(draft, Event("remember", draft.entry(path).title, details, audit))
        return finish(draft, f"Remember in {name(path)}", path, result | {"decision": decision, "path": path})

    def _note(self, draft: Draft) -> Note:
        layout = draft.original.layout
        if not wording(self.text):
            raise Refusal("There is nothing to remember. Give the memory as text.")
        if self.update and self.supersedes:
            raise Refusal("--update edits an entry and --supersedes replaces it. Choose one.")
        if self.node and not (draft.original.settings.base and draft.original.settings.base.nodes):
            raise Refusal(f"--node is for a base with schemas, and this is a {layout.name} store. Use --topic.")
        if layout.has_trust and draft.original.tracks_trust and not self.update:
            raise Refusal("Every article of this wiki rests on a raw source. Use `memls ingest -` to add text.")
        for key, value in (("type", self.type), ("confidence", self.confidence)):
            known = layout.choices.get(key, ())
            if value and known and not layout.open_choices and value.lower() not in known:
                raise Refusal(f"{value!r} is not a {key} in a {layout.name} store. Use one of {', '.join(known)}.")
        summary = sentences(one_line(self.text))[0]
        tags = tuple(dict.fromkeys(tag.strip() for written in self.tags for tag in written.split(",") if tag.strip()))
        return Note(
            title=one_line(self.title) or shorten(summary.removesuffix("."), _TITLE_LENGTH),
            now=draft.now,
            summary=summary,
            type=self.type.lower() if "type" in layout.choices else self.type,
            source=layout.source_value(self.source or "user-stated"),
            tags=tags,
            confidence=self.confidence.lower(),
        )

    def _known(self, draft: Draft) -> str | None:
        """The live entry that already holds every sentence, if the request brings nothing else."""
        store = draft.original
        if (
            self.node
            or self.supersedes
            or self.body
            or (self.update and (self.type or self.tags or self.confidence or self.title))
        ):
            return None
        wanted = {wording(s) for text in (self.text, self.why, self.how) for s in sentences(one_line(text))}
        entries = [store.entry(self.update)] if self.update else store.entries()
        live = (entry for entry in entries if entry.is_live and entry.facts.trust != "quarantined")
        return next((entry.path for entry in live if wanted <= _said(entry)), None)

    def _write(self, draft: Draft, note: Note, result: dict[str, object]) -> tuple[str, bool]:
        layout, base = draft.original.layout, draft.original.settings.base
        if self.update:
            live_entry(draft, self.update, "be updated")
            body = supplied(draft, self.body, self.update, self.folder)[1]
            given = replace(note, title=one_line(self.title), source=note.source if self.source else "", body=body)
            revise(draft, self.update, self.text, given, self.why, self.how)
            return self.update, False
        if base and base.nodes:
            placed = choose_node(draft, base, self.node, f"{self.title} {self.text}")
            result |= reported(base, placed)
            draft.note(f"Base {base.name}, root {base.root}, node {placed.node.route}.")
            if is_new := not draft.exists(placed.path):
                materialise(draft, placed, self.title)
            entry = live_entry(draft, placed.path, "take more text")
            if not {wording(sentence) for sentence in sentences(one_line(self.text))} <= _said(entry) or self.body:
                prose = self._prose(draft, note, placed.path) + (
                    f"\n\nSource: {literal(self.source)}" if self.source else ""
                )
                draft.edit(placed.path, [paragraph_at(entry.document, writable_end(entry.document), prose)])
            return placed.path, is_new
        topic = existing_topic(draft, self.topic)
        if self.supersedes and not topic:
            topic = paths.relative(self.supersedes, layout.pages).rpartition("/")[0]
        path = place(draft, note, topic)
        origin = (
            f"\n\nSource: {literal(self.source)}"
            if self.source and note.source != self.source.lower() != note.source.lower()
            else ""
        )
        draft.create(
            path,
            layout.compose(path, replace(note, body=self._prose(draft, note, path) + origin), sibling_of(draft, path)),
        )
        return path, True

    def _prose(self, draft: Draft, note: Note, path: str) -> str:
        """The body in the shape of its type."""
        layout = draft.original.layout
        kind = note.type or layout.default_type
        lines = [re.sub(r"^\s*(?:[-*]|\d+[.)])\s+", "", line) for line in self.text.splitlines() if line.strip()]
        is_list = len(lines) > 1 and bool(re.search(r"(?m)^\s*(?:[-*]|\d+[.)])\s", self.text))
        first, *rest = map(literal_block, lines if is_list else sentences(one_line(self.text)))
        in_title = layout.states_in_title and wording(note.title) == wording(note.summary)
        if kind in ("procedure", "procedural") and not self.body:
            has_lead = first.endswith(":")
            steps = rest if has_lead else [first, *rest]
            parts = [first if has_lead else "", "\n".join(f"{n}. {step}" for n, step in enumerate(steps, 1))]
        elif kind in layout.fact_types and not self.body:
            parts = [first if rest else "", "## Facts\n\n" + "\n".join(f"- {fact}" for fact in rest or [first])]
        elif is_list:
            parts = ["\n".join(f"- {item}" for item in (first, *rest))]
        else:
            parts = [literal_block(self.text) if rest or not in_title else ""]
        rationale = [
            f"**{label}:** {literal(text)}" for label, text in (("Why", self.why), ("How to apply", self.how)) if text
        ]
        if kind in _NEEDS_RATIONALE and not self.why and not self.body:
            draft.note(f"A {kind} is easier to apply with its reason: see --why and --how.")
        return "\n\n".join(filter(None, (*parts, *rationale, supplied(draft, self.body, path, self.folder)[1])))

    def _keep_raw(self, draft: Draft, path: str, note: Note) -> None:
        layout = draft.original.layout
        kept = (
            None
            if layout.has_trust
            else keep_verbatim(draft, note.title, "\n\n".join(filter(None, (self.text, self.body))))
        )
        if kept is None:
            raise Refusal(f"A {layout.name} store has no `_sources/` for verbatim input. Leave out --keep-raw.")
        document = draft.entry(path).document
        line = f"Kept verbatim: {markdown_link(paths.name(kept), kept, paths.parent(path))}"
        draft.edit(path, [paragraph_at(document, writable_end(document, "history"), line)])


def _said(entry: Entry) -> set[str]:
    stated = [
        entry.facts.title,
        entry.value("description", "summary"),
        *(words for _, words in statements(entry, True)),
    ]
    return {wording(sentence) for text in stated for sentence in sentences(text)}
