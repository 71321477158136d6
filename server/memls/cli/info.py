"""The commands that change no store."""

import os
from datetime import date

import click

from memls.cli.options import format_option, today_option, working_folder
from memls.cli.terminal import print_json, say
from memls.model.errors import Refusal


@click.command()
@click.argument("name", required=False)
@click.option("--format", "output", type=click.Choice(["text", "json", "markdown"]), default="text")
def rule(name: str | None, output: str) -> None:
    """List the rules, or explain one."""
    from memls.rules.catalogue import RULES
    from memls.rules.manual import rules_manual

    if name and name.lower() not in RULES:
        raise Refusal(f"There is no rule {name!r}. `memls rule` lists them.")
    rules = [RULES[name.lower()]] if name else list(RULES.values())
    if output == "json":
        described = [
            {
                "name": r.name,
                "level": r.level,
                "safety": r.safety,
                "summary": r.summary,
                "explanation": r.explanation,
            }
            for r in rules
        ]
        print_json(described[0] if name else described)
    elif output == "markdown":
        click.echo(rules_manual(rules), nl=False)
    elif name:
        say(f"{rules[0].name} ({rules[0].level}{', safety rule' * rules[0].safety})\n\n{rules[0].explanation}")
    else:
        say("\n".join(f"{r.name:<24}{r.level:<9}{r.summary}" for r in rules))


@click.command()
@click.argument("folder", metavar="[DIR]", default="memls-demo")
@format_option
@today_option
def demo(folder: str, output: str, today: date | None) -> None:
    """Copy a sample workspace with planted faults to DIR (default: memls-demo), and check it."""
    from memls.cli.report import coverage, print_report
    from memls.disk.demo import copy_demo
    from memls.workspace.checkup import Checkup

    is_new = copy_demo(os.path.abspath(folder))
    checkup = Checkup(working_folder(), [folder], today)
    print_report(checkup.reports(), output, coverage(checkup))
    say(
        f"\nThe sample workspace {'is' if is_new else 'was already'} in {folder}. From there, try:\n\n"
        "  memls check --diff            see the safe fixes; --fix applies them\n"
        "  code .                        VS Code, with the memls extension\n"
        "  nvim -u nvim.lua README.md    Neovim 0.11 or later, with no setup\n\n"
        "Its README.md is a short tour.",
        err=output != "text",
    )


COMMANDS = (rule, demo)
