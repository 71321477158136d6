"""The command group, and how a failure ends the program."""

import io
import os
import sys

import click

from memls import __version__
from memls.engine.api import signatures
from memls.engine.text import mask_secrets, one_line
from memls.frontends.cli import check, tools
from memls.frontends.cli.operations import operation_command
from memls.frontends.cli.options import wording
from memls.frontends.cli.queries import query_command
from memls.frontends.cli.terminal import printable
from memls.model.errors import Refusal


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, "-V", "--version", message="memls %(version)s")
def memls() -> None:
    """The language server for AI-agent memory. Start with `memls demo` or `memls check`."""


for command in (check.check, *tools.COMMANDS):
    memls.add_command(command)
for signature in signatures("terminal").values():
    memls.add_command(operation_command(signature) if signature.writes else query_command(signature))


def run(arguments: list[str] | None = None) -> int:
    """Returns the exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        status = memls.main(arguments, prog_name="memls", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        status = 2
    except click.UsageError as error:
        name = error.ctx.command_path if error.ctx else "memls"
        status = _refuse(f"{error.format_message().rstrip('.')}. See `{name} --help`.")
    except Refusal as refusal:
        status = _refuse(f"{refusal} {wording(refusal.remedy)}" if refusal.remedy else str(refusal))
    except click.ClickException as error:
        status = _refuse(str(error))
    except click.Abort:
        status = _refuse("Stopped.")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 2
    except OSError as error:
        status = _refuse(f"{error.strerror or error}: {error.filename or 'the working folder'}. Fix that, then retry.")
    return int(status or 0)


def _refuse(message: str) -> int:

    click.echo(f"{click.style('error', fg='red', bold=True)}: {printable(mask_secrets(one_line(message)))}", err=True)
    return 2
