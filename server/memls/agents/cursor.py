"""Cursor. A user's own rules live in the app's settings, where memls cannot see them."""

from memls.agents.agent import CodingAgent, Files, Misplaced
from memls.model.instructions import Rules

CURSOR = CodingAgent(
    name="cursor",
    title="Cursor",
    source="its documentation of December 2026",
    in_project=(
        Files((".cursorrules",), is_top_only=True),
        Rules(".cursor/rules", ".mdc", "globs", always_key="alwaysApply", request_key="description"),
        Files(("AGENTS.md",)),
    ),
    signs=(".cursor", ".cursorrules"),
    misplaced=(Misplaced(".cursor/rules/*.md", "Cursor loads only `.mdc` files as rules", "Rename it to `.mdc`"),),
)
