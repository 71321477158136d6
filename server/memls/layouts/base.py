"""mem-router's knowledge bases, and Dendron vaults. They have no index; configuration says where they are."""

from typing import Self

from memls.model.host import Host
from memls.model.layout import Layout
from memls.syntax.document import Dialect
from memls.text import paths


class Base(Layout):
    name = "base"

    @classmethod
    def detect(cls, host: Host, folder: str) -> Self | None:
        """A vault is a folder with Dendron's `root.md`, in or below the folder of a `dendron.yml`."""
        listing = host.listing(folder)
        has_vault_below = (
            any("root.md" in host.listing(paths.join(folder, name)) for name in listing)
            if "dendron.yml" in listing
            else True
        )
        return (
            cls.at(host, folder)
            if not has_vault_below or ("root.md" in listing and _in_dendron(host, folder))
            else None
        )

    @classmethod
    def at(cls, host: Host, folder: str) -> Self:
        return cls(folder, folder, (folder,), dialect=Dialect(label_first=_in_dendron(host, folder)))


def _in_dendron(host: Host, folder: str) -> bool:
    return any("dendron.yml" in host.listing(above) for above in paths.ancestors(folder))
