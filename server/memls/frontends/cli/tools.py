"""The commands that only a terminal has: the rules, the demo, and the servers."""

import gc
import os
from datetime import date

import click

from memls.engine.check.catalogue import manual_page, rule_info, rule_names
from memls.engine.check.run import CheckRun
from memls.engine.commands.prepared import FileChange
from memls.engine.workspace.allowing import allow_plan
from memls.frontends.cli.consent import carry_out
from memls.frontends.cli.options import dry_run_option, format_option, today_option, working_folder, yes_option
from memls.frontends.cli.report import coverage, print_report
from memls.frontends.cli.terminal import print_json, say
from memls.hook import protocol
from memls.setup.demo import copy_demo
from memls.setup.install import AGENT_NAMES, install_plan, uninstall_plan

_DEFAULTS = {"off": "off by default", "wikis": "on by default only in wikis"}


@click.command()
@click.argument("name", required=False)
@click.option("--format", "output", type=click.Choice(["text", "json", "markdown"]), default="text")
def rule(name: str | None, output: str) -> None:
    """List the rules, or explain one."""
    names = rule_names([name] if name else [])
    rules = list(map(rule_info, names))
    if output == "json":
        print_json(rules[0] if name else rules)
    elif output == "markdown":
        click.echo(manual_page(names), nl=False)
    elif name:
        (only,) = rules
        traits = filter(None, (only["level"], "safety rule" * only["safety"], _DEFAULTS.get(only["default"])))
        say(f"{only['name']} ({', '.join(traits)})\n\n{only['explanation']}")
    else:
        for each in rules:
            remark = f" ({_DEFAULTS[each['default']]})" if each["default"] in _DEFAULTS else ""
            say(f"{each['name']:<24}{each['level']:<9}{each['summary']}{remark}")


@click.command()
@click.argument("folder", metavar="[DIR]", default="memls-demo")
@format_option
@today_option
def demo(folder: str, output: str, today: date | None) -> None:
    """Copy a sample workspace with planted faults to DIR (default: memls-demo), and check it."""

    is_new = copy_demo(os.path.abspath(folder))
    check_run = CheckRun(working_folder(), [folder], today)
    print_report(check_run.reports(), output, coverage(check_run))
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
    from memls.frontends.lsp.server import serve

    serve()


@click.command()
def mcp() -> None:
    """Serve the stores of this project to an agent, over MCP on standard input and output."""
    from memls.frontends.mcp.server import serve

    serve(working_folder())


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
def hook(
    install: bool,
    uninstall: bool,
    agent: str,
    user: bool,
    no_briefing: bool,
    yes: bool,
    dry_run: bool,
    output: str,
    today: date | None,
) -> int:
    """Check an agent's tool call, given as JSON on standard input."""
    if install and uninstall:
        raise click.UsageError("Pass --install or --uninstall, not both")
    if not (install or uninstall):
        if user:
            raise click.UsageError("--user needs --install or --uninstall")
        return protocol.serve(agent)
    folder = working_folder()
    plan = install_plan(folder, not no_briefing, agent, user) if install else uninstall_plan(folder, agent, user)
    change = FileChange(plan)
    carry_out(change.plan, change.commit, yes, dry_run, output)
    return 0


@click.command()
@click.argument("places", metavar="[PATH]...", nargs=-1)
@yes_option
@dry_run_option
@format_option
@today_option
def allow(places: tuple[str, ...], yes: bool, dry_run: bool, output: str, today: date | None) -> int:
    """Let this project's symlinks and configuration lead memls outside it: to each PATH, or to all that they name."""
    change = FileChange(allow_plan(working_folder(), places))
    carry_out(change.plan, change.commit, yes, dry_run, output)
    return 0


COMMANDS = (rule, demo, server, mcp, hook, allow)
