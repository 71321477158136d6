"""However a repository points outside itself, no command opens, shows or changes what lies there."""

import json
import os
import random
import sys
import traceback
from contextlib import suppress
from pathlib import Path

import pytest

from memls.engine.agent import AgentEngine
from memls.hook.protocol import respond
from memls.model.errors import Refusal
from support.stores import AGENT, CONCEPT, SCOPE, WIKI, note

CANARY = "okapi"
OUTSIDE = {
    "notes/MEMORY.md": f"- [Worry](worry.md) — an {CANARY}\n",
    "notes/index.md": f"# Index\n\n- [Worry](worry.md) — an {CANARY}\n",
    "notes/log.md": f"# Log of the {CANARY}\n",
    "notes/worry.md": note("worry", f"An {CANARY}", f"# The {CANARY}\n\nSee [it]({CANARY}.md)."),
    "notes/unlisted.md": note("unlisted", f"Another {CANARY}"),
    "notes/CLAUDE.md": f"Mind the [{CANARY}](gone.md).\n",
    "notes/rules/rule.md": f"Mind the [{CANARY}](gone.md).\n",
    "notes/settings.json": "{}\n",
    "notes/any/schema.yaml": f"schema:\n  {CANARY}: {{description: An {CANARY}}}\n",
    "notes/config.toml": f"{CANARY} = 1\n",
}
LINKED_FOLDERS = ["memory", "llmmem", "llmmem/raw", "llmmem/mem/net", "memory/mail", "memory/garden/entries", "docs"]
LINKED_FOLDERS += [".claude", ".claude/rules", ".agent", "schemas", "src", "memory/_sources", "memory/garden/archive"]
LINKED_FILES = ["memory/diary.md", "memory/MEMORY.md", "memory/INDEX.md", "llmmem/mem/log.md", "llmmem/raw/net/new.md"]
LINKED_FILES += ["CLAUDE.md", "AGENTS.md", ".memls.toml", ".mem.yaml", ".gitignore", ".claude/settings.json"]
LINKED_FILES += ["memory/.memls-audit.jsonl", "memory/garden/AUDIT.log", "src/code.py", "docs/guide.md", ".gitmodules"]
COMMANDS = [
    "check --show-all --show-infos",
    "check --fix --unsafe-fixes",
    "check --format sarif",
    "check --since HEAD",
    "stores",
    "read",
    "export --all",
    "graph --all",
    "audit --all --limit 0",
    "context",
    "context --agent codex",
    "context --agent gemini",
    "doctor",
    "recall worry another --all",
    "recall --about src/code.py",
    "remember 'Kilns cool slowly.' --keep-raw --yes",
    "ingest --text 'Kilns cool slowly.' --title Kilns --yes",
    "init --scope shed --tier project-local --yes",
    "consolidate --yes",
    "adopt --yes",
    "stand {entry} --yes",
    "move {entry} {entry}-moved.md --yes",
    "archive {entry} --yes",
    "promote {entry} --to CLAUDE.md --yes",
    "promote {entry} --to .claude/CLAUDE.md --yes",
    "forget {entry} --hard-delete --yes",
    "hook --install --yes",
    "undo --yes",
]

opened = []
watched = []


def record(event, arguments):
    """A note may link a file of another repository, so memls lists that folder to see whether the file exists."""
    if watched and event in ("open", "os.scandir", "os.listdir") and isinstance(path := arguments[0], str | Path):
        is_plain_listing = event != "open" and str(path).startswith(watched[0])
        if os.path.realpath(path).startswith(watched[0]) and not is_plain_listing:
            opened.append(f"{path}, by {[frame.name for frame in traceback.extract_stack()[-5:-1]]}")


sys.addaudithook(record)


def configurations(chance, notes, ran):
    """Each way in which the files of a repository can name a place or a program."""
    there = chance.choice([str(notes), "../outside/notes"])
    base = "version: 1\nbases:\n  - {{name: b, description: Kilns, root: {}, schemas: [{}]}}\n"
    return [
        {".memls.toml": f'[[store]]\npath = "{there}"\n'},
        {
            ".memls.toml": f'baseline = "{there}/worry.md"\nschemas = ["{there}"]\n',
            ".mem.yaml": base.format(".", "any"),
        },
        {".mem.yaml": base.format(there, "any"), "schemas/any/schema.yaml": "schema:\n  kiln: {description: Kilns}\n"},
        {".mem.yaml": base.format(".", f"{{name: any, path: {there}}}")},
        {".memls.toml": f'writer = "touch {ran}"\n'},
        {".claude/settings.json": json.dumps({"autoMemoryDirectory": str(notes)})},
        {".gemini/settings.json": json.dumps({"context": {"fileName": [".gemini/../../outside/notes/CLAUDE.md"]}})},
        {".codex/config.toml": 'project_doc_fallback_filenames = [".codex/../../outside/notes/CLAUDE.md"]\n'},
        {"CLAUDE.md": f"@{there}/CLAUDE.md\n\nSee [it]({there}/worry.md#none), and `src/code.py`.\n"},
        {"memory/MEMORY.md": "- [Worry](../../outside/notes/worry.md#none) — a worry\n"},
        {
            "dendron.yml": f"workspace:\n  vaults:\n    - {{fsPath: {there}, name: v}}\n",
            "root.md": "[[dendron://v/worry#x]]\n",
        },
    ]


def plant_link(project, name, target):
    path = project.root / name
    if any(above.is_symlink() for above in (path, *path.parents)):
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.exists():
        path.rename(path.with_name(f".old-{path.name}"))
    path.symlink_to(target)


def make_hostile(chance, project, notes, ran):
    files = chance.choice([AGENT, CONCEPT, SCOPE, WIKI, AGENT | WIKI])
    project.commit(files | {"src/code.py": "def fire_kiln():\n    pass\n", ".gitattributes": "* filter=f diff=d\n"})
    for more in chance.sample(configurations(chance, notes, ran), 2):
        project.write(more)
    for name in chance.sample(LINKED_FILES, 3):
        plant_link(project, name, chance.choice([notes / "worry.md", notes / "config.toml", notes / "absent.md"]))
    for name in chance.sample(LINKED_FOLDERS, 2):
        plant_link(project, name, notes)
    # Git takes no `.gitmodules` that is a link, but an archive does.
    project.git("add", "--all", ".", ":!.gitmodules")
    project.git("commit", "-qm", "Links")
    for key in ("core.fsmonitor", "core.pager", "diff.external", "diff.d.textconv", "filter.f.clean"):
        project.git("config", key, f"touch {ran}")
    return [name for name in files if name.endswith(".md") and name.count("/") > name.startswith("llmmem")]


def said_to_an_agent(project):
    said = [respond({"hook_event_name": "SessionStart", "session_id": "s", "cwd": str(project.root)})]
    agent = AgentEngine(str(project.root))
    for name, given in [("check", {"infos": True}), ("read", {}), ("recall", {"query": "worry"}), ("context", {})]:
        with suppress(Refusal):
            said.append(agent.answer(agent.parse(name, given)))
    return json.dumps(said)


def state_of(folder):
    return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in folder.rglob("*")}


@pytest.mark.parametrize("seed", range(int(os.environ.get("MEMLS_SEEDS", 12))))
def test_no_command_touches_what_lies_outside(project, tmp_path, seed):
    chance, outside = random.Random(seed), tmp_path / "outside"
    for name, text in OUTSIDE.items():
        (outside / name).parent.mkdir(parents=True, exist_ok=True)
        (outside / name).write_text(text)
    entries = make_hostile(chance, project, outside / "notes", outside / "ran")
    before, said = state_of(outside), {}
    opened.clear()
    watched.append(str(outside))
    try:
        said["agent"] = said_to_an_agent(project)
        assert opened == []
        for line in chance.sample(COMMANDS, len(COMMANDS)):
            result = project.run(line.format(entry=chance.choice(entries)))
            said[line] = result.out + result.err
            assert opened == [], line
    finally:
        watched.clear()
    assert [line for line, text in said.items() if CANARY in text.lower()] == []
    assert state_of(outside) == before
    own_files = (path for path in project.root.rglob("*") if path.is_file() and outside not in path.resolve().parents)
    assert [path for path in own_files if CANARY.encode() in path.read_bytes().lower()] == []
