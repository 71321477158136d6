"""The second half of ingest: a raw source becomes an article, or joins one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, NamedTuple

from memls.changes.content import log_event, logged_page, logged_path
from memls.changes.draft import Draft
from memls.changes.index.listing import ensure_listed
from memls.changes.index.row_update import date_rows
from memls.changes.wiki.citing import pages_citing, safe_title
from memls.changes.wiki.new_page import given_fields, note_left_out
from memls.compare.closest import closest_in_words
from memls.model.arguments import EVERYONE, Argument
from memls.model.entry import Entry
from memls.model.errors import Refusal
from memls.model.plan import Plan
from memls.model.records import Event
from memls.model.remedy import Remedy
from memls.model.results import CompiledSource, OpenField, Result
from memls.model.source import Prose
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
    Section,
    Title,
    Topic,
)
from memls.operations.base.operation import Operation, refuse_unsafe, require_trust
from memls.operations.base.prompts import (
    Answers,
    AskCorrection,
    AskEntry,
    AskFields,
    AskText,
    Choose,
    Option,
    Prompt,
    has_any,
    is_usable_source,
)
from memls.operations.notes.placement import existing_topic
from memls.operations.wiki.articles import Wishes, create_article, draft_of, is_only_a_draft, remove_if_spare, work_into
from memls.operations.wiki.prose import checked_writer_prose, split_title
from memls.operations.wiki.questions import takes_sources
from memls.operations.wiki.vetting import accept_mentions, quarantine_if_suspect, way_out
from memls.rules.suspicious_instruction import warning_about
from memls.store.entries import has_changed
from memls.store.links.names import resolve_name
from memls.store.store import Store
from memls.text import paths
from memls.text.lines import to_lf
from memls.text.prose import list_first_few, loose
from memls.trust.cascade import finish

_SAME_SUBJECT = 0.15


class Compiled(NamedTuple):
    source: str
    article: str | None = None
    quarantined: bool = False
    related: tuple[str, ...] = ()
    """Other articles that the source probably touches."""
    left_out: tuple[OpenField, ...] = ()
    flagged: tuple[str, ...] = ()
    """The pages that rest on an older version of the source."""
    displaced: tuple[str, ...] = ()
    """The source's other pages, which go at the end if they are spare drafts."""


@dataclass(frozen=True, kw_only=True)
class Compile(Operation):
    """Turn the raw source RAW into an article."""

    name = "compile"
    title_in_menus = "Compile Raw Source"
    effect = "adds"
    callers = EVERYONE
    agent_help = (
        "Put your prose in place of a source's draft article, or add it to the article `into`. With `replace`, your "
        "sections take the place of that article's sections of the same heading. It stays unverified."
    )

    raw: Annotated[str, Argument("The raw source, as ingest named it.", "entry", is_positional=True)]
    body: Body = ""
    into: Into = ""
    replace: Replace = False
    section: Section = ""
    revise: Revise = False
    revisions: Revisions = ()
    title: Title = ""
    topic: Topic = ""
    fields: Fields = ()
    no_writer: NoWriter = False
    harmless: Harmless = False
    reviewer: Reviewer = ""
    written: Mapping[str, Prose] = field(default_factory=dict)
    """What a writer made of the source, by its path."""

    @classmethod
    def prompts(cls, answers: Answers) -> Iterator[Prompt]:
        yield AskEntry("raw", "Which source should be compiled?", is_usable_source)
        existing = Option("An existing article", "Correct one of its sections, or add one")
        if not has_any(answers, "into", "title") and "body" not in answers:
            yield Choose("?where", "Where does it go?", (Option("A new article"), existing))
        if has_any(answers, "into") or answers.get("?where") == existing.label:
            yield from (AskEntry("into", "Which article?", takes_sources), AskCorrection())
        elif has_any(answers, "?where"):
            yield from (AskText("title", "The article's title", is_optional=True), AskFields())

    def plan(self, draft: Draft) -> Plan:
        require_trust(draft, "compile a source")
        source, name = draft.entry(self.raw), draft.original.display(self.raw)
        if source.role != "source" or source.unreadable:
            raise Refusal(
                "wrong-state",
                f"{name} is not a readable raw source.",
                Remedy("add a file from elsewhere", command="ingest"),
            )
        refuse_changed(draft, source)
        if self.harmless:
            accept_mentions(draft, self.raw, self.reviewer)
        if draft.entry(self.raw).facts.is_quarantined:
            raise Refusal("quarantined", f"{name} is quarantined.", way_out(draft, self.raw))
        if warning := warning_about(draft.store, draft.entry(self.raw)):
            draft.note(f"{name} is suspicious. {warning}")
        written = self.written.get(self.raw)
        body = self.body or checked_writer_prose(draft, self.raw, written, self.into)
        require_prose(self.replace, self.revise, body, written)
        topic, fields = existing_topic(draft, self.topic), given_fields(self.fields)
        wishes = Wishes(body, self.into, self.replace, self.title, topic, fields, self.folder, self.section)
        wanted = list(page_revisions(draft, self.raw, self.revisions, written, self.folder))
        compiled = compile_and_revise(draft, self.raw, [], wishes, wanted)
        title = correction_title(draft, compiled, self.section) or f"Compile {name}"
        return finish(draft, title, compiled.article, outcome([compiled]))


def correction_title(draft: Draft, compiled: Compiled, section: str) -> str:
    """Empty unless one section of a page is corrected."""
    name = draft.original.display
    return f"Correct {name(compiled.article)} from {name(compiled.source)}" if section and compiled.article else ""


def refuse_changed(draft: Draft, source: Entry) -> None:
    if has_changed(source):
        name = draft.original.display(source.path)
        raise Refusal(
            "wrong-state", f"{name} has changed since it was collected. Restore or rehash it, then compile it."
        )


def require_prose(replaces: bool, revises: bool, body: str, written: Prose | None) -> None:
    if replaces and not split_title(body)[1].strip():
        cause = (
            f"{written.remark}."
            if written and not written.text
            else "There are no new sections to put in place of the old."
        )
        raise Refusal("missing-argument", cause, Remedy("give the new text", argument="body"))
    if revises and written is None:
        raise Refusal(
            "unsupported",
            "Only a writer can revise the related pages. Set `writer` in your configuration, and give no body.",
        )


def compile_and_revise(draft: Draft, raw: str, older: list[str], own: Wishes, wanted: list[Wishes]) -> Compiled:
    """Compile the source, revise the other pages, and remove spare drafts once no new text can link one."""
    # A source that only corrects other pages needs no draft.
    compiled = Compiled(raw) if wanted and not (own.body or own.into) else _compile_version(draft, raw, older, own)
    if compiled.quarantined:
        return compiled
    pages, displaced = [compiled.article], compiled.displaced
    for wishes in wanted:
        if (revised := compile_source(draft, compiled.source, wishes)).quarantined:
            return revised
        pages.append(wishes.into)
        displaced += revised.displaced
    for page in dict.fromkeys(displaced):
        remove_if_spare(draft, page, draft.entry(compiled.source))
    article = next((page for page in pages if page and draft.exists(page)), None)
    return compiled._replace(article=article, related=tuple(page for page in compiled.related if page not in pages))


def outcome(compiled: list[Compiled]) -> Result:
    sources = [
        CompiledSource(source=raw, article=article, quarantined=quarantined, related=list(related))
        for raw, article, quarantined, related, *_ in compiled
    ]
    result: Result = {"sources": sources, "quarantined": any(source.quarantined for source in compiled)}
    if left_out := {field["key"]: field for source in compiled for field in source.left_out}:
        result["left_out"] = list(left_out.values())
    if flagged := [page for source in compiled for page in source.flagged]:
        result["flagged"] = flagged
    return result


def compile_source(draft: Draft, raw: str, wishes: Wishes = Wishes()) -> Compiled:  # noqa: B008
    source, name = draft.entry(raw), draft.original.display
    if quarantine_if_suspect(draft, raw):
        return Compiled(raw, quarantined=True)
    _refuse_unsafe_wishes(wishes)
    # A link that was broken may happen to reach a new raw file, but its page was not written from that file.
    users = [path for path in pages_citing(draft.store, raw) if raw in draft.original.files or path in draft.texts]
    into = wishes.into or _own_article(draft, source, users, wishes)
    if into in users and not (wishes.body.strip() or wishes.fields):
        draft.note(f"{name(raw)} is already compiled into {name(into)}.")
        return Compiled(raw, into)
    if wishes.replaces and not into:
        raise Refusal("missing-argument", "There is no article to revise.", Remedy("name the article", argument="into"))
    displaced = tuple(path for path in users if path != into) if wishes.replaces or not into else ()
    related = _related_articles(draft.store, source, {into, *users})
    article, left_out = (into, []) if into else create_article(draft, source, wishes)
    if into:
        before = draft.text(into)
        work_into(draft, source, into, wishes)
        if draft.text(into) == before:
            return Compiled(raw, into, displaced=displaced)
    note_left_out(draft, left_out)
    if not wishes.replaces:
        _point_to(draft, raw, related)
    _record_article(draft, raw, article, is_new=not into)
    return Compiled(raw, article, related=related, left_out=tuple(left_out), displaced=displaced)


def _point_to(draft: Draft, raw: str, related: tuple[str, ...]) -> None:
    if names := [draft.original.display(path) for path in related]:
        remedy = Remedy("add it there", "into", "compile", about=(("raw", raw),), candidates=related)
        draft.note(f"{draft.original.display(raw)} probably also touches {list_first_few(names)}.", remedy)


def _compile_version(draft: Draft, raw: str, older: list[str], wishes: Wishes) -> Compiled:
    """Compile a source that may have `older` versions. It renews their untouched draft, but starts no second page."""
    pages = [(page, draft.entry(old)) for old in older for page in pages_citing(draft.store, old)]
    drafts = [(page, old) for page, old in pages if is_only_a_draft(draft.entry(page), old)]
    if wishes.into or not pages or (wishes.body and not drafts):
        return compile_source(draft, raw, wishes)
    if not drafts:
        return keep_uncompiled(draft, raw)
    page, old = drafts[0]
    _refuse_unsafe_wishes(wishes)
    work_into(draft, draft.entry(raw), page, wishes, drafted_from=old)
    _record_article(draft, raw, page, is_new=False)
    return Compiled(raw, page)


def keep_uncompiled(draft: Draft, raw: str) -> Compiled:
    log_event(draft, Event("ingest", safe_title(draft.entry(raw)), (("Source", logged_path(draft, raw)),)))
    return Compiled(raw)


def _refuse_unsafe_wishes(wishes: Wishes) -> None:
    refuse_unsafe("\n\n".join((wishes.title, wishes.body, *map(": ".join, wishes.fields.items()))), "The article")


def _record_article(draft: Draft, raw: str, article: str, is_new: bool) -> None:
    """Bring the index and the log up to date with an article that was written from `raw`."""
    ensure_listed(draft, article)
    date_rows(draft, article)
    title = draft.entry(article).title
    details = (("Source", logged_path(draft, raw)), ("Created" if is_new else "Updated", title))
    # A log of one line for each event leaves out the details, so the subject must name the source.
    subject = title if is_new or draft.original.layout.demands_trust else safe_title(draft.entry(raw))
    log_event(draft, Event("ingest", subject, details, pages=(logged_page(draft, article),)))


def _own_article(draft: Draft, source: Entry, users: list[str], wishes: Wishes) -> str:
    """The article that takes the prose if none is named. It is empty if another title asks for a new article."""
    drafts = [path for path in users if draft_of(draft.entry(path), source)]
    title = wishes.title or ("" if drafts or wishes.replaces else split_title(wishes.body)[0])
    fitting = (path for path in (*drafts, *users) if not title or loose(draft.entry(path).title) == loose(title))
    return next(fitting, "")


def _related_articles(store: Store, source: Entry, written: set[str]) -> tuple[str, ...]:
    """Up to three articles most like the source, apart from those that are `written` from it."""
    nearest = closest_in_words(store, f"{source.title}\n{source.body}", 2 * (3 + len(written)), _SAME_SUBJECT)
    others = (store.entry(match.path) for match in nearest if match.path not in written)
    return tuple(page.path for page in others if takes_sources(store, page))[:3]


def page_revisions(
    draft: Draft, raw: str, given: Sequence[str], written: Prose | None, folder: str
) -> Iterator[Wishes]:
    """What to do to each page: the corrections that an agent has `given`, or those that the writer has `written`."""
    for revision in given:
        name, _, sections = to_lf(revision).strip().partition("\n")
        if not sections.strip():
            raise Refusal("invalid-argument", "A revision is a page's name, and below it the corrected sections.")
        yield Wishes(sections, _page_named(draft, raw, name.strip(), folder), replaces=True, folder=folder)
    if written is None:
        return
    for page, sections in written.revisions:
        remark = f"The writer has corrected {draft.original.display(page)}"
        if checked := checked_writer_prose(draft, raw, Prose(sections, remark), page, "That page stays as it is."):
            yield Wishes(checked, page, replaces=True, folder=folder)


def _page_named(draft: Draft, raw: str, name: str, folder: str) -> str:
    store = draft.original
    places = (paths.join(base, name) for base in (folder, store.root))
    page = next((place for place in places if place in store.files), None) or resolve_name(store, raw, name).path
    if page is None or page not in store.files:
        raise Refusal("not-found", f"The wiki has no page {name!r} to revise. Give its path.")
    return page
