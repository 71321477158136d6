"""Renews the table of commands in protocol.md from the command table: `python docs/protocol_table.py`."""

import re
from pathlib import Path

from memls.engine.api import signatures
from memls.model.arguments import Parameter

PAGE = Path(__file__).with_name("protocol.md")
TABLE = re.compile(r"^\| Command \| Writes \| Keys \|\n(?:\|.*\n)+", re.MULTILINE)
MARKS = {"array": " (list)", "boolean": " (switch)", "integer": " (number)"}


def describe_key(parameter: Parameter) -> str:
    name = f"**`{parameter.name}`**" if parameter.is_required else f"`{parameter.name}`"
    return name + MARKS.get(parameter.type, "")


def command_table() -> str:
    rows = ["| Command | Writes | Keys |", "| --- | --- | --- |"]
    for name, signature in signatures("editor").items():
        keys = ", ".join(describe_key(parameter) for parameter in signature.parameters)
        rows.append(f"| `memls.{name}` | {'Yes' if signature.writes else 'No'} | {keys} |")
    return "\n".join(rows) + "\n"


if __name__ == "__main__":
    PAGE.write_text(TABLE.sub(command_table(), PAGE.read_text(encoding="utf-8")), encoding="utf-8")
