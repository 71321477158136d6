"""Finding the memls commands that are the user's to run, in a line for a shell.

It reads the line as written. A script, an alias or a variable can hide a command from it.
"""

import os
from bisect import bisect_left
from collections.abc import Iterator
from itertools import dropwhile

from memls.text.patterns import regex

_USERS_COMMANDS = {
    "review": "review or release an entry",
    "undo": "undo an operation from a shell",
    "restore": "restore an earlier version",
    "show-version": "read an earlier version",
    "allow": "let a project lead outside itself",
    "reclaim": "bring over the memory of another path",
}
_USERS_OPTIONS = {
    "--redact": "redact text",
    "--hard-delete": "delete an entry",
    "--patch": "read an earlier version",
    "--prune": "prune entries",
    "--uninstall": "uninstall the hook",
    "--all-projects": "look at the memory of other projects",
}
_WITHOUT_VALUE = (*_USERS_OPTIONS, "--release", "--yes", "-y")
_HELP = ("--help", "-h")

_KEYWORDS = ("if", "then", "elif", "else", "while", "until", "do", "!", "{")
_SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "fish", "pwsh", "powershell", "cmd", "eval", "iex", "invoke-expression")
_RUNNER = regex(
    r"env|sudo|doas|command|exec|time|timeout|nice|nohup|setsid|stdbuf|xargs|find|watch|script|call|start|wsl"
    r"|uvx?|pipx|poetry|pdm|hatch|pipenv|pixi|conda|mamba|micromamba|py|python[\d.]*"
)
_RUNNERS_WORD = regex(r"run|tool|-[\w-]+|[\d.]+s?|\w+=[^(`]*")
_BEFORE_PACKAGE = ("--from", "--with", "--spec", "-n", "--name")
_MEMLS = regex(r"(?:-m)?memls(?:\.__main__|[@=\[].*)?")
_ASSIGNMENT = regex(r"\$?\w+=.*|\$\w+|=")
_HERE_DOCUMENT = regex(r"(?<!<)<<-?[ \t]*\\?(['\"]?)(\w++)\1")
_LONE_WORD = regex(r"(?m)^[ \t]*+(\w++)[ \t]*+$")
_TOKEN = regex(
    r"""(?sx)(?P<skipped>\#[^\n]* | \d*(?:>>?|<)&?[ \t]*[^\s;&|()<>'"`]+)
    | (?P<end>[;&|()`\n])
    | (?:'[^']*' | "(?:\\.|[^"\\])*" | \\. | [^\s;&|()<>`])+"""
)
_QUOTED = regex(r"""(?s)'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)""")
_SUBSTITUTION = regex(r"(?<!\\)(?:\$\(([^()]*)\)|`([^`]*)`)")
_INNER_COMMAND = regex(r"\$\(([^()]*)\)")
_WINDOWS_SUFFIX = regex(r"\.(?:exe|cmd|bat|ps1)$")
_WINDOWS_PATH = regex(r"[^'\"\s]+")
_DEEPEST = 5


def objection_to(line: str) -> str:
    """Why an agent may not run `line`. Empty if it may."""
    for arguments in _memls_calls(line, _DEEPEST):
        if act := _users_act(arguments):
            return f"memls stopped this command. Only a person may {act}. Ask the user to run it."
    return ""


def runs_only_memls(line: str) -> bool:
    """Whether `line` is one call of memls, by itself or through a runner, with no program of the user's before it."""
    commands = list(_commands(line))
    running = _from_program(commands[0]) if len(commands) == 1 else []
    if not running or _program(running[0]) in _SHELLS:
        return False
    leading = commands[0][: -len(running)]
    return all(
        previous in _BEFORE_PACKAGE or _RUNNER.fullmatch(_program(word)) or _RUNNERS_WORD.fullmatch(word)
        for previous, word in zip(["", *leading], leading, strict=False)
    )


def simple_commands(line: str) -> Iterator[list[str]]:
    """The words of each command in `line` from its program on, as the program gets them."""
    for words in _commands(_split_off_documents(line.replace("\\\n", ""))[0]):
        running = list(dropwhile(lambda word: word in _KEYWORDS or _ASSIGNMENT.fullmatch(word), words))
        if running:
            yield [_program(running[0]), *map(_argument, running[1:])]


def commands_run_by(line: str, depth: int = _DEEPEST) -> Iterator[list[str]]:
    """The simple commands, and also those that a runner, another shell or a quoted substitution starts."""
    for words in simple_commands(line) if depth else ():
        yield words
        while _RUNNER.fullmatch(words[0]) and (running := list(dropwhile(_RUNNERS_WORD.fullmatch, words[1:]))):
            yield (words := [_program(running[0]), *running[1:]])
        scripts = words[1:] if words[0] in _SHELLS else []
        for inner in (*scripts, *(found for word in words for found in _INNER_COMMAND.findall(word))):
            yield from commands_run_by(inner, depth - 1)


def printed_texts(line: str) -> list[str]:
    """The here-documents of `line`, and what it gives to `echo` and `printf`."""
    printed = (" ".join(words) for program, *words in commands_run_by(line) if program in ("echo", "printf"))
    return [*_split_off_documents(line)[1], *(text.replace("\\n", "\n") for text in printed)]


def _users_act(arguments: list[str]) -> str:
    arguments = arguments[1:] if arguments[:1] == ["--"] else arguments
    options = arguments[: arguments.index("--")] if "--" in arguments else arguments
    # The preview of a restore shows earlier text, which may have been quarantined since.
    # That of `reclaim` shows another project's memory.
    harmless = _HELP if options[:1] in (["restore"], ["reclaim"]) else (*_HELP, "--dry-run")
    for previous, word in zip(["", *options], options, strict=False):
        # After another option, the word may be that option's value.
        if word in harmless and (not previous.startswith("-") or previous in _WITHOUT_VALUE):
            return ""
    acts = [*map(_USERS_COMMANDS.get, options[:1]), *map(_USERS_OPTIONS.get, options)]
    return next(filter(None, acts), "")


def _memls_calls(line: str, depth: int) -> Iterator[list[str]]:
    """The arguments of each call of memls, also inside the text that is given to another shell."""
    if not depth or "memls" not in _unquoted(line).lower() + line.lower():
        return
    line, documents = _split_off_documents(line.replace("\\\n", ""))
    commands = list(_commands(line))
    inner: list[str] = []
    has_shell_without_script = False
    for words in commands:
        inner += ["".join(found) for word in words for found in _SUBSTITUTION.findall(_double_quoted(word))]
        running = _from_program(words)
        if running and _program(running[0]) in _SHELLS:
            script = [_unquoted(word) for word in running[1:] if not word.startswith(("-", "/c", "/C"))]
            inner += [*script, " ".join(script)]
            has_shell_without_script |= not script
        elif running:
            yield [_unquoted(word) for word in running[1:]]
    if has_shell_without_script:
        # It reads one from a here-document or a pipe.
        inner += documents
        inner += (" ".join(map(_unquoted, words[1:])) for words in commands if words[0] in ("echo", "printf"))
    for text in dict.fromkeys(inner):
        yield from _memls_calls(text, depth - 1)


def _split_off_documents(line: str) -> tuple[str, list[str]]:
    """The line without its here-documents, and their texts. A `<<` whose word never closes it starts none."""
    closings: dict[str, list[tuple[int, int]]] = {}
    for lone in _LONE_WORD.finditer(line):
        closings.setdefault(lone[1], []).append(lone.span())
    kept: list[str] = []
    documents, position = [], 0
    for opening in _HERE_DOCUMENT.finditer(line):
        candidates = closings.get(opening[2], [])
        if opening.start() >= position and (number := bisect_left(candidates, (opening.end(),))) < len(candidates):
            line_end = line.index("\n", opening.end())
            kept += (line[position : opening.start()], line[opening.end() : line_end])
            closing_start, position = candidates[number]
            documents.append(line[line_end + 1 : closing_start])
    return "".join(kept) + line[position:], documents


def _commands(line: str) -> Iterator[list[str]]:
    """The words of each simple command, with their quotes, and without comments and redirections."""
    words: list[str] = []
    for token in _TOKEN.finditer(line + "\n"):
        if token["end"] and words:
            yield words
            words = []
        elif not token.lastgroup:
            words.append(token[0])


def _from_program(words: list[str]) -> list[str]:
    """The words from memls or a shell on, if the command runs one of them, by itself or through a runner."""
    is_run_by_another = False
    for number, word in enumerate(words):
        name = _program(word)
        # In `uvx --from memls memls review`, the first is the package.
        is_package = number > 0 and words[number - 1] in _BEFORE_PACKAGE
        if (_MEMLS.fullmatch(name) or name in _SHELLS) and not is_package:
            return words[number:]
        is_run_by_another = is_run_by_another or bool(_RUNNER.fullmatch(name))
        if not (is_run_by_another or word in _KEYWORDS or _ASSIGNMENT.fullmatch(word)):
            break
    return []


def _program(word: str) -> str:
    """A backslash separates folders on Windows, and elsewhere it only quotes a letter."""
    after_folders, after_quoting = _last_name(word.replace("\\", "/")), _last_name(word)
    is_known = _MEMLS.fullmatch(after_folders) or _RUNNER.fullmatch(after_folders) or after_folders in _SHELLS
    is_path = is_known or word.count("\\") > 1 or ".exe" in word.lower()
    return after_folders if is_path and not _MEMLS.fullmatch(after_quoting) else after_quoting


def _last_name(word: str) -> str:
    return _WINDOWS_SUFFIX.sub("", _unquoted(word).rpartition("/")[2].lower())


def _argument(word: str) -> str:
    """PowerShell, in which agents run commands on Windows, passes the backslashes of a path on."""
    return word if os.name == "nt" and _WINDOWS_PATH.fullmatch(word) else _unquoted(word)


def _unquoted(word: str) -> str:
    return _QUOTED.sub(lambda found: "".join(filter(None, found.groups())).replace('\\"', '"'), word)


def _double_quoted(word: str) -> str:
    return " ".join(found[2] or "" for found in _QUOTED.finditer(word))
