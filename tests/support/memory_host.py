"""Files in a dictionary, as a Host. A rule that reached for the disk would find nothing at their paths."""

import shlex
from datetime import UTC, datetime

from memls.checking.checker import Checker
from memls.discovery.stores import Discovery
from memls.model.host import Unreadable
from memls.rules.catalogue import RULES
from memls.store.store import Store
from memls.system.boundary import Boundary
from memls.text import paths
from memls.text.lines import LineIndex
from support.project import TODAY

ROOT = "/in-memory/project"


class MemoryHost:
    """It has no symlinks, and its repository has no commits and ignores nothing."""

    def __init__(self, files):
        self.files = files
        self.boundary = Boundary()  # Only discovery asks for it.
        self._listings = {ROOT: {".git": "folder"}}
        for file in files:
            for path in paths.ancestors(file):
                if path != "/":
                    kind = "file" if path == file else "folder"
                    self._listings.setdefault(paths.parent(path), {})[paths.name(path)] = kind

    def listing(self, folder):
        return dict(sorted(self._listings.get(folder, {}).items()))

    def kind(self, path):
        return self.listing(paths.parent(path)).get(paths.name(path))

    def is_unlistable(self, folder):
        return False

    def link_out(self, path):
        return ""

    def may_name(self, folder, path):
        return paths.within(path, ROOT)

    def read(self, path, limit):
        if path not in self.files:
            raise Unreadable("no such file or directory")
        if len(self.files[path]) > limit:
            raise Unreadable("it is too large")
        return self.files[path].decode()

    def head(self, path):
        return self.files.get(path, b"").decode(errors="replace")

    def ignored(self, repository, files):
        return set()

    def former_names(self, repository, folder):
        return frozenset()

    def is_tracked(self, repository, path):
        return False

    def committed(self, repository, files):
        return set()

    def render(self, template, values):
        assert template not in self.files, "Another process renders a template, so it needs `project`."


class MemoryProject:
    """As much of `Project` as a marked fixture needs."""

    def __init__(self):
        self._files = {}

    def write(self, files):
        for name, content in files.items():
            if content is None:
                del self._files[name]
            else:
                self._files[name] = content if isinstance(content, bytes) else content.encode()

    def read(self, name):
        return self._files[name].decode()

    def snapshot(self):
        return dict(self._files)

    def check(self, options=""):
        """The findings as `check --format json` has them. The options are `--select` and `--ignore`."""
        host = MemoryHost({paths.join(ROOT, name): content for name, content in self._files.items()})
        discovery = Discovery(host)
        discovery.search(ROOT)
        now = datetime.fromisoformat(TODAY).replace(tzinfo=UTC)
        findings = []
        for spec in discovery.specs():
            settings = spec.settings._replace(levels=_levels(spec.settings.levels, options))
            findings += Checker(Store(spec.layout, host, settings, spec.nested), now).all_findings(store_wide=True)
        assert not any(discovery.findings.values()), "Declared stores and faulty configuration need `project`."
        assert not any(finding.is_failure for finding in findings), findings
        return [_reported(host, finding) for finding in findings]


def _levels(configured, options):
    words = shlex.split(options)
    given = {flag: names.split(",") for flag, names in zip(words[::2], words[1::2], strict=True)}
    assert given.keys() <= {"--select", "--ignore"}
    levels = dict(configured)
    if selected := given.get("--select"):
        for name, rule in RULES.items():
            if name not in selected:
                levels[name] = "off"
            elif levels.get(name) == "off" or (name not in levels and rule.default != "on"):
                levels[name] = rule.level
    return levels | dict.fromkeys(given.get("--ignore", ()), "off")


def _reported(host, finding):
    lines = LineIndex(host.head(finding.path))
    (line, column), (end_line, end_column) = lines.position(finding.start), lines.position(finding.end)
    return {
        "path": paths.relative(finding.path, ROOT),
        "line": line + 1,
        "column": column + 1,
        "end_line": end_line + 1,
        "end_column": end_column + 1,
        "severity": finding.severity,
        "rule": finding.rule,
        "message": finding.full_message,
    }
