"""Whether a shell command brings text from outside, from where, and in which files it saves that.

It reads the line as written. A script, an alias or a variable can hide a download from it.
"""

import os
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import urlsplit

from memls.agents.reading import located
from memls.safety.shell_commands import commands_run_by
from memls.text.patterns import regex

_FETCHING = (
    *("curl", "wget", "wget2", "aria2c", "http", "https", "xh", "lynx", "w3m", "links", "elinks"),
    *("invoke-webrequest", "invoke-restmethod", "iwr", "irm"),
)
_FORGE = regex(r"api|search|(?:issue|pr|mr|release|gist|repo|discussion) (?:view|list|diff|clone|download)")
_REGISTRY = regex(r"(?:npm|pnpm|yarn) (?:view|info|search)|cargo (?:search|info)|pip3? index")
_INTERPRETER = regex(r"python[\d.]*|py|node|deno|bun|ruby|perl|php")
_REQUEST = regex(r"urlopen|urlretrieve|requests\.|httpx\.|fetch\(|https?\.get|Net::HTTP|open-uri|file_get_contents")
_ADDRESS = regex(r"""(?i)\b(?:https?|ftp|ssh|git)://[^\s"'`<>|\\^]+""")
_BARE_ADDRESS = regex(r"(?i)(?:[\w.-]+@)?(?:localhost|[\w-]+(?:\.[\w-]+)+)(?:[:/].*)?")
_SAVING_OPTION = regex(r"(?i)-[a-z]*o|--output(?:-document|-dir)?|-outfile|--dir")
_REMOTE_NAME_OPTION = regex(r"-[a-zA-Z]*O[a-zA-Z]*|--remote-name")
_KEY = regex(r"(?=.*\d|.*[a-z][A-Z].*[a-z][A-Z].*[a-z][A-Z]).*[A-Za-z\d]{16}|[\da-f]{8}(?:-[\da-f]{4}){3}")
_REDIRECTION = regex(r""">>?[ \t]*("[^"]+"|'[^']+'|[^\s;&|()<>]+)""")
_WRITING = regex(r"(?i)(?<![\d&])>(?!&|\s*/dev/null)|<<|\b(?:tee|sed|perl|python[\d.]*|memls|\w+-content|out-file)\b")
_MAY_FETCH = regex(rf"(?i)://|\b(?:{'|'.join(_FETCHING)}|gh|glab|clone|view|info|search|index)\b")
_NO_FILES = ("", "-", ".", "/dev/null")
_LONGEST_ADDRESS = 200
_MOST_FILES = 40


class Download(NamedTuple):
    source: str
    saved: tuple[str, ...]


def download_in(line: str, folder: str) -> Download | None:
    if not _MAY_FETCH.search(line):
        return None
    source, saved = "", []
    for (program, *arguments), place in _commands_with_folders(line, folder):
        found = _source_of(program, arguments, line)
        source = source or found
        if found or (source and program == "tee"):
            names = [*_saved_names(program, arguments), *(name.strip("\"'") for name in _REDIRECTION.findall(line))]
            saved += [located(place, name) for name in names if name not in _NO_FILES and "://" not in name]
    return Download(source, tuple(dict.fromkeys(saved))) if source else None


def named_files(line: str, folder: str) -> tuple[str, ...]:
    """Each folder that the line works in, and each word of it as a path, whether or not there is such a file."""
    named = [
        located(place, word)
        for (_, *arguments), place in _commands_with_folders(line, folder)
        for word in (".", *arguments)
        if not word.startswith("-") and "\n" not in word
    ]
    return tuple(dict.fromkeys(named))[:_MOST_FILES]


def redirected_files(line: str, folder: str) -> list[str]:
    """The files into which the line plainly sends text, from each folder that it works in."""
    commands = list(_commands_with_folders(line, folder))
    names = [name.strip("\"'") for name in _REDIRECTION.findall(line)]
    names += (word for (program, *words), _ in commands if program == "tee" for word in words if word[:1] != "-")
    places = dict.fromkeys(place for _, place in commands)
    return [located(place, os.path.expandvars(name)) for place in places for name in names[:_MOST_FILES]]


def writes_text(line: str) -> bool:
    """Whether the line may put words of its own into a file."""
    return bool(_WRITING.search(line))


def plain_address(text: str) -> str:
    """The first address in `text`, without what may be secret: its user, password, query and fragment."""
    found = _ADDRESS.search(text)
    try:
        parts = urlsplit(found[0].rstrip(".,;:!?)]}") if found else "")
    except ValueError:
        return ""
    host = parts.netloc.rpartition("@")[2]
    # A long part with digits in it may be a key, as in a webhook's address.
    steps = (step.partition(";")[0] for step in parts.path.split("/"))
    path = "/".join("…" if _KEY.match(step[:_LONGEST_ADDRESS]) else step for step in steps)
    address = f"{parts.scheme}://{host}{path}" if host else ""
    return "".join(filter(str.isprintable, address))[:_LONGEST_ADDRESS]


def _commands_with_folders(line: str, folder: str) -> Iterator[tuple[list[str], str]]:
    for words in commands_run_by(line):
        if words[0] == "cd" and words[1:]:
            folder = located(folder, words[-1])
        else:
            yield words, folder


def _source_of(program: str, arguments: list[str], line: str) -> str:
    operands = [word for word in arguments if not word.startswith("-")]
    verbs = " ".join(operands[:2])
    if program in _FETCHING:
        return _address_among(arguments) or (f"a download with {program}" if operands else "")
    if program == "git" and "clone" in operands[:2]:
        return _address_among(arguments)
    if program in ("gh", "glab") and (verb := _FORGE.match(verbs)):
        return plain_address(" ".join(operands)) or f"the command {program} {verb[0]}"
    if verb := _REGISTRY.match(f"{program} {verbs}"):
        return f"the command {verb[0]}"
    return plain_address(line) if _INTERPRETER.fullmatch(program) and _REQUEST.search(line) else ""


def _address_among(arguments: list[str]) -> str:
    """A header or the posted data may hold an address too, and a file's name may look like a host."""
    if whole := next((word for word in arguments if _ADDRESS.match(word)), ""):
        return plain_address(whole)
    after_no_option = (word for before, word in pairwise(["", *arguments]) if not _SAVING_OPTION.fullmatch(before))
    bare = [word for word in after_no_option if _BARE_ADDRESS.fullmatch(word)]
    return plain_address(f"http://{bare[-1]}") if bare else ""


def _saved_names(program: str, arguments: list[str]) -> list[str]:
    operands = [word for word in arguments if not word.startswith("-")]
    remote_names = [os.path.basename(word.partition("?")[0].rstrip("/")) for word in operands if "/" in word]
    if program == "tee":
        return operands
    if "clone" in operands[:2]:
        # The last word is the folder, or else the repository, which gives the folder its name.
        return [operands[-1], *(name.removesuffix(".git") for name in remote_names[:1])]
    if program not in _FETCHING:
        return []
    words = [part for word in arguments for part in (word.split("=", 1) if word.startswith("--") else [word])]
    named = [word for option, word in pairwise(words) if _SAVING_OPTION.fullmatch(option) and "://" not in word]
    if any(word.endswith("O-") for word in words):
        return []
    if program == "curl":
        return named + remote_names if any(map(_REMOTE_NAME_OPTION.fullmatch, words)) else named
    return named or (remote_names if program.startswith(("wget", "aria")) else [])
