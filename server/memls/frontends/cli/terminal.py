"""Printing. A store's text is untrusted, so no control character of it reaches the terminal."""

import json
import re
import sys

import click

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u2028-\u202e\u2060-\u2069\ufeff\U000e0000-\U000e007f]")
_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)


def say(text: str, err: bool = False) -> None:
    click.echo(printable(text), err=err)


def say_notes(notes: list[str]) -> None:
    for note in notes:
        say(f"note: {note}", err=True)


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2))


def print_diff(diff: str) -> None:
    """Piped, it stays an exact patch."""
    if not sys.stdout.isatty():
        click.echo(diff, nl=False, color=True)
        return
    for line in diff.replace("\r\n", "\n").split("\n")[:-1]:
        is_header = line.startswith(("+++ ", "--- ", "diff "))
        click.secho(printable(line), fg=None if is_header else _DIFF_COLOURS.get(line[:1]), bold=is_header)
