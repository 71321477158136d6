"""Noting which of an agent's lines came from outside, asking before one is always loaded, and telling the user."""

import os
from collections.abc import Iterator

from memls.agents import AGENTS
from memls.agents.downloads import Download
from memls.engine.write_guard import holds_notes, is_always_loaded
from memls.hook.dialects import HookCall
from memls.hook.digesting import heard_by
from memls.hook.file_writes import FileWrite, text_on_disk
from memls.hook.outside_lines import NEWS
from memls.hook.sessions import HookSession, short_digest
from memls.origins import ledger
from memls.origins.heard import Piece
from memls.origins.ledger import Ledger, Origin
from memls.origins.writes import Brought, Writer, brought_by
from memls.record.database import is_on
from memls.safety.screen import visible_text
from memls.safety.secrets import mask_secrets
from memls.safety.shell_commands import printed_texts
from memls.system.folders import absolute
from memls.text import paths
from memls.text.prose import list_first_few, one_line, shorten

_QUOTE_LENGTH = 160
_MOST_QUOTED = 3


def around_write(call: HookCall, writes: list[tuple[str, FileWrite]]) -> list[str]:
    """Why to ask the user first. What is found waits in the session until the write has happened."""
    if call.moment == "before":
        return list(dict.fromkeys(_before_write(call, writes))) if is_on() else []
    if waiting := HookSession(call.session, call.folder).take(_key(call)):
        _keep(call, [(Origin(*row), is_news) for row, is_news in waiting])
    return []


def _before_write(call: HookCall, writes: list[tuple[str, FileWrite]]) -> Iterator[str]:
    writer, known = _writer(call), Ledger.open()
    waiting: list[tuple[tuple[object, ...], bool]] = []
    for path, write in writes:
        before = text_on_disk(path) or ""
        # The tool may match more loosely than we do.
        after = write.applied_to(before) or "\n\n".join([before, *(edit.new for edit in write.replacements)])
        brought = _brought(writer, path, before, after, known)
        if writer.has_heard_outside_text:
            _keep_lines(call, path, before)
        waiting += ((tuple(each.found.origins[0]), each.is_news) for each in brought)
        yield _doubt(call, path, after, brought)
    session = HookSession(call.session, call.folder)
    # An earlier write with the same key may have been refused.
    session.take(_key(call))
    if waiting:
        session.record(_key(call), list(dict.fromkeys(waiting)))


def before_command(call: HookCall, targets: list[str], download: Download | None) -> Iterator[str]:
    line = str(call.given.get("command", ""))
    for path in targets if is_on() else ():
        before = text_on_disk(path) or ""
        if download and path in map(absolute, download.saved):
            _keep_lines(call, path, before)
            HookSession(call.session, call.folder).record(_key(call, path), download.source)
            if call.hooks.can_ask and is_always_loaded(path, absolute(call.folder), before or "\n"):
                yield f"{_opening(path)} this command saves text from {download.source} in it."
        elif call.hooks.can_ask:
            after = "\n\n".join([before, *printed_texts(line)])
            yield _doubt(call, path, after, _brought(_writer(call), path, before, after, Ledger.open()))


def after_changes(call: HookCall, files: list[str]) -> None:
    """Trace files that a command or a tool of memls has changed. The user may have changed them too."""
    session = HookSession(call.session, call.folder)
    if not is_on():
        return
    writer, known, brought = _writer(call), Ledger.open(), list[Brought]()
    # The transcript may not have the running command yet.
    writer.heard.append(Piece("written", "", "", [], str(call.given.get("command", ""))))
    for path in files:
        after = text_on_disk(path) or ""
        old = session.recorded(_lines_key(path)) or ()
        before = "\n".join(line for line in after.split("\n") if short_digest(line.strip()) in old)
        if source := session.take(_key(call, absolute(path))):
            own = writer._replace(heard=[Piece("download", source, "", [], after)])
        else:
            own = writer._replace(may_be_another=True)
        brought += _brought(own, path, before, after, known)
    _keep(call, [(each.found.origins[0], each.is_news) for each in brought])


def _keep_lines(call: HookCall, path: str, text: str) -> None:
    """No hook sees a file before each command. What it held at an earlier call is not that command's."""
    lines = {short_digest(line.strip()) for line in text.split("\n")}
    HookSession(call.session, call.folder).record(_lines_key(path), lines)


def _lines_key(path: str) -> str:
    return f"lines_{short_digest(absolute(path))}"


def _key(call: HookCall, path: str = "") -> str:
    """An agent may add to a call's arguments between the two events, so only those that name the text count."""
    named = [call.given.get(name) for name in ("file_path", "path", "command", "new_string", "edits")]
    return f"origins_{short_digest(f'{path} {named!r}')}"


def _writer(call: HookCall) -> Writer:
    has_transcript = AGENTS[call.agent].transcripts and os.path.isfile(call.transcript)
    heard = heard_by(call.agent, call.transcript, call.session, call.folder) if has_transcript else []
    return Writer(call.agent, call.session, absolute(call.folder), heard)


def _brought(writer: Writer, path: str, before: str, after: str, known: Ledger) -> list[Brought]:
    brought = brought_by(writer, absolute(path), before, after, known)
    return brought if brought and holds_notes(absolute(path), writer.folder, after) else []


def _keep(call: HookCall, origins: list[tuple[Origin, bool]]) -> None:
    if origins:
        ledger.add(origin for origin, _ in origins)
    if times := {origin.time for origin, is_news in origins if is_news}:
        HookSession(call.session, call.folder).record(f"{NEWS}{short_digest(repr(times))}", times)


def _doubt(call: HookCall, path: str, after: str, brought: list[Brought]) -> str:
    """An agent that cannot ask goes on, and the user hears of the lines at the end of the turn."""
    found = [each.found for each in brought if not (each.found.is_reviewed or each.is_edited)]
    if not (found and call.hooks.can_ask and is_always_loaded(absolute(path), absolute(call.folder), after)):
        return ""
    quotes = (f"“{shorten(one_line(mask_secrets(each.passage.text)), _QUOTE_LENGTH)}”" for each in found)
    sources = list_first_few(list(dict.fromkeys(each.source for each in found)))
    quoted = list_first_few(list(quotes), _MOST_QUOTED)
    return visible_text(f"{_opening(path)} this adds text that came from {sources}, and not from you: {quoted}")


def _opening(path: str) -> str:
    return f"memls: {paths.name(absolute(path))} is loaded in every session, and"
