"""Claude Code's hook protocol. Most writes are not to memory, so this module imports nothing else until one may be."""

import gc
import json
import os
import sys
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from memls.engine.hooks.file_writes import FileWrite

MAX_OUTPUT = 9500
"""Claude Code cuts a hook's text at 10,000 characters."""

_WRITING_TOOLS = ("Write", "Edit", "MultiEdit")
_CONFIGURATION = (".memls.toml", ".mem.yaml", "config.toml")
_SIGNS = (
    "index.md",
    "Index.md",
    "INDEX.md",
    "MEMORY.md",
    "AUDIT.log",
    ".memls.toml",
    ".mem.yaml",
    "dendron.yml",
    "raw",
    "log.md",
)
_INSTRUCTIONS = ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "AGENTS.override.md", "GEMINI.md", ".cursorrules")
_RULE_FOLDERS = ("/.claude/rules/", "/.cursor/rules/", "/.github/instructions/", "/.github/copilot-instructions.md")
_FOLDER_WORDS = ("mem", "raw", "_sources")


def serve() -> int:
    """Exit 0 lets the tool call go on, and so does 1, which shows the user why memls could not judge it."""
    gc.disable()
    try:
        payload = json.loads(sys.stdin.buffer.read())
        answer = respond(payload)
    except Exception as error:
        print(
            f"memls hook: could not check this call ({type(error).__name__}). It expects Claude Code's JSON.",
            file=sys.stderr,
        )
        return 1
    if answer:
        print(json.dumps({"hookSpecificOutput": {"hookEventName": payload["hook_event_name"], **answer}}))
    return 0


def respond(payload: dict[str, object]) -> dict[str, str] | None:
    event, folder = payload["hook_event_name"], str(payload.get("cwd") or os.getcwd())
    if event == "SessionStart":
        from memls.engine.hooks.briefing import briefing

        return _context(briefing(folder, MAX_OUTPUT))
    given = payload.get("tool_input")
    if payload.get("tool_name") not in _WRITING_TOOLS or not isinstance(given, dict):
        return None
    written = os.path.abspath(os.path.join(folder, os.path.expanduser(given["file_path"])))
    # A write through a symlink lands in the store all the same.
    places = list(dict.fromkeys((written, os.path.realpath(written))))
    targets = [
        path
        for path in places
        if may_be_memory(path) or _may_be_instructions(path) or _is_named_in_settings(path, folder)
    ]
    if event == "PreToolUse" and not targets:
        # An index can lead an agent to any Markdown file, so unsafe text in one gets a closer look.
        targets = [path for path in places if _is_markdown(path) and not _leaves_safe_text(given, path)]
    if targets and event == "PostToolUse":
        from memls.engine.hooks.after_write import new_faults

        return _context(new_faults(targets, folder, _file_write(given, payload.get("tool_response"))))
    if event == "PostToolUse" and not _is_markdown(written):
        from memls.engine.hooks.code_edits import notes_outdated_by

        return _context(notes_outdated_by(written, folder, _file_write(given, payload.get("tool_response"))))
    if targets and event == "PreToolUse":
        from memls.engine.hooks.before_write import objection

        if reason := objection(targets, folder, _file_write(given, None)):
            # Never "allow", which would skip the user's own permission prompt.
            return {"permissionDecision": "deny", "permissionDecisionReason": reason[:MAX_OUTPUT]}
    return None


def _file_write(given: dict[str, Any], response: object) -> "FileWrite":
    from memls.engine.hooks.file_writes import FileWrite, Replacement

    earlier = response.get("originalFile") if isinstance(response, dict) else None
    earlier = earlier if isinstance(earlier, str) else None
    if "content" in given:
        return FileWrite(str(given["content"]), earlier=earlier)
    edits = given.get("edits") or [given]
    replacements = (
        Replacement(each["old_string"], each["new_string"], bool(each.get("replace_all"))) for each in edits
    )
    return FileWrite(replacements=tuple(replacements), earlier=earlier)


def _is_markdown(path: str) -> bool:
    return path.lower().endswith((".md", ".markdown"))


def _leaves_safe_text(given: dict[str, Any], path: str) -> bool:
    from memls.engine.hooks.screening import leaves_safe_text

    return leaves_safe_text(_file_write(given, None), path)


def _context(text: str) -> dict[str, str] | None:
    return {"additionalContext": text[:MAX_OUTPUT]} if text else None


def _may_be_instructions(path: str) -> bool:
    """Whether it is named like an instruction file, or one of those in a folder above it names it."""
    folder, name = os.path.split(path)
    if name in _INSTRUCTIONS or any(part in path.replace("\\", "/") for part in _RULE_FOLDERS):
        return True
    while name.endswith((".md", ".txt")):
        for importer in (os.path.join(folder, each) for each in (*_INSTRUCTIONS, ".claude/CLAUDE.md")):
            if os.path.isfile(importer) and _holds(importer, os.fsencode(name)):
                return True
        if folder == (folder := os.path.dirname(folder)):
            break
    return False


def _holds(path: str, words: bytes) -> bool:
    with open(path, "rb") as file:
        return words in file.read()


def _is_named_in_settings(path: str, folder: str) -> bool:
    """Whether Markdown is written while some settings of Claude Code move its memory."""
    if not path.lower().endswith(".md"):
        return False
    own = os.path.expanduser(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude")
    for settings in (
        f"{own}/settings.json",
        f"{folder}/.claude/settings.json",
        f"{folder}/.claude/settings.local.json",
    ):
        if os.path.isfile(settings) and _holds(settings, b"autoMemoryDirectory"):
            return True
    return False


def may_be_memory(path: str) -> bool:
    """A few cheap looks. It says yes to everything that discovery could place in a store."""
    folder, name = os.path.split(path)
    parts = folder.lower().replace("\\", "/").split("/")
    if name in _CONFIGURATION:
        return name != "config.toml" or parts[-1] == "memls"
    if not _is_markdown(name) and name != "AUDIT.log" and not {"raw", "_sources"} & set(parts):
        return False
    if name in _SIGNS or name.lower() in _SIGNS or any(word in part for part in parts for word in _FOLDER_WORDS):
        return True
    while True:
        if any(os.path.lexists(os.path.join(folder, sign)) for sign in _SIGNS):
            return True
        if folder == (folder := os.path.dirname(folder)):
            break
    settings = os.environ.get("XDG_CONFIG_HOME") or "~/.config"
    elsewhere = ("~/.mem.yaml", f"{settings}/memls", "~/Library/Application Support/memls", "~/AppData/Local/memls")
    return any(os.path.exists(os.path.expanduser(place)) for place in elsewhere)
