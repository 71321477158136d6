"""The commands for agents."""

from datetime import date

import click

from memls.cli.options import format_option, today_option, working_folder
from memls.model.plan import Plan


@click.command()
@click.option("--install", is_flag=True, help="Add the hook to this project's .claude/settings.json.")
@click.option("--no-briefing", is_flag=True, help="With --install: give the agent no index and health at start-up.")
@click.option("--yes", "-y", is_flag=True, help="Apply without asking.")
@click.option("--dry-run", is_flag=True, help="Only show the diff.")
@format_option
@today_option
def hook(install: bool, no_briefing: bool, yes: bool, dry_run: bool, output: str, today: date | None) -> int:
    """Check a Claude Code tool call, given as JSON on standard input."""
    from memls.agents.hook import serve

    if not install:
        return serve()
    from memls.agents.install import install_plan
    from memls.cli.consent import carry_out
    from memls.disk.writing.commit import commit

    plan = install_plan(working_folder(), not no_briefing)

    def write(previewed: Plan | None) -> Plan:
        commit(plan)
        return plan

    carry_out(lambda: plan, write, yes, dry_run, output)
    return 0


@click.command()
def mcp() -> None:
    """Serve the stores of this project to an agent, over MCP on standard input and output."""
    from memls.agents.mcp_server import build

    build(working_folder()).run("stdio")


COMMANDS = (hook, mcp)
