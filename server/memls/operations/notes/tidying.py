"""The steps of a consolidation. Each offers its changes as items, and makes those that are not skipped."""

from collections.abc import Iterator
from functools import partial

from memls.changes.content import in_manual_notes, set_fields
from memls.changes.draft import Draft
from memls.changes.index.folding import fold
from memls.changes.index.listing import add_row, relist_dropped, row_removal, unlist
from memls.changes.links import ResolvedLink, apply_link_edits, links_to, unlink
from memls.changes.merging import BlockText, block_texts
from memls.changes.retiring import retire
from memls.checking.checker import Checker
from memls.checking.fixing import FixOptions, fix_all, replay
from memls.compare.similarity import terms, wording
from memls.model.entry import Entry
from memls.model.finding import Finding
from memls.model.remedy import Remedy
from memls.model.results import ItemKind
from memls.operations.base.checklist import Checklist
from memls.operations.merge import merge_checked
from memls.rules.index_missing_entry import reason_to_leave_out
from memls.rules.support.repairs import misspelled_rows
from memls.store.index.budget import usage
from memls.store.index.rows import listed_paths
from memls.store.links.resolution import MISSING
from memls.store.links.resolve import may_name_unreadable, resolved_links, successor_of
from memls.store.staleness import staleness
from memls.store.store import Store
from memls.syntax.protected import manual_notes

_FIELD_RULES = ("invalid-frontmatter", "invalid-field", "missing-field")
_INDEX_RULES = ("store-structure", "index-dangling", "index-missing-entry", "index-duplicate-row", "index-outdated-row")
_FEW_WORDS = 4


def normalise_fields(checklist: Checklist) -> None:
    _apply_safe_fixes(checklist, "field", _FIELD_RULES)


def repair_index(checklist: Checklist) -> None:
    draft = checklist.draft
    for path in draft.store.indexes():
        _respell_rows(checklist, path)
    _apply_safe_fixes(checklist, "index", _INDEX_RULES)
    if not draft.original.layout.lists_retired:
        for path in draft.store.indexes():
            _drop_dead_rows(checklist, path)
    relist_dropped(draft)
    _list_the_rest(checklist)


def _respell_rows(checklist: Checklist, path: str) -> None:
    """Point each broken row at its renamed note, so that its hand-written summary stays."""
    store, index = checklist.draft.store, checklist.draft.entry(path)
    edits = []
    for link, meant in store.cached(misspelled_rows, path).items():
        description = f"Point the row to {store.display(meant)}, which is not listed."
        if not in_manual_notes(index.text, link.start) and checklist.offer("index", link.target, description):
            edits += ResolvedLink(store, index, link, MISSING).retarget(meant)
    checklist.draft.edit(path, edits, repath=True)


def _list_the_rest(checklist: Checklist) -> None:
    """Add rows for the entries for which a safe fix found no room. Folding then makes room for them."""
    draft = checklist.draft
    if "fold" in checklist.skip or f"fold:{draft.store.display(draft.store.front_page)}" in checklist.skip:
        return
    checker = Checker(draft.store, draft.now)
    for finding in checker.all_findings():
        name = draft.original.display(finding.path)
        is_wanted = finding.rule == "index-missing-entry" and not reason_to_leave_out(checker.context(finding.path))
        if is_wanted and checklist.offer("index", name, f"Add a row. {finding.message}."):
            add_row(draft, finding.path)


def _apply_safe_fixes(checklist: Checklist, kind: ItemKind, rules: tuple[str, ...]) -> None:
    draft = checklist.draft

    def is_wanted(finding: Finding) -> bool:
        return finding.rule in rules

    def is_chosen(finding: Finding, text: str, title: str) -> bool:
        return checklist.offer(kind, _subject(draft.original, finding, text), f"{title}. {finding.message}.")

    checker = Checker(draft.store, draft.now)
    replay(draft, fix_all(checker, draft.now, is_wanted, FixOptions(chosen=is_chosen, store_wide=kind == "index")))


def _subject(store: Store, finding: Finding, text: str) -> str:
    """The name of a finding's item.

    One on a row is named for the row's entry, so that each row can be skipped alone.
    """
    if finding.rule in ("index-dangling", "index-duplicate-row"):
        return text[finding.start : finding.end]
    return store.display(finding.related[0].path if finding.rule == "index-outdated-row" else finding.path)


def _drop_dead_rows(checklist: Checklist, path: str) -> None:
    """Remove the rows whose entry is gone or retired. A wiki's `[MISSING]` rows are only infos, and stay."""
    draft = checklist.draft
    checker = Checker(draft.store, draft.now)
    context = checker.context(path)
    removals = []
    for finding in checker.check(path):
        if finding.rule in ("index-dangling", "link-to-retired") and finding.severity != "info":
            row = None if finding.is_failure else context.rows.get(context.link_at(finding)[0].start)
            if (
                row is None
                or in_manual_notes(context.entry.text, row.start)
                or may_name_unreadable(draft.store, row.link)
            ):
                continue
            if checklist.offer("index", row.link.target, f"Remove the row. {finding.message}."):
                removals.append(row_removal(context.entry, row))
    draft.edit(path, removals)


def merge_copies(checklist: Checklist, kept: tuple[str, ...]) -> None:
    """Of the copies that `kept` names, the last stays."""
    draft, name = checklist.draft, checklist.draft.original.display
    wishes = {path: -number for number, path in enumerate(kept, 1)}
    listed = listed_paths(draft.store)

    def precedence(entry: Entry) -> tuple[bool, bool, bool, str, int, str]:
        """The sort key for the winner. A stale copy comes last, since it would be archived next."""
        is_stale = staleness(draft.store, entry, draft.now) is not None
        is_unverified, is_stray = entry.facts.trust != "verified", entry.path not in listed
        return is_stale, is_unverified, is_stray, entry.value("created"), len(entry.stem), entry.path

    groups = [] if draft.store.layout.names_are_subjects else list(_copies(draft.store))
    for group in groups:
        winner, *losers = sorted(group, key=lambda entry: (wishes.get(entry.path, 0), precedence(entry)))
        description = f"Merge into {name(winner.path)}, which says exactly the same."
        for loser in losers:
            if not _have_own_subjects(loser, winner):
                change = partial(merge_checked, loser=loser.path, winner=winner.path)
                if checklist.attempt("merge", loser.path, description, change):
                    swap = Remedy("keep the other copy", "keep", value=loser.path)
                    draft.note(f"{name(winner.path)} stays, and {name(loser.path)} is retired.", swap)


def _copies(store: Store) -> Iterator[list[Entry]]:
    """The groups of live entries that have one type, the same statements in the same order, and the same links."""
    groups: dict[tuple[str, str, tuple[BlockText, ...], tuple[str | None, ...]], list[Entry]] = {}
    for entry in store.entries():
        said = tuple(block_texts(entry)) if entry.is_live else ()
        # A short body takes its meaning from its title: "Port 80." under two titles is two facts.
        is_short = sum(len(block.words.split()) for block in said) < _FEW_WORDS or store.layout.states_in_title
        heading = wording(entry.facts.title or entry.value("description")) if is_short else ""
        if entry.is_live and (said or heading):
            linked = tuple(was.path for link, was in resolved_links(store, entry) if link.start >= entry.prose_start)
            groups.setdefault((entry.facts.type, heading, said, linked), []).append(entry)
    return (group for group in groups.values() if len(group) > 1)


def _have_own_subjects(one: Entry, other: Entry) -> bool:
    """Whether each title names something of its own. One text under Billing and under Search is about two things."""
    said = set(terms(one.text[one.prose_start :]))
    first, second = (set(terms(f"{entry.facts.title} {entry.value('description')}")) - said for entry in (one, other))
    return bool(first - second and second - first)


def settle_stale(checklist: Checklist) -> None:
    draft, layout = checklist.draft, checklist.draft.original.layout
    for entry in list(draft.store.entries()):
        found = staleness(draft.store, entry, draft.now)
        if found is None:
            continue
        if layout.archives_stale:
            archive = partial(retire, path=entry.path, successor=None, reason=f"it {found.reason}")
            checklist.attempt("archive", entry.path, f"Archive: it {found.reason}.", archive)
        elif "status" not in layout.choices and entry.value("status").lower() in ("", "active"):
            flag = partial(set_fields, path=entry.path, values={"status": "stale"})
            checklist.attempt("flag", entry.path, f"Flag as stale: it {found.reason}.", flag)


def prune(checklist: Checklist) -> None:
    """Delete superseded and merged entries, but only where git holds them and a live successor replaces them."""
    draft, store = checklist.draft, checklist.draft.original
    retired = [e.path for e in store.entries() if e.role == "entry" and e.successor and not manual_notes(e.text)]
    held = store.host.committed(store.repository, retired) if store.repository else set()
    heirs = {}
    for path in retired:
        name = store.display(path)
        if path not in held or path in draft.texts:
            draft.note(f"Kept {name}, because git does not hold it as it is.")
            continue
        heir = successor_of(draft.store, path)
        if heir and checklist.offer("prune", name, f"Delete: {store.display(heir)} replaces it, and git holds it."):
            heirs[path] = heir
    for path in heirs:
        unlist(draft, path)
        _transfer_all_links(draft, path, heirs)
    for path in heirs:
        draft.delete(path)
    relist_dropped(draft)


def _transfer_all_links(draft: Draft, path: str, heirs: dict[str, str]) -> None:
    edits = []
    for found in links_to(draft, path):
        if found.entry.path == heirs[path]:
            edits.append((found, [unlink(found.entry.text, found.link)]))
        elif found.entry.path not in heirs:
            edits.append((found, found.repoint(heirs[path])))
    apply_link_edits(draft, edits, {}, repath=False)


def fold_index(checklist: Checklist) -> None:
    store = checklist.draft.store
    path = store.layout.index
    if path and path in store.files and (used := usage(store, store.entry(path))) and used.cut is not None:
        description = f"Fold into sub-indexes: it is over its budget of {used.exceeded}."
        checklist.attempt("fold", path, description, partial(fold, path=path))
