"""Renaming a `name`, an `id` or a heading, and repairing the links that refer to it."""

from collections.abc import Callable

from memls.changes.content import set_fields
from memls.changes.draft import Draft
from memls.changes.links import ResolvedLink, apply_link_edits
from memls.changes.moving import all_links_to
from memls.model.errors import Refusal
from memls.model.layout import heading_text
from memls.store.links.resolve import anchor_span, resolve, resolved_links
from memls.syntax.document import Heading
from memls.text.edits import Edit
from memls.text.links import encode_path


def rename_identity(draft: Draft, path: str, key: str, value: str) -> None:
    store = draft.store
    rivals = [
        other
        for other in store.named_like(value)
        if other != path and (facts := store.facts(other)) and value in facts.names
    ]
    if rivals:
        raise Refusal("exists", f"{store.display(rivals[0])} already has the {key} {value!r}. Choose another.")
    _keeping_links(draft, path, lambda: set_fields(draft, path, {key: value}))


def rename_heading(draft: Draft, path: str, heading: Heading, text: str) -> None:
    edit = Edit(heading.text_start, heading.text_end, heading_text(text))
    _keeping_links(draft, path, lambda: draft.edit(path, [edit]))


def _keeping_links(draft: Draft, path: str, change: Callable[[], None]) -> None:
    """Make a change to one file that adds and removes no link or heading, then mend the links that it broke."""
    store, old = draft.store, draft.entry(path)
    numbers = {heading.text_start: number for number, heading in enumerate(old.document.headings)}
    own = [ResolvedLink(store, old, link, was) for link, was in resolved_links(store, old) if was.path == path]
    inbound = [(found, anchor_span(store, path, found.link)) for found in (*all_links_to(draft, path), *own)]
    change()
    after, new = draft.store, draft.entry(path)
    slugs = {span.start: slug for slug, span in reversed(new.document.anchors.items())}
    edits = []
    for found, span in inbound:
        if found.entry is old:
            from_end = old.links.index(found.link) - len(old.links)
            if found.link.start < old.body_start or len(old.links) != len(new.links):
                continue
            found = found._replace(entry=new, link=new.links[from_end])
        link, changes = found.link, []
        if found.store is store and resolve(after, found.entry.path, link).path != path:
            changes += ResolvedLink(after, found.entry, link, found.resolution).retarget(path)
        if span and span.start in numbers:
            heading, now = new.document.headings[numbers[span.start]], anchor_span(after, path, link)
            if now is None or now.start != heading.text_start:
                slug = slugs.get(heading.text_start, "")
                can_spell = (
                    link.kind == "wiki"
                    and not set(heading.text) & set("[]|#")
                    and link.fragment != link.fragment.lower().replace(" ", "-")
                )
                changes.append(
                    Edit(
                        link.target_end, link.destination_end, "#" + (heading.text if can_spell else encode_path(slug))
                    )
                )
        edits.append((found, changes))
    apply_link_edits(draft, edits, {}, repath=True)
