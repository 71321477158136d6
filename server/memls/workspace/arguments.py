"""Checking a request's arguments, which may come from any client."""

from collections.abc import Mapping
from dataclasses import MISSING, fields
from typing import Any, TypeVar

from memls.model.errors import Refusal
from memls.operations.operation import Operation
from memls.text.prose import without_controls

Built = TypeVar("Built", bound=Operation)


class Arguments:
    """Each argument is taken once; one that nobody takes is refused, so a misspelling is not ignored."""

    def __init__(self, command: str, given: Mapping[str, Any]) -> None:
        self.command = command
        self._given = {key: value for key, value in given.items() if value is not None}

    def peek(self, key: str) -> str:
        return value if isinstance(value := self._given.get(key, ""), str) else ""

    def has(self, key: str) -> bool:
        return bool(self._given.get(key))

    def text(self, key: str) -> str:
        value = self._given.pop(key, "")
        if not isinstance(value, str):
            raise self._wrong(key, "a string")
        try:
            value.encode()
        except UnicodeEncodeError:
            raise self._wrong(key, "UTF-8 text") from None
        return value

    def flag(self, key: str) -> bool:
        if not isinstance(value := self._given.pop(key, False), bool):
            raise self._wrong(key, "true or false")
        return value

    def number(self, key: str, default: int) -> int:
        if type(value := self._given.pop(key, default)) is not int or not 0 < value <= 1000:
            raise self._wrong(key, "a whole number from 1 to 1000")
        return value

    def texts(self, key: str) -> tuple[str, ...]:
        value = self._given.pop(key, ())
        value = (value,) if isinstance(value, str) else value
        if not isinstance(value, list | tuple) or not all(isinstance(item, str) for item in value):
            raise self._wrong(key, "a list of strings")
        return tuple(value)

    def build(self, kind: type[Built], **known: Any) -> Built:
        """`known` holds what the workspace has worked out itself."""
        values = {}
        for field in fields(kind):
            if field.name in known:
                values[field.name] = known[field.name]
                continue
            if field.default is MISSING and field.name not in self._given:
                raise Refusal(f"{self.command} needs `{field.name}`. Give it, then retry.")
            take = self.flag if field.type is bool else self.text if field.type is str else self.texts
            value = take(field.name)
            values[field.name] = without_controls(value) if isinstance(value, str) else value
        self.finish()
        return kind(**values)

    def finish(self) -> None:
        if self._given:
            raise Refusal(f"{self.command} takes no `{next(iter(self._given))}`. Leave it out.")

    def _wrong(self, key: str, kind: str) -> Refusal:
        return Refusal(f"`{key}` of {self.command} must be {kind}. Correct it, then retry.")
