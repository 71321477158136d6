"""How each agent is set up for memls, read from its settings. The plugin's memls is run, but no agent."""

import json
import os
import shutil
import tomllib
from collections.abc import Iterator
from typing import Any

from memls.agents.agent import MAX_SETTINGS_BYTES, nested
from memls.discovery.instructions import read_text
from memls.discovery.stores import project_of
from memls.model.answers import AgentSetup, PluginSetup, Problem
from memls.model.host import Unreadable
from memls.safety.secrets import mask_secrets
from memls.setup.settings import HookSettings, InstalledHook, installed_hooks
from memls.system.disk import DiskHost
from memls.system.folders import absolute
from memls.system.trial import failure_to_start
from memls.text import paths
from memls.text.json_edits import parsed

INSTALL_STEP = "In your clone of memls, run `uv tool install --reinstall .` or `pipx install --force .`."

_PLUGIN = "memls@memls"
_PLUGIN_STEP = f"In your clone of memls, run `claude plugin marketplace add ./` and `claude plugin install {_PLUGIN}`."
_PLUGIN_DATA = "plugins/data/memls-memls"
_MAX_STATE_BYTES = 64 * MAX_SETTINGS_BYTES
"""Claude Code lists its MCP servers in the file that holds the state of every project."""


class Survey:
    def __init__(self, host: DiskHost, agent_name: str, folder: str) -> None:
        self._host, self._folder = host, folder
        self._where = HookSettings(agent_name)
        self._agent, self._declared = self._where.agent, self._where.hooks
        self._settings: dict[str, Any] = {}
        self._damaged: list[Problem] = []
        for path in filter(host.kind, self._where.files(host, folder)):
            try:
                self._settings[path] = self._where.parse(host.read(path, MAX_SETTINGS_BYTES))
            except (Unreadable, ValueError, RecursionError) as error:
                self._damaged.append({"problem": f"{path} cannot be read: {error}.", "remedy": "Correct that file."})
        self._hooks = {path: hooks for path, said in self._settings.items() if (hooks := installed_hooks(said))}

    def setup(self) -> AgentSetup:
        agent, plugin = self._agent, self._plugin()
        program = next(filter(None, map(shutil.which, (agent.name, *agent.other_programs))), None)
        tops = (self._folder, project_of(self._host, self._folder))
        signs = (agent.home(), *(paths.join(top, sign) for top in tops for sign in agent.signs))
        setup: AgentSetup = {
            "name": agent.name,
            "title": agent.title,
            "found": bool(program or any(map(self._host.kind, signs))),
            "program": program,
            "hook": list(self._hooks),
            "mcp": self._mcp_files(),
            "plugin": plugin,
            "problems": [],
            "notes": list(filter(None, self._trust_steps())),
        }
        if setup["found"]:
            setup["problems"] = [*self._damaged, *self._switched_off(), *self._missing(setup)]
        return setup

    def _trust_steps(self) -> Iterator[str]:
        if self._hooks:
            yield "" if self._where.user_file in self._hooks else self._declared.project_step
            yield self._declared.next_step

    def _last_word(self, *keys: str) -> tuple[str, object]:
        """The file that decides a setting, and its value there."""
        said = ((path, nested(settings, *keys)) for path, settings in reversed(self._settings.items()))
        return next(((path, value) for path, value in said if value is not None), ("", None))

    def _plugin(self) -> PluginSetup | None:
        _, is_enabled = self._last_word("enabledPlugins", _PLUGIN)
        if is_enabled is None:
            return None
        data = paths.join(self._agent.home(), _PLUGIN_DATA)
        python, failure = (read_text(self._host, paths.join(data, name)).strip() for name in ("ready", "failed"))
        state = "ready" if os.path.isabs(python) else "failed" if failure else "waiting"
        if is_enabled and state == "ready" and (reason := failure_to_start(python, "-I", "-m", "memls")):
            state, failure = "broken", reason
        return {"state": state if is_enabled else "disabled", "folder": data, "failure": mask_secrets(failure) or None}

    def _switched_off(self) -> Iterator[Problem]:
        for keys, off in self._declared.switches:
            path, value = self._last_word(*keys)
            if value is off:
                yield {"problem": "All hooks are switched off.", "remedy": f"Remove `{'.'.join(keys)}` from {path}."}

    def _missing(self, setup: AgentSetup) -> Iterator[Problem]:
        plugin = setup["plugin"]
        if plugin and plugin["state"] != "disabled":
            yield from _plugin_problems(plugin)
            return
        install = f"memls hook --install{self._where.option}"
        if not self._hooks and self._agent.name == "claude":
            # The plugin brings the tools too.
            step = f"Run `claude plugin enable {_PLUGIN}`." if plugin else _PLUGIN_STEP
            yield {"problem": "No hook guards its writes here.", "remedy": step}
            return
        if not self._hooks:
            yield {"problem": "No hook guards its writes here.", "remedy": f"Run `{install}`."}
        else:
            remedy = f"Run `{install}{' --user' if list(self._hooks) == [self._where.user_file] else ''}`."
            if unseen := self._unseen_tools():
                yield {"problem": f"The hook misses calls of {', '.join(unseen)}.", "remedy": remedy}
            if events := self._where.missing_events(self._all_hooks()):
                yield {"problem": f"The hook does not run at {', '.join(events)}.", "remedy": remedy}
        if any(hook.command.startswith("memls ") for hook in self._all_hooks()) and not shutil.which("memls"):
            yield {"problem": "The hook cannot start, as `memls` is not on PATH.", "remedy": INSTALL_STEP}
        if not setup["mcp"]:
            yield {"problem": "It lacks the memls tools.", "remedy": f"To add them, {self._declared.mcp_step}."}

    def _all_hooks(self) -> list[InstalledHook]:
        return [hook for hooks in self._hooks.values() for hook in hooks]

    def _unseen_tools(self) -> list[str]:
        at_events = (self._where.unmatched_tools(event, self._all_hooks()) for event in self._declared.matchers)
        return list(dict.fromkeys(tool for tools in at_events for tool in tools))

    def _mcp_files(self) -> list[str]:
        project = project_of(self._host, self._folder)
        candidates = list(map(absolute, self._declared.other_mcp_files(self._folder, project)))
        if name := self._declared.mcp_file:
            candidates += (paths.join(paths.parent(path), name) for path in self._where.files(self._host, self._folder))
        return [path for path in dict.fromkeys(candidates) if self._starts_memls(path, project)]

    def _starts_memls(self, path: str, project: str) -> bool:
        try:
            settings = (tomllib.loads if path.endswith(".toml") else parsed)(
                read_text(self._host, path, _MAX_STATE_BYTES)
            )
        except (ValueError, RecursionError):
            return False
        places = (("mcpServers",), ("mcp_servers",), ("projects", project, "mcpServers"))
        tables = [table for keys in places if isinstance(table := nested(settings, *keys), dict)]
        servers = (server for table in tables for server in table.values())
        commands = (json.dumps([nested(server, "command"), nested(server, "args")], default=str) for server in servers)
        return any("memls" in command and '"mcp"' in command for command in commands)


def _plugin_problems(plugin: PluginSetup) -> Iterator[Problem]:
    if plugin["state"] == "broken":
        yield {
            "problem": f"The plugin's memls no longer starts, so it guards nothing. {plugin['failure']}.",
            "remedy": "Start Claude Code, and the plugin installs it again.",
        }
    elif plugin["failure"]:
        task = "update memls" if plugin["state"] == "ready" else "install memls, so it guards nothing"
        yield {
            "problem": f"The plugin could not {task}. {plugin['failure']}.",
            "remedy": f"Read {plugin['folder']}/install.log and fix the cause. The next session tries again.",
        }
    elif plugin["state"] == "waiting":
        yield {
            "problem": "The plugin has not installed memls yet, so it guards nothing.",
            "remedy": "Start Claude Code, and give the install a minute. It needs Python 3.11 or later on PATH.",
        }
