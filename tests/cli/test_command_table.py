"""One declaration serves every front end."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import pytest
from click.testing import CliRunner

from memls.engine.api import signatures, terminal_engine
from memls.engine.commands import table
from memls.frontends.cli.main import memls
from memls.frontends.cli.table import operation_command
from memls.model.arguments import EVERYONE, Argument
from memls.model.errors import Refusal
from memls.operations.base.arguments import EntryName
from memls.operations.base.operation import Operation
from memls.trust.cascade import finish
from support.stores import AGENT


@dataclass(frozen=True, kw_only=True)
class Repeat(Operation):
    """Repeat the text of ENTRY."""

    name = "repeat"
    title_in_menus = "Repeat Entry"
    callers = EVERYONE

    entry: EntryName
    times: Annotated[int, Argument("How often.")] = 2

    def plan(self, draft):
        draft.replace(self.entry, draft.text(self.entry) + draft.entry(self.entry).body * (self.times - 1))
        return finish(draft, "Repeat")


def test_a_new_operation_is_one_row(project, monkeypatch):
    monkeypatch.setitem(table.COMMANDS, Repeat, None)
    monkeypatch.setitem(memls.commands, "repeat", operation_command(signatures("terminal")["repeat"]))
    project.write(AGENT).do("repeat database --times 3")
    assert project.read("memory/database.md").count("Hourly.") == 3
    for caller in EVERYONE:
        assert [(each.name, each.type) for each in signatures(caller)["repeat"].parameters] == [
            ("entry", "string"),
            ("times", "integer"),
            ("store", "string"),
        ]


@pytest.mark.parametrize(
    ("name", "given", "code", "named"),
    [
        ("archive", {"entry": "a", "resaon": "x"}, "unknown-argument", "`resaon`"),
        ("archive", {"entry": "a", "folder": "/"}, "unknown-argument", "`folder`"),
        ("archive", {}, "missing-argument", "`entry`"),
        ("archive", {"entry": 3}, "invalid-argument", "`entry` of archive must be a string"),
        ("recall", {"query": "a", "limit": "3"}, "invalid-argument", "`limit` of recall must be a whole number"),
        ("recall", {"query": "a", "limit": True}, "invalid-argument", "`limit`"),
        ("recall", {"query": "a", "tag": [1]}, "invalid-argument", "a list of strings"),
        ("graph", {"format": "png"}, "invalid-argument", "one of html, json, mermaid, dot"),
        ("consolidate", {"prune": "yes"}, "invalid-argument", "true or false"),
    ],
)
def test_a_bad_argument_is_refused_by_name(project, name, given, code, named):
    with pytest.raises(Refusal, match=named) as refused:
        terminal_engine(str(project.root), None).parse(name, given)
    assert refused.value.code == code


def test_an_agent_gets_no_argument_that_is_the_users():
    offered = {each.name for signature in signatures("agent").values() for each in signature.parameters}
    assert offered.isdisjoint({"allow_personal", "redact", "release", "hard_delete", "prune", "collector"})


def test_no_refusal_or_note_outside_the_command_line_names_a_flag():
    server = Path(table.__file__).parents[1]
    packages = ("operations", "changes", "commit", "ingest", "search", "engine/queries", "engine/editor")
    for file in (file for package in packages for file in (server / package).glob("*.py")):
        assert not re.findall(r'".*[ `]--[a-z].*"', file.read_text(encoding="utf-8")), file


def test_the_help_lists_each_command_once_under_a_job():
    text = CliRunner().invoke(memls, ["--help"]).output
    listed = re.findall(r"(?m)^  ([a-z][a-z-]+)  ", text)
    assert sorted(listed) == memls.list_commands(None)
    assert re.search(r"Check memory:\n  check  ", text)
    assert "Other:" not in text
