"""The command group, and how a failure ends the program."""

import errno
import io
import os
import signal
import sys
from functools import cache

import click

from memls import __version__
from memls.engine.check.run import recording_writes
from memls.frontends.cli.check import check
from memls.frontends.cli.options import remedy_as_flags
from memls.frontends.cli.terminal import printable
from memls.model.errors import Refusal
from memls.safety.secrets import mask_secrets
from memls.text.prose import one_line

_JOBS = {
    "Check memory": "check audit context rule",
    "Look things up": "recall read stores graph export",
    "Change notes": "remember supersede merge archive forget move promote correct stand consolidate reclaim undo",
    "Look back": "log blame show-version restore usage",
    "Keep a wiki": "ingest compile archive-answer review quarantine",
    "Set up": "demo init adopt allow doctor",
    "Serve editors and agents": "server mcp hook",
}


class _Commands(click.Group):
    """`check` runs far more often than the rest, and importing those would take a fifth of a warm run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(["check", *_other_commands()])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name != "check":
            self.commands.update(_other_commands())
        return super().get_command(ctx, cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        commands = {"check": check, **_other_commands()}
        width = max(map(len, commands))
        jobs = {job: names.split() for job, names in _JOBS.items()}
        jobs["Other"] = sorted(set(commands).difference(*jobs.values()))
        for job, names in jobs.items():
            rows = [
                (name.ljust(width), commands[name].get_short_help_str(formatter.width - 6 - width)) for name in names
            ]
            if rows:
                with formatter.section(job):
                    formatter.write_dl(rows)


@cache
def _other_commands() -> dict[str, click.Command]:
    from memls.frontends.cli.table import CLICK_COMMANDS

    return {str(command.name): command for command in CLICK_COMMANDS}


@click.group(
    cls=_Commands, commands=[check], context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(__version__, "-V", "--version", message="memls %(version)s")
def memls() -> None:
    """The language server for AI-agent memory. Start with `memls demo` or `memls check`."""


def run(arguments: list[str] | None = None) -> int:
    """Returns the exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    try:
        with recording_writes() as written:
            # On Windows, click would put a variable's value for `$TOKEN` in the text of a note.
            status = memls.main(arguments, prog_name="memls", standalone_mode=False, windows_expand_args=False)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        status = 2
    except click.UsageError as error:
        name = error.ctx.command_path if error.ctx else "memls"
        status = _refuse(f"{error.format_message().rstrip('.')}. See `{name} --help`.")
    except Refusal as refusal:
        status = _refuse(f"{refusal} {remedy_as_flags(refusal.remedy)}" if refusal.remedy else str(refusal))
    except click.ClickException as error:
        status = _refuse(str(error))
    except click.Abort:
        status = _stop_after(written) if written else _refuse("Stopped.")
    except OSError as error:
        status = _stop_at(error)
    return int(status or 0)


def _stop_at(error: OSError) -> int:
    # Windows calls a write to a closed pipe an invalid argument.
    if isinstance(error, BrokenPipeError) or (os.name == "nt" and error.errno == errno.EINVAL and not error.filename):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 2
    return _refuse(f"{error.strerror or error}: {error.filename or 'the working folder'}. Fix that, then retry.")


def _stop_after(titles: list[str]) -> int:
    click.echo(printable(f"Stopped, but this was already written: {'; '.join(titles)}."), err=True)
    return 128 + signal.SIGINT


def _refuse(message: str) -> int:
    click.echo(f"{click.style('error', fg='red', bold=True)}: {printable(mask_secrets(one_line(message)))}", err=True)
    return 2
