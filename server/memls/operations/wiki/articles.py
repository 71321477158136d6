"""The article of a raw source: writing a new one, working the source into an old one, and removing a spent draft."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from memls.changes.content import set_fields
from memls.changes.draft import Draft
from memls.changes.entry_paths import free_entry_path
from memls.changes.index.listing import refresh_dates, refresh_summary, unlist_with_section
from memls.changes.links import links_to
from memls.changes.wiki.citing import cite, citing_field, pages_citing, raws_of, safe_title
from memls.changes.wiki.field_habits import Purpose
from memls.changes.wiki.filing import topic_for_page
from memls.changes.wiki.form import form_in, name_like
from memls.changes.wiki.new_page import NewPage, change_fields, create_page, mark_updated
from memls.changes.wiki.sections import add_sections, replace_draft, replace_section, replace_sections
from memls.model.entry import Entry
from memls.model.errors import Refusal
from memls.model.layout import heading_text
from memls.model.records import Note
from memls.model.results import OpenField
from memls.operations.base.operation import live_entry
from memls.operations.wiki.drafts import draft_in, draft_prose, opening_sentence
from memls.operations.wiki.leftovers import note_leftovers
from memls.operations.wiki.prose import section_prose, supplied_prose
from memls.operations.wiki.raw_sources import remove_notices
from memls.safety.screen import is_spotless
from memls.text import paths
from memls.text.dates import read_date
from memls.text.lines import to_lf
from memls.text.prose import plain
from memls.trust.cascade import downgrade, refuse_withheld
from memls.trust.lineage import address_of


class Wishes(NamedTuple):
    """What the caller has said about the article."""

    body: str = ""
    into: str = ""
    replaces: bool = False
    title: str = ""
    topic: str = ""
    fields: Mapping[str, str] = MappingProxyType({})
    folder: str = ""
    """The user's working folder, from which the body's links may start."""
    section: str = ""
    """The one section that the body replaces, if it is not a series of sections."""


def create_article(draft: Draft, source: Entry, wishes: Wishes) -> tuple[str, list[OpenField]]:
    """Returns the new article, and the fields that it had to leave out."""
    store = draft.original
    topic = wishes.topic or topic_for_page(store, source.path, f"{source.title}\n{source.body}")
    folder = paths.join(store.layout.pages, topic)
    own_title, prose = supplied_prose(draft, wishes.body, paths.join(folder, "_.md"), wishes.folder)
    title, summary = wishes.title or own_title or safe_title(source), opening_sentence(prose or source.body)
    note = Note(title, draft.now, summary, prose or draft_prose(source.body))
    form = form_in(store, folder)
    name = name_like(() if store.layout.demands_trust else form.neighbours, title, str(draft.now.date()))
    path = free_entry_path(draft, paths.join(folder, name))
    settled = citing_field(draft.store, path, form, source.path) | dict(wishes.fields)
    left_out = create_page(draft, path, form, NewPage(note, settled, _origin(source)))
    cite(draft, path, source.path)
    return path, left_out


def _origin(source: Entry) -> dict[Purpose, str]:
    credit = source.value("source") if source.value("source uri") not in ("", source.value("source")) else ""
    known: dict[Purpose, str] = {
        "address": address_of(source),
        "author": plain(source.value("author") or credit),
        "published": str(read_date(source.value("published")) or ""),
    }
    return {purpose: text for purpose, text in known.items() if is_spotless(text)}


def draft_of(article: Entry, source: Entry) -> str:
    """The draft of `source` as the article holds it, with LF line ends. Empty if it holds none."""
    return draft_in(to_lf(article.text), source.body)


def work_into(draft: Draft, source: Entry, path: str, wishes: Wishes, drafted_from: Entry | None = None) -> None:
    """Work a source into an article. Without `replaces`, only a draft of this source or of `drafted_from` gives way."""
    article = _open_article(draft, path, wishes)
    if wishes.section:
        _correct_section(draft, source, path, wishes)
    else:
        _add_prose(draft, source, article, wishes, drafted_from)
    if _fields(draft.entry(path)) != _fields(article):
        raise Refusal("unsafe-text", "The body's opening would be read as the article's own fields. Reword it.")
    change_fields(draft, path, wishes.fields)
    remove_notices(draft, path, [source.path])
    still_cited = raws_of(draft.store, draft.entry(path))
    for raw in (*(cited for cited in raws_of(draft.original, article) if cited not in still_cited), source.path):
        others = pages_citing(draft.store, raw)
        cite(draft, path, raw, [page for page in others if is_only_a_draft(draft.entry(page), draft.entry(raw))])
    if draft.text(path) != article.text:
        _record_change(draft, article)
    if wishes.section:
        note_leftovers(draft, article, wishes.section, source.path)


def _correct_section(draft: Draft, source: Entry, path: str, wishes: Wishes) -> None:
    replace_section(draft, path, wishes.section, section_prose(draft, wishes.body, path, wishes.folder))
    if old := draft_of(draft.entry(path), source):
        replace_draft(draft, path, old, "", replaces=True)


def _add_prose(draft: Draft, source: Entry, article: Entry, wishes: Wishes, drafted_from: Entry | None) -> None:
    path = article.path
    prose = supplied_prose(draft, wishes.body, path, wishes.folder)[1] or (
        draft_prose(source.body) if drafted_from else ""
    )
    if prose and (old := draft_of(article, drafted_from or source)):
        replace_draft(draft, path, old, prose, replaces=wishes.replaces)
    elif prose and wishes.replaces:
        replace_sections(draft, path, prose)
    elif prose not in to_lf(article.text) if prose else source.path not in raws_of(draft.original, article):
        heading = "" if prose.startswith("## ") else f"## From {heading_text(safe_title(source))}\n\n"
        add_sections(draft, path, heading + (prose or draft_prose(source.body)))


def _open_article(draft: Draft, path: str, wishes: Wishes) -> Entry:
    """The article, unless it may not take in a source."""
    article = live_entry(draft, path, "take in a source")
    if article.facts.is_quarantined or article.is_saved_answer:
        kind = "quarantined" if article.facts.is_quarantined else "a saved answer"
        raise Refusal(
            "wrong-state", f"{draft.original.display(path)} is {kind}, and takes no sources. Name another article."
        )
    if wishes.replaces:
        refuse_withheld(draft.store, article)
    return article


def _fields(article: Entry) -> dict[str, str]:
    return {key: field.text for key, field in article.fields.items()}


def _record_change(draft: Draft, before: Entry) -> None:
    """Renew the date, the trust state, and each summary that only repeated the old opening."""
    path, old = before.path, opening_sentence(before.body)
    new = opening_sentence(draft.entry(path).body)
    if repeated := [key for key in ("description", "summary") if old and new and before.value(key) == old]:
        set_fields(draft, path, dict.fromkeys(repeated, new))
    downgrade(draft, path)
    mark_updated(draft, path)
    refresh_summary(draft, path)
    refresh_dates(draft, path)


def is_only_a_draft(article: Entry, source: Entry) -> bool:
    """Whether the article has nothing but its draft of `source`, headings, and a line that names the source."""
    own_draft = draft_of(article, source)
    rest = to_lf(article.text[article.prose_start :]).replace(own_draft, "").splitlines()
    others = [line for line in rest if line.strip() and not line.startswith("## ")]
    return bool(own_draft) and len(others) <= 1 and all(source.stem in line for line in others)


def remove_if_spare(draft: Draft, path: str, source: Entry) -> None:
    """Remove the article if it is a draft of `source` alone, which nobody has edited, reviewed or linked."""
    article = draft.entry(path)
    if (
        is_only_a_draft(article, source)
        and article.facts.trust != "verified"
        and raws_of(draft.store, article) == [source.path]
        and all(found.entry.role == "index" for found in links_to(draft, path))
    ):
        unlist_with_section(draft, path)
        draft.delete(path)
        draft.note(f"Removed {draft.original.display(path)}, which was only the source's draft.")
