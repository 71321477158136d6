"""Keeping the digests of a growing transcript up to date out of the agent's way. The background process runs this."""

import os
import sys
from typing import TYPE_CHECKING

from memls.agents import AGENTS
from memls.hook.dialects import HookCall
from memls.hook.sessions import HookSession, is_first_to_make, short_digest

if TYPE_CHECKING:
    from memls.origins.heard import Piece

_STEP = 256 * 1024
"""A write waits for at most about this many bytes of a transcript to be read."""
_LONGEST_QUEUING = 60
"""In seconds."""


def keep_up(call: HookCall) -> tuple[()]:
    """Once for each step that the transcript grows."""
    steps = os.path.getsize(call.transcript) // _STEP
    mark = f"digested_{short_digest(call.transcript)}_{steps}"
    if steps and is_first_to_make(HookSession(call.session, call.folder).place(mark)):
        arguments = [call.agent, os.path.abspath(call.transcript), call.session, call.folder]
        if os.environ.get("MEMLS_BACKGROUND") == "off":
            _catch_up(*arguments)
        else:
            from memls.system.background import run_detached

            run_detached("memls.hook.digesting", arguments)
    return ()


def heard_by(agent: str, transcript: str, session: str, folder: str, keeps: bool = False) -> list["Piece"]:
    from memls.origins.heard import heard_in

    reader, cache = AGENTS[agent].transcripts, HookSession(session, folder).place("digests")
    return heard_in(reader(), os.path.abspath(transcript), cache, keeps) if reader else []


def _catch_up(agent: str, transcript: str, session: str, folder: str) -> None:
    from filelock import FileLock

    from memls.record.database import is_on

    if is_on():
        with FileLock(HookSession(session, folder).place("digesting.lock"), timeout=_LONGEST_QUEUING):
            heard_by(agent, transcript, session, folder, keeps=True)


if __name__ == "__main__":
    _catch_up(*sys.argv[1:])
