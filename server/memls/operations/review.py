"""Record that a person vouches for an entry. This is the only way that trust rises."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from memls.changes.content import log_event, logged_path, set_fields
from memls.changes.draft import Draft
from memls.changes.index.listing import ensure_listed, refresh_dates
from memls.changes.wiki.new_page import given_fields
from memls.model.arguments import Argument
from memls.model.entry import Entry
from memls.model.errors import Refusal
from memls.model.plan import Plan
from memls.model.records import Event
from memls.model.remedy import Remedy
from memls.operations.base.arguments import EntryNames, Fields, Topic
from memls.operations.base.operation import CodeAction, Operation, live_entry, refuse_unsafe, shown_entries
from memls.operations.base.prompts import Answers, AskEntry, AskFields, Choose, Option, Prompt
from memls.operations.compile import compile_source
from memls.operations.notes.placement import existing_topic
from memls.operations.wiki.articles import Wishes
from memls.operations.wiki.vetting import verify
from memls.store.links.resolve import sources_of
from memls.store.store import Store
from memls.text.prose import one_line
from memls.trust.cascade import finish, remove_all_flags, remove_flag
from memls.trust.lineage import (
    built_on,
    is_quarantined,
    source_chains,
    tracks_trust,
    trust_of,
)


@dataclass(frozen=True, kw_only=True)
class Review(Operation):
    """Mark one entry or several as verified or, in a layout without trust, reconfirm them."""

    name = "review"
    title_in_menus = "Mark as Reviewed"

    entry: EntryNames
    reviewer: Annotated[str, Argument("Who vouches for it.", metavar="NAME")]
    release: Annotated[bool, Argument("Lift a quarantine, and compile the source if no article uses it.")] = False
    topic: Topic = ""
    fields: Fields = ()

    @classmethod
    def title_for(cls, answers: Answers) -> str:
        return "Release from Quarantine" if answers.get("release") else cls.title_in_menus

    @classmethod
    def prompts(cls, answers: Answers) -> Iterator[Prompt]:
        if isinstance(named := answers.get("entry"), list) and len(named) > 1:
            return
        if answers.get("release"):
            yield AskEntry("entry", "Which file have you found harmless?", _is_in_quarantine)
        else:
            yield AskEntry("entry", "Which entry have you checked?", _is_ready_for_review)
            release = Option("Release it as harmless", "", {"release": True}, _is_in_quarantine)
            plain = Option("Verify it", fits=lambda store, entry: not _is_in_quarantine(store, entry))
            yield Choose("?release", "It is quarantined. Have you read it?", (release, plain))
        if answers.get("release"):
            yield AskFields(fits=lambda store, entry: entry.role == "source" and not built_on(store, entry.path))

    @classmethod
    def code_action(cls, store: Store, entry: Entry) -> CodeAction | None:
        trust, arguments = entry.facts.trust, {"entry": entry.path}
        is_in_wiki = store.layout.has_trust and (entry.is_live or entry.role == "source")
        if is_in_wiki and entry.facts.is_quarantined:
            return CodeAction("Release from quarantine", {**arguments, "release": True})
        if trust == "unverified" and (is_in_wiki or entry.is_live):
            return CodeAction("Review: mark as verified", arguments)
        return CodeAction("Review: confirm that this still holds", arguments) if entry.is_live and not trust else None

    def plan(self, draft: Draft) -> Plan:
        reviewer = one_line(self.reviewer)
        refuse_unsafe(reviewer, "The reviewer's name")
        if not reviewer:
            raise Refusal(
                "missing-argument", "A review needs a named reviewer.", Remedy("name the reviewer", argument="reviewer")
            )
        draft.is_review = True
        # A file can be verified only after its sources, in whatever order they were named.
        entries = sorted(map(draft.entry, self.entry), key=lambda e: (e.role != "source", e.is_saved_answer))
        articles = [self._review(draft, entry.path, reviewer) for entry in entries]
        title = f"{'Release' if self.release else 'Review'} {shown_entries(draft, self.entry)}"
        return finish(draft, title, next(filter(None, articles), None))

    def _review(self, draft: Draft, path: str, reviewer: str) -> str | None:
        """Review one file. Returns the article that its release has compiled, if any."""
        layout, name = draft.original.layout, draft.original.display(path)
        entry, earlier_steps = draft.entry(path), draft.steps()
        if entry.role != "source" or not layout.has_trust:
            live_entry(draft, path, "be reviewed")
        if entry.facts.is_quarantined and not self.release:
            raise Refusal(
                "quarantined",
                f"{name} is quarantined. Read it first.",
                Remedy("release it as harmless", argument="release", is_switch=True),
            )
        if self.release and not entry.facts.is_quarantined and not draft.original.entry(path).facts.is_flagged:
            raise Refusal("wrong-state", f"{name} is not quarantined, so there is nothing to release.")
        _clear_flags(draft, entry)
        if tracks_trust(draft.original, entry) or (layout.has_trust and entry.role == "source"):
            verify(draft, entry, reviewer)
        else:
            _reconfirm(draft, entry, reviewer)
        wishes = Wishes(topic=existing_topic(draft, self.topic), fields=given_fields(self.fields))
        article = _release(draft, entry, wishes) if self.release else None
        if draft.steps() != earlier_steps:
            audit: dict[str, object] = {"op": "write", "updated": 1, "ids": [entry.stem]}
            event = Event(
                "release" if self.release else "review",
                logged_path(draft, entry.path),
                (("Reviewer", reviewer),),
                audit,
            )
            log_event(draft, event)
        return article


def _is_ready_for_review(store: Store, entry: Entry) -> bool:
    """An article waits until its sources are verified."""
    sources = sources_of(store, entry) if tracks_trust(store, entry) else []
    is_waiting = any(trust_of(store, path) != "verified" for _, path in sources)
    return (entry.is_live or entry.role == "source") and not is_waiting


def _is_in_quarantine(store: Store, entry: Entry) -> bool:
    return entry.facts.is_quarantined


def _clear_flags(draft: Draft, entry: Entry) -> None:
    """Remove the entry's review flags, but refuse while one of its sources is still quarantined."""
    store = draft.store
    for path in (path for _, beneath in source_chains(store, entry) for path in beneath):
        if is_quarantined(store, path):
            raise Refusal("quarantined", f"Its source {store.display(path)} is quarantined. Review that first.")
    if entry.facts.is_flagged:
        remove_all_flags(draft, entry.path)


def _reconfirm(draft: Draft, entry: Entry, reviewer: str) -> None:
    layout = draft.original.layout
    values = layout.fields_for_review(entry, reviewer, draft.now, draft.original.settings.limits.stale_days)
    set_fields(draft, entry.path, values)
    refresh_dates(draft, entry.path)


def _release(draft: Draft, entry: Entry, wishes: Wishes) -> str | None:
    """Take back what quarantine did, and finish the ingest that it stopped."""
    # Read from the store as it was, where the source's address and digest still count as citing it.
    users = built_on(draft.original, entry.path)
    for user in users:
        remove_flag(draft, user, entry)
    if entry.role == "entry":
        ensure_listed(draft, entry.path)
    return compile_source(draft, entry.path, wishes).article if entry.role == "source" and not users else None
