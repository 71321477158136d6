"""Which names of a code file belong to it alone. It asks git about the work tree, and never about history."""

from collections.abc import Collection, Iterable

from memls.drift.code_names import MAX_CODE_BYTES, definitions_in, is_code, is_compound
from memls.model.host import Host, text_or_nothing
from memls.system.git.commands import output
from memls.system.git.commits import words_in_use
from memls.text import paths
from memls.text.patterns import regex

_PARENTHESES = regex(r"[()]")
_INDENTED = regex(r"(?m)^[ \t].*")
_NAME = regex(r"\w[\w-]*")
MOST_READ = 30_000_000
_MOST_USERS = 50
"""A member's name that more files hold is common, and they are not read to see which of them define it."""


def own_names(host: Host, project: str, path: str, wanted: Collection[str]) -> set[str]:
    """Those of `wanted` that the file defines, and no other file does. `path` is from the project's root.

    A name at the margin is lost only to another at the margin, since its users often have a variable or a key so named.
    """
    outer, members = (names.intersection(wanted) for names in _names_in(host, project, path))
    users: dict[str, set[str]] = {}
    for file, name in words_in_use(project, sorted(outer | members)) if outer or members else ():
        if name and file != path and is_code(file):
            users.setdefault(name, set()).add(file)
    members = {name for name in members - outer if len(users.get(name, ())) <= _MOST_USERS}
    for file in {file for name in outer | members for file in sorted(users.get(name, ()))[:_MOST_USERS]}:
        their_outer, their_members = _names_in(host, project, file)
        outer -= their_outer
        members -= their_outer | their_members
    return outer | members


def owners(host: Host, project: str, files: Iterable[str], wanted: set[str]) -> dict[str, str]:
    """`own_names` for all files at once: the file of each name that has one. A huge project is left out."""
    outer: dict[str, list[str]] = {}
    members: dict[str, list[str]] = {}
    room = MOST_READ
    for file in filter(is_code, files if wanted else ()):
        text = text_or_nothing(host, paths.join(project, file), MAX_CODE_BYTES)
        if (room := room - len(text)) < 0:
            return {}
        if not wanted.isdisjoint(_NAME.findall(text)):
            for definers, names in zip((outer, members), _names_in(host, project, file), strict=True):
                for name in names & wanted:
                    definers.setdefault(name, []).append(file)
    return {name: definers[0] for name, definers in (members | outer).items() if len(definers) == 1}


def namesakes(project: str, path: str) -> list[str]:
    """The project's other files with this file's name."""
    files = output(project, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")
    return [file for file in files if file != path and f"/{file}".endswith(f"/{paths.name(path)}")]


def _names_in(host: Host, project: str, path: str) -> tuple[set[str], set[str]]:
    return names_in(text_or_nothing(host, paths.join(project, path), MAX_CODE_BYTES) if is_code(path) else "")


def names_in(code: str) -> tuple[set[str], set[str]]:
    """What it defines at the margin, and further in. A plain word further in that is never called is a variable."""
    text = _without_arguments(code)
    inner = (name for name in definitions_in(text) if is_compound(name) or not name.islower() or f"{name}(" in text)
    return definitions_in(_INDENTED.sub("", text)), set(inner)


def _without_arguments(text: str) -> str:
    """The text with nothing between the parentheses that follow a name, where parameters and keywords stand."""
    opened: list[int] = []
    lists: list[tuple[int, int]] = []
    for mark in _PARENTHESES.finditer(text):
        if mark[0] == "(":
            opened.append(mark.end())
        elif opened and (start := opened.pop()) > 1 and (text[start - 2].isalnum() or text[start - 2] in "_>"):
            while lists and lists[-1][0] > start:
                lists.pop()
            lists.append((start, mark.start()))
    edges = [0, *(edge for span in lists for edge in span), len(text)]
    return "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
