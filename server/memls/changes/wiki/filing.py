"""Where a wiki files its raw sources, its pages and its saved answers."""

from memls.changes.wiki.form import models, mostly, usual
from memls.compare.closest import closest_in_words
from memls.model.host import subfolders
from memls.store.store import Store
from memls.text import paths
from memls.text.prose import loose

_NO_TOPIC = "general"
_FOR_SOURCES = ("sources", "source", "summaries", "sourcenotes", "sourcesummaries")
_FOR_ANSWERS = (
    *("analyses", "analysis", "answers", "queries", "questions", "syntheses", "synthesis"),
    *("explorations", "outputs", "comparisons", "topics"),
)
"""The usual names of the folder for answers, the most fitting first."""


def folder_of(store: Store, path: str) -> str:
    """A page's folder, from the wiki's folder of pages."""
    return paths.relative(path, store.layout.pages).rpartition("/")[0]


def _raw_folders(store: Store) -> list[str]:
    sources = store.layout.sources or store.root
    return [paths.relative(raw.path, sources).rpartition("/")[0].partition("/")[0] for raw in models(store, "source")]


def files_by_topic(store: Store) -> bool:
    """Whether a source and its page go into folders of the same name. A new wiki does that."""
    topics = {folder_of(store, page.path).partition("/")[0] for page in models(store, "entry")}
    if not (raws := _raw_folders(store)):
        return store.tracks_trust or not topics
    if store.layout.demands_trust or not topics:
        return any(raws)
    return mostly(folder and folder in topics for folder in raws) or (store.tracks_trust and all(raws))


def raw_folder(store: Store, topic: str, text: str, into: str = "") -> str:
    """The folder for a raw source with this text, whose page has this topic or is `into`."""
    sources = store.layout.sources or store.root
    if files_by_topic(store):
        near = into or next((match.path for match in closest_in_words(store, "" if topic else text, 1, 0.2)), "")
        return paths.join(sources, topic or (near and folder_of(store, near).partition("/")[0]) or _NO_TOPIC)
    known = _raw_folders(store)
    return paths.join(sources, topic if topic and topic in known else usual(known) or "")


def source_pages_folder(store: Store) -> str:
    """The folder with one page for each source, if the wiki has one."""
    if files_by_topic(store):
        return ""
    raws = {loose(raw.stem) for raw in models(store, "source")}
    signs: dict[str, list[bool]] = {paths.name(folder): [] for folder in subfolders(store.host, store.layout.pages)}
    for page in models(store, "entry"):
        is_summary = page.facts.type.startswith(("source", "summary")) or loose(page.stem) in raws
        signs.setdefault(folder_of(store, page.path), []).append(is_summary)
    signs.pop(paths.relative(store.layout.sources or "", store.layout.pages), None)
    named = (folder for folder in signs if loose(folder) in _FOR_SOURCES)
    summarising = [folder for folder, found in signs.items() if len(found) > 1 and mostly(found)]
    return next(named, "") or (summarising[0] if len(summarising) == 1 else "")


def topic_for_page(store: Store, raw: str, text: str) -> str:
    """The folder for the page of the source `raw`, from the wiki's folder of pages."""
    if files_by_topic(store):
        return paths.relative(raw, store.layout.sources or store.root).rpartition("/")[0].partition("/")[0]
    return source_pages_folder(store) or likeliest_topic(store, text)


def likeliest_topic(store: Store, text: str) -> str:
    """The folder of the page most like `text`, or else the one that most pages are in."""
    others = [page.path for page in models(store, "entry") if loose(folder_of(store, page.path)) not in _FOR_ANSWERS]
    nearest = [match.path for match in closest_in_words(store, text, 5, 0.2) if match.path in others]
    return usual(folder_of(store, path) for path in nearest[:1] or others) or ""


def answers_folder(store: Store) -> str:
    """The folder for saved answers, if the wiki has one. It may be one that only the index names so far."""
    if files_by_topic(store):
        return ""
    pages = models(store, "entry")
    known = {loose(paths.name(folder)): paths.name(folder) for folder in subfolders(store.host, store.layout.pages)}
    index = store.layout.index
    if index and index in store.files and any(folder_of(store, page.path) for page in pages):
        known = {loose(heading.text): loose(heading.text) for heading in store.entry(index).document.headings} | known
    earlier = usual(folder_of(store, page.path) for page in pages if page.is_saved_answer)
    return next((known[name] for name in _FOR_ANSWERS if name in known), earlier or "")


def topic_for_answer(store: Store, cited: list[str]) -> str:
    """The folder for answers, or else the one that holds most of the cited pages."""
    folders, summaries = [folder_of(store, path) for path in cited], source_pages_folder(store)
    return answers_folder(store) or usual(folder for folder in folders if folder != summaries) or folders[0]
