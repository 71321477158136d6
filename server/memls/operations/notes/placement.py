"""Where a new file goes."""

import re

from memls.changes.draft import Draft
from memls.changes.entry_paths import free_entry_path
from memls.changes.wiki.filing import files_by_topic, likeliest_topic
from memls.changes.wiki.form import usual
from memls.compare.closest import closest
from memls.model.errors import Refusal
from memls.model.host import subfolders
from memls.model.records import Note
from memls.store.store import Store
from memls.text import paths
from memls.text.prose import loose, slugify

_FEWEST_NEIGHBOURS = 2


def existing_topic(draft: Draft, topic: str) -> str:
    """The folder name for `topic`: one that the store has, if it differs only in spelling."""
    if not topic.strip():
        return ""
    if "/" in topic or "\\" in topic or not (slug := slugify(topic, "")):
        raise Refusal(
            "invalid-argument", f"{topic!r} cannot be a topic, which is one folder inside the store. Give a plain name."
        )
    store = draft.original
    parents = filter(None, (store.layout.pages, store.layout.sources))
    known = (paths.name(folder) for parent in parents for folder in subfolders(store.host, parent))
    reserved = paths.name(store.layout.sources or "")
    same = (
        name for name in known if loose(name).removesuffix("s") == loose(slug).removesuffix("s") and name != reserved
    )
    return next(same, slug if paths.join(store.layout.pages, slug) != store.layout.sources else f"{slug}-notes")


def place(draft: Draft, note: Note, topic: str = "") -> str:
    """A free path for a new entry. Where entries are filed by folder, it goes beside the entry most like it."""
    store, layout = draft.store, draft.original.layout
    if not topic and layout.is_wiki and not files_by_topic(store):
        topic = likeliest_topic(store, f"{note.title}\n{note.summary}\n{note.body}")
    elif not topic and layout.sections_by == "folder":
        nearest = closest(store, f"{note.title}\n{note.summary}\n{note.body}", 1, floor=0.15)
        topic = paths.relative(nearest[0].path, layout.pages).rpartition("/")[0] if nearest else ""
        is_flat = any(paths.parent(path) == layout.pages for path, facts in store.all_facts() if facts.role == "entry")
        topic = topic or ("" if is_flat else "general")
    path = layout.path_for(slugify(note.title), note, topic)
    return free_entry_path(draft, named_like_neighbours(draft.original, path, note.type or layout.default_type))


def named_like_neighbours(store: Store, path: str, kind: str) -> str:
    """`path` with the note's type before its name, and underscores in it, where most of its neighbours have those."""
    folder, stem = paths.parent(path), paths.stem(path)
    types = {
        paths.stem(other): facts.type
        for other, facts in store.all_facts()
        if facts.role == "entry" and paths.parent(other) == folder
    }
    if len(types) < _FEWEST_NEIGHBOURS or (store.settings.base and store.settings.base.nodes) or stem[:1].isdigit():
        return path
    prefixed = [name for name, own in types.items() if own and name.startswith((f"{own}_", f"{own}-"))]
    has_prefix = 2 * len(prefixed) > len(types)
    # The sign after the type may differ from the one between the words, as in `feedback_no-mocks`.
    words = (name[len(types[name]) + 1 :] if name in prefixed else name for name in types)
    after_type = usual(name[len(types[name])] for name in prefixed) if has_prefix else None
    between = usual(found[0] for name in words if (found := re.search("[-_]", name))) or after_type or "-"
    stem = stem.replace("-", between)
    if after_type and (prefix := slugify(kind, "")):
        stem = prefix + after_type + re.sub(rf"^{re.escape(prefix)}[-_]", "", stem)
    return paths.join(folder, f"{stem}.md")


def keep_verbatim(draft: Draft, title: str, text: str, copy_of: str = "") -> str | None:
    """Put input into the layout's folder for that, if it has one."""
    folder = draft.original.layout.sources
    if folder is None:
        return None
    path = draft.free_path(paths.join(folder, f"{draft.now.date()}-{slugify(title)}.md"))
    draft.create(path, text, copy_of)
    return path
