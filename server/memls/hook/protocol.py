"""Answering an agent's hook event. Most concern no memory, so this module imports little else until one may."""

import gc
import json
import os
import sys
from typing import TYPE_CHECKING, Any

from memls.hook.dialects import Call, context, denial, question, read_call, reply

if TYPE_CHECKING:
    from memls.hook.file_writes import FileWrite

_CONFIGURATION = (".memls.toml", ".mem.yaml")
_SIGNS = (
    "index.md",
    "_index.md",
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
_SETTINGS = ("settings.json", "settings.local.json", "hooks.json", "config.toml")


def serve(agent: str = "claude") -> int:
    """Exit 0 lets the tool call go on, and so does 1, which shows the user why memls could not judge it."""
    gc.disable()
    try:
        payload = json.loads(sys.stdin.buffer.read())
        answer = respond(payload, agent)
    except Exception as error:
        sender = {"claude": "Claude Code", "gemini": "Gemini CLI"}.get(agent, agent.title())
        print(
            f"memls hook: could not check this call ({type(error).__name__}). It expects {sender}'s JSON.",
            file=sys.stderr,
        )
        return 1
    if answer:
        print(json.dumps(reply(agent, payload["hook_event_name"], answer)))
    return 0


def respond(payload: dict[str, Any], agent: str = "claude") -> dict[str, str] | None:
    call = read_call(payload, agent)
    if call.moment == "start":
        return context(call, _at_start(call))
    if not (call.moment and call.tool and (call.given or call.tool == "shell")):
        return None
    if call.moment == "before":
        # A verdict is never left to another hook: if that one died, or the call came again, it would go through.
        return _before_shell(call) if call.tool == "shell" else _before_write(call)
    return context(call, _after_shell(call) if call.tool == "shell" else _after_write(call))


def _is_first(call: Call) -> bool:
    """Whether no other hook, such as the plugin's beside an installed one, has taken this event."""
    from memls.hook.sessions import Session

    return Session(call.session, call.folder).claim(call.identity)


def _at_start(call: Call) -> str:
    if not _is_first(call):
        return ""
    from memls.hook.briefing import briefing

    return briefing(call.folder, call.room, call.agent, call.session)


def _before_shell(call: Call) -> dict[str, str] | None:
    from memls.hook.sessions import Session
    from memls.safety.shell_commands import objection_to

    if reason := objection_to(str(call.given.get("command", ""))):
        return denial(call, reason)
    # Without a briefing, nothing has looked at the memory yet.
    if (session := Session(call.session, call.folder)).needs_first_look():
        from memls.hook.after_shell import report_changes

        report_changes(session, None, call.folder, call.agent)
    session.begin_command()
    return None


def _after_shell(call: Call) -> str:
    from memls.hook.sessions import Session
    from memls.hook.watching import has_changed

    session = Session(call.session, call.folder)
    if not session.claim(call.identity):
        return ""
    look, began = session.last_look(), session.end_command()
    report = ""
    if not look or has_changed(session, look, lambda path: _may_matter(path, call.folder)):
        from memls.hook.after_shell import report_changes

        report = report_changes(session, look, call.folder, call.agent, began)
    return "\n".join(filter(None, [report, session.cache_notice()]))


def _before_write(call: Call) -> dict[str, str] | None:
    doubt = ""
    for places, write in _writes(call):
        # An index can lead an agent to any Markdown file, so unsafe text in one gets a closer look.
        targets = [path for path in places if _may_matter(path, call.folder)]
        if targets := targets or [path for path in places if _is_markdown(path) and not _is_safe(write, path)]:
            from memls.hook.before_write import objection

            if reason := objection(targets, call.folder, write):
                return denial(call, reason)
        for path in (path for path in places if os.path.basename(path).lower() in _SETTINGS):
            from memls.hook.own_settings import reason_to_ask_user

            doubt = doubt or reason_to_ask_user(path, write)
    return question(call, doubt) if doubt else None


def _after_write(call: Call) -> str:
    to_memory, to_code = [], []
    for places, write in () if call.has_failed else _writes(call):
        if targets := [path for path in places if _may_matter(path, call.folder)]:
            to_memory.append((targets, write))
        elif not _is_markdown(places[0]):
            to_code.append((places[0], write))
    reports = []
    if to_code:
        from memls.hook.code_edits import notes_outdated_by

        reports = [report for path, write in to_code if (report := notes_outdated_by(path, call.folder, write))]
    if not ((reports or to_memory) and _is_first(call)):
        return ""
    if to_memory:
        from memls.hook.after_write import faults_of_writes

        reports.insert(0, faults_of_writes(to_memory, call.folder, call.session))
    return "\n".join(filter(None, reports))


def _writes(call: Call) -> list[tuple[list[str], "FileWrite"]]:
    """Each write of the call, with the places where it lands. One through a symlink has two."""
    if call.tool == "patch":
        from memls.hook.patches import writes_in_patch

        writes = writes_in_patch(call.given["command"], call.folder)
    else:
        writes = [(os.path.expanduser(call.given.get("file_path") or call.given["path"]), _file_write(call))]
    written = ((os.path.abspath(os.path.join(call.folder, name)), write) for name, write in writes)
    return [(list(dict.fromkeys((path, os.path.realpath(path)))), write) for path, write in written]


def _file_write(call: Call) -> "FileWrite":
    from memls.hook.file_writes import FileWrite, Replacement

    given, earlier = call.given, call.response.get("originalFile")
    earlier = earlier if isinstance(earlier, str) else None
    if "content" in given or "contents" in given:
        return FileWrite(str(given.get("content", given.get("contents"))), earlier=earlier)
    if isinstance(shown := call.response.get("returnDisplay"), dict):
        earlier = shown.get("originalContent")
    replacements = (
        Replacement(
            each["old_string"],
            each["new_string"],
            everywhere=bool(each.get("replace_all") or each.get("allow_multiple")),
            takes_line_end=call.agent == "claude",
        )
        for each in given.get("edits") or [given]
    )
    return FileWrite(replacements=tuple(replacements), earlier=earlier)


def _is_markdown(path: str) -> bool:
    return path.lower().endswith((".md", ".markdown"))


def _is_safe(write: "FileWrite", path: str) -> bool:
    from memls.hook.screening import leaves_safe_text

    return leaves_safe_text(write, path)


def _may_matter(path: str, folder: str) -> bool:
    return may_be_memory(path) or _may_be_instructions(path) or _is_named_in_settings(path, folder)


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
    if name in _CONFIGURATION or (parts[-1] == "memls" and name in ("config.toml", "allowed.json")):
        return True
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
