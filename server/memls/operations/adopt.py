"""Add the layout's fields across a store. What is not known is marked as unknown, and nothing becomes verified."""

from collections.abc import Iterator
from dataclasses import dataclass

from memls.changes.content import log_event, set_fields
from memls.changes.draft import Draft
from memls.changes.fields.derived import derivable, fill_in
from memls.model.entry import Entry
from memls.model.errors import Refusal
from memls.model.plan import Plan
from memls.model.records import Event
from memls.operations.base.operation import Operation, unfit_layout
from memls.operations.base.prompts import Answers, AskStore, Prompt
from memls.store.entries import is_empty
from memls.store.index.rows import listed_paths
from memls.syntax.fields import Value
from memls.text import paths
from memls.text.links import source_link
from memls.text.prose import count_with_noun, list_first_few
from memls.trust.cascade import finish
from memls.trust.lineage import SOURCE_DIGESTS, cited


@dataclass(frozen=True, kw_only=True)
class Adopt(Operation):
    """Add the layout's missing fields across a store. Nothing becomes verified."""

    name = "adopt"
    title_in_menus = "Add Missing Fields Across a Store"
    is_mechanical = True

    @classmethod
    def prompts(cls, answers: Answers) -> Iterator[Prompt]:
        refusal = Refusal("wrong-layout", "No store here requires fields, so there is nothing to adopt.")
        yield AskStore(fits=lambda store: bool(store.layout.required or store.layout.has_trust), otherwise=refusal)

    def plan(self, draft: Draft) -> Plan:
        store, layout = draft.original, draft.original.layout
        if not layout.required and not layout.has_trust:
            raise unfit_layout(layout, "requires no fields, so there is nothing to adopt.")
        sources = [entry for entry in store.entries() if entry.role == "source" and layout.has_trust]
        listed = listed_paths(store)
        started = (entry for entry in store.entries() if entry.path in listed or not is_empty(layout, entry))
        changed, skipped = 0, []
        # Sources come first, since articles list their digests.
        for entry in (*sources, *(entry for entry in started if entry.is_live)):
            try:
                raws = [path for path in cited(store, entry) if layout.role(path) == "source" and store.facts(path)]
                changed += _adopt(draft, draft.entry(entry.path), raws)
            except Refusal:
                skipped.append(store.display(entry.path))
        if skipped:
            draft.note(f"Left alone, because they or their frontmatter cannot be read: {list_first_few(skipped, 10)}.")
        files = count_with_noun(changed, "file")
        if changed:
            log_event(draft, Event("adopt", f"fields added to {files}", audit={"op": "write", "updated": changed}))
        return finish(draft, f"Add missing fields to {files}", result={"changed": changed})


def _adopt(draft: Draft, entry: Entry, raws: list[str]) -> bool:
    layout, path = draft.original.layout, entry.path
    missing = [key for key in layout.required_fields(entry) if key not in entry.fields or not entry.fields[key].items]
    if not missing:
        return False
    if "raw" in missing and raws:
        folder = paths.parent(path)
        links = "; ".join(source_link(draft.entry(source).title, source, folder) for source in raws)
        set_fields(
            draft, path, {"raw": links if layout.prefers_header(entry) else [paths.relative(s, folder) for s in raws]}
        )
        missing.remove("raw")
    known = derivable(draft.store, draft.entry(path), missing)
    values = {key: known.get(key) or _assumed(draft, entry, key) for key in missing}
    if any(key in layout.date_fields and key not in known for key in missing):
        draft.note("Where a file gave no date, today's is used.")
    fill_in(draft, path, values)
    return True


def _assumed(draft: Draft, entry: Entry, key: str) -> Value:
    layout = draft.original.layout
    if key in layout.date_fields:
        return layout.stamp(draft.now)
    assumed = {
        "type": layout.default_type,
        "confidence": "low",
        "description": entry.title,
        "raw": "none",
        SOURCE_DIGESTS: "none",
    }
    return assumed.get(key, "unknown")
