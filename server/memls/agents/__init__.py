"""The coding agents that memls knows. Each is one file here, and one name below.

The hook loads these files at every tool call, so they import the rest of memls only inside their functions.
"""

from memls.agents.agent import CodingAgent

_NAMES = (
    "claude",
    "codex",
    "gemini",
    "cursor",
    "copilot",
    "kiro",
)

AGENTS: dict[str, CodingAgent] = {name: __import__(f"{__name__}.{name}", fromlist=["AGENT"]).AGENT for name in _NAMES}
HOOKS = {name: agent.hooks for name, agent in AGENTS.items() if agent.hooks}
"""Of the agents that can run the hook."""
