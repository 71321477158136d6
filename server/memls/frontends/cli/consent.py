"""Showing a Plan, and asking before it is written."""

import sys
from collections.abc import Callable

import click

from memls.engine.commands.outcome import describe
from memls.frontends.cli.options import wording, working_folder
from memls.frontends.cli.terminal import print_diff, print_json, say
from memls.model.errors import Refusal
from memls.model.plan import Plan


def can_ask(output: str) -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty() and output == "text"


def carry_out(
    make: Callable[[], Plan], commit: Callable[[Plan | None], Plan], yes: bool, dry_run: bool, output: str
) -> Plan:
    """`commit` is given the Plan that the user saw, if any, and returns the one that was written."""

    is_unattended = yes and not dry_run
    plan = commit(None) if is_unattended else make()
    if output == "json":
        print_json(describe(plan, working_folder(), wording, applied=is_unattended and bool(plan.steps)))
    else:
        _show(plan)
    if plan.steps and not dry_run and not yes:
        if not can_ask(output):
            raise Refusal(
                "declined", "Nothing was written, because there is no terminal to ask on. Pass --yes to apply this."
            )
        if not click.confirm("Apply?"):
            raise Refusal("declined", "Nothing was written.")
        previewed, plan = plan, commit(plan)
        for note in (note for note in plan.worded_notes(wording) if note not in previewed.worded_notes(wording)):
            say(f"note: {note}")
    if output == "text":
        say("Nothing to change." if not plan.steps else f"{'Dry run' if dry_run else 'Done'}: {plan.title}.")
    return plan


def _show(plan: Plan) -> None:

    if shown := plan.result.get("shown"):
        say(str(shown).replace("\r\n", "\n").rstrip("\n") + "\n")
    outcome = describe(plan, working_folder(), wording, applied=False)
    print_diff(outcome["diff"])
    for note in outcome["notes"]:
        say(f"note: {note}")
