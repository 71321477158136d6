"""YAML as a tree of Fields with offsets.

It is built from PyYAML's events, in which `no`, `1.10` and `2026-13-45` are text and duplicate keys show.
"""

from collections.abc import Iterator
from typing import Any

from memls.syntax.document import Field

MAX_DEPTH = 32
MAX_ALIASED_NODES = 10_000


class YamlError(Exception):
    def __init__(self, message: str, offset: int) -> None:
        super().__init__(message)
        self.offset = offset


def read_yaml(source: str, base: int = 0) -> Field | None:
    """The first document of `source`, with `base` added to every offset. None if it is empty."""
    # A warm check parses nothing, and PyYAML is slow to import.
    import yaml

    if source.startswith("\ufeff"):
        source, base = source[1:], base + 1
    try:
        return _Builder(yaml.parse(source, Loader=yaml.CBaseLoader), base).document()
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        raise YamlError(error.problem or "unreadable", base + min(mark.index if mark else 0, len(source))) from None
    except (yaml.YAMLError, UnicodeError):
        control = yaml.reader.Reader.NON_PRINTABLE.search(source)
        raise YamlError("it holds a control character", base + (control.start() if control else 0)) from None


class _Builder:
    def __init__(self, events: Iterator[Any], base: int) -> None:
        import yaml

        self.yaml = yaml
        self.events = events
        self.base = base
        self.anchors: dict[str, tuple[Field, int]] = {}
        self.nodes = 0
        self.aliased = 0

    def document(self) -> Field | None:
        root = None
        for event in self.events:
            if root is None and isinstance(event, self.yaml.NodeEvent):
                root = self._node(event, "", None, 0)
        return root

    def _node(self, event: Any, key: str, key_start: int | None, depth: int) -> Field:
        start, end = self.base + event.start_mark.index, self.base + event.end_mark.index
        key_start = start if key_start is None else key_start
        before = self.nodes
        self.nodes += 1
        if type(event) is self.yaml.ScalarEvent:
            field = Field(key, key_start, start, end, event.value)
        elif type(event) is self.yaml.AliasEvent:
            return self._alias(event.anchor or "", start)._replace(key=key, key_start=key_start, start=start, end=end)
        elif depth >= MAX_DEPTH:
            raise YamlError(f"it nests deeper than {MAX_DEPTH} levels", start)
        else:
            field = self._collection(event, Field(key, key_start, start, end, ""), depth + 1)
        if event.anchor:
            self.anchors[event.anchor] = (field, self.nodes - before)
        return field

    def _alias(self, name: str, offset: int) -> Field:
        if name not in self.anchors:
            raise YamlError(f"`*{name}` is an alias of nothing; quote it if it is text", offset)
        field, size = self.anchors[name]
        self.nodes += size
        self.aliased += size
        if self.aliased > MAX_ALIASED_NODES:
            raise YamlError(f"its aliases repeat more than {MAX_ALIASED_NODES:,} values", offset)
        return field

    def _collection(self, opening: Any, field: Field, depth: int) -> Field:
        is_map = type(opening) is self.yaml.MappingStartEvent
        children = []
        while not isinstance(event := next(self.events), self.yaml.CollectionEndEvent):
            child = self._node(event, "", None, depth)
            if is_map:
                child = self._node(next(self.events), child.text.strip().lower(), child.start, depth)
            children.append(child)
        closing: Any = event
        end = children[-1].end if children and not opening.flow_style else self.base + closing.end_mark.index
        return field._replace(end=end, kind="map" if is_map else "list", children=tuple(children))
