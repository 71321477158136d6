"""mem-router's knowledge bases, and Dendron vaults. They have no index; configuration says where they are."""

from collections.abc import Iterator
from typing import Self

from memls.model.host import Host, Unreadable
from memls.model.layout import Layout
from memls.syntax.document import Dialect
from memls.syntax.yaml_tree import YamlError, read_yaml
from memls.text import paths

_MAX_CONFIG_BYTES = 1024 * 1024


class Base(Layout):
    name = "base"
    description = "A knowledge base, declared in .mem.yaml"
    usual_folder = "notes"
    markers = (".mem.yaml",)
    names_are_subjects = True

    @classmethod
    def detect(cls, host: Host, folder: str) -> Self | None:
        """A vault is a folder with Dendron's `root.md`, in or below the folder of a `dendron.yml`."""
        listing = host.listing(folder)
        vaults_below = ("root.md" in host.listing(paths.join(folder, name)) for name in listing)
        if "dendron.yml" in listing and not any(vaults_below):
            return cls.at(host, folder)
        return cls.at(host, folder) if "root.md" in listing and _dendron_home(host, folder) else None

    @classmethod
    def at(cls, host: Host, folder: str) -> Self:
        dialect = Dialect(label_first=bool(_dendron_home(host, folder)))
        return cls(folder, folder, (folder,), dialect=dialect, vaults=tuple(_vaults(host, folder)))


def _vaults(host: Host, folder: str) -> Iterator[tuple[str, str]]:
    """The name and the notes folder of each Dendron vault.

    A vault is named by its `name`, or else by its folder. A self-contained one keeps its notes in `notes/`.
    """
    if (home := _dendron_home(host, folder)) is None:
        return
    try:
        config = read_yaml(host.read(paths.join(home, "dendron.yml"), _MAX_CONFIG_BYTES))
    except (Unreadable, YamlError):
        return
    vaults = config and (config.child("workspace") or config).child("vaults")
    if not vaults:
        return
    for vault in vaults.items:
        values = {field.key: field.text for field in vault.children}
        place = paths.join(home, values.get("workspace", ""), values.get("fspath", ""))
        notes = paths.join(place, "notes") if values.get("selfcontained") == "true" else place
        yield values.get("name") or paths.name(place), notes


def _dendron_home(host: Host, folder: str) -> str | None:
    return next((above for above in paths.ancestors(folder) if "dendron.yml" in host.listing(above)), None)
