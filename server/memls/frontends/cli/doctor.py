"""How `memls doctor` prints its answer."""

from collections.abc import Iterator

from memls.engine.workspace.selection import shown
from memls.frontends.cli.options import working_folder
from memls.frontends.cli.terminal import say
from memls.model.answers import AgentSetup, Checkup, StoreInfo
from memls.safety.secrets import mask_secrets
from memls.text.prose import count_with_noun


def print_checkup(checkup: Checkup) -> None:
    extras = [
        f"{name} is on" if is_on else f'{name} is off (install ".[{name}]")'
        for name, is_on in checkup["extras"].items()
    ]
    tools = [
        ("python", checkup["python"]),
        ("memls", checkup["program"] or "not on PATH"),
        ("git", checkup["git"] or "not on PATH"),
        ("extras", ", ".join(extras)),
    ]
    problems = [f"{found['problem']} {found['remedy']}" for found in checkup["problems"]]
    for agent in checkup["agents"]:
        problems += [f"{agent['title']}: {found['problem']} {found['remedy']}" for found in agent["problems"]]
    sections = [
        [f"memls {checkup['version']}", *_aligned(tools)],
        ["Stores", *_aligned([(store["name"], _store(store)) for store in checkup["stores"]] or [("none", "")])],
        ["Agents", *_aligned([(agent["title"], _agent(agent)) for agent in checkup["agents"]])],
        ["To do", *(f"  - {problem}" for problem in problems)] if problems else ["Nothing is missing."],
        [f"note: {note}" for agent in checkup["agents"] for note in agent["notes"]],
    ]
    say(mask_secrets("\n\n".join("\n".join(lines) for lines in sections if lines)))


def _aligned(rows: list[tuple[str, str]]) -> Iterator[str]:
    width = max(len(label) for label, _ in rows)
    return (f"  {label:<{width}}  {text}".rstrip() for label, text in rows)


def _places(paths: list[str]) -> str:
    return " and ".join(shown(path, working_folder()) for path in paths)


def _store(store: StoreInfo) -> str:
    entries = count_with_noun(store["entries"], "entry", "entries")
    faults = f"{count_with_noun(store['errors'], 'error')}, {count_with_noun(store['warnings'], 'warning')}"
    return f"{_places([store['root']])} ({store['layout']}): {entries}, {faults}"


def _agent(agent: AgentSetup) -> str:
    parts = [
        agent["plugin"] and f"plugin {agent['plugin']['state']}",
        f"hook in {_places(agent['hook'])}" if agent["hook"] else "",
        f"MCP server in {_places(agent['mcp'])}" if agent["mcp"] else "",
    ]
    return ", ".join(filter(None, parts)) or ("found, without memls" if agent["found"] else "not found")
