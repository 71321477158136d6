"""Merging one entry into another without losing a fact or an origin."""

import re
from typing import NamedTuple

from memls.changes.content import append_prose, set_fields
from memls.changes.draft import Draft
from memls.changes.index.listing import (
    ensure_listed,
    refresh_dates,
    relist_dropped,
    row_summaries,
    transfer_rows,
    unlist,
)
from memls.changes.links import ResolvedLink, unlink
from memls.changes.retiring import retire, transfer_links
from memls.changes.wiki.field_habits import OWN_TO_MEMLS
from memls.compare.similarity import wording
from memls.model.entry import Entry
from memls.model.errors import Refusal
from memls.model.layout import heading_text
from memls.store.links.resolve import resolve, resolved_links, sources_of
from memls.store.store import Store
from memls.syntax.document import Block, Field
from memls.syntax.fields import Added, Value
from memls.syntax.markdown import parse
from memls.syntax.protected import manual_notes
from memls.text import paths
from memls.text.dates import DATE_OF_CHANGE, read_date
from memls.text.edits import Edit, apply_edits
from memls.text.lines import to_lf
from memls.text.links import encode_path, source_link
from memls.text.patterns import regex
from memls.text.prose import as_typed, literal, one_line, opening_no_block
from memls.trust.cascade import downgrade, refuse_withheld
from memls.trust.lineage import SOURCE_DIGESTS, source_digests

_DEFINITION = regex(r"^ {0,3}\[([^\[\]\r\n]+)\]:(.*)", re.MULTILINE)
_EXPIRY = ("expires", "stale_after")
_NAMING = ("name", "id", "title", "permalink", "description", "summary")
_ABOUT_THE_FILE = (*_NAMING, "type", "scope", "status", "created", "date", "generated", "originsessionid", "metadata")
_CARRIED_APART = ("tags", "source", "sources", *_EXPIRY)


class BlockText(NamedTuple):
    section: str
    words: str


def merge(draft: Draft, loser: str, winner: str) -> None:
    old = draft.entry(loser)
    _refuse_unmergeable(draft.store, old, draft.entry(winner))
    transfer_rows(draft, loser, winner)
    _carry_text(draft, old, winner)
    _carry_expiry(draft, old, winner)
    _carry_origins(draft, old, winner)
    _carry_other_fields(draft, old, winner)
    if draft.original.layout.leaves_tombstones:
        unlist(draft, loser)
        transfer_links(draft, loser, winner)
        _leave_tombstone(draft, loser, winner)
        ensure_listed(draft, winner)
        relist_dropped(draft)
    else:
        retire(draft, loser, winner, "merged into it")
    refresh_dates(draft, winner)


def _refuse_unmergeable(store: Store, old: Entry, new: Entry) -> None:
    for entry in (old, new):
        refuse_withheld(store, entry)
        if store.layout.is_wiki and entry.is_saved_answer:
            name = store.display(entry.path)
            raise Refusal("wrong-state", f"{name} is a saved answer, and those are never merged. Archive it instead.")
    # In one file the first definition of a label wins, and the other's claim would cite the wrong source.
    ours, theirs = _definitions(old), _definitions(new)
    if label := next((label for label in ours if theirs.get(label, ours[label]) != ours[label]), None):
        raise Refusal(
            "wrong-state", f"The two entries define [{label}] differently. Rename it in one of them, then retry."
        )


def _definitions(entry: Entry) -> dict[str, str]:
    found = _DEFINITION.finditer(entry.text, entry.body_start)
    return {
        definition[1].casefold(): definition[2].strip()
        for definition in found
        if not entry.document.in_code(definition.start(1))
    }


def block_texts(entry: Entry) -> list[BlockText]:
    return [_block_text(entry, block) for block in _prose_blocks(entry)]


def _prose_blocks(entry: Entry) -> list[Block]:
    return [block for block in entry.document.blocks if block.start >= entry.prose_start]


def _block_text(entry: Entry, block: Block) -> BlockText:
    """A block's words, normalised only for spacing, an opening capital and a full stop, since `-r` is not `-R`."""
    heading = entry.document.heading_above(block.start)
    section = heading.text.casefold() if heading and heading.start >= entry.prose_start else ""
    text = entry.text[block.content_start : block.end]
    if block.kind == "code":
        return BlockText(section, to_lf(text).rstrip())
    words = one_line(text).removesuffix(".")
    return BlockText(section, words[:1].lower() + words[1:])


def _restatements(old: Entry, new: Entry) -> list[Block]:
    """The blocks of `old` that `new` has too, and whose meaning does not depend on their position."""
    blocks, said = _prose_blocks(old), block_texts(new)
    if block_texts(old) == said:
        return blocks
    known = {*said, *(BlockText("", words) for _, words in said)}

    def stands_alone(block: Block) -> bool:
        is_nested = old.text.startswith((" ", "\t"), block.start) or old.text.startswith((" ", "\t"), block.end)
        is_step = block.kind == "item" and old.text[block.start].isdigit()
        is_lead_in = old.text[block.start : block.end].rstrip().endswith(":")
        return block.kind in ("paragraph", "item") and not (is_nested or is_step or is_lead_in)

    return [block for block in blocks if stands_alone(block) and _block_text(old, block) in known]


def _carry_text(draft: Draft, old: Entry, winner: str) -> None:
    new = draft.entry(winner)
    cuts = [Edit(0, old.prose_start, ""), *(Edit(start, end, "") for start, end in manual_notes(old.text))]
    cuts += [Edit(block.start, block.end, "") for block in _restatements(old, new) if not _within(cuts, block.start)]
    edits = list(cuts)
    for link, was in resolved_links(draft.store, old):
        if was.path and was.by != "self" and not _within(cuts, link.start):
            if was.path == winner and link.kind != "definition":
                edits.append(unlink(old.text, link))
            elif resolve(draft.store, winner, link).path != was.path:
                base = was._replace(base=paths.parent(winner)) if was.base == paths.parent(old.path) else was
                edits += ResolvedLink(draft.store, old, link, base).retarget(was.path, winner)
    rest = _as_subsections(to_lf(apply_edits(old.text, edits)))
    known = wording(f"{new.title} {new.value('description', 'summary')} {new.body} {rest}")
    known += wording(" ".join(row_summaries(draft.store, winner)))
    summaries = {
        wording(text): text for text in (*row_summaries(draft.store, old.path), old.value("description", "summary"))
    }
    parts = [
        *(opening_no_block(as_typed(one_line(text))) for words, text in summaries.items() if words not in known),
        rest,
    ]
    if any(parts) or (wording(old.facts.title) not in known and draft.original.layout.states_in_title):
        section = "\n\n".join(filter(None, (f"## From {heading_text(old.title)}", *parts)))
        append_prose(draft, winner, section, "related", "see also", "history")
        set_fields(draft, winner, draft.original.layout.fields_for_edit(new, draft.now))


def _within(cuts: list[Edit], offset: int) -> bool:
    return any(start <= offset < end for start, end, _ in cuts)


def _as_subsections(markdown: str) -> str:
    """Move each heading a level down, and remove any that has no content left."""
    document = parse(markdown)
    edits = []
    for heading in document.headings:
        if not any(heading.end <= block.start < document.section(heading).end for block in document.blocks):
            edits.append(Edit(heading.start, heading.end, ""))
        elif markdown.startswith("#", heading.start) and heading.level < 6:
            edits.append(Edit.insert(heading.start, "#" * max(1, 3 - heading.level)))
    return apply_edits(markdown, edits).strip("\n")


def _carry_expiry(draft: Draft, old: Entry, winner: str) -> None:
    """The winner expires when the first of its facts does. An expired copy, which added no fact, does not age it."""
    new = draft.entry(winner)
    has_gained_text = new.body != draft.original.entry(winner).body
    for key in _EXPIRY:
        end, own_end = read_date(old.value(key)), read_date(new.value(key))
        if end and (not own_end or end < own_end) and (has_gained_text or end > draft.now.date()):
            set_fields(draft, winner, {key: old.value(key) if ":" in old.value(key) else end})
            draft.note(f"{draft.original.display(winner)} now expires on {end}, as the merged entry did.")


def _carry_other_fields(draft: Draft, old: Entry, winner: str) -> None:
    """Keep them in words. As fields of the winner, an owner or a low confidence would hold for all of its facts."""
    new = draft.entry(winner)
    stated = [
        f"{old.text[field.key_start : field.key_start + len(key)]}: {_in_words(field)}"
        for key, field in reversed(old.fields.items())
        if _describes_facts(key) and _in_words(field) not in ("", _in_words(new.fields.get(key)))
    ]
    if stated:
        line = f"Fields of {literal(old.title)}: {as_typed(one_line('; '.join(stated)))}"
        append_prose(draft, winner, line, "history")


def _describes_facts(key: str) -> bool:
    return not (
        key in (*_ABOUT_THE_FILE, *_CARRIED_APART) or OWN_TO_MEMLS.fullmatch(key) or DATE_OF_CHANGE.fullmatch(key)
    )


def _in_words(field: Field | None) -> str:
    if field is None or not field.children:
        return field.text if field else ""
    return ", ".join(f"{child.key} {_in_words(child)}".strip() for child in field.children)


def _carry_origins(draft: Draft, old: Entry, winner: str) -> None:
    new, layout = draft.entry(winner), draft.original.layout
    values: dict[str, Value | None] = {}
    if tags := [tag for tag in old.values("tags") if tag not in new.values("tags")]:
        values["tags"] = [*new.values("tags"), *tags]
    origin, own = old.value("source"), new.value("source")
    if origin and f"; {origin}; " not in f"; {own}; ":
        if "source" in layout.choices:
            append_prose(draft, winner, f"Source of {literal(old.title)}: {literal(origin)}", "history")
        else:
            values["source"] = "; ".join(filter(None, (own, origin)))
    if values:
        set_fields(draft, winner, values)
    for source in _listed_sources(old):
        if source not in _listed_sources(draft.entry(winner)):
            set_fields(draft, winner, {"sources": Added(source)})
    if layout.is_wiki:
        _carry_raw_sources(draft, old, winner)


def _listed_sources(entry: Entry) -> list[str | dict[str, str]]:
    def value(item: Field) -> str | dict[str, str]:
        return {child.key: child.text for child in item.children if child.text} or item.text

    return list(filter(None, map(value, entry.fields["sources"].items))) if "sources" in entry.fields else []


def _carry_raw_sources(draft: Draft, old: Entry, winner: str) -> None:
    store, new, folder = draft.store, draft.entry(winner), paths.parent(winner)
    layout = store.layout
    cited = {path for _, path in sources_of(store, new)}
    for path in dict.fromkeys(path for _, path in sources_of(store, old) if path not in cited):
        link = source_link(store.entry(path).title, path, folder)
        set_fields(draft, winner, {"raw": Added(link if layout.prefers_header(new) else paths.relative(path, folder))})
        if SOURCE_DIGESTS in new.fields:
            set_fields(draft, winner, {SOURCE_DIGESTS: source_digests(draft.store, draft.entry(winner))})
        downgrade(draft, winner)


def _leave_tombstone(draft: Draft, loser: str, winner: str) -> None:
    """Replace the loser's body with a pointer to the winner, and keep its name findable there.

    Its fields and Manual Notes stay.
    """
    old, new = draft.entry(loser), draft.entry(winner)
    newline = old.document.newline
    line = f"> merged into [{literal(new.stem)}]({encode_path(paths.relative(winner, paths.parent(loser)))}){newline}"
    kept = "".join(newline + old.text[start:end] for start, end in manual_notes(old.text))
    draft.edit(loser, [Edit(old.body_start, len(old.text), line + kept)])
    names = [name for name in dict.fromkeys((old.stem, old.facts.title)) if wording(name) not in wording(new.text)]
    if names:
        keywords = f"<!-- keywords: {', '.join(names).replace('--', '-').replace('>', '')} -->"
        append_prose(draft, winner, keywords)
