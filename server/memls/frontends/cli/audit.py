"""`memls audit`: the list, as text or JSON."""

from datetime import date
from typing import Any

import click

from memls.engine.api import terminal_engine
from memls.engine.workspace.selection import shown
from memls.frontends.cli import consent
from memls.frontends.cli.audit_items import print_item
from memls.frontends.cli.audit_session import AuditSession
from memls.frontends.cli.options import click_command, format_option, today_option, working_folder
from memls.frontends.cli.terminal import print_json, say
from memls.model.arguments import Signature
from memls.model.audit import AuditItem
from memls.model.errors import Refusal


def audit_command(signature: Signature) -> click.Command:
    interactive = click.option("--interactive", "-i", is_flag=True, help="Go through the items, one key for each.")
    return click_command(signature, _audit, interactive, format_option, today_option)


def _audit(interactive: bool, output: str, today: date | None, **given: Any) -> None:
    folder = working_folder()
    engine = terminal_engine(folder, today)
    if interactive:
        if not consent.can_ask(output):
            raise Refusal("declined", "There is no terminal to ask on. Leave out --interactive to get the list.")
        AuditSession(engine, folder, given).run()
    else:
        _print_items(engine.ask(engine.parse("audit", given), folder), folder, output)
    for notice in engine.notices():
        say(f"note: {notice}", err=True)


def _print_items(items: list[AuditItem], folder: str, output: str) -> None:
    if output == "json":
        print_json([_with_short_paths(item, folder) for item in items])
        return
    for item in items:
        print_item(item, folder)
        say("")
    say("To settle these, run `memls audit --interactive`." if items else "Nothing needs judgement.")


def _with_short_paths(item: AuditItem, folder: str) -> AuditItem:
    short = {path: shown(path, folder) for path in item["paths"]}
    for evidence in item["evidence"]:
        evidence["path"] = short[evidence["path"]]
    for action in item["actions"]:
        action["arguments"] = {name: short.get(value, value) for name, value in action["arguments"].items()}
    return {**item, "paths": list(short.values())}
