"""Every command of the terminal but `check`."""

from memls.engine.api import signatures
from memls.frontends.cli import tools
from memls.frontends.cli.operations import operation_command
from memls.frontends.cli.queries import query_command

COMMANDS = (
    *tools.COMMANDS,
    *(operation_command(each) if each.writes else query_command(each) for each in signatures("terminal").values()),
)
