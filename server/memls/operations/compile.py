"""The second half of ingest: a raw source becomes an article, or joins one."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Annotated, NamedTuple

from memls.changes.content import log_event, logged_path, paragraph_at, set_fields, sibling_of, writable_end
from memls.changes.draft import Draft
from memls.changes.index import ensure_listed, refresh_dates, refresh_summary
from memls.model.arguments import EVERYONE, Argument
from memls.model.entry import Entry
from memls.model.errors import Refusal
from memls.model.layout import heading_text
from memls.model.plan import Plan
from memls.model.records import Event, Note
from memls.model.remedy import RELEASE, Remedy
from memls.model.results import CompiledSource, Result
from memls.model.source import Prose
from memls.operations.arguments import Body, Into, NoWriter, Title
from memls.operations.drafts import draft_prose
from memls.operations.operation import Operation, live_entry, refuse_unsafe, require_trust
from memls.operations.prompts import (
    Answers,
    AskEntry,
    AskText,
    Choose,
    Option,
    Prompt,
    has_any,
    is_usable,
    is_usable_source,
)
from memls.operations.prose import checked_writer_prose, supplied_prose
from memls.safety.markers import WEAK_PHRASES, find_markers, orders_reader
from memls.store.entries import has_changed
from memls.store.resolve import sources_of
from memls.store.similarity import closest
from memls.store.store import Store
from memls.syntax.fields import Added, Value
from memls.text import paths
from memls.text.edits import Edit
from memls.text.links import source_link
from memls.text.prose import literal, plain, slugify, some
from memls.trust.cascade import downgrade, finish, marker_phrases, quarantine
from memls.trust.lineage import SOURCE_DIGESTS, source_digests


class Compiled(NamedTuple):
    source: str
    article: str | None = None
    quarantined: bool = False
    related: tuple[str, ...] = ()
    """Other articles that the source probably touches."""


@dataclass(frozen=True, kw_only=True)
class Compile(Operation):
    """Turn the raw source RAW into an article."""

    name = "compile"
    title_in_menus = "Compile Raw Source"
    effect = "adds"
    callers = EVERYONE
    agent_help = (
        "Put your prose in place of a source's draft article, or add it to another article. It stays unverified."
    )

    raw: Annotated[str, Argument("The raw source, as ingest named it.", "entry", is_positional=True)]
    body: Body = ""
    into: Into = ""
    title: Title = ""
    no_writer: NoWriter = False
    written: Mapping[str, Prose] = field(default_factory=dict)
    """What a writer made of the source, by its path."""

    @classmethod
    def prompts(cls, answers: Answers) -> Iterator[Prompt]:
        yield AskEntry("raw", "Which source should be compiled?", is_usable_source)
        if not has_any(answers, "into", "title", "body"):
            existing = Option("An existing article")
            yield Choose("?where", "Where does it go?", (Option("A new article"), existing))
            if answers.get("?where") == existing.label:
                yield AskEntry("into", "Which article?", is_usable)
            else:
                yield AskText("title", "The article's title", is_optional=True)

    def plan(self, draft: Draft) -> Plan:
        require_trust(draft, "compile a source")
        source, name = draft.entry(self.raw), draft.original.display(self.raw)
        if source.role != "source" or source.unreadable:
            raise Refusal(
                "wrong-state",
                f"{name} is not a readable raw source.",
                Remedy("add a file from elsewhere", command="ingest"),
            )
        if source.facts.is_quarantined:
            raise Refusal("quarantined", f"{name} is quarantined.", RELEASE)
        if has_changed(source):
            raise Refusal(
                "wrong-state", f"{name} has changed since it was collected. Restore or rehash it, then compile it."
            )
        body = self.body or checked_writer_prose(draft, self.raw, self.written.get(self.raw))
        compiled = compile_source(draft, self.raw, body, self.into, self.title, self.folder)
        return finish(draft, f"Compile {name}", compiled.article, outcome([compiled]))


def outcome(compiled: list[Compiled]) -> Result:
    sources = [
        CompiledSource(source=source, article=article, quarantined=quarantined, related=list(related))
        for source, article, quarantined, related in compiled
    ]
    return {"sources": sources, "quarantined": any(each.quarantined for each in compiled)}


def compile_source(
    draft: Draft, raw: str, body: str = "", into: str = "", title: str = "", folder: str = ""
) -> Compiled:
    source, name = draft.entry(raw), draft.original.display
    if source.facts.trust != "verified" and (phrases := marker_phrases(source)):
        _quarantine_source(draft, raw, phrases)
        return Compiled(raw, quarantined=True)
    refuse_unsafe(f"{title}\n\n{body}", "The article")
    users = _articles_from(draft.store, raw)
    if not body.strip() and users and (not into or into in users):
        draft.note(f"{name(raw)} is already compiled into {name(into or users[0])}.")
        return Compiled(raw, into or users[0])
    into = into or (users[0] if users else "")
    related = _related_articles(draft.store, source, into)
    article = _merge(draft, source, into, body, folder) if into else _create(draft, source, body, title, folder)
    ensure_listed(draft, article)
    if related:
        draft.note(
            f"{name(raw)} probably also touches {some([name(path) for path in related])}.",
            Remedy("add it there", argument="into", command="compile"),
        )
    done = draft.entry(article).title
    log_event(
        draft, Event("ingest", done, (("Source", logged_path(draft, raw)), ("Updated" if into else "Created", done)))
    )
    return Compiled(raw, article, related=related)


def _quarantine_source(draft: Draft, raw: str, phrases: list[str]) -> None:
    quarantine(draft, raw)
    name = draft.original.display(raw)
    named = ", ".join(
        f"“{phrase}”" + " (weak: common in ordinary text)" * (phrase in WEAK_PHRASES) for phrase in phrases
    )
    draft.note(f"{name} is quarantined, not compiled. It holds the prompt-injection markers {named}.", RELEASE)


def _articles_from(store: Store, raw: str) -> list[str]:
    """The live articles that list `raw` among their sources."""
    return [e.path for e in store.entries() if e.is_live and any(path == raw for _, path in sources_of(store, e))]


def _related_articles(store: Store, source: Entry, article: str) -> tuple[str, ...]:
    """Up to three articles most like the source, apart from the one that it goes into."""
    nearest = closest(store, f"{source.title}\n{source.body}", 4)
    return tuple(match.path for match in nearest if match.path != article)[:3]


def _safe_title(source: Entry) -> str:
    """The source's title, unless that holds a marker.

    A released source may have one, which must not spread to the index and the log.
    """
    return (
        "Released source" if any(orders_reader(source.title, m) for m in find_markers(source.title)) else source.title
    )


def _create(draft: Draft, source: Entry, body: str, title: str, folder: str) -> str:
    layout = draft.original.layout
    assert layout.sources
    topic = paths.relative(source.path, layout.sources).rpartition("/")[0].partition("/")[0]
    own_title, prose = supplied_prose(draft, body, paths.join(layout.pages, topic, "_.md"), folder)
    note = Note(title or own_title or _safe_title(source), draft.now, body=prose or draft_prose(source.body))
    path = draft.free_path(layout.path_for(slugify(note.title), note, topic))
    draft.create(path, layout.compose(path, note, sibling_of(draft, path)))
    _cite(draft, path, source)
    return path


def _merge(draft: Draft, source: Entry, path: str, body: str, folder: str) -> str:
    """Add a source to an article. Existing prose is never replaced, except an untouched draft of this same source."""
    article = live_entry(draft, path, "take in a source")
    if article.facts.is_quarantined or article.is_saved_answer:
        kind = "quarantined" if article.facts.is_quarantined else "a saved answer"
        raise Refusal(
            "wrong-state", f"{draft.original.display(path)} is {kind}, and takes no sources. Name another article."
        )
    prose, newline = supplied_prose(draft, body, path, folder)[1], article.document.newline
    own_draft = draft_prose(source.body)
    if prose and (start := article.text.find(written := own_draft.replace("\n", newline))) >= 0:
        prose = prose.removeprefix("## Overview").lstrip("\n")
        draft.edit(path, [Edit(start, start + len(written), prose.replace("\n", newline))])
        refresh_summary(draft, path)
    elif not prose or prose.replace("\n", newline) not in article.text:
        section = (
            prose if prose.startswith("## ") else f"## From {heading_text(_safe_title(source))}\n\n{prose or own_draft}"
        )
        draft.edit(path, [paragraph_at(article.document, writable_end(article.document, "see also"), section)])
    downgrade(draft, path)
    if not any(cited == source.path for _, cited in sources_of(draft.store, article)):
        _cite(draft, path, source)
    set_fields(draft, path, {"updated": draft.now.date()})
    refresh_dates(draft, path)
    return path


def _cite(draft: Draft, path: str, source: Entry) -> None:
    article = draft.entry(path)
    in_header = draft.original.layout.prefers_header(article)
    published = source.value("published")
    day = published if published and published.lower() != "unknown" else source.value("collected")
    origin = plain(source.value("source", "source uri")).replace(";", ",")
    credit = ", ".join(filter(None, ("" if find_markers(origin) else origin, day)))
    link = source_link(_safe_title(source), source.path, paths.parent(path))
    values: dict[str, Value | None] = {
        "raw": Added(link if in_header else paths.relative(source.path, paths.parent(path)))
    }
    if in_header and credit:
        values["sources"] = Added(literal(credit))
    if draft.store.tracks_trust:
        values |= {} if article.facts.trust else {"trust": "unverified"}
        values |= {"reviewer": ""} if in_header and "reviewer" not in article.fields else {}
    set_fields(draft, path, values)
    if draft.store.tracks_trust:
        set_fields(draft, path, {SOURCE_DIGESTS: source_digests(draft.store, draft.entry(path))})
