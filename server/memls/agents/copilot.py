"""GitHub Copilot in VS Code. It promises no order."""

from memls.agents.agent import CodingAgent, Files, Misplaced, Prompts
from memls.model.instructions import Rules

AGENT = CodingAgent(
    name="copilot",
    title="Copilot",
    source="VS Code's documentation of December 2026",
    in_project=(
        Files((".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md"), is_top_only=True),
        Files((".claude/CLAUDE.md", "CLAUDE.local.md"), is_top_only=True),
        Rules(".claude/rules", ".md", "paths", is_top_only=True),
        # It has no field for "always": a rule for every file says `applyTo: "**"`.
        Rules(".github/instructions", ".instructions.md", "applyTo", "alwaysApply", "description", is_top_only=True),
    ),
    signs=(".github/copilot-instructions.md", ".github/instructions"),
    skills=(".github/skills", ".agents/skills", ".claude/skills"),
    prompts=(Prompts(".github/agents"), Prompts(".github/prompts", ".prompt.md")),
    misplaced=(
        Misplaced(
            ".github/instructions/**/*.md", "Copilot loads only `.instructions.md` files from here", "Rename it so"
        ),
    ),
)
