"""Answering an agent's hook event. Most concern no memory, so this module imports little else until one may."""

import json
import os
import sys
from typing import TYPE_CHECKING, Any

from memls.agents import AGENTS, HOOKS
from memls.hook.dialects import HookCall, context, denial, question, read_call, sender_of
from memls.hook.signs import SETTINGS_NAMES, looks_like_markdown, may_matter

if TYPE_CHECKING:
    from memls.hook.file_writes import FileWrite


def serve(agent: str = "claude") -> int:
    """Exit 0 lets the tool call go on, and so does 1, which shows the user why memls could not judge it."""
    try:
        payload = json.loads(sys.stdin.buffer.read())
        answer = respond(payload, agent)
    except Exception as error:
        expected = f"It expects {AGENTS[agent].title}'s JSON."
        print(f"memls hook: could not check this call ({type(error).__name__}). {expected}", file=sys.stderr)
        return 1
    if answer:
        event = payload["hook_event_name"]
        print(json.dumps(HOOKS[sender_of(event, agent)].reply(event, answer)))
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


def _is_first(call: HookCall) -> bool:
    """Whether no other hook, such as the plugin's beside an installed one, has taken this event."""
    from memls.hook.sessions import HookSession

    return HookSession(call.session, call.folder).claim(call.identity)


def _at_start(call: HookCall) -> str:
    if not _is_first(call):
        return ""
    from memls.hook.briefing import briefing

    return briefing(call.folder, call.hooks.room, call.agent, call.session)


def _before_shell(call: HookCall) -> dict[str, str] | None:
    from memls.hook.sessions import HookSession
    from memls.safety.shell_commands import objection_to

    if reason := objection_to(str(call.given.get("command", ""))):
        return denial(call, reason)
    # Without a briefing, nothing has looked at the memory yet.
    if (session := HookSession(call.session, call.folder)).needs_first_look():
        from memls.hook.after_shell import report_changes

        report_changes(session, None, call.folder, call.agent)
    session.begin_command()
    return None


def _after_shell(call: HookCall) -> str:
    from memls.hook.sessions import HookSession
    from memls.hook.watching import may_have_changed

    session = HookSession(call.session, call.folder)
    if not session.claim(call.identity):
        return ""
    look, began = session.last_look(), session.end_command()
    report = ""
    if not look or may_have_changed(session, look, lambda path: may_matter(path, call.folder)):
        from memls.hook.after_shell import report_changes

        report = report_changes(session, look, call.folder, call.agent, began)
    return "\n".join(filter(None, [report, session.cache_notice()]))


def _before_write(call: HookCall) -> dict[str, str] | None:
    doubt = ""
    for places, write in _writes(call):
        # An index can lead an agent to any Markdown file, so unsafe text in one gets a closer look.
        targets = [path for path in places if may_matter(path, call.folder)]
        if targets := targets or [path for path in places if looks_like_markdown(path) and not _is_safe(write, path)]:
            from memls.hook.before_write import reason_to_deny

            if reason := reason_to_deny(targets, call.folder, write):
                return denial(call, reason)
        for path in (path for path in places if os.path.basename(path).lower() in SETTINGS_NAMES):
            from memls.hook.own_settings import reason_to_ask_user

            doubt = doubt or reason_to_ask_user(path, write)
    return question(call, doubt) if doubt else None


def _after_write(call: HookCall) -> str:
    if call.has_failed:
        return ""
    to_memory, to_code = [], []
    for places, write in _writes(call):
        if targets := [path for path in places if may_matter(path, call.folder)]:
            to_memory.append((targets, write))
        elif not looks_like_markdown(places[0]):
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


def _writes(call: HookCall) -> list[tuple[list[str], "FileWrite"]]:
    """Each write of the call, with the places where it lands. One through a symlink has two."""
    if call.tool == "patch":
        from memls.hook.patches import writes_in_patch

        writes = writes_in_patch(call.given["command"], call.folder)
    else:
        writes = [(os.path.expanduser(call.given.get("file_path") or call.given["path"]), _file_write(call))]
    written = ((os.path.abspath(os.path.join(call.folder, name)), write) for name, write in writes)
    return [(list(dict.fromkeys((path, os.path.realpath(path)))), write) for path, write in written]


def _file_write(call: HookCall) -> "FileWrite":
    from memls.hook.file_writes import FileWrite, Replacement

    given, earlier = call.given, call.response.get("originalFile")
    earlier = earlier if isinstance(earlier, str) else None
    if "content" in given or "contents" in given:
        return FileWrite(str(given.get("content", given.get("contents"))), earlier=earlier)
    if isinstance(shown := call.response.get("returnDisplay"), dict):
        earlier = shown.get("originalContent")
    replacements = (
        Replacement(
            edit["old_string"],
            edit["new_string"],
            everywhere=bool(edit.get("replace_all") or edit.get("allow_multiple")),
            takes_line_end=call.hooks.deletes_line_end,
        )
        for edit in given.get("edits") or [given]
    )
    return FileWrite(replacements=tuple(replacements), earlier=earlier)


def _is_safe(write: "FileWrite", path: str) -> bool:
    """A quick look at a write to Markdown that may not be memory. It loads no parser and no rule."""
    from memls.hook.file_writes import text_on_disk
    from memls.safety.screen import is_spotless

    after = write.applied_to(text_on_disk(path) or "")
    return after is not None and is_spotless(after)
