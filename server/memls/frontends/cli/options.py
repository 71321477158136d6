"""Options: those that several commands share, and those that the command table declares."""

import glob
import os
from collections.abc import Callable, Sequence
from datetime import date
from typing import Any

import click

from memls.model.arguments import Parameter, Signature
from memls.model.errors import Refusal
from memls.model.remedy import Remedy
from memls.system.folders import absolute, as_on_disk
from memls.text.dates import read_date

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def _day(context: click.Context, parameter: click.Parameter, value: str | None) -> date | None:
    if value is not None and read_date(value) is None:
        raise click.BadParameter(f"{value!r} is not one certain date; write it as YYYY-MM-DD")
    return None if value is None else read_date(value)


today_option: Decorator = click.option("--today", metavar="DATE", callback=_day, help="Use this date as today.")
yes_option: Decorator = click.option("--yes", "-y", is_flag=True, help="Apply without asking.")
dry_run_option: Decorator = click.option("--dry-run", is_flag=True, help="Only show the diff.")
format_option: Decorator = click.option(
    "--format", "output", type=click.Choice(["text", "json"]), default="text", help="How to print the result."
)


def working_folder() -> str:
    """Windows keeps it in the letter case in which it was typed."""
    return as_on_disk(absolute("."))


def with_wildcards_filled(context: click.Context, parameter: click.Parameter, given: Sequence[str]) -> Sequence[str]:
    """The shells of Windows leave `*.md` to the program."""
    if os.name != "nt":
        return given
    return tuple(path for word in given for path in ("*" in word and sorted(glob.glob(word, recursive=True))) or [word])


def flag_of(argument: str) -> str:
    return "--" + argument.replace("_", "-")


def remedy_as_flags(remedy: Remedy) -> str:
    if remedy.command:
        flag = f" {flag_of(remedy.argument)}" if remedy.argument else ""
        return f"To {remedy.action}, run `memls {remedy.command}{flag}`."
    return f"To {remedy.action}, pass {flag_of(remedy.argument)}."


def click_command(signature: Signature, callback: Callable[..., int | None], *more: Decorator) -> click.Command:
    """`callback` gets each declared argument by its name, and the options of `more`."""
    function: Callable[..., Any] = callback
    for decorator in reversed((*map(_click_parameter, signature.parameters), *more)):
        function = decorator(function)
    return click.command(signature.name, help=signature.help)(function)


def _click_parameter(parameter: Parameter) -> Decorator:
    argument = parameter.argument
    settings: dict[str, Any] = {"required": parameter.is_required, "metavar": argument.metavar or None}
    if argument.kind == "markdown":
        settings |= {"metavar": "FILE", "callback": _read_file}
    if argument.kind == "words":
        settings |= {"metavar": parameter.name.upper(), "callback": lambda context, own, words: " ".join(words)}
    if parameter.type == "array" and argument.kind in ("entry", "path", "source"):
        settings["callback"] = with_wildcards_filled
    if parameter.type == "array" and parameter.is_required:
        # The engine words the refusal of an empty list.
        settings |= {"required": False, "metavar": f"{parameter.name.upper()}..."}
    if argument.is_positional:
        is_variadic = parameter.type == "array" or argument.kind == "words"
        return click.argument(parameter.name, nargs=-1 if is_variadic else 1, **settings)
    if argument.choices:
        settings["type"] = click.Choice(argument.choices)
    if parameter.type == "integer":
        settings |= {"type": int, "default": parameter.default, "show_default": True}
    if parameter.type == "boolean":
        settings["is_flag"] = True
    flags = map(flag_of, (parameter.name, *argument.aliases))
    return click.option(*flags, parameter.name, help=parameter.help, multiple=parameter.type == "array", **settings)


def _read_file(context: click.Context, parameter: click.Parameter, path: str | None) -> str | None:
    return None if path is None else read_input(path)


def read_input(path: str) -> str:
    """`-` is standard input."""
    try:
        with click.open_file(path, "rb") as file:
            return str(file.read().decode("utf-8-sig"))
    except UnicodeDecodeError:
        name = "Standard input" if path == "-" else path
        raise Refusal("unreadable", f"{name} is not UTF-8 text. Convert it, then retry.") from None
