"""Every command of the terminal but `check`."""

from memls.engine.api import signatures
from memls.frontends.cli import tools
from memls.frontends.cli.operations import operation_command
from memls.frontends.cli.queries import query_command

COMMANDS = (
    *tools.TOOLS,
    *(
        operation_command(signature) if signature.writes else query_command(signature)
        for signature in signatures("terminal").values()
    ),
)
