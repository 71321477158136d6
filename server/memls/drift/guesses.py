"""Paths and names that the repository never had, and that look like its own. Their writer may have guessed them."""

import re
from collections.abc import Iterator
from itertools import groupby, islice
from typing import NamedTuple

from memls.drift.citations import cited_code, is_current, note_text
from memls.drift.claims import Cited
from memls.drift.code_names import is_compound
from memls.drift.kinds.paths import has_suffix, is_named_by_code, is_program, whole_path
from memls.drift.kinds.tasks import was_never_declared
from memls.drift.note_text import NoteText
from memls.drift.second_opinion import looks_ahead, opinion_on, opinion_on_note
from memls.drift.tracing import is_aside, once_per_history
from memls.model.entry import Entry
from memls.model.history import History
from memls.store.repository import history_of, is_ignored, submodules
from memls.store.store import Store
from memls.text import paths
from memls.text.patterns import regex

_MADE_BY_TOOLS = ("build", "dist", "target", "out", "tmp", "node_modules", "vendor", "coverage", ".git", ".venv")
_PLACEHOLDERS = frozenset(("foo", "bar", "baz", "xxx", "x", "my", "your", "name", "some", "new"))
_DEEP_FOLDER = regex(r"(?:[\w-]+/){2,}[A-Za-z_-]+")
_TYPE = regex(r"(?:[A-Z][a-z\d]+){2,}")
_PART = regex(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_LEAD = regex(r"[|*` \t]*+")
_SMALLEST_FAMILY = 3
_SHORTEST_LIST = 3


class Guess(NamedTuple):
    cited: Cited
    message: str


def guesses_in(store: Store, entry: Entry) -> list[Guess]:
    """The first mention of each. With no history to go by, the words for a plan or an example do count."""
    if not is_current(entry) or opinion_on_note(entry, store.display(entry.path)):
        return []
    citations = [cited for cited in cited_code(entry, ("task", "path", "name")) if _may_be_own(entry, cited)]
    if not citations or (history := history_of(store)) is None:
        return []
    if _is_about_other_code([cited for cited in citations if is_program(cited.name)], history):
        return []
    note = note_text(entry)
    found = [*_unknown(store, entry, citations, history), *_odd_ones_out(note, citations, history)]
    said = ((cited, opinion_on(note, cited)) for cited, _ in found)
    excused = {cited.name for cited, opinion in said if opinion in ("past", "gone") or looks_ahead(note, cited)}
    return list({guess.cited.name: guess for guess in reversed(found) if guess.cited.name not in excused}.values())


def _may_be_own(entry: Entry, cited: Cited) -> bool:
    """A task, a name, a file, or a folder that lies too deep to be an option, a route or a package."""
    if cited.kind == "task":
        return not entry.facts.is_on_demand
    if cited.kind == "name":
        is_shaped = cited.setting == "span" and is_compound(cited.name) and not entry.facts.is_on_demand
    else:
        is_folder = _DEEP_FOLDER.fullmatch(cited.name) and entry.text.startswith(("`", "/"), cited.end)
        is_path = cited.kind == "path" and cited.setting in ("span", "tree") and "/" in cited.name
        is_shaped = is_path and bool(is_folder or has_suffix(cited.name))
    return is_shaped and "..." not in cited.name and _PLACEHOLDERS.isdisjoint(_parts(cited.name))


def _is_about_other_code(cited_paths: list[Cited], history: History) -> bool:
    """Whether most of several source paths are unknown here. A shallow clone knows too little to tell."""
    names = {whole_path(cited, history) for cited in cited_paths}
    unknown = sum(not history.has_had_path(name) for name in names)
    return not history.gap and unknown > 1 and 2 * unknown > len(names)


def _unknown(store: Store, entry: Entry, citations: list[Cited], history: History) -> Iterator[Guess]:
    for cited in citations:
        if cited.kind == "path":
            if _never_existed(store, entry, name := whole_path(cited, history), history):
                yield Guess(cited, f"`{name}` is not in the repository")
        elif cited.kind == "task":
            if was_never_declared(note_text(entry), cited, history):
                yield Guess(cited, f"`{cited.name}` is no task of this repository")
        elif (
            _TYPE.fullmatch(cited.name)
            and (sibling := _sibling(cited.name, history))
            and history.never_had_word(cited.name)
        ):
            yield Guess(cited, f"`{cited.name}` is not in the code, which has `{sibling}`")


def _odd_ones_out(note: NoteText, citations: list[Cited], history: History) -> Iterator[Guess]:
    """The unknown names in a list whose items each start with a name, and nearly all with one of the code's."""
    names = {cited.start: cited for cited in citations if cited.kind == "name"}
    marks = (
        _LEAD.match(note.text, block.content_start) if block.kind in ("item", "row") else None
        for block in note.passages
    )
    leads = (mark and names.get(mark.end()) for mark in marks)
    for _, run in groupby(leads, key=bool):
        if len(listed := list(filter(None, run))) >= _SHORTEST_LIST:
            most = len(listed) // _SHORTEST_LIST
            # Each unknown name costs a search of the code, so one too many is enough to know.
            unknown = list(islice((cited for cited in listed if history.never_had_word(cited.name)), most + 1))
            for cited in unknown if len(unknown) <= most else ():
                yield Guess(cited, f"`{cited.name}` is not in the code, unlike the names that are listed with it")


def _never_existed(store: Store, entry: Entry, name: str, history: History) -> bool:
    top, path = name.partition("/")[0], paths.join(history.repository, name)
    if top in _MADE_BY_TOOLS or history.has_had_path(name):
        return False
    # What lived only on a merged branch is not in the ledger, though its folder may be.
    if not (store.locate(paths.join(history.repository, top)) or history.lost_path(top)):
        return False
    if any(store.locate(paths.join(base, name)) for base in (history.repository, store.root, paths.parent(entry.path))):
        return False
    if is_ignored(store, path) or any(paths.within(path, folder) for folder in submodules(store)):
        return False
    if is_program(name):
        return True
    # A document may be one that is yet to be written, so it counts only as a slip for its neighbour's name.
    is_likely = _has_namesake(store, path) if has_suffix(name) else history.has_path(name.rpartition("/")[0])
    return is_likely and not (is_ignored(store, f"{path}/_") or is_named_by_code(name, history))


def _has_namesake(store: Store, path: str) -> bool:
    """Whether a file beside it differs only in a plural, in letter case or in its separators."""
    wanted = _singular(paths.name(path))
    return any(_singular(name) == wanted for name in store.host.listing(paths.parent(path)))


def _singular(name: str) -> list[str]:
    return [part.removesuffix("s") for part in re.split(r"[\W_]+", name.lower())]


def _sibling(name: str, history: History) -> str:
    """A file such as `sync_job.rb` for `SyncAccountsJob`, in a family of files that end alike.

    There is none for the family's own ending, nor for a library's type, which shares no other word with a file.
    """
    *words, ending = _parts(name)
    family = _families(history).get(ending, {})
    if len(family) < _SMALLEST_FAMILY or any(parts[-len(words) :] == words for parts in family.values()):
        return ""
    shared = {path: len(set(parts) & set(words)) / len({*parts, *words}) for path, parts in family.items()}
    best = max(sorted(shared), key=shared.__getitem__)
    return best if shared[best] and re.fullmatch(r"[\w./-]+", best) else ""


@once_per_history
def _families(history: History) -> dict[str, dict[str, list[str]]]:
    """The programs' files by the last word of their names, each with the words before it."""
    families: dict[str, dict[str, list[str]]] = {}
    for path in (path for path in history.files if is_program(path) and not is_aside(path)):
        if len(parts := _parts(paths.name(path).partition(".")[0])) > 1:
            families.setdefault(parts[-1], {})[path] = parts[:-1]
    return families


def _parts(name: str) -> list[str]:
    return [part.lower() for part in _PART.findall(name)]
