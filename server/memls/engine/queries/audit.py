"""The audit query, and the commands that would settle each of its items."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import partial
from itertools import count
from typing import Annotated

from memls.audit.excerpts import excerpts_of
from memls.audit.notes import AuditedNote, Quote, Suspicion, indexes_of, notes_of
from memls.audit.ranking import AuditInputs, audit
from memls.discovery.stores import project_of
from memls.drift.kinds import KINDS
from memls.engine.check.histories import histories_for
from memls.engine.commands.ingesting import user_name
from memls.engine.commands.query import Call, Query
from memls.engine.commands.requests import parse_request
from memls.engine.commands.settling import prepare_correct
from memls.engine.origins.auditing import outside_items
from memls.engine.workspace.reads import reads_in
from memls.engine.workspace.selection import chosen_stores, instructions_at, shown, some_stores
from memls.engine.workspace.workspace import Workspace
from memls.ingest.writer import Writer
from memls.ingest.writer_prompts import CORRECTING, ask_for_verdict
from memls.model.answers import AuditAction, AuditItem, Evidence
from memls.model.arguments import EVERYONE, Argument, Caller
from memls.model.entry import digest
from memls.model.errors import Refusal
from memls.operations.archive import Archive
from memls.operations.base.arguments import Everywhere
from memls.operations.base.command import StoreName
from memls.operations.correct import Correct
from memls.operations.merge import Merge
from memls.operations.review import Review
from memls.operations.stand import Stand
from memls.operations.supersede import Supersede
from memls.safety.screen import ordering_markers, visible_text
from memls.search.semantic import nearest_pairs
from memls.store.store import Store
from memls.system.folders import config_folder
from memls.text import paths
from memls.text.prose import one_line, shorten

_QUOTE_LENGTH = 300


@dataclass(frozen=True, kw_only=True)
class Audit(Query[list[AuditItem]]):
    """List what needs judgement, the most important first: notes that may conflict, be outdated or be copies."""

    name = "audit"
    title_in_menus = "Audit"
    callers = EVERYONE
    agent_help = (
        "List notes and instruction files that may conflict, be outdated or be copies, the most important first. An "
        "item's `code` has the lines that changed since its claim was written. Check the facts. Then call `correct`, "
        "or the tool of one of its `actions`."
    )
    answer_key = "items"
    is_slow = True

    store: StoreName = ""
    all: Everywhere = False
    limit: Annotated[
        int,
        Argument("The most items to give. 0 gives all, and then the weak ones too.", limits=(0, 100_000)),
    ] = 20
    propose: Annotated[
        str, Argument("Give only this item, with your writer's verdict.", metavar="ID", callers=("terminal",))
    ] = ""

    def run(self, call: Call) -> list[AuditItem]:
        workspace = call.workspace
        stores = self._stores(call)
        notes = [note for store in stores for note in notes_of(store) if not workspace.leads_outside(note.path)]
        inputs = _inputs(workspace, stores, notes)
        inputs = inputs._replace(from_outside=list(outside_items(call, [*notes, *inputs.indexes], not self.store)))
        items = audit(notes, inputs, with_leads=not self.limit or bool(self.propose))
        if self.propose:
            return [_with_proposal(call, items, self.propose)]
        described = _with_excerpts if call.caller == "editor" else _described
        return [described(call, item) for item in items[: self.limit or None]]

    def _stores(self, call: Call) -> list[Store]:
        workspace, folder = call.workspace, call.folder
        choose = chosen_stores if instructions_at(workspace, folder) else some_stores
        chosen = choose(workspace, folder, self.store, self.all)
        if self.store:
            return chosen
        # A copy or a conflict may lie in any store of the project, also in one that is nested in another.
        project = project_of(workspace.host, folder)
        return [store for store in workspace.checked_stores if store in chosen or paths.within(store.root, project)]


def _inputs(workspace: Workspace, stores: list[Store], notes: list[AuditedNote]) -> AuditInputs:
    """What the audit needs from outside the stores: git, the clock, the model and the other stores."""
    checkers = [workspace.checkers[store.layout] for store in stores]
    for checker, history in histories_for(checkers, workspace.options.uses_cache):
        # A queue asks again after every verdict, and the History that it has remembers what git said.
        known = checker.store.history
        if not (known and history.state and known.state == history.state):
            checker.set_history(history)
    findings = [finding for checker in checkers for finding in checker.all_findings(store_wide=True)]
    workspace.save_caches()
    by_path = {note.path: note for note in notes}
    pairs = nearest_pairs([store for store in stores if store.layout.is_store], by_path.keys())
    near = [(by_path[one], by_path[other], cosine) for one, other, cosine in pairs]
    indexes = [index for store in stores for index in indexes_of(store) if not workspace.leads_outside(index.path)]
    today, may_show = workspace.now.date(), partial(_may_show, workspace)
    return AuditInputs(today, findings, near, indexes, _day_of, may_show, lambda: reads_in(stores))


def _day_of(note: AuditedNote) -> date | None:
    try:
        return note.entry.updated or date.fromtimestamp(os.path.getmtime(note.path))
    except (OSError, OverflowError, ValueError):
        return None


def _id(item: Suspicion) -> str:
    """It is the same on every machine, and for as long as the notes keep their names."""
    names = sorted(shown(note.path, note.store.repository or note.store.root) for note in item.notes)
    about = (item.kind, item.claim.partition("-")[0]) if item.claim else () if names[1:] else (item.kind,)
    return digest("\0".join((*names, *about)))[:8]


def _described(call: Call, item: Suspicion) -> AuditItem:
    offered = {verdict.name for verdict in (Supersede, Merge, Archive, Stand, Review) if call.caller in verdict.callers}
    described: AuditItem = {
        "id": _id(item),
        "kind": item.kind,
        "paths": [note.path for note in item.notes],
        "reason": visible_text(item.reason),
        "evidence": list(map(_evidence, item.quotes)),
        "actions": [action for action in _actions(item, call.folder, call.caller) if action["command"] in offered],
    }
    return {**described, "code": item.code()} if item.code else described


def _with_excerpts(call: Call, item: Suspicion) -> AuditItem:
    def name(path: str) -> str:
        return visible_text(shown(path, call.folder))

    described = _described(call, item)
    described["actions"][:0] = _corrections(item)
    return {**described, "excerpts": excerpts_of(item, name, partial(_may_show, call.workspace))}


def _corrections(item: Suspicion) -> Iterator[AuditAction]:
    """The quick fixes that make a claim say what the code has now."""
    keys = map(str, count(1))
    for note, *_, drift in item.quotes:
        if drift and not drift.doubt and (edit := KINDS[drift.cited.kind].correction(drift.cited, drift.loss)):
            line, column = note.entry.document.lines.position(drift.cited.start)
            place: dict[str, str | int] = {"entry": note.path, "rule": "code-drift", "line": line, "column": column}
            title = visible_text(f"Change “{note.text[edit.start : edit.end]}” to “{edit.text}” in line {line + 1}")
            if not ordering_markers(title):
                arguments = place | {"title": drift.title_of(edit)}
                yield AuditAction(key=next(keys), title=title, command="fix", arguments=arguments)


def _may_show(workspace: Workspace, path: str) -> bool:
    """A file in a store may be a quarantined source."""
    return not any(path in store.files for store in workspace.stores)


def _evidence(quote: Quote) -> Evidence:
    line = quote.note.entry.document.lines.line(quote.start) + 1
    found: Evidence = {"path": quote.note.path, "line": line, "text": shorten(visible_text(quote.words), _QUOTE_LENGTH)}
    return {**found, "now": visible_text(quote.now)} if quote.now and not ordering_markers(quote.now) else found


def _actions(item: Suspicion, folder: str, caller: Caller) -> Iterator[AuditAction]:
    notes = () if item.kind == "running-total" else item.notes[:1] if item.claim else item.notes
    first, second = item.notes[0], (notes or item.notes[:1])[-1]
    arguments: dict[str, str | int]
    is_name_shared = first is not second and paths.name(first.path) == paths.name(second.path)

    def name(note: AuditedNote) -> str:
        return visible_text(shown(note.path, folder) if is_name_shared else paths.name(note.path))

    reason = "a copy of another note" if item.kind == "near-copy" else "out of date"
    reason = "taken from outside text" if item.kind == "outside-text" else reason
    # A successor, or the note that takes in another, must be in the same store.
    if first is not second and first.store is second.store and first.entry.is_live and second.entry.is_live:
        for key, old, new in (("1", first, second), ("2", second, first)):
            arguments = {"old": old.path, "new": new.path, "reason": reason}
            yield AuditAction(
                key=key, title=f"Supersede {name(old)} with {name(new)}", command="supersede", arguments=arguments
            )
        for key, old, new in (("m", first, second), ("w", second, first)):
            arguments = {"loser": old.path, "winner": new.path}
            yield AuditAction(
                key=key, title=f"Merge {name(old)} into {name(new)}", command="merge", arguments=arguments
            )
    for key, note in zip("az", notes, strict=False):
        if note.entry.is_live:
            arguments = {"entry": note.path, "reason": reason, "mark_links": True}
            yield AuditAction(key=key, title=f"Archive {name(note)}", command="archive", arguments=arguments)
    if item.kind == "outside-text":
        # An editor knows the name that its user reviews under.
        arguments = {"entry": first.path, "reviewer": user_name()} if caller == "terminal" else {"entry": first.path}
        yield AuditAction(key="v", title="Vouch for these lines", command="review", arguments=arguments)
        return
    about = {"claim": item.claim} if item.claim else {"other": second.path} if notes[1:] else {"kind": item.kind}
    arguments = {"entry": first.path, **about}
    yield AuditAction(key="b", title="Both stand" if notes[1:] else "It stands", command="stand", arguments=arguments)


def _with_proposal(call: Call, items: list[Suspicion], wanted: str) -> AuditItem:
    own = call.workspace.discovery.user
    if not own.writer:
        raise Refusal("unsupported", f"A proposal needs a model. Set `writer` in {config_folder()}/config.toml.")
    item = next((item for item in items if _id(item) == wanted), None)
    if item is None:
        raise Refusal("not-found", f"The audit has no item {wanted!r}. It may be settled already.")
    described = _described(call, item)
    notes = [(shown(note.path, call.folder), note.text) for note in item.notes]
    proposal, correction = ask_for_verdict(Writer(own.writer, own.writer_timeout), described, notes, call.folder)
    if correction:
        try:
            described["actions"].insert(0, _correcting(call, item, correction))
        except Refusal as refusal:
            proposal = {"key": "", "reason": f"Its correction was refused: {visible_text(str(refusal))}"}
    return {**described, "proposal": proposal}


def _correcting(call: Call, item: Suspicion, correction: dict[str, str]) -> AuditAction:
    """The action that makes the writer's correction. It is planned once, so that a false quote is refused now."""
    holding = (note for note in item.notes if one_line(correction["old"]) in one_line(note.text))
    arguments: dict[str, str | int] = {"entry": next(holding, item.notes[0]).path, **correction}
    request = parse_request(Correct, call.caller, arguments)
    assert isinstance(request, Correct)
    prepare_correct(call, request).plan()
    title = f"Change “{request.old}” to “{request.new}”, since {request.evidence} says “{request.quote}”"
    return AuditAction(key=CORRECTING, title=visible_text(title), command=Correct.name, arguments=arguments)
