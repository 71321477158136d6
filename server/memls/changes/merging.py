"""Merging one entry into another without losing a fact or an origin."""

from memls.changes.content import paragraph_at, set_fields, writable_end
from memls.changes.draft import Draft
from memls.changes.index import ensure_listed, refresh_dates, relist_dropped, unlist
from memls.changes.links import retarget, unlink
from memls.changes.retiring import hand_links_on, retire
from memls.changes.trust import SOURCE_DIGESTS, downgrade, source_digests
from memls.model.entry import Entry
from memls.model.layout import heading_text
from memls.store.resolve import resolve, resolved_links, sources_of
from memls.store.similarity import wording
from memls.syntax.fields import Added, Value
from memls.syntax.markdown import parse
from memls.syntax.protected import manual_notes
from memls.text import paths
from memls.text.edits import Edit, apply_edits
from memls.text.lines import to_lf
from memls.text.links import encode_path, markdown_link
from memls.text.prose import literal, literal_block, one_line


def merge(draft: Draft, loser: str, winner: str) -> None:
    old = draft.entry(loser)
    _carry_text(draft, old, winner)
    _carry_origins(draft, old, winner)
    if draft.original.layout.leaves_tombstones:
        unlist(draft, loser)
        hand_links_on(draft, loser, winner)
        _entomb(draft, loser, winner)
        ensure_listed(draft, winner)
        relist_dropped(draft)
    else:
        retire(draft, loser, winner, "merged into it")
    refresh_dates(draft, winner)


def statements_of(entry: Entry) -> list[str]:
    """Each block of its prose exactly, but for spacing, letter case and a closing stop."""
    blocks = (block for block in entry.document.blocks if block.start >= entry.prose_start)
    texts = ((block.kind, one_line(entry.text[block.content_start : block.end])) for block in blocks)
    return [text if kind == "code" else text.casefold().removesuffix(".") for kind, text in texts]


def _carry_text(draft: Draft, old: Entry, winner: str) -> None:
    """Only exact restatements are dropped."""
    new = draft.entry(winner)
    said = set(statements_of(new))
    blocks = [block for block in old.document.blocks if block.start >= old.prose_start]
    cuts = [Edit(0, old.prose_start, ""), *(Edit(start, end, "") for start, end in manual_notes(old.text))]
    for block, words in zip(blocks, statements_of(old), strict=True):
        is_leaf = not old.text.startswith((" ", "\t"), block.end)
        if block.kind in ("paragraph", "item") and is_leaf and words in said and not _within(cuts, block.start):
            cuts.append(Edit(block.start, block.end, ""))
    edits = list(cuts)
    for link, was in resolved_links(draft.store, old):
        if was.path and was.by != "self" and not _within(cuts, link.start):
            if was.path == winner and link.kind != "definition":
                edits.append(unlink(old.text, link))
            elif resolve(draft.store, winner, link).path != was.path:
                base = was._replace(base=paths.parent(winner)) if was.base == paths.parent(old.path) else was
                edits += retarget(draft.store, old, link, base, was.path, winner)
    rest = _as_subsections(to_lf(apply_edits(old.text, edits)))
    known = wording(f"{new.title} {new.value('description', 'summary')} {new.body} {rest}")
    described = old.value("description", "summary")
    parts = [literal_block(described) if wording(described) not in known else "", rest]
    if any(parts) or (wording(old.facts.title) not in known and draft.original.layout.states_in_title):
        section = "\n\n".join(filter(None, (f"## From {heading_text(old.title)}", *parts)))
        draft.edit(
            winner, [paragraph_at(new.document, writable_end(new.document, "related", "see also", "history"), section)]
        )
        set_fields(draft, winner, draft.original.layout.touched(new, draft.now))


def _within(cuts: list[Edit], offset: int) -> bool:
    return any(start <= offset < end for start, end, _ in cuts)


def _as_subsections(markdown: str) -> str:
    """Headings go a level down, and one that has lost all its content goes."""
    document = parse(markdown)
    edits = []
    for heading in document.headings:
        if not any(heading.end <= block.start < document.section(heading).end for block in document.blocks):
            edits.append(Edit(heading.start, heading.end, ""))
        elif markdown.startswith("#", heading.start) and heading.level < 6:
            edits.append(Edit.insert(heading.start, "#" * max(1, 3 - heading.level)))
    return apply_edits(markdown, edits).strip("\n")


def _carry_origins(draft: Draft, old: Entry, winner: str) -> None:
    store, new, folder = draft.store, draft.entry(winner), paths.parent(winner)
    layout = store.layout
    values: dict[str, Value | None] = {}
    if tags := [tag for tag in old.values("tags") if tag not in new.values("tags")]:
        values["tags"] = [*new.values("tags"), *tags]
    origin, own = old.value("source"), new.value("source")
    if origin and origin not in own:
        if "source" in layout.choices:
            document = new.document
            line = f"Source of {literal(old.title)}: {literal(origin)}"
            draft.edit(winner, [paragraph_at(document, writable_end(document, "history"), line)])
        else:
            values["source"] = "; ".join(filter(None, (own, origin)))
    if values:
        set_fields(draft, winner, values)
    for item in old.fields["sources"].items if "sources" in old.fields else ():
        if (item.text or old.text[item.start : item.end]) not in draft.text(winner)[: draft.entry(winner).body_start]:
            added = {child.key: child.text for child in item.children if child.text} or item.text
            set_fields(draft, winner, {"sources": Added(added)})
    if not layout.has_trust:
        return
    cited = {path for _, path in sources_of(store, new)}
    for path in dict.fromkeys(path for _, path in sources_of(store, old) if path not in cited):
        link = markdown_link(store.entry(path).title.replace(";", ","), path, folder)
        set_fields(draft, winner, {"raw": Added(link if layout.prefers_header(new) else paths.relative(path, folder))})
        if SOURCE_DIGESTS in new.fields:
            set_fields(draft, winner, {SOURCE_DIGESTS: source_digests(draft.store, draft.entry(winner))})
        downgrade(draft, winner)


def _entomb(draft: Draft, loser: str, winner: str) -> None:
    """The loser's name stays findable in the winner, and its fields and Manual Notes stay where they are."""
    old, new = draft.entry(loser), draft.entry(winner)
    newline = old.document.newline
    line = f"> merged into [{literal(new.stem)}]({encode_path(paths.relative(winner, paths.parent(loser)))}){newline}"
    kept = "".join(newline + old.text[start:end] for start, end in manual_notes(old.text))
    draft.edit(loser, [Edit(old.body_start, len(old.text), line + kept)])
    names = [name for name in dict.fromkeys((old.stem, old.facts.title)) if wording(name) not in wording(new.text)]
    if names:
        keywords = f"<!-- keywords: {', '.join(names).replace('--', '-').replace('>', '')} -->"
        draft.edit(winner, [paragraph_at(new.document, writable_end(new.document), keywords)])
