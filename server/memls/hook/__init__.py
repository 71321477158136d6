"""The hook that an agent runs around its tool calls."""
