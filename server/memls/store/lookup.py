"""The table by which a store finds files from a key."""

from collections.abc import Iterable


class Table:
    """A map from keys to paths. Its values never change in place, so a shallow copy is a full copy."""

    def __init__(self, rows: Iterable[tuple[str, Iterable[str]]] = ()) -> None:
        grouped: dict[str, list[str]] = {}
        for path, keys in rows:
            for key in keys:
                grouped.setdefault(key, []).append(path)
        self._paths = {key: tuple(found) for key, found in grouped.items()}

    def copy(self) -> "Table":
        table = Table()
        table._paths = self._paths.copy()
        return table

    def get(self, key: str) -> tuple[str, ...]:
        found = self._paths.get(key, ())
        return tuple(sorted(found)) if len(found) > 1 else found

    def add(self, path: str, keys: Iterable[str]) -> None:
        for key in keys:
            self._paths[key] = (*self._paths.get(key, ()), path)

    def remove(self, path: str, keys: Iterable[str]) -> None:
        for key in keys:
            if rest := tuple(other for other in self._paths.pop(key) if other != path):
                self._paths[key] = rest
