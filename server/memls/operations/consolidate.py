"""Tidy a whole store in one Plan. It rewrites no prose, and a second run changes nothing."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from memls.changes.content import in_manual_notes, log_event, set_fields
from memls.changes.draft import Draft
from memls.changes.folding import fold
from memls.changes.index import relist_dropped, row_removal, unlist
from memls.changes.links import apply_link_edits, links_to, repoint, unlink
from memls.changes.merging import statements_of
from memls.changes.retiring import retire
from memls.changes.trust import finish
from memls.checking.checker import Checker
from memls.checking.fixing import fix_all, replay
from memls.model.entry import Entry
from memls.model.errors import Refusal
from memls.model.finding import Finding
from memls.model.plan import Plan
from memls.model.records import Event
from memls.operations.merge import merge_checked
from memls.operations.operation import Operation
from memls.store.budget import usage
from memls.store.resolve import successor_of
from memls.store.similarity import wording
from memls.store.staleness import staleness
from memls.store.store import Store
from memls.syntax.protected import manual_notes
from memls.text.prose import counted

_FIELD_RULES = ("invalid-frontmatter", "invalid-field", "missing-field")
_INDEX_RULES = ("store-structure", "index-dangling", "index-missing-entry", "index-duplicate-row", "index-outdated-row")


@dataclass(frozen=True, kw_only=True)
class Consolidate(Operation):
    name = "consolidate"
    repairs_links = True

    prune: bool = False
    skip: tuple[str, ...] = ()
    """The ids of items to leave out, or kinds of item."""

    def plan(self, draft: Draft) -> Plan:
        run = _Run(draft, self.skip)
        run.fix("field", _FIELD_RULES)
        run.merge_copies()
        run.settle_stale()
        if self.prune:
            run.prune()
        run.fix("index", _INDEX_RULES)
        run.drop_dead_rows()
        run.fold_index()
        known = {name for item in run.items.values() for name in (item["id"], item["kind"])} | set(_KINDS)
        if unknown := next((name for name in self.skip if name not in known), None):
            raise Refusal(f"There is no item {unknown!r} to skip. See the items with --dry-run.")
        done = [item for item in run.items.values() if not item["skipped"]]
        before, after = _size(draft.original), _size(draft.store)
        if draft.steps():
            count = {kind: sum(item["kind"] == kind for item in done) for kind in _KINDS}
            audit: dict[str, object] = {
                "op": "consolidate",
                "added": 0,
                "updated": count["field"] + count["flag"] + count["merge"],
            }
            audit |= {"deleted": count["prune"], "archived": count["archive"] + count["merge"]}
            log_event(draft, Event("consolidate", counted(len(done), "change"), audit=audit))
        summary = [f"{label}: {before[key]:,} → {after[key]:,}" for key, label in _MEASURES.items()]
        listed = [
            f"{'Skipped' if item['skipped'] else 'Item'} {item['id']}: {item['description']}"
            for item in run.items.values()
        ]
        draft.notes[:0] = ["; ".join(summary) + ".", *listed]
        result = {"items": list(run.items.values()), "before": before, "after": after}
        return finish(draft, f"Consolidate with {counted(len(done), 'change')}", result=result)


_KINDS = ("field", "merge", "archive", "flag", "prune", "index", "fold")
_MEASURES = {"live": "Live entries", "retired": "retired", "index_lines": "index lines"}


def _size(store: Store) -> dict[str, int]:
    entries = [entry for entry in store.entries() if entry.role in ("entry", "archived")]
    live = sum(entry.is_live for entry in entries)
    index = store.entry(store.layout.index).text if store.layout.index in store.files and store.layout.index else ""
    return {
        "live": live,
        "retired": len(entries) - live,
        "index_lines": len(index.rstrip().split("\n")) if index else 0,
    }


@dataclass
class _Run:
    draft: Draft
    skip: tuple[str, ...]
    items: dict[str, dict[str, object]] = field(default_factory=dict)

    def offer(self, kind: str, subject: str, description: str) -> bool:
        """List an item. Returns whether to carry it out."""
        name = f"{kind}:{subject}"
        is_skipped = name in self.skip or kind in self.skip
        self.items.setdefault(name, {"id": name, "kind": kind, "description": description, "skipped": is_skipped})
        return not is_skipped

    def attempt(self, kind: str, path: str, description: str, change: Callable[[Draft], object]) -> None:
        """An entry that cannot be changed, say for its broken frontmatter, does not stop the rest."""
        draft, name = self.draft, self.draft.original.display(path)
        trial = Draft(draft.store, draft.now)
        try:
            change(trial)
        except Refusal as reason:
            draft.note(f"Left {name} as it is: {reason}")
            return
        if self.offer(kind, name, description):
            change(draft)

    def fix(self, kind: str, rules: tuple[str, ...]) -> None:
        draft = self.draft
        checker = Checker(draft.store, draft.now.date())

        def chosen(finding: Finding, text: str, title: str) -> bool:
            words = text[finding.start : finding.end] if finding.rule in _INDEX_RULES[1::2] and kind == "index" else ""
            about = finding.related[0].path if finding.rule == "index-outdated-row" else finding.path
            subject = words if words and finding.rule != "index-outdated-row" else draft.original.display(about)
            return self.offer(kind, subject, f"{title}. {finding.message}.")

        replay(
            draft,
            fix_all(checker, draft.now, lambda finding: finding.rule in rules, chosen=chosen, surveyed=kind == "index"),
        )

    def merge_copies(self) -> None:
        """Only where two entries of one type say exactly the same. The older one wins."""
        store = self.draft.store
        copies: dict[tuple[object, ...], list[Entry]] = {}
        for entry in store.entries():
            said = frozenset(statements_of(entry))
            # A short body leans on its title: "Port 80." under two titles is two facts.
            is_short = len(" ".join(said).split()) < 4 or store.layout.states_in_title
            heading = wording(entry.facts.title or entry.value("description")) if is_short else ""
            if entry.is_live and (said or heading):
                copies.setdefault((entry.facts.type, heading, said), []).append(entry)
        for group in copies.values():
            winner, *losers = sorted(group, key=lambda entry: (entry.value("created"), len(entry.stem), entry.path))
            for loser in losers:
                description = f"Merge into {store.display(winner.path)}, which says exactly the same."
                self.attempt(
                    "merge", loser.path, description, partial(merge_checked, loser=loser.path, winner=winner.path)
                )

    def settle_stale(self) -> None:
        draft = self.draft
        layout = draft.original.layout
        for entry in list(draft.store.entries()):
            found = staleness(draft.store, entry, draft.now.date())
            if found and layout.archives_stale:
                self.attempt(
                    "archive",
                    entry.path,
                    f"Archive: it {found.reason}.",
                    partial(retire, path=entry.path, successor=None, reason=f"it {found.reason}"),
                )
            elif found and "status" not in layout.choices and entry.value("status").lower() in ("", "active"):
                self.attempt(
                    "flag",
                    entry.path,
                    f"Flag as stale: it {found.reason}.",
                    partial(set_fields, path=entry.path, values={"status": "stale"}),
                )

    def prune(self) -> None:
        """Delete superseded and merged entries, but only where git has them and a live successor does."""
        draft, store = self.draft, self.draft.original
        retired = [
            entry
            for entry in store.entries()
            if entry.role == "entry" and entry.successor and not manual_notes(entry.text)
        ]
        held = store.host.committed(store.repository, [entry.path for entry in retired]) if store.repository else set()
        chosen = []
        for entry in retired:
            name = store.display(entry.path)
            if entry.path not in held or entry.path in draft.texts:
                draft.note(f"Kept {name}, because git does not hold it as it is.")
            elif (heir := successor_of(store, entry.path)) and self.offer(
                "prune", name, f"Delete: {store.display(heir)} replaces it, and git holds it."
            ):
                chosen.append((entry.path, heir))
        doomed = {path for path, _ in chosen}
        for path, heir in chosen:
            unlist(draft, path)
            inbound = [found for found in links_to(draft, path) if found.entry.path not in doomed]
            edits = [
                (
                    f,
                    [unlink(f.entry.text, f.link)]
                    if f.entry.path == heir
                    else repoint(f.store, f.entry, f.link, f.resolution, heir),
                )
                for f in inbound
            ]
            apply_link_edits(draft, edits, {}, repath=False)
        for path in sorted(doomed):
            draft.delete(path)
        relist_dropped(draft)

    def drop_dead_rows(self) -> None:
        """Rows whose entry is gone or retired. A wiki's `[MISSING]` rows and an OKF bundle's rows stay."""
        draft = self.draft
        checker = Checker(draft.store, draft.now.date())
        for path in draft.store.indexes() if not draft.original.layout.lists_retired else ():
            findings = [
                f
                for f in checker.check(path)
                if f.rule in ("index-dangling", "link-to-retired") and f.severity != "info"
            ]
            context = checker.context(path)
            rows = [
                (row, f)
                for f in findings
                if not f.is_failure and (row := context.rows.get(context.link_at(f)[0].start))
            ]
            chosen = [
                row
                for row, finding in rows
                if not in_manual_notes(context.entry.text, row.start)
                and self.offer("index", row.link.target, f"Remove the row. {finding.message}.")
            ]
            draft.edit(path, [row_removal(context.entry, row) for row in chosen])
        relist_dropped(draft)

    def fold_index(self) -> None:
        store = self.draft.store
        path = store.layout.index
        used = usage(store, store.entry(path)) if path and path in store.files else None
        if path and used and used.cut is not None:
            self.attempt(
                "fold",
                path,
                f"Fold into sub-indexes: it is over its budget of {used.exceeded}.",
                partial(fold, path=path),
            )
