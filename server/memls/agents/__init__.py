"""The front ends for agents: a Claude Code hook and an MCP server."""
