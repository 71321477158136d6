"""The tasks that the files of the common runners declare. The hook imports this, so parsers load at their first use."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from memls.text.patterns import regex

Tasks = dict[str, str]
"""Each task's name, and what it does in the words of its file."""

_RECIPE = r"(?P<recipe>.*+(?:\n[ \t].*+)*+)"
_MAKE_RULE = regex(rf"(?m)^(?P<names>[\w%][\w ./%-]*+):(?!:?=){_RECIPE}")
_JUST_RECIPE = regex(rf"(?m)^(?:alias (?=\S+ *:=)|@)?(?P<names>\w[\w-]*+)(?:[ \t][^:\n]*+)?:{_RECIPE}")
_RAKE_LINE = regex(r"""(?m)^([ \t]*+)(namespace|task)[ (]++[:"']?(\w++(?:[:-]\w++)*+)""")


class Runner(NamedTuple):
    command: str
    """What comes before a task's name, in the one spelling by which memls knows it."""
    files: re.Pattern[str]
    read: Callable[[str], Tasks]


def removed_tasks(path: str, before: str, after: str) -> set[str]:
    """Each task that a file has lost, as its command: `npm run NAME`, `make NAME` and so on."""
    runners = (runner for runner in RUNNERS.values() if runner.files.search(path))
    return {
        f"{runner.command} {name}"
        for runner in runners
        if (left := declared(runner, after)) is not None
        for name in declared(runner, before) or ()
        if name not in left
    }


def declared(runner: Runner, text: str) -> Tasks | None:
    """None if the file cannot be read, as in the middle of a merge."""
    try:
        return runner.read(text.removeprefix("\ufeff").replace("\r\n", "\n")) if text else {}
    except (ValueError, AttributeError, TypeError, LookupError, RecursionError):
        return None


def _rules(pattern: re.Pattern[str]) -> Callable[[str], Tasks]:
    return lambda text: {name: rule["recipe"] for rule in pattern.finditer(text) for name in rule["names"].split()}


def _tables(parse: Callable[[str], Any], *places: str) -> Callable[[str], Tasks]:
    def read(text: str) -> Tasks:
        data = parse(text)
        tables = (table for place in places for table in _at(data, place.split(".")))
        return {name: str(task) for table in tables for key, task in table.items() for name in (key, *_aliases(task))}

    return read


def _at(data: Any, keys: list[str]) -> Iterator[Any]:
    if not keys:
        yield data
    else:
        for value in data.values() if keys[0] == "*" else [data.get(keys[0], {})]:
            yield from _at(value, keys[1:])


def _aliases(task: Any) -> list[str]:
    aliases = task.get("alias", []) if isinstance(task, dict) else []
    return [aliases] if isinstance(aliases, str) else list(map(str, aliases))


def parsed_toml(text: str) -> Any:
    import tomllib

    return tomllib.loads(text)


def _json_with_comments(text: str) -> Any:
    return json.loads(re.sub(r"(?m)^[ \t]*+//.*", "", text))


def _taskfile(text: str) -> Tasks:
    from memls.syntax.yaml_tree import YamlError, read_yaml

    try:
        root = read_yaml(text)
    except YamlError as error:
        raise ValueError from error
    found: Tasks = {}
    for task in tasks.children if root and (tasks := root.child("tasks")) else ():
        aliases = [alias.text for alias in listed.items] if (listed := task.child("aliases")) else []
        written = text[task.key_start : task.key_start + len(task.key) + 1].lstrip("\"'")[: len(task.key)]
        found |= dict.fromkeys((written, *aliases), text[task.start : task.end].strip())
    return found


def _rakefile(text: str) -> Tasks:
    found: Tasks = {}
    namespaces: list[tuple[int, str]] = []
    for indent, keyword, name in _RAKE_LINE.findall(text):
        namespaces = [outer for outer in namespaces[:8] if outer[0] < len(indent)]
        if keyword == "namespace":
            namespaces.append((len(indent), name))
        else:
            found[":".join([*(outer for _, outer in namespaces), name])] = ""
    return found


def _cargo_targets(kind: str) -> Callable[[str], Tasks]:
    def read(text: str) -> Tasks:
        manifest = parsed_toml(text)
        # A package's binary has its name, unless it is given another.
        targets: list[Any] = [*manifest.get(kind, ()), manifest.get("package", {}) if kind == "bin" else {}]
        return {str(target["name"]): str(target.get("path", "")) for target in targets if "name" in target}

    return read


def _runner(command: str, files: str, read: Callable[[str], Tasks]) -> tuple[str, Runner]:
    return command, Runner(command, regex(rf"(?i)(?:^|/)(?:{files})$"), read)


_MISE_FILES = r"\.?mise[\w.]*\.toml|\.?mise/config\.toml"
RUNNERS = dict(
    [
        _runner("npm run", r"package\.json", _tables(json.loads, "scripts")),
        _runner("make", r"(?:gnu)?makefile(?:\.\w+)?|[^/]*\.mk", _rules(_MAKE_RULE)),
        _runner("just", r"\.?justfile|[^/]*\.just", _rules(_JUST_RECIPE)),
        _runner("task", r"taskfile[^/]*\.ya?ml|\.?taskfiles/.*\.ya?ml", _taskfile),
        _runner("mise run", _MISE_FILES, _tables(parsed_toml, "tasks")),
        _runner("deno task", r"deno\.jsonc?", _tables(_json_with_comments, "tasks")),
        _runner("composer run", r"composer\.json", _tables(json.loads, "scripts")),
        _runner("poe", r"pyproject\.toml", _tables(parsed_toml, "tool.poe.tasks")),
        _runner("pdm run", r"pyproject\.toml", _tables(parsed_toml, "tool.pdm.scripts")),
        _runner("hatch run", r"pyproject\.toml", _tables(parsed_toml, "tool.hatch.envs.*.scripts")),
        _runner("rake", r"rakefile|[^/]*\.rake", _rakefile),
        _runner("cargo", r"\.cargo/config(?:\.toml)?", _tables(parsed_toml, "alias")),
        _runner("cargo run --bin", r"cargo\.toml", _cargo_targets("bin")),
        _runner("cargo test --test", r"cargo\.toml", _cargo_targets("test")),
    ]
)
