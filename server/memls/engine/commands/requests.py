"""Deriving a command's signature from its declaration, and checking a caller's arguments against it."""

import dataclasses
from collections.abc import Mapping
from inspect import cleandoc
from typing import Any, Literal, get_origin, get_type_hints

from memls.model.arguments import PLACES, Argument, Caller, ForAgents, Parameter, Signature
from memls.model.errors import Refusal
from memls.operations.base.command import Command
from memls.text.prose import one_line, without_controls

_TYPES: dict[object, Literal["string", "boolean", "integer", "array"]] = {
    str: "string",
    bool: "boolean",
    int: "integer",
    tuple: "array",
}


def signature_of(command: type[Command], caller: Caller) -> Signature:
    hints = get_type_hints(command, include_extras=True)
    parameters = []
    # `store` is declared by the base class, but is the least important.
    for field in sorted(dataclasses.fields(command), key=lambda field: field.name == "store"):
        argument = next(iter(getattr(hints[field.name], "__metadata__", ())), None)
        if isinstance(argument, Argument) and caller in argument.callers:
            parameters.append(_parameter(field, hints[field.name].__origin__, argument, caller))
    help = (caller == "agent" and command.agent_help) or one_line(cleandoc(command.__doc__ or ""))
    return Signature(
        command.name, command.title_in_menus, help, tuple(parameters), command.effect, command.uses_network
    )


def _parameter(field: dataclasses.Field[Any], kind: type, argument: Argument, caller: Caller) -> Parameter:
    own = argument.for_agents if caller == "agent" else ForAgents()
    has_default = field.default is not dataclasses.MISSING
    return Parameter(
        name=own.name or field.name,
        field=field.name,
        type=_TYPES[get_origin(kind) or kind],
        help=own.help or argument.help,
        is_required=own.is_required or not has_default,
        default=own.default or (field.default if has_default else None),
        argument=argument,
    )


def parse_request(command: type[Command], caller: Caller, given: Mapping[str, object]) -> Command:
    """Build a request from a caller's arguments.

    An unknown one is refused, so that a misspelling is never ignored. A null counts as left out.
    """
    parameters = {parameter.name: parameter for parameter in signature_of(command, caller).parameters}
    if unknown := next((key for key, value in given.items() if key not in parameters and value is not None), None):
        known = ", ".join(parameters) or "nothing"
        raise Refusal("unknown-argument", f"{command.name} takes no `{unknown}`. It takes {known}.")
    values: dict[str, Any] = {}
    for name, parameter in parameters.items():
        value = given.get(name)
        is_blank = not any(value) if isinstance(value, list | tuple) else value == ""
        is_left_out = value is None or (is_blank and parameter.argument.kind in PLACES)
        if is_left_out and parameter.is_required:
            raise Refusal("missing-argument", f"{command.name} needs `{name}`. Give it, then retry.")
        try:
            values[parameter.field] = parameter.default if is_left_out else _checked(parameter, value)
        except ValueError as wanted:
            message = f"`{name}` of {command.name} must be {wanted}. Correct it, then retry."
            raise Refusal("invalid-argument", message) from None
    return command(**values)


def _checked(parameter: Parameter, value: object) -> object:
    """The value in its field's type. Raises ValueError with what the value should have been."""
    if parameter.type == "boolean":
        if not isinstance(value, bool):
            raise ValueError("true or false")
        return value
    if parameter.type == "integer":
        lowest, highest = parameter.argument.limits
        if type(value) is not int or not lowest <= value <= highest:
            raise ValueError(f"a whole number from {lowest} to {highest}")
        return value
    if parameter.type == "string":
        return _checked_text(parameter.argument, value)
    items = value
    if isinstance(value, str):
        items = [value] if value else []
    if not isinstance(items, list | tuple) or not all(isinstance(item, str) for item in items):
        raise ValueError("a string or a list of strings")
    return tuple(_checked_text(parameter.argument, item) for item in items)


def _checked_text(argument: Argument, value: object) -> str:
    if not isinstance(value, str):
        raise ValueError("a string")
    if value and argument.choices and value not in argument.choices:
        raise ValueError(f"one of {', '.join(argument.choices)}")
    if argument.kind == "source":
        return value
    try:
        value.encode()
    except UnicodeEncodeError:
        raise ValueError("UTF-8 text") from None
    return without_controls(value) if argument.kind in ("text", "markdown") else value
