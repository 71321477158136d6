"""The commands that change a store. Each shows its Plan as a diff and asks before it writes."""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from datetime import date
from typing import Any

import click

from memls.engine.api import terminal_engine
from memls.engine.commands.ingesting import Progress, with_fields
from memls.engine.commands.prepared import Prepared
from memls.frontends.cli import consent
from memls.frontends.cli.options import (
    click_command,
    dry_run_option,
    format_option,
    read_text,
    today_option,
    working_folder,
    yes_option,
)
from memls.frontends.cli.status_line import status_line
from memls.frontends.cli.terminal import printable, say
from memls.model.arguments import Signature
from memls.model.errors import RecordedRefusal, Refusal


def operation_command(signature: Signature) -> click.Command:
    def run(yes: bool, dry_run: bool, today: date | None, output: str, **given: Any) -> int:
        if "-" in given.get("sources", ()):
            given |= {"sources": [each for each in given["sources"] if each != "-"], "text": read_text("-")}
        return _run(signature.name, given, yes, dry_run, today, output)

    return click_command(signature, run, yes_option, dry_run_option, today_option, format_option)


def _run(name: str, given: dict[str, Any], yes: bool, dry_run: bool, today: date | None, output: str) -> int:
    folder = working_folder()
    engine = terminal_engine(folder, today)
    request = engine.parse(name, given)
    if fetch := engine.fetcher(request, folder):
        with ExitStack() as shown:
            request = fetch(_progress_bar(shown) if sys.stderr.isatty() else _show_progress)
    for note in () if dry_run else engine.recover():
        say(f"note: {note}", err=True)
    prepared = engine.prepare(request, folder)
    with status_line() as status:
        engine.warm_up(status)
    if "fields" in given and consent.can_ask(output) and not (yes or dry_run) and (fields := _ask_for_fields(prepared)):
        prepared = engine.prepare(with_fields(request, fields), folder)
    if prepared.writer_task:
        say("Asking the writer…", err=True)
        prepared.writer_task()
    try:
        plan = consent.carry_out(prepared.plan, prepared.commit, yes, dry_run, output)
    except RecordedRefusal:
        if consent.can_ask(output) and not dry_run and not yes:
            prepared.commit()
        raise
    except Refusal as refusal:
        remedy = refusal.remedy if refusal.code == "needs-consent" and consent.can_ask(output) else None
        if remedy is None or not click.confirm(f"{refusal} Go on?"):
            raise
        return _run(name, given | {remedy.argument: True}, yes, dry_run, today, output)
    return int(plan.result.get("quarantined", False))


def _ask_for_fields(prepared: Prepared) -> list[str]:
    """Ask for the fields that a new page would lack. One answer would not fit several pages."""
    result = prepared.plan().result
    is_one_page = "path" in result or len(result.get("sources", ())) == 1
    fields = result.get("left_out", []) if is_one_page else []
    answers = {each["key"]: click.prompt(printable(each["question"]), "", show_default=False) for each in fields}
    return [f"{key}={value}" for key, value in answers.items() if value.strip()]


def _progress_bar(shown: ExitStack) -> Progress:
    """A bar that appears with the first of several sources, and ends with `shown`."""
    steps: list[Callable[[int, str], None]] = []

    def report(done: int, total: int, name: str) -> None:
        if total > 1 and not steps:
            bar = click.progressbar(
                length=total, label="Reading", show_pos=True, item_show_func=_short_name, file=sys.stderr
            )
            steps.append(shown.enter_context(bar).update)
        for step in steps:
            step(1, name)

    return report


def _short_name(name: str | None) -> str | None:
    return name and printable(" ".join(name.split()))[-30:]


def _show_progress(done: int, total: int, name: str) -> None:
    if total > 1:
        say(f"[{done + 1}/{total}] {name}", err=True)
