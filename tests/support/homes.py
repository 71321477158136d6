"""What agents keep in the user's home: memory and transcripts. The content is model-written."""

import json
from pathlib import Path

from memls.agents.claude_memory import project_slug
from support.stores import note

NOTES = {
    "MEMORY.md": "- [Kiln](kiln.md) — how it cools\n- [Wheel](wheel.md) — its pedal\n",
    "kiln.md": note("kiln", "How the kiln cools", "It cools for two nights. See [[wheel]]."),
    "wheel.md": note("wheel", "The wheel's pedal", "The pedal sticks."),
}


def write_all(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def claude_memory(root, files=None):
    return write_all(Path.home() / ".claude/projects" / project_slug(Path(root).as_posix()) / "memory", files or {})


def gemini_memory(root, name, files=None):
    listed = Path.home() / ".gemini/projects.json"
    projects = json.loads(listed.read_text())["projects"] if listed.exists() else {}
    write_all(listed.parent, {listed.name: json.dumps({"projects": {**projects, str(root): name}})})
    write_all(listed.parent / "tmp" / name, {".project_root": str(root)})
    return write_all(listed.parent / "tmp" / name / "memory", files or {})


def append_rows(file, rows):
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("a", encoding="utf-8") as opened:
        opened.writelines(json.dumps(row) + "\n" for row in rows)
    return file


def claude_calls(start, calls, name="one.jsonl", time="2026-12-20T10:00:00Z"):
    """Add to a transcript. `calls` gives, by its id, the file that each call read, or else its shell command."""
    shared = {"cwd": str(start), "timestamp": time}
    rows = [{"type": "user", "message": {"content": "Go on."}, **shared}]
    for call, what in calls.items():
        tool, given = ("Read", {"file_path": str(what)}) if isinstance(what, Path) else ("Bash", {"command": what})
        blocks = {
            "assistant": {"type": "tool_use", "id": call, "name": tool, "input": given},
            "user": {"type": "tool_result", "tool_use_id": call, "content": "The okapi hums."},
        }
        rows += ({"type": kind, "message": {"content": [block]}, **shared} for kind, block in blocks.items())
    return append_rows(claude_memory(start).parent / name, rows)
