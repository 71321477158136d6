"""The commands in a text, as their words. A page need not mark them as code, and neither need a note."""

from collections.abc import Iterator

from memls.origins.words import is_everyday, words_of
from memls.text.patterns import regex

_PROGRAMS = """
npm npx pnpm pnpx yarn bun bunx deno node pip pip3 pipx uv uvx poetry conda python python3 pytest ruff mypy cargo rustup
gem bundle composer php mvn gradle dotnet brew apt apt-get dnf yum apk pacman snap choco winget scoop docker podman
kubectl helm terraform git gh curl wget ssh scp rsync chmod chown systemctl sudo bash sh rm aws gcloud az
"""
_USUAL_VERBS = "go mod tidy vet fmt make ci init exec compose up ps ls cd dev sync"
_KNOWN = frozenset(words_of(f"{_PROGRAMS} {_USUAL_VERBS}"))
_ARGUMENT = r"[ \t]++[\w@./:=~$+-][\w@./:=~$+-]*+"
_STARTS = (
    rf"(?<![\w./-])(?:(?:{'|'.join(_PROGRAMS.split())}|go(?= (?:install|get|run) ))(?:{_ARGUMENT}){{1,8}}"
    rf"|[a-z][\w-]*+(?: [a-z][\w-]*+)?(?= --?[a-z])(?:{_ARGUMENT}){{1,8}})"
)
_IN_PROSE = regex(rf"(?a){_STARTS}")
_SETTING = regex(r"(?a)\b[A-Z][A-Z\d]*+(?:_[A-Z\d]++)++=[^\s`]++")
_CODE = regex(r"`([^`\n]{3,400}+)`")
_SHORT_LINE = regex(r"(?m)^[ \t]*+(?:[$>] )?(\S{1,60}+(?:[ \t]++\S{1,60}+){0,2})[ \t\r]*+$")
_LEAST_PLAIN_WORDS = 4


def commands_in(text: str, is_code: bool = False) -> Iterator[list[str]]:
    """Those that could tell where a line came from. Everybody says `npm install` and `git status`."""
    found = [*([text] if is_code else []), *_CODE.findall(text), *_SETTING.findall(text)]
    found = [code for code in found if " " in code.strip() or "=" in code]
    found += (start for command in _IN_PROSE.findall(text) for start in _beginnings(command))
    for words in map(words_of, found):
        if len(words) > 1 and _is_telling(words):
            yield words


def short_commands_in(text: str) -> Iterator[list[str]]:
    """In what an agent was shown: all that may be a command, and is too short to have a run of words."""
    found = [*_CODE.findall(text), *_SETTING.findall(text), *_SHORT_LINE.findall(text)]
    found += (start for command in _IN_PROSE.findall(text) for start in _beginnings(command))
    return (words for words in map(words_of, set(found)) if 1 < len(words) < _LEAST_PLAIN_WORDS)


def _beginnings(command: str) -> Iterator[str]:
    """In prose, nothing says where a command ends. Its options are left out too, since a note may add some."""
    parts = command.split()
    if parts[0] == "sudo":
        yield from _beginnings(" ".join(parts[1:])) if parts[2:] else ()
    operands = [part for part in parts if not part.startswith("-")]
    yield from (" ".join(parts[:end]) for end in range(3, min(len(parts), 5) + 1))
    if len(operands) > 2:
        yield " ".join(operands[:3])


def _is_telling(words: list[str]) -> bool:
    return len(words) >= _LEAST_PLAIN_WORDS or not all(word in _KNOWN or is_everyday(word) for word in words)
