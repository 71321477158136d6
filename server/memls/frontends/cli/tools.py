"""The commands that only a terminal has: the rules, the demo, and the servers."""

import gc
import os
from datetime import date
from typing import Any

import click

from memls.engine.api import terminal_engine
from memls.engine.check.catalogue import manual_page, rule_named, rule_names
from memls.engine.check.run import CheckOptions, CheckRun
from memls.engine.dialogue import FileChange, preview_and_commit
from memls.frontends.cli.consent import TerminalDialogue
from memls.frontends.cli.options import dry_run_option, format_option, today_option, working_folder, yes_option
from memls.frontends.cli.report import ReportStyle, coverage, print_report
from memls.frontends.cli.terminal import print_json, say
from memls.hook import protocol
from memls.model.plan import Plan
from memls.setup.demo import copy_demo
from memls.setup.install import AGENT_NAMES, install_plan, uninstall_plan

_RULE_FIELDS = ("name", "level", "safety", "default", "summary", "explanation")
_DEFAULTS = {"off": "off by default", "wikis": "on by default only in wikis"}


@click.command()
@click.argument("name", required=False)
@click.option("--format", "output", type=click.Choice(["text", "json", "markdown"]), default="text")
def rule(name: str | None, output: str) -> None:
    """List the rules, or explain one."""
    names = rule_names([name] if name else [])
    rules = list(map(rule_named, names))
    if output == "json":
        records = [{field: getattr(info, field) for field in _RULE_FIELDS} for info in rules]
        print_json(records[0] if name else records)
    elif output == "markdown":
        click.echo(manual_page(names), nl=False)
    elif name:
        (only,) = rules
        traits = filter(None, (only.level, "safety rule" if only.safety else "", _DEFAULTS.get(only.default)))
        say(f"{only.name} ({', '.join(traits)})\n\n{only.explanation}")
    else:
        for info in rules:
            remark = f" ({_DEFAULTS[info.default]})" if info.default in _DEFAULTS else ""
            say(f"{info.name:<24}{info.level:<9}{info.summary}{remark}")


@click.command()
@click.argument("folder", metavar="[DIR]", default="memls-demo")
@format_option
@today_option
def demo(folder: str, output: str, today: date | None) -> None:
    """Copy a sample workspace with planted faults to DIR (default: memls-demo), and check it."""

    is_new = copy_demo(os.path.abspath(folder))
    check_run = CheckRun(working_folder(), [folder], CheckOptions(today))
    print_report(check_run.reports(), coverage(check_run), ReportStyle(output))
    say(
        f"\nThe sample workspace {'is' if is_new else 'was already'} in {folder}. From there, try:\n\n"
        "  memls check --diff            see the safe fixes; --fix applies them\n"
        "  code .                        VS Code, with the memls extension\n"
        "  nvim -u nvim.lua README.md    Neovim 0.11 or later, with no setup\n\n"
        "Its README.md is a short tour. Then, in a project of your own:\n\n"
        "  memls check                   find its memory and check it; nothing is changed\n"
        "  memls context                 see what the agent really reads\n"
        "  memls audit                   list the notes that may conflict or be outdated",
        err=output != "text",
    )


@click.command()
@click.option("--stdio", is_flag=True, help="Accepted for editors that pass it; stdio is the only transport.")
def server(stdio: bool) -> None:
    """Run the language server on standard input and output."""
    # Importing the protocol types makes no garbage, and looking for some takes a fifth of the time.
    gc.disable()
    from memls.frontends.lsp.server import serve_lsp

    serve_lsp()


@click.command()
def mcp() -> None:
    """Serve the stores of this project to an agent, over MCP on standard input and output."""
    from memls.frontends.mcp.server import serve_mcp

    serve_mcp(working_folder())


@click.command()
@click.option("--install", is_flag=True, help="Add the hook to the agent's settings for this project.")
@click.option("--uninstall", is_flag=True, help="Take the hook out of those settings.")
@click.option("--agent", type=click.Choice(AGENT_NAMES), default="claude", show_default=True, help="Which agent.")
@click.option("--user", is_flag=True, help="Change your own settings, which hold for every project.")
@click.option("--no-briefing", is_flag=True, help="With --install: give the agent no index and health at start-up.")
@yes_option
@dry_run_option
@format_option
@today_option
def hook(install: bool, uninstall: bool, agent: str, user: bool, **options: Any) -> int:
    """Check an agent's tool call, given as JSON on standard input."""
    if install and uninstall:
        raise click.UsageError("Pass --install or --uninstall, not both")
    if not (install or uninstall):
        if user:
            raise click.UsageError("--user needs --install or --uninstall")
        return protocol.serve(agent)
    folder, briefs = working_folder(), not options["no_briefing"]
    return _write(
        install_plan(folder, briefs, agent, user) if install else uninstall_plan(folder, agent, user), options
    )


@click.command()
@click.argument("places", metavar="[PATH]...", nargs=-1)
@yes_option
@dry_run_option
@format_option
@today_option
def allow(places: tuple[str, ...], **options: Any) -> int:
    """Let this project's symlinks and configuration lead memls outside it: to each PATH, or to all that they name."""
    return _write(terminal_engine(working_folder(), None).plan_allowing(working_folder(), places), options)


def _write(plan: Plan, options: dict[str, Any]) -> int:
    dialogue = TerminalDialogue(options["yes"], options["dry_run"], options["output"])
    dialogue.follow(preview_and_commit(FileChange(plan), dialogue))
    return 0


TOOLS = (rule, demo, server, mcp, hook, allow)
