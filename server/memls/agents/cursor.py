"""Cursor. A user's own rules live in the app's settings, where memls cannot see them."""

from memls.agents.agent import CodingAgent, Files, Hooks, Misplaced, Prompts
from memls.model.instructions import Rules


def _reply(event: str, answer: dict[str, str]) -> dict[str, object]:
    if reason := answer.get("permissionDecisionReason"):
        return {"permission": "deny", "agent_message": reason, "user_message": reason}
    if "decision" in answer:
        return {"followup_message": answer["reason"]}
    if event == "preToolUse":
        return {"permission": "allow"}
    if event == "beforeSubmitPrompt":
        return {"continue": True}
    return {"additional_context": answer["additionalContext"]} if "additionalContext" in answer else {}


AGENT = CodingAgent(
    name="cursor",
    title="Cursor",
    source="its documentation of December 2026",
    in_project=(
        Files((".cursorrules",), is_top_only=True),
        Rules(".cursor/rules", ".mdc", "globs", always_key="alwaysApply", request_key="description"),
        Files(("AGENTS.md",)),
        Files(("CLAUDE.md",), is_top_only=True),
    ),
    signs=(".cursor", ".cursorrules"),
    skills=(".cursor/skills", ".agents/skills", ".claude/skills"),
    prompts=(Prompts(".cursor/agents"), Prompts(".cursor/commands")),
    misplaced=(Misplaced(".cursor/rules/*.md", "Cursor loads only `.mdc` files as rules", "Rename it to `.mdc`"),),
    other_programs=("cursor-agent",),
    hooks=Hooks(
        file="hooks.json",
        tools={"Write": "write", "Shell": "shell", "Read": "read"},
        mcp_step='add `"memls": {"command": "memls", "args": ["mcp"]}` to `mcpServers` in .cursor/mcp.json',
        mcp_file="mcp.json",
        start_event="sessionStart",
        before_event="preToolUse",
        after_event="postToolUse",
        prompt_event="beforeSubmitPrompt",
        takes_text_at_prompt=False,
        end_event="stop",
        compaction_event="preCompact",
        reply=_reply,
        always_needs_reply=True,
        runs_others_hooks=True,
        allows_comments=True,
        is_flat=True,
        project_step="Cursor runs a project's hooks only in a workspace that you trust.",
    ),
)
