"""Every command of the terminal but `check`."""

from datetime import date
from typing import Any

import click

from memls.engine.api import signatures, terminal_engine
from memls.frontends.cli import consent, tools
from memls.frontends.cli.options import (
    click_command,
    dry_run_option,
    format_option,
    read_input,
    today_option,
    yes_option,
)
from memls.frontends.cli.queries import query_command
from memls.model.arguments import Signature
from memls.model.errors import RecordedRefusal, Refusal


def operation_command(signature: Signature) -> click.Command:
    """A command that changes a store. It shows its Plan as a diff, and asks before it writes."""

    def run(yes: bool, dry_run: bool, today: date | None, output: str, **given: Any) -> int:
        if "-" in given.get("sources", ()):
            given |= {"sources": [name for name in given["sources"] if name != "-"], "text": read_input("-")}
        dialogue = consent.TerminalDialogue(yes, dry_run, output)
        engine = terminal_engine(dialogue.folder, today)
        try:
            plan = dialogue.follow(engine.run(engine.parse(signature.name, given), dialogue))
        except Refusal as refusal:
            remedy = refusal.remedy if refusal.code == "needs-consent" and consent.can_ask(output) else None
            if remedy is None or isinstance(refusal, RecordedRefusal) or not click.confirm(f"{refusal} Go on?"):
                raise
            return run(yes, dry_run, today, output, **given | {remedy.argument: True})
        return int(plan.result.get("quarantined", False))

    return click_command(signature, run, yes_option, dry_run_option, today_option, format_option)


CLICK_COMMANDS = (
    *tools.TOOLS,
    *(
        operation_command(signature) if signature.writes else query_command(signature)
        for signature in signatures("terminal").values()
    ),
)
