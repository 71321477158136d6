"""Keep a source with its provenance, sanitise it, and compile it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated

from memls.changes.content import append_prose, log_event, scaffold, set_fields, sibling_of
from memls.changes.draft import Draft
from memls.changes.index.listing import ensure_listed
from memls.changes.wiki.field_habits import as_text
from memls.changes.wiki.filing import raw_folder
from memls.changes.wiki.new_page import given_fields
from memls.compare.closest import closest
from memls.model.arguments import EVERYONE, PEOPLE, Argument, ForAgents
from memls.model.errors import Refusal
from memls.model.plan import Plan
from memls.model.records import Event, Note
from memls.model.remedy import Remedy
from memls.model.source import Prose, Source
from memls.operations.base.arguments import (
    Body,
    Fields,
    Harmless,
    Into,
    NoWriter,
    Replace,
    Reviewer,
    Revise,
    Revisions,
    SchemaNode,
    Section,
    Title,
    Topic,
)
from memls.operations.base.operation import Operation, live_entry, refuse_unsafe, require_place_for_notes, unfit_layout
from memls.operations.base.prompts import (
    NODE,
    TOPIC,
    Answers,
    AskFields,
    AskStore,
    Choose,
    Option,
    Prompt,
    has_any,
)
from memls.operations.compile import (
    Compiled,
    compile_and_revise,
    correction_title,
    keep_uncompiled,
    outcome,
    page_revisions,
    refuse_changed,
    require_prose,
)
from memls.operations.notes.nodes import choose_node, create_from_template
from memls.operations.notes.placement import existing_topic, keep_verbatim, place
from memls.operations.wiki.articles import Wishes
from memls.operations.wiki.drafts import draft_in, draft_prose, opening_sentence
from memls.operations.wiki.prose import checked_writer_prose, split_title, supplied_prose
from memls.operations.wiki.questions import SOURCE_KINDS
from memls.operations.wiki.raw_sources import (
    awaits_revision,
    flag_outdated,
    is_own_page,
    keep_raw,
    other_versions,
    stored_file,
    stored_text,
)
from memls.operations.wiki.vetting import accept_mentions, quarantine_if_suspect, way_out
from memls.rules.suspicious_instruction import warning_about
from memls.safety.hidden import find_hidden
from memls.safety.markers import find_markers
from memls.safety.secrets import find_secrets
from memls.store.store import Store
from memls.syntax.frontmatter import read_frontmatter
from memls.text import paths
from memls.text.dates import read_date
from memls.text.edits import Edit, apply_edits
from memls.text.lines import LineIndex, to_lf
from memls.text.links import markdown_link
from memls.text.prose import count_with_noun, list_first_few, one_line, shorten, without_controls
from memls.trust.cascade import finish

_TITLE_LENGTH = 200
_RAW_ONLY = Option("Keep only the source", "Write no page for it", {"topic": "", "raw_only": True})


@dataclass(frozen=True, kw_only=True)
class Ingest(Operation):
    """Keep each SOURCE (a file, a folder, a URL, or - for standard input) with its provenance, and compile it."""

    name = "ingest"
    title_in_menus = "Ingest URL, File, Selection or Clipboard"
    effect = "adds"
    callers = EVERYONE
    uses_network = True
    agent_help = (
        "Keep an outside source with its provenance, under a draft article. A suspect one is quarantined instead. "
        "Returns `raw`, the sanitised `source_text` and the `related` articles. Then write the real article, and pass "
        "it to `compile`; for each related article that the source affects, call `compile` with `into` and what to "
        "add, or with `replace` and the corrected sections. If you have read the source, `body`, `into` and `replace` "
        "do that here, in one step, and `revisions` corrects several pages at once."
    )

    sources: Annotated[
        tuple[str, ...],
        Argument(
            "Files, folders and URLs.",
            "source",
            is_positional=True,
            metavar="SOURCE...",
            for_agents=ForAgents("source", "A public URL, or a file inside the workspace.", is_single=True),
        ),
    ] = ()
    text: Annotated[str, Argument("The text itself, in place of a file or a URL.", "verbatim")] = ""
    origin: Annotated[str, Argument("Where the text comes from.")] = ""
    topic: Topic = ""
    title: Title = ""
    published: Annotated[str, Argument("The day on which it was published.", metavar="DATE")] = ""
    body: Body = ""
    into: Into = ""
    replace: Replace = False
    section: Section = ""
    revise: Revise = False
    revisions: Revisions = ()
    raw_only: Annotated[bool, Argument("Keep the source, and write no article or index row.")] = False
    fields: Fields = ()
    node: SchemaNode = ""
    redact: Annotated[bool, Argument("Replace secrets in the source instead of refusing it.", callers=PEOPLE)] = False
    collector: Annotated[
        str, Argument("Who collected it. Default: your login name.", metavar="NAME", callers=PEOPLE)
    ] = ""
    no_writer: NoWriter = False
    harmless: Harmless = False
    reviewer: Reviewer = ""
    fetched: tuple[Source, ...] = ()
    """What the engine read from `sources` and `text`."""
    folder_notes: tuple[str, ...] = ()
    """What the user should know about the folders, such as which files were left out."""
    written: Mapping[str, Prose] = field(default_factory=dict)
    """What a writer made of each source, by the source's text."""

    @classmethod
    def prompts(cls, answers: Answers) -> Iterator[Prompt]:
        if not has_any(answers, "sources", "text"):
            yield Choose("?from", "What is the source?", tuple(map(Option, SOURCE_KINDS)))
            yield SOURCE_KINDS.get(str(answers.get("?from")), SOURCE_KINDS["URL"])
        if "into" not in answers:
            topic = TOPIC if has_any(answers, "raw_only", "body") else replace(TOPIC, in_a_wiki=(_RAW_ONLY,))
            yield from (AskStore(fits=lambda store: store.layout.takes_notes), topic, NODE)
            if not answers.get("raw_only"):
                yield AskFields()

    def plan(self, draft: Draft) -> Plan:
        self._check_arguments()
        topic = existing_topic(draft, self.topic)
        layout = draft.original.layout
        require_place_for_notes(layout)
        if not draft.original.files:
            draft.note(f"This starts {layout.a_store} in {layout.root}.")
        if not draft.original.files or not all(map(draft.exists, layout.essentials())):
            scaffold(draft, only=layout.essentials() if draft.original.files else None)
        for note in self.folder_notes:
            draft.note(note)
        done = [
            self._into_wiki(draft, source, topic)
            if layout.is_wiki
            else self._as_note(draft, self._cleaned(draft, source), topic)
            for source in self.fetched
        ]
        for kept in (result.source for result in done if not result.quarantined and draft.exists(result.source)):
            if warning := warning_about(draft.store, draft.entry(kept)):
                draft.note(f"{draft.original.display(kept)} is suspicious. {warning}")
        what = draft.original.display(done[0].source) if len(done) == 1 else count_with_noun(len(done), "source")
        title = correction_title(draft, done[0], self.section) or f"Ingest {what}"
        return finish(draft, title, done[-1].article or done[-1].source, outcome(done))

    def _cleaned(self, draft: Draft, source: Source) -> Source:
        """The source with a title, an author, a date and LF line ends, and without secrets."""
        for note in source.notes:
            draft.note(note)
        text = _without_hidden_text(draft, source.uri, self._without_secrets(draft, source))
        heading, body = split_title(text)
        stated = {field.key: field.text for field in block.fields} if (block := read_frontmatter(body)) else {}
        title = _choose_title((self.title, source.title, stated.get("title"), heading), source, body)
        keeps_heading = (heading and one_line(title) != heading) or not body.strip()
        day = read_date(self.published or source.published or stated.get("published") or stated.get("date") or "")
        body = to_lf(text.removeprefix("\ufeff")).strip("\n") if keeps_heading else body
        title, author = shorten(one_line(title), _TITLE_LENGTH), source.author or stated.get("author")
        return replace(source, text=body + "\n", title=title, author=author, published=str(day) if day else None)

    def _without_secrets(self, draft: Draft, source: Source) -> str:
        """The source's text with its secrets redacted. Without `redact`, a secret is refused."""
        if not (secrets := find_secrets(source.text)):
            return source.text
        if not self.redact:
            line = LineIndex(source.text).line(secrets[0].start) + 1
            cause = f"Line {line} of {source.uri} holds what looks like a secret ({secrets[0].category})"
            raise Refusal("secret", f"{cause}.", Remedy("redact it and go on", argument="redact", is_switch=True))
        draft.note(f"Redacted {count_with_noun(len(secrets), 'secret')} from {source.uri}.")
        return apply_edits(source.text, (Edit(start, end, "[REDACTED]") for start, end, _ in secrets))

    def _check_arguments(self) -> None:
        if len(self.fetched) > 1 and (self.title or self.body or self.node):
            raise Refusal(
                "invalid-argument", "A title, a body or a node describes one source. Ingest the sources one at a time."
            )
        if self.published and self.published.lower() != "unknown" and not read_date(self.published):
            raise Refusal("invalid-argument", f"{self.published!r} is not one certain date. Write it as YYYY-MM-DD.")
        if self.raw_only and (
            self.body or self.into or self.replace or self.revise or self.revisions or self.fields or self.node
        ):
            raise Refusal("invalid-argument", "A source that is kept alone has no article. Leave out one or the other.")

    def _into_wiki(self, draft: Draft, given: Source, topic: str) -> Compiled:
        store, name = draft.store, draft.original.display
        if len(self.fetched) > 1 and is_own_page(draft.original, given.file):
            draft.note(f"Passed over {name(given.file)}, which is a page of the wiki itself.")
            return Compiled(given.file)
        source = given if (raw := stored_file(store, given)) else self._cleaned(draft, given)
        older: list[str] = []
        if raw := raw or stored_text(store, source):
            if raw != given.file or not self.into:
                draft.note(f"{source.uri} is already stored as {name(raw)}.")
            self._accept(draft, raw)
            if draft.entry(raw).facts.is_quarantined:
                draft.note(f"{name(raw)} is quarantined.", way_out(draft, raw))
                return Compiled(raw, quarantined=True)
            if self.raw_only or (not (self.body or self.into) and awaits_revision(store, raw)):
                return Compiled(raw)
            refuse_changed(draft, store.entry(raw))
        else:
            raw = keep_raw(draft, raw_folder(draft.original, topic, source.text, self.into), source, self.collector)
            self._accept(draft, raw)
            # Two passages that were pasted or saved from one address are no versions of each other.
            older = other_versions(draft.store, draft.entry(raw), bool(given.file) or given.text == self.text)
        if older:
            draft.note(f"{name(raw)} is a new version of {list_first_few([name(path) for path in older])}.")
        if quarantine_if_suspect(draft, raw):
            return Compiled(raw, quarantined=True)
        done = keep_uncompiled(draft, raw) if self.raw_only else self._compile(draft, raw, older, given, topic)
        flagged = tuple(flag_outdated(draft, raw, older))
        return done._replace(flagged=flagged, related=tuple(dict.fromkeys((*flagged, *done.related))))

    def _accept(self, draft: Draft, raw: str) -> None:
        if self.harmless:
            accept_mentions(draft, raw, self.reviewer)

    def _compile(self, draft: Draft, raw: str, older: list[str], given: Source, topic: str) -> Compiled:
        written = self.written.get(given.text)
        body = self.body or checked_writer_prose(draft, raw, written, self.into)
        require_prose(self.replace, self.revise, body, written)
        wishes = Wishes(body, self.into, self.replace, "", topic, given_fields(self.fields), self.folder, self.section)
        wanted = list(page_revisions(draft, raw, self.revisions, written, self.folder))
        return compile_and_revise(draft, raw, older, wishes, wanted)

    def _as_note(self, draft: Draft, source: Source, topic: str) -> Compiled:
        """Add a source as a note, in a layout without raw files. It has no quarantine, so unsafe text is refused."""
        store, layout = draft.store, draft.original.layout
        assert source.title
        if self.into or self.replace or self.revise or self.revisions or self.fields:
            raise unfit_layout(
                layout,
                "does not compile sources into articles.",
                Remedy("add to a note", argument="update", command="remember"),
            )
        refuse_unsafe(f"{source.title}\n\n{source.text}", f"{source.uri}, which only a wiki could quarantine,")
        refuse_unsafe(self.body, "The body")
        if known := _stored_as_note(store, source):
            draft.note(f"{source.uri} is already stored as {store.display(known)}.")
            return Compiled(known)
        if self.raw_only:
            return _kept_alone(draft, source)
        summary = "" if self.body else opening_sentence(source.text)
        note = Note(source.title, draft.now, summary, type=layout.source_type, source=layout.source_value(source.uri))
        base = store.settings.base
        placed = choose_node(draft, base, self.node, f"{source.title} {summary}") if base and base.nodes else None
        path = placed.path if placed else place(draft, note, topic)
        kept = keep_verbatim(draft, source.title, source.text, copy_of=source.file)
        origin = as_text(source.uri) + (
            f" ({markdown_link('kept verbatim', kept, paths.parent(path))})" if kept else ""
        )
        prose = supplied_prose(draft, self.body, path, self.folder)[1] or draft_prose(source.text)
        related = tuple(match.path for match in closest(draft.store, source.text))
        body = f"{prose}\n\nSource: {origin}"
        if placed is None:
            draft.create(path, layout.compose(path, note._replace(body=body), sibling_of(draft, path)))
        else:
            if not draft.exists(path):
                create_from_template(draft, placed, source.title)
                set_fields(draft, path, {"source": source.uri})
            live_entry(draft, path, "take in a source")
            append_prose(draft, path, body)
        ensure_listed(draft, path)
        log_event(draft, Event("ingest", source.title, audit={"op": "write", "added": 1}))
        return Compiled(kept or path, path, related=related)


def _stored_as_note(store: Store, source: Source) -> str | None:
    """The verbatim copy of the source or, in a layout that keeps none, the note with its address and draft."""
    for entry in store.entries():
        text = to_lf(entry.text)
        is_drafted = not store.layout.sources and as_text(source.uri) in text and draft_in(text, source.text)
        if is_drafted or (entry.role == "source" and source.text in text):
            return entry.path
    return None


def _kept_alone(draft: Draft, source: Source) -> Compiled:
    if (kept := keep_verbatim(draft, source.title or "", source.text, copy_of=source.file)) is None:
        raise unfit_layout(draft.original.layout, "has no folder for sources, so it keeps one only as a note.")
    log_event(draft, Event("ingest", source.title or "", audit={"op": "write", "added": 1}))
    return Compiled(kept)


def _without_hidden_text(draft: Draft, uri: str, text: str) -> str:
    """Remove hidden characters, unless the text has an injection marker, in which case they are evidence."""
    if not (hidden := find_hidden(text)) or find_markers(text):
        return text
    draft.note(f"Removed {count_with_noun(len(hidden), 'run')} of hidden characters from {uri}.")
    return apply_edits(text, (Edit(start, end, "") for start, end, _ in hidden))


def _choose_title(candidates: tuple[str | None, ...], source: Source, body: str) -> str:
    """The first candidate that has text, or else a title made from the file's name or a key sentence."""
    titles = (one_line(without_controls(title or "")) for title in candidates)
    return next(filter(None, titles), "") or one_line(_fallback_title(source, body)) or "Untitled"


def _fallback_title(source: Source, body: str) -> str:
    name = paths.name(source.uri.rstrip("/")).rpartition(".")[0]
    words = re.sub(r"[-_]+", " ", name) or shorten((opening_sentence(body) or "Untitled").rstrip("."), 60)
    return words[:1].upper() + words[1:]
