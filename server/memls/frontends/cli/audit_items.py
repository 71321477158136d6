"""Printing one item of the audit."""

import shutil
import textwrap
from itertools import zip_longest

import click

from memls.engine.workspace.selection import shown
from memls.frontends.cli.terminal import printable, say
from memls.model.audit import AuditItem

_NARROWEST_FOR_COLUMNS = 80


def print_item(item: AuditItem, folder: str, side_by_side: bool = False) -> None:
    click.secho(f"{item['kind']} {item['id']}", bold=True, nl=False)
    say(f"  {item['reason']}")
    quotes = [(f"{shown(quote['path'], folder)}:{quote['line']}", quote["text"]) for quote in item["evidence"]]
    width = shutil.get_terminal_size().columns
    # Columns only line up where each character is one cell wide.
    is_narrow = all(character < "\u2e80" for quote in quotes for character in "".join(quote))
    if side_by_side and len(quotes) == 2 and width >= _NARROWEST_FOR_COLUMNS and is_narrow:
        _print_columns(quotes, (width - 6) // 2)
    else:
        for place, text in quotes:
            click.secho(printable(f"  {place}"), fg="cyan")
            say(f"    {text}")
    if proposal := item.get("proposal"):
        title = next((action["title"] for action in item["actions"] if action["key"] == proposal["key"]), "Nothing")
        say(f"  The writer proposes: {title}. {proposal['reason']}")


def _print_columns(quotes: list[tuple[str, str]], width: int) -> None:
    for texts, colour in zip(zip(*quotes, strict=True), ("cyan", None), strict=True):
        columns = (textwrap.wrap(printable(text), width) for text in texts)
        for left, right in zip_longest(*columns, fillvalue=""):
            click.echo(f"  {click.style(left.ljust(width), fg=colour)} │ {click.style(right, fg=colour)}")
