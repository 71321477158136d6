"""The note that a misspelled name most likely means."""

import re
from functools import lru_cache

from memls.store import keys
from memls.store.store import Store
from memls.text import paths
from memls.text.prose import loose

_SHORTEST = 4
_LETTERS_PER_SLIP = 12


def near_miss(store: Store, written: str) -> str | None:
    """The live entry whose name is one typo from `written`, or two for a long name.

    Its first letter and its numbers must match.
    """
    # Most runs never get here, and the import is slow.
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    store.depend_on(keys.NAMES)
    name = loose(paths.stem(written))
    if len(name) < _SHORTEST:
        return None
    store.read_all()
    alike = _names(store, store.facts_revision).get(_key(name), {})
    slips = 1 + (len(name) >= _LETTERS_PER_SLIP)
    found = process.extractOne(name, list(alike), scorer=OSA.distance, score_cutoff=slips)
    return alike[found[0]] if found else None


def _key(name: str) -> tuple[str, ...]:
    return name[0], *re.findall(r"\d+", name)


@lru_cache(maxsize=4)
def _names(store: Store, facts_revision: int) -> dict[tuple[str, ...], dict[str, str]]:
    """The loose names of the live entries, grouped so that only names that could be near are compared."""
    names: dict[tuple[str, ...], dict[str, str]] = {}
    for path in store.documents():
        if (facts := store.known_facts(path)) and facts.is_live:
            for name in filter(None, map(loose, (paths.stem(path), *facts.names, *facts.aliases))):
                names.setdefault(_key(name), {}).setdefault(name, path)
    return names
