"""What `memls context` says, against what each real agent sends to its model."""

import re

import pytest

from support.real_agents import run_agent

PADDING = "".join(
    f"Line {number} of a long file, which goes on for a while. <<{number}>>\n" for number in range(1, 701)
)
FILES = {
    "CLAUDE.md": "Read @docs/one.md, and `@docs/quoted.md`.\n",
    "CLAUDE.local.md": "",
    ".claude/CLAUDE.md": "",
    ".claude/rules/always.md": "",
    ".claude/rules/sql.md": "---\npaths: ['**/*.sql']\n---\n",
    ".claude/rules/web.md": "---\npaths: ['web/**']\n---\n",
    ".claude/rules/passed-over.mdc": "",
    "GEMINI.md": "Read @docs/one.md and not @docs/quoted.md.\n",
    ".gemini/GEMINI.md": "",
    "AGENTS.md": "",
    "docs/one.md": "@two.md\n",
    "docs/two.md": "@three.md\n",
    "docs/three.md": "@four.md\n",
    "docs/four.md": "@five.md\n",
    "docs/five.md": "@six.md\n",
    "docs/six.md": "",
    "docs/quoted.md": "",
    "db/CLAUDE.md": "",
    "db/GEMINI.md": "",
    "db/AGENTS.md": "",
    "db/AGENTS.override.md": "",
    "web/CLAUDE.md": "",
    "web/AGENTS.md": "",
}
OWN = (".claude/CLAUDE.md", ".claude/rules/mine.md", ".codex/AGENTS.md", ".gemini/GEMINI.md")
READS = {"claude": "Read", "gemini": "read_file"}


def write(path, text):
    """Each file starts with its own path, by which it is known in a request."""
    header, text = (text, "") if text.startswith("---") else ("", text)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"{header}FILE<{path}>\n\n{text}" + PADDING * (path.name in ("AGENTS.override.md", "MEMORY.md")))


@pytest.mark.parametrize("agent", ["claude", "codex", "gemini"])
def test_context_says_what_the_agent_sends(project, home, agent):
    memory = home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(project.root)) / "memory/MEMORY.md"
    for path, text in [*((project.root / n, t) for n, t in FILES.items()), *((home / n, "") for n in (*OWN, memory))]:
        write(path, text)
    project.write({"db/schema.sql": "select 1;\n"})

    if agent in READS:
        model = run_agent(agent, project.root, home, (READS[agent], {"file_path": str(project.root / "db/schema.sql")}))
    else:
        model = run_agent(agent, project.root / "db", home)
    said = project.run(f"context db/schema.sql --agent {agent} --format json").json

    at_start, in_all = (re.findall(r"FILE<(.*?)>", model.heard(turn)) for turn in (0, -1))
    assert at_start == [file["path"] for file in said if file["when"] == "at start"]
    assert sorted(in_all) == sorted(file["path"] for file in said)
    assert len(in_all) > 2

    for file in (file for file in said if file["cut_at_line"]):
        with open(file["path"]) as whole:
            lines = whole.read().split("\n")
        # Claude Code quotes the first unread line in its warning, so the one after it is looked for.
        last_read, unread = lines[file["cut_at_line"] - 2], lines[file["cut_at_line"]]
        assert last_read in model.heard() and unread not in model.heard()
    assert sum(bool(file["cut_at_line"]) for file in said) == (agent != "gemini")
