"""Answering an agent's hook event. Most concern no memory, so this module imports little else until one may."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from memls.agents import AGENTS, HOOKS
from memls.hook.dialects import HookCall, context, denial, follow_up, path_from, question, read_call, sender_of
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
    event = payload["hook_event_name"]
    hooks = HOOKS[sender_of(event, agent)]
    if answer or hooks.always_needs_reply:
        print(json.dumps(hooks.reply(event, answer or {})))
    return 0


def respond(payload: dict[str, Any], agent: str = "claude") -> dict[str, str] | None:
    call = read_call(payload, agent)
    if call.transcript and call.moment != "before":
        _quietly(_digest_transcript, call)
    if call.moment not in ("before", "after"):
        return None if call.is_in_background else _between_calls(call)
    if not (call.tool and (call.given or call.tool == "shell")):
        return None
    if call.tool == "read":
        return context(call, _quietly(_after_read, call)) if call.moment == "after" else None
    if call.moment == "before":
        # A verdict is never left to another hook: if that one died, or the call came again, it would go through.
        return _before_shell(call) if call.tool == "shell" else _before_write(call)
    report = _after_shell(call) if call.tool == "shell" else _after_write(call)
    notes = _quietly(_after_read if call.tool == "shell" else _after_edit, call)
    return context(call, "\n".join(filter(None, [report, notes])))


def _between_calls(call: HookCall) -> dict[str, str] | None:
    if call.empties_context:
        _quietly(_forget, call)
    if call.moment == "start":
        return _at_start(call)
    if call.moment == "prompt":
        return context(call, _quietly(_at_prompt, call))
    if call.moment != "end":
        return None
    # A turn that is held up ends again, and the user hears then.
    if answer := follow_up(call, _quietly(_at_end, call)):
        return answer
    return {"systemMessage": news} if (news := _quietly(_news_for_user, call)) else None


def _quietly(step: Callable[[HookCall], Iterable[str]], call: HookCall) -> str:
    """All that the step says until it fails. It guards nothing, so a failure must not disturb the agent."""
    said = []
    with suppress(Exception):
        for part in step(call):
            said += [part] if part else []
    return "\n".join(said)


def _is_first(call: HookCall) -> bool:
    """Whether no other hook, such as the plugin's beside an installed one, has taken this event."""
    from memls.hook.sessions import HookSession

    return HookSession(call.session, call.folder).claim(call.identity)


def _forget(call: HookCall) -> Iterable[str]:
    from memls.hook.conversation import Conversation

    Conversation(call).forget()
    return ()


def _digest_transcript(call: HookCall) -> Iterable[str]:
    from memls.hook.digesting import keep_up

    return keep_up(call)


def _news_for_user(call: HookCall) -> Iterable[str]:
    from memls.hook.outside_lines import news_for_user

    return news_for_user(call)


def _at_start(call: HookCall) -> dict[str, str] | None:
    if not _is_first(call):
        return None
    from memls.hook.briefing import start_answer

    return start_answer(call)


def _at_prompt(call: HookCall) -> Iterator[str]:
    # Some agents hand the hook's own words at the end of a turn back as a prompt.
    if call.prompt.startswith("memls: ") or not _is_first(call):
        return
    from memls.hook.bringing import for_prompt
    from memls.hook.conversation import Conversation
    from memls.hook.turns import begin_turn, untrue_notes

    conversation = Conversation(call)
    conversation.settle()
    if call.hooks.takes_text_at_prompt:
        yield "" if call.subagent else untrue_notes(conversation)
        yield from for_prompt(conversation)
    begin_turn(conversation)


def _at_end(call: HookCall) -> Iterator[str]:
    if not _is_first(call):
        return
    from memls.hook.conversation import Conversation
    from memls.hook.turns import end_turn

    conversation = Conversation(call)
    if call.may_hold_up and (left := conversation.session.take_open()):
        from memls.hook.open_rows import report_open_rows

        yield report_open_rows(left, call.folder)
    yield end_turn(conversation)
    if call.transcript:
        from memls.hook.counting import count_at_end

        count_at_end(call)


def _after_read(call: HookCall) -> Iterable[str]:
    if call.tool == "shell":
        from memls.agents.reading import files_read_by

        files = files_read_by(str(call.given.get("command", "")), call.folder)
        opened = [path_from(call.folder, file.path) for file in files]
        shown = [path for path, file in zip(opened, files, strict=True) if not file.is_only_searched]
    else:
        opened = shown = [_named_file(call)]
    return _notes_on(call, opened, shown)


def _after_edit(call: HookCall) -> Iterable[str]:
    written = [places[0] for places, _ in _writes(call)]
    return _notes_on(call, written, written)


def _notes_on(call: HookCall, opened: list[str], shown: list[str]) -> Iterable[str]:
    if not opened or call.has_failed or call.is_in_background:
        return ()
    from memls.hook.bringing import for_files

    return for_files(call, opened, shown)


def _renew_catalogue(call: HookCall) -> Iterable[str]:
    from memls.hook.building import Build
    from memls.hook.conversation import Conversation

    # The first one is left to the start and to a prompt, which know where the agent started.
    if (conversation := Conversation(call)).catalogue():
        Build(conversation.start, call.agent).launch()
    return ()


def _before_shell(call: HookCall) -> dict[str, str] | None:
    from memls.hook.recording import before_command
    from memls.hook.sessions import HookSession
    from memls.safety.shell_commands import objection_to

    if reason := objection_to(str(call.given.get("command", ""))):
        return denial(call, reason)
    # Without a briefing, nothing has looked at the memory yet.
    if (session := HookSession(call.session, call.folder)).needs_first_look():
        from memls.hook.after_shell import report_changes

        report_changes(session, None, call)
    with suppress(Exception):
        before_command(call, session)
    session.begin_command()
    return question(call, doubt) if (doubt := _quietly(_trace_command, call)) else None


def _trace_command(call: HookCall) -> Iterable[str]:
    if not any(name in str(call.given.get("command")).lower() for name in (".md", "rules")):
        return ()
    from memls.hook.outside_lines import doubts_on_command

    return doubts_on_command(call)


def _after_shell(call: HookCall) -> str:
    from memls.hook.sessions import HookSession
    from memls.hook.watching import changed_files

    session = HookSession(call.session, call.folder)
    if not session.claim(call.identity):
        return ""
    look, began = session.last_look(), session.end_command()
    report = ""
    changed = list(changed_files(session, look, lambda path: may_matter(path, call.folder))) if look else []
    if changed or not look:
        from memls.hook.after_shell import report_changes
        from memls.hook.outside_lines import trace_changes

        with suppress(Exception):
            trace_changes(call, session, changed)
        report = report_changes(session, look, call, began)
        _quietly(_renew_catalogue, call)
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
    _record_write(call)
    doubt = "\n".join(filter(None, [doubt, _quietly(_trace_write, call)]))
    return question(call, doubt) if doubt else None


def _trace_write(call: HookCall) -> Iterable[str]:
    writes = [(path, write) for places, write in _writes(call) for path in places if may_matter(path, call.folder)]
    if not writes:
        return ()
    from memls.hook.origins import around_write

    return around_write(call, writes)


def _record_write(call: HookCall) -> None:
    """It guards nothing, so a failure must not disturb the agent."""
    if targets := [path for places, _ in _writes(call) for path in places if may_matter(path, call.folder)]:
        from memls.hook.recording import around_write

        with suppress(Exception):
            around_write(call, targets)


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
        from memls.hook.after_write import reports_on_writes

        _record_write(call)
        _quietly(_trace_write, call)
        reports[:0] = reports_on_writes(to_memory, call)
        _quietly(_renew_catalogue, call)
    return "\n".join(filter(None, reports))


def _writes(call: HookCall) -> list[tuple[list[str], "FileWrite"]]:
    """Each write of the call, with the places where it lands. One through a symlink has two."""
    if call.tool == "patch":
        from memls.hook.patches import writes_in_patch

        writes = writes_in_patch(call.given["command"], call.folder)
    else:
        writes = [(_named_file(call), _file_write(call))]
    written = ((path_from(call.folder, name), write) for name, write in writes)
    return [(list(dict.fromkeys((path, os.path.realpath(path)))), write) for path, write in written]


def _named_file(call: HookCall) -> str:
    name: str = call.given.get("file_path") or call.given["path"]
    return path_from(call.folder, name)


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
