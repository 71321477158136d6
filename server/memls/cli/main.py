"""The command group. Commands import what they need when they run, so that each starts fast."""

import gc
import io
import os
import sys

import click

from memls import __version__
from memls.cli import agents, check, info, reading, writing
from memls.model.errors import Refusal
from memls.text.prose import one_line


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, "-V", "--version", message="memls %(version)s")
def memls() -> None:
    """The language server for AI-agent memory. Start with `memls demo` or `memls check`."""


@memls.command()
@click.option("--stdio", is_flag=True, help="Accepted for editors that pass it; stdio is the only transport.")
def server(stdio: bool) -> None:
    """Run the language server on standard input and output."""
    # Importing the protocol types makes no garbage, and looking for some takes a fifth of the time.
    gc.disable()
    from memls.lsp.server import serve

    serve()


for command in (check.check, *info.COMMANDS, *reading.COMMANDS, *writing.COMMANDS, *agents.COMMANDS):
    memls.add_command(command)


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
    except (Refusal, click.ClickException) as error:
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
    from memls.cli.terminal import printable
    from memls.safety.secrets import mask_secrets

    click.echo(f"{click.style('error', fg='red', bold=True)}: {printable(mask_secrets(one_line(message)))}", err=True)
    return 2
