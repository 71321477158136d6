"""What an agent may not do to a store by writing a file. Faults that the file already has never count.

The agent waits for the answer, so only that file is judged, and no Workspace loads or checks the rest of its store.
"""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime

from memls.agents import AGENTS
from memls.checking.running import run_rules
from memls.compare.peers import Peers
from memls.config import toml_file as toml
from memls.discovery.context import AgentContext
from memls.discovery.instructions import is_instruction_name, is_on_demand_name
from memls.discovery.stores import CONFIG_NAMES, Discovery, project_of, specs_at
from memls.layouts.instructions import Instructions
from memls.model.entry import Entry
from memls.model.finding import Finding
from memls.model.settings import Settings
from memls.rules.hidden_text import HiddenText
from memls.rules.injection_marker import InjectionMarker
from memls.rules.rule import Context, Rule
from memls.rules.secret import Secret
from memls.safety.hidden import find_hidden
from memls.safety.screen import ordering_markers
from memls.safety.secrets import find_secrets
from memls.store.entries import read_entry
from memls.store.index.rows import listed_paths
from memls.store.store import Store
from memls.system.disk import DiskHost
from memls.system.folders import config_folder, home_folder, resolved
from memls.text import paths
from memls.text.lines import to_lf
from memls.trust.guard import INEXACT, forbidden_changes

_REMEDIES = {
    "injection-marker": "Reword it; to keep outside text as it is, pass it to `memls ingest`.",
    "hidden-text": "Write it without them.",
    "secret": "Note where the value is kept instead.",
}


def objections(path: str, folder: str, before: str | None, after: str, is_exact: bool = True) -> list[str] | None:
    """Each reason to stop the write, with what to do instead. None if `path` is no concern of memls.

    Without `is_exact`, `after` is only `before` with the new text added somewhere.
    """
    # The user's own files name a command to run, and decide which folders an agent may reach.
    # A folder or file that is yet to be made has no spelling on the disk.
    if paths.parent(path).lower() == config_folder().lower() or path.lower() == f"{home_folder()}/.mem.yaml".lower():
        return ["This is the user's own memls configuration. Ask the user to change it."]
    if paths.name(path) in CONFIG_NAMES:
        return list(_to_configuration(path, before or "", after, is_exact))
    # The store as it is, or else the one that this file would start.
    store = store_of(path, folder, DiskHost()) or store_of(path, folder, DiskHost({path: after}))
    if store is None and (is_instruction_name(path) or is_on_demand_name(path)):
        store = lone_store(path)
    if store is None:
        if not paths.is_markdown(path) or (store := _store_leading_to(path, folder, after)) is None:
            return None
        return list(_unsafe_text(store, *(read_entry(store.layout, path, text) for text in (before or "", after))))
    is_text = paths.is_markdown(path) or path in store.settings.instructions or is_on_demand_name(path)
    if not is_text and store.layout.role(path) not in ("log", "source"):
        return None
    old, new = (read_entry(store.layout, path, text) for text in (before or "", after))
    return [*_unsafe_text(store, old, new), *forbidden_changes(store.layout, old, new, before is not None, is_exact)]


def holds_notes(path: str, folder: str, text: str) -> bool:
    """Whether `path` is a note, an index or an instruction file, once it holds `text`."""
    if store := store_of(path, folder, DiskHost({path: text})):
        is_text = paths.is_markdown(path) or store.layout.role(path) == "instruction"
        return is_text and store.layout.role(path) not in ("log", "source")
    return is_instruction_name(path) or is_on_demand_name(path)


def is_always_loaded(path: str, folder: str, text: str) -> bool:
    """Whether some agent that starts in `folder` loads `path` at once, when it holds `text`."""
    host = DiskHost({path: text})
    project = project_of(host, folder)
    contexts = (AgentContext(host, agent, project, folder, paths.join(folder, "_")) for agent in AGENTS.values())
    loaded = (file for context in contexts for file in context.load() if file.when == "at start")
    return any(file.kind != "skill" and resolved(file.path) == resolved(path) for file in loaded)


def unsafe_instructions(path: str, text: str) -> Iterator[str]:
    """Each marker, secret or hidden text in an instruction file that belongs to no project."""
    store = lone_store(path)
    return _unsafe_text(store, read_entry(store.layout, path, ""), read_entry(store.layout, path, text))


def lone_store(path: str) -> Store:
    layout = Instructions(paths.parent(path), paths.parent(path), (), (path,))
    return Store(layout, DiskHost(), Settings(Discovery(DiskHost()).user.levels))


def _store_leading_to(path: str, folder: str, text: str) -> Store | None:
    """A store whose index links `path`, or one of whose files is a symlink to it."""
    host = DiskHost({path: text})
    discovery = Discovery(host, [folder])
    discovery.search(project_of(host, folder))
    discovery.search_auto_memories()
    for spec in discovery.specs():
        store = Store(spec.layout, host, spec.settings, spec.nested)
        if resolved(path) in map(resolved, {*store.documents(), *listed_paths(store)}):
            return store
    return None


def store_of(path: str, folder: str, host: DiskHost) -> Store | None:
    stores = (Store(spec.layout, host, spec.settings, spec.nested) for spec in specs_at(host, path, [folder]))
    return next((store for store in stores if store.owns(path)), None)


def _unsafe_text(store: Store, old: Entry, new: Entry) -> Iterator[str]:
    rules: list[Rule] = [
        rule() for rule in (InjectionMarker, HiddenText, Secret) if store.settings.levels.get(rule.name) != "off"
    ]

    def found(entry: Entry) -> list[tuple[Finding, tuple[str, str, str]]]:
        """Each finding, with what it is known by wherever the write moves it."""
        # These rules read no other file. An article counts as listed, so that calling it quarantined lets no marker in.
        context = Context(store, entry, datetime.now(UTC), lambda path: True, Peers(), lambda path: set())
        return [
            (finding, (finding.rule, finding.severity, to_lf(entry.text[finding.start : finding.end])))
            for finding in run_rules(context, rules)
        ]

    known = Counter(key for _, key in found(old))
    for finding, key in found(new):
        known[key] -= 1
        if known[key] < 0 and finding.severity != "info":
            yield f"Line {new.document.lines.line(finding.start) + 1}: {finding.message}. {_REMEDIES[finding.rule]}"


def _to_configuration(path: str, before: str, after: str, is_exact: bool) -> Iterator[str]:
    if not is_exact:
        yield INEXACT
        return
    scans = (find_secrets, find_hidden, ordering_markers)
    if any(len(scan(after)) > len(scan(before)) for scan in scans):
        yield "This adds a secret, hidden text or a prompt-injection marker. Write it without."
    if paths.name(path) == toml.NAME:
        if toml.read_config(path, after).accepted - toml.read_config(path, before).accepted:
            yield "Only a person can accept a finding. Fix the finding, or ask the user to add the `[[accept]]` table."
    if _guarded_stores(path, before) - _guarded_stores(path, after):
        yield "This would take a store's trust rules or its log out of force. Ask the user to change its layout."


def _guarded_stores(config: str, text: str) -> set[tuple[str, str, str | None, str | None]]:
    """The stores that have trust or a log when the configuration says `text`, each with where those are kept."""
    layouts = (spec.layout for spec in specs_at(DiskHost({config: text}), paths.parent(config)))
    guarded = (layout for layout in layouts if layout.has_trust or layout.log)
    return {(layout.name, layout.pages, layout.sources, layout.log) for layout in guarded}
