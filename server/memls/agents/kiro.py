"""Kiro."""

from memls.agents.agent import CodingAgent, Files
from memls.model.instructions import Rules

_STEERING = Rules(".kiro/steering", ".md", "fileMatchPattern", mode_key="inclusion", is_top_only=True)

AGENT = CodingAgent(
    name="kiro",
    title="Kiro",
    source="its documentation of December 2026",
    in_project=(_STEERING, Files(("AGENTS.md",), is_top_only=True)),
    signs=(".kiro",),
    in_home=(_STEERING._replace(folder="steering"),),
    skills=(".kiro/skills",),
)
