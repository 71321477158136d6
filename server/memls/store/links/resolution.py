"""The result of resolving a link."""

from typing import Literal, NamedTuple


class Resolution(NamedTuple):
    targets: tuple[str, ...] = ()
    """One file or folder; several if the link is ambiguous; none if it is broken or external."""
    by: Literal["external", "missing", "self", "path", "stem", "name", "title", "loosely"] = "missing"
    base: str = ""
    """For a link by path, the folder that the path starts from."""

    @property
    def path(self) -> str | None:
        return self.targets[0] if len(self.targets) == 1 else None


EXTERNAL = Resolution(by="external")
MISSING = Resolution()
