"""Finding the notes on a file of the code."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date
from typing import NamedTuple

from memls.compare.similarity import search_terms
from memls.drift.citations import cited_code, is_current
from memls.drift.claims import Cited
from memls.model.answers import Hit
from memls.model.entry import Entry
from memls.search.excerpts import excerpt_at
from memls.search.keywords import Filters
from memls.search.recall import hit_for
from memls.store.authorship import is_vendored
from memls.store.links.resolve import resolved_links
from memls.store.store import Store
from memls.text import paths
from memls.trust.lineage import is_withheld


class CodeFile(NamedTuple):
    path: str
    """From the project's root."""
    own_names: Callable[[set[str]], set[str]]
    """Picks the names that belong to it alone."""
    namesakes: Sequence[str] = ()
    """The other files with its name."""

    def is_named_by(self, cited: str) -> bool:
        """Whether `cited` is its whole path, or an end of that which fits no other file."""
        fitting = [path for path in (self.path, *self.namesakes) if f"/{path}".endswith(f"/{cited}")]
        return cited == self.path or fitting == [self.path]


def notes_about(stores: list[Store], file: CodeFile, query: str, filters: Filters, today: date) -> list[Hit]:
    """The notes that cite the file or its names, those with the most evidence first. Words of `query` add to that."""
    wanted, hits = set(search_terms(query, keep_stop_words=False)), list[Hit]()
    notes = [
        (store, entry, cited_code(entry))
        for store in stores
        for entry in store.entries()
        if is_current(entry) and filters.admit(entry) and not is_vendored(store, entry.path)
    ]
    names = file.own_names({cited.name for _, _, citations in notes for cited in citations if cited.kind == "name"})
    for store, entry, citations in notes:
        mentions = sorted(_mentions(store, entry, citations, file, names), key=lambda mention: -mention[0])
        if mentions and not is_withheld(store, entry):
            score = sum({name: weight for weight, name, _ in mentions}.values())
            score += len(wanted.intersection(search_terms(entry.text))) if wanted else 0
            hits.append(hit_for(store, entry, excerpt_at(entry, mentions[0][2]), score, today))
    return sorted(hits, key=lambda hit: (-hit["score"], hit["path"]))


def _mentions(
    store: Store, entry: Entry, citations: list[Cited], file: CodeFile, names: set[str]
) -> Iterator[tuple[int, str, int]]:
    """The weight, the text and the offset of each mention. A path weighs more than a name."""
    for cited in citations:
        if cited.kind == "path" and file.is_named_by(cited.name):
            yield 4 if "/" in cited.name else 2, cited.name, cited.start
        elif cited.kind == "name" and cited.name in names:
            yield 1, cited.name, cited.start
    if store.project and paths.name(file.path) in entry.text:
        whole = paths.join(store.project, file.path)
        yield from ((4, file.path, link.start) for link, found in resolved_links(store, entry) if found.path == whole)
