"""The answer of `memls doctor`."""

from typing import TypedDict

from memls.model.answers import StoreInfo


class Problem(TypedDict):
    problem: str
    remedy: str


class PluginSetup(TypedDict):
    state: str
    """`ready`, `waiting`, `failed` or `disabled`."""
    folder: str
    failure: str | None


class AgentSetup(TypedDict):
    name: str
    title: str
    found: bool
    program: str | None
    hook: list[str]
    """The settings files that run the hook."""
    mcp: list[str]
    """The settings files that start the MCP server."""
    plugin: PluginSetup | None
    problems: list[Problem]
    notes: list[str]
    """The steps that only the user can confirm."""


class Checkup(TypedDict):
    version: str
    python: str
    program: str | None
    """The `memls` on PATH."""
    git: str | None
    extras: dict[str, bool]
    stores: list[StoreInfo]
    agents: list[AgentSetup]
    problems: list[Problem]
    """Those that belong to no agent."""
