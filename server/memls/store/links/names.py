"""Finding the file that a name means, as a wikilink does."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Literal

from memls.model.entry import Facts
from memls.store.links.resolution import MISSING, Resolution
from memls.store.store import Store
from memls.text import paths
from memls.text.prose import loose


def unprefixed(store: Store, target: str) -> str:
    """`target` with any configured link prefix replaced by what it stands for."""
    for written, meant in store.settings.link_prefixes:
        if target.startswith(written):
            return meant + target[len(written) :]
    return target


def resolve_name(store: Store, origin: str, written: str) -> Resolution:
    """Resolve `written` as a wikilink in the file `origin`. The first step that finds something decides."""
    search = _NameSearch(store, origin, written)
    exactly = search.by_path() or search.by_stem() or search.by_name() or search.by_title()
    return exactly or search.by_loose_stem() or search.by_loose_name() or search.among_sources() or MISSING


class _NameSearch:
    """The steps by which a wikilink's target is looked for. Each returns None if it finds nothing."""

    def __init__(self, store: Store, origin: str, written: str) -> None:
        self.store = store
        self.origin = origin
        self.target = paths.nfc(unprefixed(store, written))
        self.bare = paths.without_markdown_suffix(self.target).strip("/")
        self.is_visible = _visible_from(store, self.bare)
        self.similar_stems = list(filter(self.is_visible, store.files_like(paths.name(self.bare))))

    @cached_property
    def similar_names(self) -> list[tuple[str, Facts]]:
        """The files with a name, alias or title like the target. Finding them reads the whole store."""
        found = filter(self.is_visible, self.store.named_like(self.target))
        return [(path, facts) for path in found if (facts := self.store.facts(path))]

    def by_path(self) -> Resolution | None:
        store, bare = self.store, self.bare
        for base in dict.fromkeys(self._bases()):
            for path in (paths.join(base, bare + ".md"), paths.join(base, self.target.lstrip("/"))):
                found = store.locate(path)
                if found and self.is_visible(found) and (found in store.files or "." in paths.name(found)[1:]):
                    return Resolution((found,), "path", base) if "/" in bare else Resolution((found,), "stem")
        return None

    def by_stem(self) -> Resolution | None:
        tail = "/" + self.bare
        found = [path for path in self.similar_stems if paths.nfc(paths.without_markdown_suffix(path)).endswith(tail)]
        return self._choose(found, "stem")

    def by_name(self) -> Resolution | None:
        return self._choose(self._named(paths.nfc), "name")

    def by_title(self) -> Resolution | None:
        title = self.target.casefold()
        found = [path for path, facts in self.similar_names if paths.nfc(facts.title).casefold() == title]
        # Of several notes with this title, the one whose file is also named so is meant.
        return self._choose([path for path in found if path in self.similar_stems] or found, "title")

    def by_loose_stem(self) -> Resolution | None:
        return self._choose(self._in_written_folder(self.similar_stems), "loosely")

    def by_loose_name(self) -> Resolution | None:
        return self._choose(self._named(loose), "loosely")

    def among_sources(self) -> Resolution | None:
        """Try the raw sources, which the earlier steps leave out."""
        stem = paths.name(self.bare)
        found = self._in_written_folder(self.store.files_like(stem))
        if exact := [path for path in found if paths.nfc(paths.stem(path)) == stem]:
            return Resolution(tuple(exact), "stem")
        return Resolution(tuple(found), "loosely") if found else None

    def _bases(self) -> list[str]:
        store = self.store
        bases = [paths.parent(self.origin), store.layout.pages]
        if "/" in self.bare:
            return [*bases, *filter(None, (store.root, store.repository))]
        if self.origin in store.layout.loose_files:
            return bases
        # Both folders are the store's own, so only one that holds a file of that name is worth a look.
        return [base for base in bases if base in map(paths.parent, self.similar_stems)]

    def _named(self, normalise: Callable[[str], str]) -> list[str]:
        wanted = normalise(self.target)
        return [path for path, facts in self.similar_names if wanted in map(normalise, (*facts.names, *facts.aliases))]

    def _in_written_folder(self, files: Iterable[str]) -> list[str]:
        folder = "/" + paths.parent(self.bare).lower() if "/" in self.bare else ""
        return [path for path in files if paths.parent(path).lower().endswith(folder)]

    def _choose(self, found: list[str], by: Literal["stem", "name", "title", "loosely"]) -> Resolution | None:
        # A retired file does not make a link to a live file of the same name ambiguous.
        if len(found) > 1:
            found = [path for path in found if not self.store.retired(path)] or found
        return Resolution(tuple(found), by) if found else None


def _visible_from(store: Store, target: str) -> Callable[[str], bool]:
    """A filter that hides raw Markdown unless `target` names the raw folder, so that a page of the same name wins."""
    sources = store.layout.sources
    if sources is None or paths.name(sources) + "/" in target:
        return lambda path: True
    return lambda path: not (paths.within(path, sources) and paths.is_markdown(path))
