"""The commands that only read stores."""

import sys
from datetime import date
from typing import Any

import click

from memls.cli.options import format_option, store_option, today_option, working_folder
from memls.cli.terminal import print_json, say
from memls.model.errors import Refusal
from memls.text.prose import counted


def ask(name: str, today: date | None = None, **given: object) -> Any:
    from memls.workspace.arguments import Arguments
    from memls.workspace.reading import QUERIES
    from memls.workspace.workspace import Workspace

    folder = working_folder()
    return QUERIES[name](Workspace.around(folder, today), folder, Arguments(name, given))


def _shown(path: str) -> str:
    from memls.workspace.selection import shown

    return shown(path, working_folder())


def _size(index: dict[str, Any] | None) -> str:
    if index is None:
        return "none"
    return (
        f"{index['lines']:,} of {index['line_limit']:,} lines"
        if index["line_limit"]
        else counted(index["lines"], "line")
    )


@click.command()
@format_option
@today_option
def stores(output: str, today: date | None) -> None:
    """List every store in reach: the project's, the home tier's, and those that configuration names."""
    found = ask("stores", today, all=True)
    if output == "json":
        print_json(found)
        return
    rows = [("NAME", "LAYOUT", "TIER", "ENTRIES", "INDEX", "LAST WRITE", "PATH")]
    for store in found:
        place = _shown(store["root"]) + (f" (skill: {store['skill']})" if store.get("skill") else "")
        sizes = (f"{store['entries']:,}", _size(store["index"]), (store["last_write"] or "never")[:10])
        rows.append((store["name"], store["layout"], store["tier"] or "-", *sizes, place))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    say(table if found else "No memory store is in reach. Create one with `memls init`.")


@click.command()
@store_option
@format_option
@today_option
def read(store: str | None, output: str, today: date | None) -> None:
    """Print a store's index, and how much of its budget that uses."""
    found = ask("read", today, store=store)
    if output == "json":
        print_json(found)
        return
    say(found["text"].replace("\r\n", "\n").rstrip("\n") or "This store is empty.")
    index = found["index"]
    notes = [counted(found["entries"], "entry", "entries"), *([f"index: {_size(index)}"] if index else [])]
    if index and index["character_limit"]:
        notes.append(f"{index['characters']:,} of {index['character_limit']:,} characters")
    if index and index["first_line_past_limit"]:
        notes.append(f"over budget from line {index['first_line_past_limit']}")
    if found.get("skill"):
        notes.append(f"skill: {found['skill']}")
    say(f"\n({'; '.join(notes)})")


@click.command()
@store_option
@click.option(
    "--format",
    "form",
    type=click.Choice(["html", "json", "mermaid", "dot"]),
    help="Default: by the suffix of --output, else html.",
)
@click.option("--output", "-o", metavar="FILE", help="Write to this file. Default: standard output.")
@today_option
def graph(store: str | None, form: str | None, output: str | None, today: date | None) -> None:
    """Draw the entries with their link, source and supersede edges, coloured by trust."""
    suffixes = {"json": "json", "mmd": "mermaid", "dot": "dot", "gv": "dot"}
    form = form or suffixes.get((output or "").rpartition(".")[2].lower(), "html")
    if form == "html" and not output and sys.stdout.isatty():
        raise Refusal("The graph is an HTML page. Write it to a file with `--output graph.html`.")
    text = ask("graph", today, store=store, format=form)["text"]
    with click.open_file(output or "-", "w", encoding="utf-8") as file:
        file.write(text)


COMMANDS = [stores, read, graph]
