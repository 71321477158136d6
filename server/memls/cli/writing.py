"""The commands that change a store. Each shows its Plan as a diff and asks before it writes."""

import sys
from collections.abc import Callable
from datetime import date
from typing import Any

import click

from memls.cli.consent import can_ask, carry_out
from memls.cli.options import Decorator, format_option, store_option, today_option, working_folder
from memls.cli.terminal import say
from memls.model.errors import NeedsConsent, RecordedRefusal, Refusal

COMMANDS: list[click.Command] = []

_SHARED: tuple[Decorator, ...] = (
    store_option,
    click.option("--yes", "-y", is_flag=True, help="Apply without asking."),
    click.option("--dry-run", is_flag=True, help="Only show the diff."),
    today_option,
    format_option,
)


def _read(context: click.Context, parameter: click.Parameter, path: str | None) -> str | None:
    if path is None:
        return None
    with click.open_file(path, "rb") as file:
        return _decoded(file.read(), path)


def _decoded(data: bytes, name: str) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Refusal(
            f"{'Standard input' if name == '-' else name} is not UTF-8 text. Convert it, then retry."
        ) from None


def _command(
    name: str, help: str, *parameters: Decorator, adapt: Callable[[dict[str, Any]], None] | None = None
) -> None:
    def callback(yes: bool, dry_run: bool, today: date | None, output: str, **given: Any) -> int:
        if adapt:
            adapt(given)
        return _run(name, given, yes, dry_run, today, output)

    function: Callable[..., Any] = callback
    for parameter in reversed((*parameters, *_SHARED)):
        function = parameter(function)
    COMMANDS.append(click.command(name, help=help)(function))


def _run(name: str, given: dict[str, Any], yes: bool, dry_run: bool, today: date | None, output: str) -> int:
    from memls.workspace.arguments import Arguments
    from memls.workspace.commands import fetch, prepare
    from memls.workspace.workspace import Workspace

    folder, arguments = working_folder(), Arguments(name, given)
    fetched = fetch(arguments, folder, _show_progress)
    workspace = Workspace.around(folder, today)
    for note in () if dry_run else workspace.recover():
        say(f"note: {note}", err=True)
    pending = prepare(workspace, folder, arguments, fetched)
    if pending.commission:
        say("Asking the writer…", err=True)
        pending.commission()
    try:
        plan = carry_out(pending.plan, pending.commit, yes, dry_run, output)
    except NeedsConsent as need:
        if not can_ask(output) or not click.confirm(f"{need.question} Go on?"):
            raise
        return _run(name, given | {need.argument: True}, yes, dry_run, today, output)
    except RecordedRefusal:
        if can_ask(output) and not dry_run and not yes:
            pending.commit()
        raise
    return int(bool(plan.result.get("quarantined")))


def _show_progress(done: int, total: int, name: str) -> None:
    from memls.safety.secrets import mask_secrets

    if total > 1:
        say(f"[{done + 1}/{total}] {mask_secrets(name)}", err=True)


def _from_stdin(given: dict[str, Any]) -> None:
    if "-" in given["sources"]:
        given["sources"] = [source for source in given["sources"] if source != "-"]
        given["text"] = _decoded(sys.stdin.buffer.read(), "-")


_reason = click.option("--reason", help="Why; it is recorded with the change.")
_body = click.option("--body", metavar="FILE", callback=_read, help="Markdown to use as the text.")
_into = click.option("--into", metavar="ARTICLE", help="Add the source to this article.")
_topic = click.option("--topic", help="The folder to file it in.")
_node = click.option("--node", metavar="PATH", help="In a base: the schema node, such as pkg/lint/cli.")
_personal = click.option("--allow-personal", is_flag=True, help="Confirm personal data for a shared store.")
_no_writer = click.option("--no-writer", is_flag=True, help="Write a draft even if a writer is configured.")
_title = click.option("--title")

_command(
    "init",
    "Create a store in DIR, or a scope by name. Existing files are left alone.",
    click.argument("path", metavar="[DIR]", required=False),
    click.option("--layout", metavar="L", help="wiki, scope, concept, agent, base, okf or plain."),
    click.option("--scope", metavar="NAME"),
    click.option("--tier", type=click.Choice(["home", "project-local", "project-shared"]), help="Default: home."),
)
_command(
    "ingest",
    "Keep each SOURCE (a file, a URL, or - for standard input) with its provenance, sanitise it and compile it.",
    click.argument("sources", metavar="SOURCE...", nargs=-1, required=True),
    _topic,
    _title,
    click.option("--published", metavar="DATE"),
    _body,
    _into,
    _node,
    click.option("--redact", is_flag=True, help="Replace secrets in the source instead of refusing it."),
    click.option("--collector", metavar="NAME", help="Who collected it. Default: your login name."),
    _no_writer,
    adapt=_from_stdin,
)
_command("compile", "Turn the raw source RAW into an article.", click.argument("raw"), _body, _into, _title, _no_writer)
_command(
    "review",
    "Mark ENTRY verified or, in a layout without trust, reconfirm it.",
    click.argument("entry"),
    click.option("--reviewer", metavar="NAME", required=True),
    click.option("--release", is_flag=True, help="Lift a quarantine, and compile the source if no article uses it."),
)
_command("quarantine", "Quarantine ENTRY, and flag all that is built on it.", click.argument("entry"), _reason)
_command(
    "supersede",
    "Retire OLD in favour of NEW, and repoint the links to it. Without NEW, a copy of OLD becomes the successor.",
    click.argument("old"),
    click.argument("new", required=False),
    _reason,
    click.option("--title", help="The title of a successor that is copied from OLD."),
    click.option(
        "--skip", metavar="ITEM", multiple=True, help="Keep a link to OLD, by the id that the preview gives it."
    ),
)
_command("archive", "Retire ENTRY, keeping its text.", click.argument("entry"), _reason)
_command("adopt", "Add the layout's missing fields across a store. Nothing becomes verified.")
_command(
    "remember",
    "Keep one memory. It is compared with what the store holds, and reported as ADD, UPDATE or NOOP.",
    click.argument("text"),
    click.option("--type", help="One of the layout's types, such as fact or preference."),
    click.option("--source", help="Where it comes from. Default: user-stated."),
    _title,
    click.option("--tags", metavar="TAG,…", multiple=True),
    click.option("--why", help="The reason behind it."),
    click.option("--how", help="How to apply it."),
    click.option("--confidence", metavar="high|medium|low"),
    _body,
    _topic,
    _node,
    click.option("--update", metavar="ENTRY", help="Edit this entry in place, and keep its earlier wording."),
    click.option("--supersedes", metavar="ENTRY", help="Retire this entry once the new one is written."),
    click.option("--keep-raw", is_flag=True, help="Also keep the input verbatim in _sources/."),
    _personal,
)
_command(
    "archive-answer",
    "Save the answer in FILE (- for standard input) as a new page of a wiki. It must link the articles it draws on.",
    click.argument("text", metavar="FILE", callback=_read),
    click.option("--title", required=True),
    _topic,
)
_command(
    "forget",
    "Archive the one entry that TARGET names, or destroy its text. The entry is shown in full first.",
    click.argument("target"),
    click.option("--redact", is_flag=True, help="Keep the file and its fields, and erase what it says."),
    click.option("--hard-delete", is_flag=True, help="Delete the file."),
    _reason,
)
_command(
    "move", "Move a file or folder, and repair the links to it and in it.", click.argument("old"), click.argument("new")
)
_command(
    "promote",
    "Carry ENTRY into a wider store, and archive it here.",
    click.argument("entry"),
    click.option("--to", metavar="STORE", required=True),
    _personal,
)
_command(
    "merge",
    "Merge LOSER into WINNER, keeping every fact and origin, and repoint the links to it.",
    click.argument("loser"),
    click.argument("winner"),
)
_command(
    "consolidate",
    "Repair the index and fields, merge exact copies, archive or flag what is stale, and fold a long index.",
    click.option("--prune", is_flag=True, help="Also delete superseded entries that git holds."),
    click.option("--skip", metavar="ITEM", multiple=True, help="Leave out an item by its id, or a kind of item."),
)
_command("undo", "Take back the last operation, unless its files have changed since.")
