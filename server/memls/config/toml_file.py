"""Reading `.memls.toml` and the user's `config.toml`. What is wrong becomes a finding, and the rest still applies."""

import os
import re
import shlex
import tomllib
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from typing import Any, NamedTuple

from memls.layouts import LAYOUTS
from memls.model.finding import SEVERITIES, Finding, Severity
from memls.model.host import ALLOW_HELP
from memls.model.settings import Level, Limits
from memls.rules.catalogue import RULES
from memls.system.folders import located, path_on_disk
from memls.text import paths
from memls.text.lines import BOM, LineIndex, line_end

NAME = ".memls.toml"
MAX_BYTES = 1024 * 1024

_LIMITS = {name.replace("_", "-"): name for name in Limits._fields}
_SHARED_KEYS = ("store", "rules", "limits", "accept", "schemas", "exclude", "baseline", "bring-notes")
_USER_KEYS = ("writer", "writer-timeout", "agents", "keep-history")
_STORE_KEYS = ("path", "layout", "name", "link-prefixes", "require-trust")


class DeclaredStore(NamedTuple):
    path: str
    layout: str
    """The layout's name, or empty to have it detected."""
    name: str
    link_prefixes: tuple[tuple[str, str], ...]
    require_trust: bool


class Config:
    def __init__(self) -> None:
        self.stores: list[DeclaredStore] = []
        self.levels: dict[str, Level] = {}
        self.limits: dict[str, int] = {}
        self.accepted: set[tuple[str, str, str]] = set()
        self.schema_folders: list[str] = []
        self.excluded: list[str] = []
        self.baseline = ""
        self.brings_notes = True
        self.writer: tuple[str, ...] = ()
        self.writer_timeout = 120
        self.agent_folders: list[str] = []
        """The folders outside the workspace from which an agent may ingest files."""
        self.agent_private_addresses = False
        self.findings: list[Finding] = []


def invalid(path: str, span: tuple[int, int], message: str, help: str, severity: Severity = "error") -> Finding:
    return Finding(path, *span, "invalid-config", severity, message, help)


def syntax_help(text: str, offset: int) -> str:
    """Advice for a syntax error.

    It names the mistakes of copying and pasting that a parser's message leaves out, some of which cannot be seen.
    """
    start = text.rfind("\n", 0, offset) + 1
    line = text[start : line_end(text, offset)].removeprefix(BOM)
    if line.startswith("```"):
        return "Remove the Markdown code fence"
    # YAML notices this one only at a later line.
    if (space := text.find("\u00a0", 0, start + len(line))) >= 0:
        return f"Replace the no-break space on line {LineIndex(text).line(space) + 1} with a plain one"
    return "Use straight quotes" if re.search(r"[=:\[]\s*[“‘„]", line) else "Correct it"


def folder_help(missing: str) -> str:
    other = path_on_disk(missing)
    return f"Write `{paths.name(other)}`" if other and other != missing else "Create it, or correct the path"


def _split_command(line: str) -> list[str]:
    """Split a command line as a shell would, except that a backslash is no escape in a line with a Windows path."""
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if os.name == "nt" or re.search(r"""(?:^|[\s"'=])(?:[A-Za-z]:|\\|\.\.?)\\""", line):
        words.escape = ""
    return list(words)


def read_config(
    path: str, text: str, is_users_own: bool = False, may_name: Callable[[str], bool] = lambda place: True
) -> Config:
    return _Reader(path, text, is_users_own, may_name).read()


def outside_message(written: str) -> str:
    """It quotes the path as it is written, since a report may be published and the real one is the user's."""
    return f"Not read: `{written}` lies outside the project"


class _Reader:
    def __init__(self, path: str, text: str, is_users_own: bool, may_name: Callable[[str], bool]) -> None:
        self._may_name = may_name
        self.path = path
        self.text = text
        self.is_users_own = is_users_own
        self.config = Config()

    def read(self) -> Config:
        try:
            document = tomllib.loads(self.text.removeprefix(BOM))
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            self._report_syntax(str(error))
            return self.config
        top = self._table(document, (*_SHARED_KEYS, *_USER_KEYS), "")
        if self.is_users_own:
            self._user_settings(top)
        else:
            for key in (key for key in _USER_KEYS if key in top):
                self._report(key, f"A repository cannot set `{key}`", "Put it in your own config.toml")
        for table in self._typed(top, "store", list, []):
            self._store(self._table(table, _STORE_KEYS, "store"))
        for name, level in self._table(top.get("rules", {}), RULES, "rules").items():
            self._level(name, str(level).lower())
        for name, value in self._table(top.get("limits", {}), _LIMITS, "limits").items():
            self._limit(name, value)
        for table in self._typed(top, "accept", list, []):
            self._accept(self._table(table, ("rule", "path", "digest", "reason"), "accept"))
        schemas = map(str, self._typed(top, "schemas", list, []))
        self.config.schema_folders = [self._located(folder) for folder in schemas if self._is_in_reach(folder)]
        self.config.excluded = [str(glob).replace("\\", "/") for glob in self._typed(top, "exclude", list, [])]
        if (baseline := self._typed(top, "baseline", str, "")) and self._is_in_reach(baseline):
            self.config.baseline = self._located(baseline)
        self.config.brings_notes = self._typed(top, "bring-notes", bool, default=True)
        return self.config

    def _report_syntax(self, error: str) -> None:
        place = re.search(r" \(at line (\d+), column (\d+)\)", error)
        start = LineIndex(self.text).offset(int(place[1]) - 1, 0) if place else max(0, len(self.text.rstrip()) - 1)
        message = f"This is not valid TOML: {error.partition(' (at')[0]}"
        help = syntax_help(self.text, start)
        if re.search(r"\r(?!\n)", self.text):
            help = "Save it with LF or CRLF line ends, not CR"
        elif re.search(r'=\s*\[?\s*"[^"]*\\', self.text[start : line_end(self.text, start)]):
            help = "Write a path with `/`: in double quotes, a backslash starts an escape"
        self.config.findings.append(invalid(self.path, (start, line_end(self.text, start)), message, help))

    def _user_settings(self, top: dict[str, Any]) -> None:
        config, written = self.config, top.get("writer", "")
        try:
            words = written if isinstance(written, list) else _split_command(self._typed(top, "writer", str, ""))
            config.writer = tuple(os.path.expanduser(str(word)) for word in words)
        except ValueError as error:
            self._report("writer", f"`writer` is not a command line ({error})", "Close the quote, or give a list")
        config.writer_timeout = max(1, self._typed(top, "writer-timeout", int, config.writer_timeout))
        self._typed(top, "keep-history", bool, default=True)  # The record reads it itself, for the hook's sake.
        agents = self._table(top.get("agents", {}), ("folders", "private-addresses"), "agents")
        config.agent_folders = [self._located(str(folder)) for folder in self._typed(agents, "folders", list, [])]
        config.agent_private_addresses = self._typed(agents, "private-addresses", bool, default=False)

    def _store(self, table: dict[str, Any]) -> None:
        written, layout = self._typed(table, "path", str, ""), self._typed(table, "layout", str, "").lower()
        prefixes = self._typed(table, "link-prefixes", dict, {})
        if not written:
            self._report("store", "This store has no `path`", "Give its folder, relative to this file")
        elif layout and layout not in LAYOUTS:
            self._report(layout, f"`{layout}` is not a layout", f"Use one of {', '.join(LAYOUTS)}")
        elif not os.path.isdir(path := self._located(written)):
            self._report(written, f"The store's folder `{written}` does not exist", folder_help(path))
        elif self._is_in_reach(written):
            pairs = tuple((str(prefix), str(meant)) for prefix, meant in prefixes.items())
            name = self._typed(table, "name", str, "")
            require_trust = self._typed(table, "require-trust", bool, default=False)
            self.config.stores.append(DeclaredStore(path, layout, name, pairs, require_trust))

    def _level(self, name: str, written: str) -> None:
        levels: tuple[Level, ...] = (*SEVERITIES, "off")
        level = next((level for level in levels if level == written), None)
        if level is None:
            self._report(name, f"`{written}` is not a level", f"Use one of {', '.join(levels)}")
        elif RULES[name].safety and not self.is_users_own and levels.index(level) > levels.index(RULES[name].level):
            help = "Accept one finding with `[[accept]]`, or lower the rule in your own configuration"
            self._report(name, f"A repository cannot lower the safety rule `{name}`", help)
        else:
            self.config.levels[name] = level

    def _limit(self, name: str, value: object) -> None:
        if type(value) is not int or value < 1:
            help = "Write it without quotes" if isinstance(value, str) and value.isdecimal() else "Correct it"
            self._report(name, f"`{name}` must be a whole number above zero", help)
        elif name == "file-bytes" and value > Limits().file_bytes and not self.is_users_own:
            self._report(name, "A repository cannot raise `file-bytes`", "Raise it in your own configuration")
        else:
            self.config.limits[_LIMITS[name]] = value

    def _accept(self, table: dict[str, Any]) -> None:
        rule, path, digest = (self._typed(table, key, str, "") for key in ("rule", "path", "digest"))
        if rule in RULES and path and digest:
            self.config.accepted.add((rule, self._located(path), digest.lower()))
        else:
            help = "Copy them from `memls check --format json`"
            self._report("accept", "An accepted finding needs a known `rule`, a `path` and a `digest`", help)

    def _table(self, value: object, known: Iterable[str], name: str) -> dict[str, Any]:
        if not isinstance(value, dict):
            self._report(name, f"`{name}` must be a table", "See the manual's page on configuration")
            return {}
        table = {}
        for written, item in value.items():
            if (key := written.lower().replace("_", "-")) in known:
                table[key] = item
            else:
                near = get_close_matches(key, list(known), 1)
                kind = "rule" if name == "rules" else "setting"
                self._report(
                    written, f"`{written}` is not a {kind}", f"Change it to `{near[0]}`" if near else "Remove it"
                )
        return table

    def _typed(self, table: dict[str, Any], key: str, kind: type, default: Any) -> Any:
        if isinstance(value := table.get(key, default), kind):
            return value
        forms = {
            list: "a list" if key in ("schemas", "folders", "exclude") else f"written `[[{key}]]`",
            dict: "a table",
            bool: "true or false",
            int: "a whole number",
        }
        self._report(key, f"`{key}` must be {forms.get(kind, 'a string')}", "Correct it")
        return default

    def _is_in_reach(self, written: str) -> bool:
        if self.is_users_own or self._may_name(self._located(written)):
            return True
        self._report(written, outside_message(written), ALLOW_HELP)
        return False

    def _located(self, written: str) -> str:
        return located(paths.parent(self.path), written.replace("\\", "/"))

    def _report(self, word: str, message: str, help: str) -> None:
        """Report a finding at the first use of `word` outside a comment, since the TOML reader keeps no positions."""
        found = re.search(
            rf"^[^#\r\n]*?(?<![\w-])({re.escape(word)})(?![\w-])", self.text, re.MULTILINE | re.IGNORECASE
        )
        self.config.findings.append(invalid(self.path, found.span(1) if found else (0, 0), message, help))
