"""Adding the hook to an agent's settings, and taking it out again."""

import shutil
from collections.abc import Callable, Iterator
from functools import reduce
from operator import getitem

from memls.agents import HOOKS
from memls.agents.agent import MAX_SETTINGS_BYTES
from memls.discovery.stores import project_of
from memls.model.errors import Refusal
from memls.model.host import Unreadable
from memls.model.plan import Create, Plan, Rewrite, Step
from memls.setup.settings import HookSettings, InstalledHook, hooks_in_file, installed_hooks
from memls.system.disk import DiskHost
from memls.system.folders import resolved
from memls.text import paths
from memls.text.edits import apply_edits, edits_between
from memls.text.json_edits import Keys, appending_item, parsed, removing_value, setting_value
from memls.text.lines import BOM

AGENT_NAMES = tuple(HOOKS)

_EARLIER_MATCHER = "Write|Edit|MultiEdit"
"""What memls installed before it watched the shell."""


class _SettingsFile:
    def __init__(self, settings: HookSettings, folder: str, for_user: bool) -> None:
        self.host = DiskHost()
        self.settings = settings
        self.root = settings.project_folder(self.host, folder)
        self.path = paths.join(self.root, f".{settings.agent.name}", settings.hooks.file)
        if for_user:
            # The user's own file may be a link into their dotfiles. A repository's link is not followed.
            self.path = resolved(settings.user_file)
            self.root = paths.parent(self.path)

    def changed(self, change: Callable[[str], str], verb: str) -> tuple[tuple[Step, ...], str]:
        """The step that makes the change, if there is any, and the new text."""
        try:
            before = self.host.read(self.path, MAX_SETTINGS_BYTES) if self.host.kind(self.path) else None
            self.settings.parse(before or "")
            start = before if before and before.removeprefix(BOM).strip() else (before or "") + "{}\n"
            text = change(start)
        except (Unreadable, ValueError, RecursionError) as error:
            raise Refusal("unreadable", f"Cannot {verb} {self.path}: {error}. Correct it, then retry.") from None
        if text == start:
            return (), text
        if before is None:
            return (Create(self.path, text),), text
        return (Rewrite(self.path, before, tuple(edits_between(before, text))),), text


def install_plan(folder: str, with_briefing: bool, agent_name: str = "claude", for_user: bool = False) -> Plan:
    settings = HookSettings(agent_name)
    file = _SettingsFile(settings, folder, for_user)
    steps, text = file.changed(lambda text: _with_hook(text, settings, with_briefing), "add to")
    notes, title, hooks = list(_narrow_matchers(text, settings)), settings.agent.title, settings.hooks
    if not shutil.which("memls"):
        notes.append(f"`memls` is not on PATH, so {title} will not find the hook.")
    if not for_user and file.root != project_of(file.host, folder):
        notes.append(f"{title} reads this file only when it starts in this folder. --user covers every folder.")
    if steps:
        notes += ["" if for_user else hooks.project_step, hooks.next_step or f"Restart {title} to load the hook."]
    return Plan("Install the memls hook", (file.root,), steps, tuple(filter(None, notes)))


def uninstall_plan(folder: str, agent_name: str = "claude", for_user: bool = False) -> Plan:
    settings = HookSettings(agent_name)
    file = _SettingsFile(settings, folder, for_user)
    steps, text = file.changed(_without_hook, "remove the hook from")
    commands = dict.fromkeys(hook.command for hook in installed_hooks(parsed(text)))
    notes = [f"`{command}` does more than run memls, so it stays. Edit it by hand." for command in commands]
    starts = (folder, project_of(file.host, folder))
    for other in dict.fromkeys(path for start in starts for path in settings.files(file.host, start)):
        if resolved(other) != resolved(file.path) and hooks_in_file(file.host, other):
            notes.append(f"The hook is still installed in {other}.")
    return Plan("Uninstall the memls hook", (file.root,), steps, tuple(notes))


def _hooks_at(text: str, event: str) -> list[InstalledHook]:
    return [hook for hook in installed_hooks(parsed(text)) if hook.event == event]


def _with_hook(text: str, settings: HookSettings, with_briefing: bool) -> str:
    if settings.hooks.is_flat and isinstance(written := parsed(text), dict) and "version" not in written:
        text = apply_edits(text, [setting_value(text, ("version",), 1)])
    for event in (settings.hooks.before_event, settings.hooks.after_event):
        # Before memls watched reads, both events had the same tools.
        earlier = {_EARLIER_MATCHER, settings.hooks.matchers[settings.hooks.before_event]}
        for hook in reversed(_hooks_at(text, event)):
            if hook.matcher in earlier - {settings.hooks.matchers[event]} and hook.is_only_memls:
                text = _upgraded(text, settings, hook)
    events = list(settings.hooks.matchers)
    if with_briefing:
        events.append(settings.hooks.start_event)
    # The user may have given the path of a memls that is not on PATH.
    commands = (hook.command for hook in installed_hooks(parsed(text)) if hook.is_only_memls and not hook.has_arguments)
    handler = {"command": next(commands, f"memls hook{settings.option}")}
    for event in (*events, *settings.hooks.conversation_events):
        if not _hooks_at(text, event):
            text = _added(text, settings, event, handler if settings.hooks.is_flat else {"type": "command", **handler})
    return text


def _added(text: str, settings: HookSettings, event: str, handler: dict[str, str]) -> str:
    wanted = (settings.hooks.matchers | settings.hooks.conversation_events).get(event)
    matcher = {"matcher": wanted} if wanted else {}
    item = {**handler, **matcher} if settings.hooks.is_flat else {**matcher, "hooks": [handler]}
    return apply_edits(text, [appending_item(text, ("hooks", event), item)])


def _upgraded(text: str, settings: HookSettings, hook: InstalledHook) -> str:
    if not hook.shares_matcher:
        return apply_edits(
            text, [setting_value(text, (*hook.keys[:3], "matcher"), settings.hooks.matchers[hook.event])]
        )
    # The user's own commands in that group must not start to run for more tools.
    handler = reduce(getitem, hook.keys, parsed(text))
    return _added(apply_edits(text, removing_value(text, hook.keys)), settings, hook.event, handler)


def _narrow_matchers(text: str, settings: HookSettings) -> Iterator[str]:
    for event in settings.hooks.matchers:
        if tools := settings.unmatched_tools(event, installed_hooks(parsed(text))):
            yield f"Your own matcher for {event} stays, so memls does not see {', '.join(tools)}. Add those by hand."


def _without_hook(text: str) -> str:
    for hook in reversed(installed_hooks(parsed(text))):
        if hook.is_only_memls:
            text = apply_edits(text, removing_value(text, _with_emptied_holders(text, hook.keys)))
    return text


def _with_emptied_holders(text: str, keys: Keys) -> Keys:
    """The way to the largest part of the settings that holds nothing but the hook at `keys`."""
    written = parsed(text)
    while len(keys) > 1 and len(reduce(getitem, keys[:-1], written)) == 1:
        # A group's matcher means nothing without its list of commands.
        keys = keys[:3] if len(keys) == 5 else keys[:-1]
    return keys
