"""Showing a Plan, and asking before it is written."""

import sys
from collections.abc import Callable

import click

from memls.cli.options import working_folder
from memls.cli.terminal import print_diff, print_json, say
from memls.model.errors import Refusal
from memls.model.plan import Plan


def can_ask(output: str) -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty() and output == "text"


def carry_out(
    make: Callable[[], Plan], commit: Callable[[Plan | None], Plan], yes: bool, dry_run: bool, output: str
) -> Plan:
    """`commit` is given the Plan that the user saw, if any, and returns the one that was written."""
    from memls.workspace.outcome import describe

    is_unattended = yes and not dry_run
    plan = commit(None) if is_unattended else make()
    if output == "json":
        print_json(describe(plan, working_folder(), applied=is_unattended and bool(plan.steps)))
    else:
        _show(plan)
    if plan.steps and not dry_run and not yes:
        if not can_ask(output):
            raise Refusal("Nothing was written, because there is no terminal to ask on. Pass --yes to apply this.")
        if not click.confirm("Apply?"):
            raise Refusal("Nothing was written.")
        previewed, plan = plan, commit(plan)
        for note in (note for note in plan.notes if note not in previewed.notes):
            say(f"note: {note}")
    if output == "text":
        say("Nothing to change." if not plan.steps else f"{'Dry run' if dry_run else 'Done'}: {plan.title}.")
    return plan


def _show(plan: Plan) -> None:
    from memls.queries.diff import unified_diff

    if shown := plan.result.get("shown"):
        say(str(shown).replace("\r\n", "\n").rstrip("\n") + "\n")
    print_diff(unified_diff(plan, working_folder()))
    for note in plan.notes:
        say(f"note: {note}")
