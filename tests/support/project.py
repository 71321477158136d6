"""A scratch repository, and the real command line run on it in this process."""

import atexit
import io
import json
import os
import shlex
import shutil
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import pytest

from memls.frontends.cli.main import run

TODAY = "2026-12-25"
_UNDATED = {"rule", "stores", "read", "graph", "export"}


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@cache
def _empty_repository():
    """Copying it is much cheaper than starting git for each test."""
    folder = TemporaryDirectory()
    if shutil.which("git"):  # There is none under Wine.
        subprocess.run(["git", "init", "-q", "--template=", folder.name], check=True)
    Path(folder.name, ".git/hooks").mkdir(parents=True)
    atexit.register(folder.cleanup)
    return Path(folder.name, ".git")


class Project:
    def __init__(self, root: Path):
        self.root = root
        if not (root / ".git").exists():
            shutil.copytree(_empty_repository(), root / ".git")

    def git(self, *arguments, folder="."):
        if os.name == "nt" and not shutil.which("git"):
            pytest.skip("needs git")
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        command = ["git", *identity, *arguments]
        return subprocess.run(command, cwd=self.root / folder, check=True, capture_output=True, text=True).stdout

    def commit(self, files=None):
        """Write these files, and commit everything. Returns the commit's short id."""
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-qm", "Change")
        return self.git("rev-parse", "--short=7", "HEAD").strip()

    def write(self, files):
        """Text is written as UTF-8 exactly as given; None deletes."""
        for name, content in files.items():
            path = self.root / name
            if content is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def append(self, name, text):
        return self.write({name: self.read(name) + text})

    def swap(self, name, old, new):
        assert old in self.read(name)
        return self.write({name: self.read(name).replace(old, new)})

    def snapshot(self):
        files = (path for path in self.root.rglob("*") if path.is_file() and ".git" not in path.parts)
        return {path.relative_to(self.root).as_posix(): path.read_bytes() for path in files}

    def run(self, line, stdin=""):
        arguments = shlex.split(line) if isinstance(line, str) else list(line)
        dated = arguments if arguments[0] in _UNDATED or "--today" in arguments else [*arguments, "--today", TODAY]
        out, err, real_stdin = io.StringIO(newline=""), io.StringIO(), sys.stdin
        sys.stdin = io.TextIOWrapper(io.BytesIO(stdin.encode()))
        try:
            with redirect_stdout(out), redirect_stderr(err):
                status = run(dated)
        finally:
            sys.stdin = real_stdin
        return Result(status, out.getvalue(), err.getvalue())

    def do(self, line, stdin="", status=0):
        """Run a writing command with --yes, and insist on its exit status."""
        result = self.run([*(shlex.split(line) if isinstance(line, str) else line), "--yes"], stdin)
        assert result.status == status, result.out + result.err
        return result

    def refused(self, line):
        """Run a writing command that must refuse in one line and change nothing. Returns the line."""
        before = self.snapshot()
        result = self.do(line, status=2)
        assert self.snapshot() == before
        assert result.err.count("\n") == 1
        return result.err

    def check(self, options=""):
        result = self.run(f"check --format json {options}")
        assert result.status in (0, 1), result.err
        assert not any("could not finish" in finding["message"] for finding in result.json), result.out
        return result.json

    def faults(self, options=""):
        """The errors and warnings, as `rule path:line`."""
        return [f"{f['rule']} {f['path']}:{f['line']}" for f in self.check(options) if f["severity"] != "info"]

    def infos(self, rule):
        return [f"{f['path']}:{f['line']}" for f in self.check(f"--select {rule}") if f["severity"] == "info"]
