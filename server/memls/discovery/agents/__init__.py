"""The coding agents whose instruction files memls knows. Each is one file that declares what it loads."""

from memls.discovery.agents.claude import CLAUDE
from memls.discovery.agents.codex import CODEX
from memls.discovery.agents.copilot import COPILOT
from memls.discovery.agents.cursor import CURSOR
from memls.discovery.agents.gemini import GEMINI

AGENTS = {agent.name: agent for agent in (CLAUDE, CODEX, GEMINI, CURSOR, COPILOT)}
