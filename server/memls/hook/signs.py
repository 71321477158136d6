"""Whether a path may concern memory, by its name and a few cheap looks. It loads no layout and no parser."""

import os

from memls.agents import AGENTS, HOOKS
from memls.agents.agent import Files

CONFIGURATION = (".memls.toml", ".mem.yaml")
STORE_SIGNS = (
    "index.md",
    "_index.md",
    "Index.md",
    "INDEX.md",
    "MEMORY.md",
    "AUDIT.log",
    "dendron.yml",
    "raw",
    "log.md",
)
"""The markers of every layout."""
FOLDER_WORDS = ("mem", "raw", "_sources")

_SOURCES = [source for agent in AGENTS.values() for source in agent.in_project]
INSTRUCTION_FILES = {name for source in _SOURCES if isinstance(source, Files) for name in source.names}
RULE_FOLDERS = {source.folder for source in _SOURCES if not isinstance(source, Files)}
ON_DEMAND_FOLDERS = {
    folder for agent in AGENTS.values() for folder in (*agent.skills, *(prompts.folder for prompts in agent.prompts))
}
SETTINGS_NAMES = {name for hooks in HOOKS.values() for name in hooks.settings_names}


def looks_like_markdown(path: str) -> bool:
    return path.lower().endswith((".md", ".markdown"))


def may_matter(path: str, folder: str) -> bool:
    return may_be_memory(path) or _may_be_instructions(path) or _is_named_in_settings(path, folder)


def may_be_memory(path: str) -> bool:
    """A few cheap looks. It says yes to everything that discovery could place in a store."""
    folder, name = os.path.split(path)
    parts = folder.lower().replace("\\", "/").split("/")
    if name.lower() in CONFIGURATION or (parts[-1] == "memls" and name.lower() in ("config.toml", "allowed.json")):
        return True
    if not looks_like_markdown(name) and name != "AUDIT.log" and not {"raw", "_sources"} & set(parts):
        return False
    if {name, name.lower()} & {*STORE_SIGNS} or any(word in part for part in parts for word in FOLDER_WORDS):
        return True
    while True:
        if any(os.path.lexists(os.path.join(folder, sign)) for sign in (*STORE_SIGNS, *CONFIGURATION)):
            return True
        if folder == (folder := os.path.dirname(folder)):
            break
    settings = os.environ.get("XDG_CONFIG_HOME") or "~/.config"
    elsewhere = ("~/.mem.yaml", f"{settings}/memls", "~/Library/Application Support/memls", "~/AppData/Local/memls")
    return any(os.path.exists(os.path.expanduser(place)) for place in elsewhere)


def _may_be_instructions(path: str) -> bool:
    """Whether it is named like an instruction file, or one of those in a folder above it names it."""
    # A disk that ignores case opens `claude.md` for `CLAUDE.md`.
    slashed = path.replace("\\", "/").lower()
    is_rule = any(f"/{rules.lower()}/" in slashed for rules in RULE_FOLDERS)
    if is_rule or any(slashed.endswith(f"/{known.lower()}") for known in INSTRUCTION_FILES):
        return True
    if slashed.endswith((".md", ".toml")) and any(f"/{folder}/" in slashed for folder in ON_DEMAND_FOLDERS):
        return True
    folder, name = os.path.split(path)
    while name.endswith((".md", ".txt")):
        if any(_holds(os.path.join(folder, importer), name) for importer in INSTRUCTION_FILES):
            return True
        if folder == (folder := os.path.dirname(folder)):
            break
    return False


def _is_named_in_settings(path: str, folder: str) -> bool:
    """Whether Markdown is written while some agent's settings move its memory."""
    movable = (agent for agent in AGENTS.values() if agent.memory_setting)
    is_moved = (_holds(file, agent.memory_setting) for agent in movable for file in agent.settings_files(folder))
    return path.lower().endswith(".md") and any(is_moved)


def _holds(path: str, words: str) -> bool:
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return os.fsencode(words) in file.read()
