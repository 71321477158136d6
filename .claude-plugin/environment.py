"""The plugin's own Python environment. Run as a program, this installs memls there from the plugin's copy.

In the data folder, `ready` names the Python of the finished install, and `failed` says why the last one stopped.
`launch.sh` and `memls doctor` read them.
"""

import hashlib
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

COPY = Path(__file__).resolve().parents[1]
DATA = Path(os.environ["CLAUDE_PLUGIN_DATA"]).absolute()
LOG = DATA / "install.log"

_PROGRAMS = "Scripts" if os.name == "nt" else "bin"
_PYTHON = "python.exe" if os.name == "nt" else "python"
_MOST_SECONDS = 1800


def installed_python() -> Path | None:
    path = Path(_read("ready"))
    return path if path.is_file() else None


def failure() -> str:
    return _read("failed")


def is_current() -> bool:
    return installed_python() == _folder_for_copy() / _PROGRAMS / _PYTHON


def memls_command(python: Path) -> list[str]:
    return [str(python), "-I", "-c", "from memls.__main__ import main; main()"]


def start_install() -> None:
    """The install holds none of the agent's pipes and outlives its session, so nothing waits for it."""
    DATA.mkdir(parents=True, exist_ok=True)
    # The Python of an environment that is about to be replaced must not be the one that builds the next.
    python = getattr(sys, "_base_executable", sys.executable)
    subprocess.Popen(
        [python, "-I", __file__],
        cwd=DATA,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _read(name: str) -> str:
    try:
        return (DATA / name).read_text(encoding="utf-8").strip()
    except OSError:
        return ""


def _write(name: str, line: str) -> None:
    (DATA / "next").write_text(line + "\n", encoding="utf-8", newline="\n")
    os.replace(DATA / "next", DATA / name)


def _folder_for_copy() -> Path:
    """It is named after the content of the copy, so a changed copy gets a new one."""
    digest = hashlib.sha256()
    for path in (COPY / "pyproject.toml", *sorted((COPY / "server").rglob("*"))):
        if path.is_file() and "__pycache__" not in path.parts:
            digest.update(os.fsencode(path.relative_to(COPY)) + hashlib.sha256(path.read_bytes()).digest())
    return DATA / "environments" / digest.hexdigest()[:12]


def _run(*command: str | Path) -> None:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=_MOST_SECONDS)
    with LOG.open("ab") as log:
        log.write(done.stdout)
    if done.returncode:
        lines = [line.strip() for line in done.stdout.decode(errors="replace").splitlines()]
        errors = [line for line in lines if line.startswith("ERROR:")]
        raise OSError(" ".join(filter(None, errors[:1] or lines[-8:]))[-400:] or f"exit status {done.returncode}")


def _build(folder: Path) -> None:
    python = folder / _PROGRAMS / _PYTHON
    LOG.write_bytes(b"")
    _run(sys.executable, "-I", "-m", "venv", "--clear", folder)
    # memls comes from this path, and never by its name. Only its libraries come from the user's package index.
    options = ("--no-input", "--no-user", "--disable-pip-version-check")
    _run(python, "-I", "-m", "pip", "install", *options, f"{COPY}[pdf]")
    _run(*memls_command(python), "--version")


def _switch_to(folder: Path) -> None:
    earlier = installed_python()
    (DATA / "bin").mkdir(exist_ok=True)
    # The link is only for the user's own shell, and Windows may not allow one.
    with suppress(OSError):
        (DATA / "bin/memls").unlink(missing_ok=True)
        (DATA / "bin/memls").symlink_to(folder / _PROGRAMS / "memls")
    # The one before stays, because a running session may still use it.
    for other in folder.parent.iterdir():
        if other != folder and not (earlier and earlier.is_relative_to(other)):
            shutil.rmtree(other, ignore_errors=True)
    (DATA / "failed").unlink(missing_ok=True)
    _write("ready", (folder / _PROGRAMS / _PYTHON).as_posix())


def _install() -> None:
    # SQLite has the standard library's only lock that works on every system, and that a killed process lets go of.
    with closing(sqlite3.connect(DATA / "lock", timeout=1)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            return
        if is_current():
            return
        folder = _folder_for_copy()
        try:
            _build(folder)
            _switch_to(folder)
        except (OSError, subprocess.TimeoutExpired) as error:
            shutil.rmtree(folder, ignore_errors=True)
            _write("failed", str(error).rstrip("."))


if __name__ == "__main__":
    _install()
