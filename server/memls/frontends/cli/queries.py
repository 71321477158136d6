"""The commands that only read, and how each prints its answer. One without a printer prints JSON."""

import json
import sys
from collections.abc import Callable
from datetime import date
from typing import Any

import click

from memls.engine.api import terminal_engine
from memls.engine.workspace.selection import shown
from memls.frontends.cli.audit import audit_command
from memls.frontends.cli.context import print_context
from memls.frontends.cli.doctor import print_checkup
from memls.frontends.cli.history import print_blame, print_log, print_version
from memls.frontends.cli.options import click_command, format_option, today_option, working_folder
from memls.frontends.cli.terminal import print_json, printable, say
from memls.frontends.cli.usage import print_usage
from memls.model.answers import Drawing, ExportedEntry, Hit, IndexSize, Remarks, StoreInfo, WrittenAnswer
from memls.model.arguments import Signature
from memls.model.errors import Refusal
from memls.model.remedy import Remedy
from memls.text.prose import count_with_noun

_WEAK = 0.15
_GRAPH_SUFFIXES = {"json": "json", "mmd": "mermaid", "dot": "dot", "gv": "dot"}


def query_command(signature: Signature) -> click.Command:
    if signature.name == "audit":
        return audit_command(signature)
    if signature.name == "graph":
        file_option = click.option(
            "--output", "-o", metavar="FILE", help="Write to this file. Default: standard output."
        )
        return click_command(signature, _graph, file_option, today_option)

    def run(output: str, today: date | None, **given: object) -> None:
        answer = _ask(signature.name, today, given)
        answer = _with_short_paths(answer) if signature.name in ("recall", "export", "usage") else answer
        (print_json if output == "json" else _PRINTERS.get(signature.name, print_json))(answer)

    as_lines = click.option("--format", "output", type=click.Choice(["jsonl", "json"]), default="jsonl")
    return click_command(signature, run, as_lines if signature.name == "export" else format_option, today_option)


def _ask(name: str, today: date | None, given: dict[str, object]) -> Any:
    engine = terminal_engine(working_folder(), today)
    return engine.ask(engine.parse(name, given), working_folder())


def _shown(path: str) -> str:
    return shown(path, working_folder())


def _with_short_paths(answer: Any) -> Any:
    if not isinstance(answer, list):
        return answer
    for record in answer:
        for place in (record, *record.get("sources", ())):
            place.update((key, _shown(place[key])) for key in ("path", "store", "supersedes") if place.get(key))
    return answer


def _graph(output: str | None, today: date | None, **given: object) -> None:
    form = given["format"] or _GRAPH_SUFFIXES.get((output or "").rpartition(".")[2].lower(), "html")
    if form == "html" and not output and sys.stdout.isatty():
        raise Refusal("missing-argument", "The graph is an HTML page.", Remedy("write it to a file", argument="output"))
    drawing: Drawing = _ask("graph", today, given | {"format": form})
    with click.open_file(output or "-", "w", encoding="utf-8") as file:
        file.write(drawing["text"])


def _size(index: IndexSize | None) -> str:
    if index is None:
        return "none"
    limit = index["line_limit"]
    return f"{index['lines']:,} of {limit:,} lines" if limit else count_with_noun(index["lines"], "line")


def _print_stores(stores: list[StoreInfo]) -> None:
    rows = [("NAME", "LAYOUT", "TIER", "ENTRIES", "INDEX", "LAST WRITE", "PATH")]
    for store in stores:
        place = _shown(store["root"]) + (f" (skill: {store['skill']})" if store.get("skill") else "")
        sizes = (f"{store['entries']:,}", _size(store["index"]), (store["last_write"] or "never")[:10])
        rows.append((store["name"], store["layout"], store["tier"] or "-", *sizes, place))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    say(table if stores else "No memory store is in reach. Create one with `memls init`.")


def _print_index(store: StoreInfo) -> None:
    say(store["text"].replace("\r\n", "\n").rstrip("\n") or "This store is empty.")
    index = store["index"]
    notes = [count_with_noun(store["entries"], "entry", "entries"), *([f"index: {_size(index)}"] if index else [])]
    if index and index["character_limit"]:
        notes.append(f"{index['characters']:,} of {index['character_limit']:,} characters")
    if index and index["first_line_past_limit"]:
        notes.append(f"over budget from line {index['first_line_past_limit']}")
    if store.get("skill"):
        notes.append(f"skill: {store['skill']}")
    say(f"\n({'; '.join(notes)})")
    _print_remarks(store, "")


def _print_remarks(served: Remarks, indent: str) -> None:
    for message in served.get("outdated", ()):
        say(f"{indent}Outdated: {message}")
    for remark in served.get("from_outside", ()):
        say(f"{indent}Unverified: {remark}")


def _print_hits(found: list[Hit] | WrittenAnswer) -> None:
    if not isinstance(found, list):
        say(found["answer"].rstrip())
        return
    if not found:
        say("Nothing found.")
    elif max(hit["relevance"] for hit in found) < _WEAK:
        say("No note is clearly on this subject. These are the nearest:")
    for hit in found:
        age = "" if hit["age_days"] is None else f"{count_with_noun(max(0, hit['age_days']), 'day')} old"
        about = ", ".join(filter(None, (hit["type"], hit["trust"], age, hit["supersedes"] and "successor of a match")))
        about += f", in {name}" if (name := hit.get("store_name")) else ""
        click.secho(printable(f"{hit['path']}:{hit['line']}"), bold=True, nl=False)
        say(f"  {hit['title']} ({about.removeprefix(', ')})\n    {hit['excerpt']}")
        if "warning" in hit:
            say(f"    Warning: {hit['warning']}")
        _print_remarks(hit, "    ")


def _print_lines(records: list[ExportedEntry]) -> None:
    click.echo("".join(json.dumps(record) + "\n" for record in records), nl=False)


_PRINTERS: dict[str, Callable[[Any], None]] = {
    "stores": _print_stores,
    "read": _print_index,
    "recall": _print_hits,
    "export": _print_lines,
    "context": print_context,
    "doctor": print_checkup,
    "usage": print_usage,
    "log": print_log,
    "blame": print_blame,
    "show-version": print_version,
}
