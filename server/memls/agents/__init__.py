"""The coding agents whose instruction files memls knows. Each is one file that declares what it loads."""

from memls.agents.claude import CLAUDE
from memls.agents.codex import CODEX
from memls.agents.copilot import COPILOT
from memls.agents.cursor import CURSOR
from memls.agents.gemini import GEMINI

AGENTS = {agent.name: agent for agent in (CLAUDE, CODEX, GEMINI, CURSOR, COPILOT)}
