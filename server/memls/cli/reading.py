"""The commands that only read stores."""

import json
import sys
from datetime import date
from typing import TYPE_CHECKING, Any

import click

from memls.cli.options import format_option, store_option, today_option, working_folder
from memls.cli.terminal import print_json, printable, say
from memls.model.errors import Refusal
from memls.text.prose import counted

if TYPE_CHECKING:
    from memls.workspace.workspace import Workspace


def _workspace(today: date | None) -> "Workspace":
    from memls.workspace.workspace import Workspace

    return Workspace.around(working_folder(), today)


def ask(name: str, workspace: "Workspace", **given: object) -> Any:
    from memls.workspace.arguments import Arguments
    from memls.workspace.reading import QUERIES

    return QUERIES[name](workspace, working_folder(), Arguments(name, given))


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
    found = ask("stores", _workspace(today), all=True)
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
    found = ask("read", _workspace(today), store=store)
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
    text = ask("graph", _workspace(today), store=store, format=form)["text"]
    with click.open_file(output or "-", "w", encoding="utf-8") as file:
        file.write(text)


_all = click.option("--all", "everywhere", is_flag=True, help="Every store in reach, the home tier's too.")


@click.command()
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@store_option
@_all
@click.option("--type", "types", metavar="TYPE,…", multiple=True, help="Only entries of one of these types.")
@click.option("--tag", "--tags", "tags", metavar="TAG,…", multiple=True, help="Only entries with all of these tags.")
@click.option("--trust", metavar="verified|unverified", multiple=True)
@click.option("--answer", "answers", is_flag=True, help="Have your writer answer from the hits, with citations.")
@click.option("--limit", type=int, default=10, help="Default: 10.")
@format_option
@today_option
def recall(
    words: tuple[str, ...],
    everywhere: bool,
    answers: bool,
    types: tuple[str, ...],
    tags: tuple[str, ...],
    output: str,
    today: date | None,
    **given: object,
) -> None:
    """Find what the stores know about QUERY, the best first. A query is plain words, never syntax."""
    workspace = _workspace(today)
    hits = ask("recall", workspace, query=" ".join(words), all=everywhere, type=types, tag=tags, **given)
    if answers:
        from memls.workspace.reading import answer

        text = answer(workspace, working_folder(), " ".join(words), hits)
        if output == "json":
            print_json({"answer": text})
        else:
            say(text.rstrip())
        return
    for hit in hits:
        hit.update((key, _shown(hit[key])) for key in ("path", "store", "supersedes") if hit[key])
    if output == "json":
        print_json(hits)
    elif not hits:
        say("Nothing found.")
    for hit in hits if output == "text" else ():
        age = "" if hit["age_days"] is None else f"{counted(max(0, hit['age_days']), 'day')} old"
        about = ", ".join(filter(None, (hit["type"], hit["trust"], age, hit["supersedes"] and "successor of a match")))
        click.secho(printable(f"{hit['path']}:{hit['line']}"), bold=True, nl=False)
        say(f"  {hit['title']} ({about})\n    {hit['excerpt']}")


@click.command()
@store_option
@_all
@click.option("--format", "output", type=click.Choice(["jsonl", "json"]), default="jsonl")
@today_option
def export(store: str | None, everywhere: bool, output: str, today: date | None) -> None:
    """Print each live entry with its provenance, as JSON Lines. Quarantined text and secrets stay behind."""
    records = ask("export", _workspace(today), store=store, all=everywhere)
    for record in records:
        for place in (record, *record["sources"]):
            place.update((key, _shown(place[key])) for key in ("path", "store") if key in place)
    if output == "json":
        print_json(records)
    else:
        click.echo("".join(json.dumps(record) + "\n" for record in records), nl=False)


COMMANDS = [stores, read, recall, graph, export]
