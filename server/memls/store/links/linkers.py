"""Finding the files that may link to another, without parsing the whole store."""

import re
from collections.abc import Collection
from urllib.parse import unquote

from memls.store import keys
from memls.store.store import Store
from memls.text import paths
from memls.text.prose import loose


def possible_linkers(store: Store, targets: Collection[str]) -> list[str]:
    """All the checked documents that link or cite one of `targets`, and perhaps others."""
    return store.documents_reading(key(path) for path in targets for key in (keys.link_to, keys.citation_of))


class LinkSearch:
    """A quick test of whether a text may link to some files. Sources and archives need it, as no check reads theirs."""

    def __init__(self, store: Store, targets: Collection[str]) -> None:
        names = {paths.stem(path) for path in targets}
        for facts in filter(None, map(store.facts, targets)):
            names.update((facts.title, *facts.names, *facts.aliases))
        spellings = sorted({r"[\W_]*".join(re.findall(r"[^\W_]", loose(name))) for name in names} - {""})
        self._pattern = re.compile(rf"(?:{'|'.join(spellings)})[^\w\r\n]*?(?:\.m|[\]|#)>\"'])")

    def may_be_in(self, text: str) -> bool:
        return bool(self._pattern.search(paths.nfc(unquote(text)).casefold()))
