"""Counting a conversation's reads while its transcript, and its worktree, still exist."""

from memls.agents import AGENTS
from memls.agents.transcripts import size_of
from memls.hook.dialects import HookCall
from memls.usage.taking_in import Source, all_sources, take_in_soon

_SECONDS_AT_START, _SECONDS_AT_END = 0.1, 0.03


def count_at_start(project: str) -> None:
    """This finds what no hook saw: a turn that was broken off, or a session from before memls was installed."""
    take_in_soon(all_sources(), [project], _SECONDS_AT_START)


def count_at_end(call: HookCall) -> None:
    if (reader := AGENTS[call.agent].transcripts) and size_of(call.transcript):
        files = (call.transcript, *reader()(call.transcript).relatives())
        take_in_soon([Source(call.agent, file) for file in files], [], _SECONDS_AT_END)
