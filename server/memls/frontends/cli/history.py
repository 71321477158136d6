"""How `log`, `blame` and `show-version` print."""

import sys
from datetime import datetime
from functools import cache

import click

from memls.engine.workspace.selection import shown_from_home
from memls.frontends.cli.options import working_folder
from memls.frontends.cli.terminal import print_diff, say, say_notes
from memls.model.past import BlamedLine, LoggedChange, VersionText
from memls.text.prose import one_line

_SESSION_LENGTH = 13
"""Some agents' ids start with the time, so their first eight characters are not enough."""


@cache
def _local(time: str | None) -> str:
    return datetime.fromisoformat(time).astimezone().strftime("%Y-%m-%d %H:%M") if time else "-"


def _who(row: LoggedChange | BlamedLine) -> str:
    return " ".join(filter(None, (row["by"], (row["session"] or "")[:_SESSION_LENGTH]))) or "-"


def _aligned(rows: list[tuple[str, ...]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)][:-1]
    return ["  ".join((*map(str.ljust, row, widths), row[-1])).rstrip() for row in rows]


def print_log(changes: list[LoggedChange]) -> None:
    if not changes:
        say("No change is known.")
        return
    folder = working_folder()
    shown = cache(lambda path: shown_from_home(path, folder).replace("\n", " "))
    rows: list[tuple[str, ...]] = []
    for change in changes:
        place = " -> ".join(map(shown, filter(None, (change["old_path"], change["path"]))))
        about = f"{place} ({one_line(change['summary'])})" if change["summary"] else place
        rows.append((change["id"], _local(change["time"]), change["change"], _who(change), about))
    if "patch" not in changes[0]:
        say("\n".join(_aligned(rows)))
        return
    for line, change in zip(_aligned(rows), changes, strict=True):
        say(line)
        print_diff(change["patch"] or "Its text is not kept.\n")
        say("")


def print_blame(lines: list[BlamedLine]) -> None:
    rows: list[tuple[str, ...]] = []
    for line in lines:
        when = ("by " if line["is_first_seen"] else "") + _local(line["time"])
        state = ", unverified" if line["is_unverified"] else ""
        origin = f"  [from {line['origin']}{state}]" if line["origin"] else ""
        rows.append((line["id"] or "-", when, _who(line), str(line["line"]), line["text"] + origin))
    say("\n".join(_aligned(rows)))


def print_version(version: VersionText) -> None:
    """Piped, it is the exact text."""
    text = version["text"]
    if text is None:
        say_notes(["This change deleted the note. This is the text that it had."])
        text = version["before"] or ""
    if version["is_masked"]:
        say_notes(["Secrets or erased lines are blanked out of this version."])
    if sys.stdout.isatty():
        say(text.replace("\r\n", "\n").removesuffix("\n"))
    else:
        click.echo(text, nl=False, color=True)
