"""YAML as a tree of Fields with offsets."""

from memls.syntax.document import Field


class YamlError(Exception):
    def __init__(self, message: str, offset: int) -> None:
        super().__init__(message)
        self.offset = offset


def read_yaml(source: str, base: int = 0) -> Field | None:
    """The first document of `source`, with `base` added to every offset. None if it is empty."""
    # A warm check parses nothing, and PyYAML is slow to import.
    from memls.syntax.yaml_events import build_tree

    return build_tree(source, base)
