"""What `memls context` says of generated projects, against what each real agent sends to its model.

MEMLS_TEST_SEEDS=0-199 runs more projects than the usual few.
"""

import html
import io
import json
import os
import re
from contextlib import redirect_stdout
from pathlib import Path

import pytest

from memls.agents import AGENTS
from memls.frontends.cli.main import run
from support.generated_projects import GeneratedProject
from support.real_agents import read, run_agent

FIRST, _, LAST = os.environ.get("MEMLS_TEST_SEEDS", "0-7").partition("-")
MARK = re.compile(r"<<(\d+)(?::(\d+))?>>")
SKILL_MARK = re.compile(r"(?:Mix|Fire) <<(\d+)>>")


def readable(request):
    """Claude Code escapes a skill's description, and Codex names the skill's file by a table of folders."""
    folders = dict(re.findall(r"^- `(r\d+)` = `(.*)`$", request, re.MULTILINE))
    files = (Path(folders[top], name) for top, name in re.findall(r"\(file: (r\d+)/(.*)\)", request))
    return html.unescape(request) + "".join(file.read_text("utf-8") for file in files)


def marks_in(text):
    """The files, in order and each once."""
    return list(dict.fromkeys(file for file, _ in MARK.findall(text)))


def text_of(file):
    return Path(file["path"]).read_text("utf-8")


def marks_of(files, when):
    """A file that is empty, or cut before its mark, sends none."""
    loaded = (file for file in files if file["when"] == when and file["cut_at_line"] != 1)
    return [mark for file in loaded for mark in marks_in(text_of(file))]


def context(agent, path):
    with redirect_stdout(io.StringIO()) as printed:
        assert run(["context", str(path), "--agent", agent, "--format", "json"]) == 0
    return json.loads(printed.getvalue())


def comparisons(agent, heard, reads):
    """Each is a subject, what the agent sent, and what memls said. `heard` has the request of each turn."""
    heard = list(map(readable, heard))
    said, sent = context(agent, "."), marks_in(heard[0])
    skills = [file for file in said if file["kind"] == "skill"]
    # The order of skills says nothing of what wins, so only their set is compared.
    listed = SKILL_MARK.findall(heard[0])
    yield "skills", sorted(set(listed)), sorted(marks_of(skills, "at start"))
    files = [file for file in said if file not in skills]
    yield "start", [mark for mark in sent if mark not in listed], marks_of(files, "at start")
    for file in (file for file in files if file["when"] == "at start" and file["tokens"]):
        lines, cut = text_of(file).split("\n"), file["cut_at_line"]
        marked = [(number, found[0]) for number, line in enumerate(lines, 1) if (found := MARK.search(line))]
        # The line of the cut may be sent in part, or quoted in a warning.
        arrived = [number for number, mark in marked if number != cut and mark in heard[0]]
        yield f"lines of {file['path']}", arrived, [number for number, _ in marked if not cut or number < cut]
    for path, request in zip(reads, heard[1:], strict=True):
        new = [mark for mark in marks_in(request) if mark not in sent]
        expected = [mark for mark in marks_of(context(agent, path), "when it reads this") if mark not in sent]
        listed = SKILL_MARK.findall(request)
        yield f"read of {path}", *([mark for mark in marks if mark not in listed] for marks in (new, expected))
        yield f"skills for {path}", *(sorted(set(marks) & set(listed)) for marks in (new, expected))
        sent += new


@pytest.mark.parametrize("agent", ["claude", "codex", "gemini"])
@pytest.mark.parametrize("seed", range(int(FIRST), int(LAST or FIRST) + 1))
def test_context_says_what_the_agent_sends(tmp_path_factory, monkeypatch, seed, agent):
    project = GeneratedProject(seed, tmp_path_factory.mktemp("generated").resolve())
    # These two halve the time that Gemini CLI takes to start.
    quick = {"GEMINI_CLI_NO_RELAUNCH": "true", "NODE_COMPILE_CACHE": str(tmp_path_factory.getbasetemp() / "node")}
    reads = project.reads if AGENTS[agent].loads_on_access else project.reads[:1]
    calls = [read(agent, path) for path in reads]
    model = run_agent(agent, project.start, project.home, *calls, own_variables=project.variables | quick)

    monkeypatch.chdir(project.start)
    for name, value in {"HOME": str(project.home), **project.variables}.items():
        monkeypatch.setenv(name, value)
    heard = [model.heard(turn) for turn in range(len(model.requests))]
    for subject, sent, said in comparisons(agent, heard, reads):
        assert said == sent, subject
