"""A store as an agent may see it: without secrets, injected orders, quarantined text or files out of its reach."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from math import inf
from typing import Protocol

from memls.model.answers import Hit
from memls.model.entry import Entry
from memls.model.errors import Refusal
from memls.model.finding import Finding
from memls.model.host import Unreadable
from memls.model.plan import Plan
from memls.model.remedy import Remedy
from memls.safety.screen import ordering_markers, strong_markers, visible_text
from memls.safety.secrets import mask_secrets
from memls.store.entries import read_entry
from memls.store.index.rows import rows_of
from memls.store.links.resolve import resolve
from memls.store.store import Store
from memls.text import paths
from memls.text.edits import Edit, apply_edits
from memls.text.lines import BOM, line_end, line_start, to_lf
from memls.text.prose import shorten
from memls.trust.lineage import is_withheld

_WITHHELD_FINDING = "This concerns text that is quarantined or out of reach. A person must review it."


class Reach(Protocol):
    """The stores that are open to an agent."""

    def store_for(self, path: str) -> Store | None: ...

    def leads_outside(self, path: str) -> bool: ...


def is_hidden_from_agents(reach: Reach, path: str) -> bool:
    store = reach.store_for(path)
    return reach.leads_outside(path) or (store is not None and _is_withheld_path(store, path))


def refuse_to_show(reach: Reach, path: str, name: str) -> None:
    """Refuse an agent a file that is out of its reach, or that could show it quarantined text."""
    if reach.leads_outside(path):
        raise Refusal("protected", f"{name} is a link to a file outside the workspace. Ask the user to read it.")
    if is_hidden_from_agents(reach, path):
        raise Refusal(
            "quarantined", f"{name} is quarantined or rests on a quarantined source. A person must review it."
        )
    store = reach.store_for(path)
    if store and store.layout.role(path) in ("index", "log") and store.holds_quarantined:
        raise Refusal("quarantined", f"{name} may quote quarantined text.", Remedy("get the index", command="read"))


def text_for_agents(reach: Reach, store: Store, path: str) -> str:
    """The body of an entry, or an index. Any other file that `refuse_to_show` refuses is refused."""
    entry = store.entry(path)
    if entry.role == "index":
        return index_for_agents(reach, store, path)
    refuse_to_show(reach, path, store.display(path))
    return visible_text(sanitised(entry)[entry.body_start :])


def hits_for_agents(reach: Reach, hits: list[Hit]) -> list[Hit]:
    shown = (hit for hit in hits if not is_hidden_from_agents(reach, hit["path"]))
    return [{**hit, "title": visible_text(hit["title"]), "excerpt": visible_text(hit["excerpt"])} for hit in shown]


def message_for_agents(reach: Reach, finding: Finding) -> str:
    """A finding's message and advice, which are both withheld if they could quote a hidden file."""
    files = (finding.path, *(related.path for related in finding.related))
    return _WITHHELD_FINDING if any(is_hidden_from_agents(reach, path) for path in files) else finding.full_message


def without_quotations(plan: Plan) -> Plan:
    """A Plan for a whole store describes its items in words that may come from quarantined text."""
    result = plan.result.copy()
    result.pop("leaves", None)
    if "items" in result:
        result["items"] = [{**item, "id": item["kind"], "description": ""} for item in result["items"]]
    return replace(plan, notes=("The details are withheld, because they could show quarantined text.",), result=result)


def sanitised(entry: Entry) -> str:
    """The entry's text with secrets masked and each line that gives the reader orders blanked.

    Offsets are unchanged.
    """
    text = mask_secrets(entry.text) if entry.secrets else entry.text
    is_released = entry.role == "source" and entry.facts.trust == "verified"
    marked = strong_markers(text) if is_released else ordering_markers(text)
    blanks: list[Edit] = []
    for marker in marked:
        start, end = max(line_start(text, marker.start), blanks[-1].end if blanks else 0), line_end(text, marker.end)
        blanks.append(Edit(start, end, " " * (end - start)))
    return apply_edits(text, blanks)


def own_text(entry: Entry) -> str:
    """The `sanitised` text, with the index rows that only point to a note blanked too. Offsets are unchanged."""
    rows = rows_of(entry) if entry.role == "index" else []
    pointers = (row for row in rows if not re.search(r"\w", entry.text[row.block.content_start : row.link.start]))
    blanks = (Edit(start, end, re.sub(r"[^\r\n]", " ", entry.text[start:end])) for start, end, _, _ in pointers)
    return apply_edits(sanitised(entry), blanks)


def holds_facts(index: Entry) -> bool:
    """Whether the index is a `MEMORY.md` with statements of its own."""
    text = own_text(index) if index.is_memory_file else ""
    blocks = (block for block in index.document.blocks if block.kind in ("paragraph", "item", "row", "code"))
    return any(text[block.start : block.end].strip() for block in blocks)


def without_secret_values(entry: Entry, values: Iterable[str]) -> list[str]:
    """The field values among `values` that are not part of one of the entry's secrets."""
    if not entry.secrets:
        return list(values)
    masked = mask_secrets(entry.text).lower()
    return [value for value in values if value.lower() in masked]


def _is_withheld_path(store: Store, path: str | None) -> bool:
    return path is not None and store.facts(path) is not None and is_withheld(store, store.entry(path))


def index_for_agents(reach: Reach, store: Store, path: str | None) -> str:
    """The index without secrets, lines that give orders, or the rows of withheld entries."""
    if path is None or path not in store.files or reach.leads_outside(path):
        return _listing(store, reach.leads_outside)
    return _cleaned(store, store.entry(path))


def index_opening(store: Store, omits: Callable[[str], bool], room: int) -> tuple[str, bool]:
    """The whole lines of `index_for_agents` that fit in `room`, and whether that is all. The rest is not parsed."""
    path = store.layout.index
    if path is None or path not in store.files or omits(path):
        return _lines_within(_listing(store, omits, 2 * room).strip(), room)
    try:
        text = store.host.read(path, store.settings.limits.file_bytes)
    except Unreadable:
        return "", True
    # The text is masked before it is cut, since a value may have its label only further down.
    opening, is_whole = _lines_within(mask_secrets(to_lf(text)).rstrip(), room)
    return _cleaned(store, read_entry(store.layout, path, opening)).strip(), is_whole


def _lines_within(text: str, room: int) -> tuple[str, bool]:
    return (text, True) if len(text) <= room else (text[:room].rpartition("\n")[0], False)


def withheld_row_removals(store: Store, index: Entry) -> list[Edit]:
    """The edits that remove each row that sums up a withheld entry."""
    rows = rows_of(index) if store.holds_quarantined else []
    withheld = (row for row in rows if _is_withheld_path(store, resolve(store, index.path, row.link).path))
    return [Edit(row.start, row.end, "") for row in withheld]


def _cleaned(store: Store, index: Entry) -> str:
    text = apply_edits(sanitised(index), withheld_row_removals(store, index))
    return visible_text(to_lf(text.removeprefix(BOM)))


def _listing(store: Store, omits: Callable[[str], bool], enough: float = inf) -> str:
    """A list of the live entries, in place of a missing index. It stops once it is longer than `enough`."""
    lines, length = [], 0
    for entry in store.entries():
        if entry.is_live and not is_withheld(store, entry) and not omits(entry.path):
            lines.append(f"- {store.display(entry.path)}: {shorten(mask_secrets(entry.summary), 200)}\n")
            if (length := length + len(lines[-1])) > enough:
                break
    return visible_text(sanitised(read_entry(store.layout, paths.join(store.root, "index.md"), "".join(lines))))
