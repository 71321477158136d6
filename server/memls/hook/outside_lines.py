"""The steps of tracing origins that every command and every turn passes. They load little until a note has changed."""

from collections.abc import Iterable

from memls.hook.dialects import HookCall
from memls.hook.sessions import HookSession
from memls.hook.signs import may_matter
from memls.hook.watching import changed_files
from memls.system.folders import absolute, signature

NEWS = "outside_"
"""How the session's records of lines that the user has not heard of begin."""
_MOST_FILES = 200
"""A command that changes more is a checkout or a restore, and no agent's writing."""


def doubts_on_command(call: HookCall) -> Iterable[str]:
    """Why to ask the user first, where the line plainly shows what it writes and where."""
    from memls.agents.downloads import download_in, redirected_files

    line = str(call.given.get("command", ""))
    download = download_in(line, call.folder)
    files = dict.fromkeys((*redirected_files(line, call.folder), *(download.saved if download else ())))
    if not (targets := [absolute(path) for path in files if may_matter(path, call.folder)]):
        return ()
    from memls.hook.origins import before_command

    return before_command(call, targets, download)


def trace_changes(call: HookCall, session: HookSession, files: list[str]) -> None:
    """Each state of a file is traced once."""
    traced = (session.recorded("traced") or {}) if files else {}
    changed = {path: now for path in files if (now := signature(path)) and traced.get(path) != now}
    if 0 < len(changed) <= _MOST_FILES and session.claim(f"tracing {changed}"):
        from memls.hook.origins import after_changes

        session.record("traced", traced | changed)
        after_changes(call, list(changed))


def news_for_user(call: HookCall) -> list[str]:
    """The outside lines that the turn has saved. No hook sees the MCP tools of memls, so their writes are found now."""
    session = HookSession(call.session, call.folder)
    if call.transcript and (look := session.last_look()):
        trace_changes(call, session, list(changed_files(session, look, lambda path: may_matter(path, call.folder))))
    if not (times := set[float]().union(*session.take_all(NEWS).values())):
        return []
    from memls.hook.unverified import for_user

    return [for_user(times, call.folder)]
