"""The plugin's own Python environment. Run as a program, this installs memls there from the plugin's copy.

In the data folder, `ready` names the Python of the finished install, and `failed` says why the last one stopped.
The launchers and `memls doctor` read them.
"""

import hashlib
import os
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing, suppress
from pathlib import Path

import pythons

COPY = Path(__file__).resolve().parents[1]
DATA = Path(os.environ["CLAUDE_PLUGIN_DATA"]).absolute()
LOG = DATA / "install.log"

_PROGRAMS = "Scripts" if os.name == "nt" else "bin"
_SUFFIX = ".exe" if os.name == "nt" else ""
_PYTHON = f"python{_SUFFIX}"
_MOST_SECONDS = 1800
_MOST_SECONDS_TO_START = 20
_NO_VENV = "Python cannot make virtual environments. On Debian or Ubuntu, install python3-venv"


def installed_python() -> Path | None:
    path = Path(_read("ready"))
    return path if path.is_file() else None


def failure() -> str:
    return _read("failed")


def is_current() -> bool:
    python = installed_python()
    return python is not None and python.parents[1].name.startswith(_name_for_copy())


def forget_if_broken() -> bool:
    """Whether the installed memls no longer starts, as after an upgrade of Python. It then counts as not installed."""
    python = installed_python()
    if not python or _starts(python):
        return False
    # Another hook may have seen this first, and its install may have ended.
    if python == installed_python():
        for name in ("ready", "failed"):
            (DATA / name).unlink(missing_ok=True)
    return True


def _starts(python: Path) -> bool:
    command = [*memls_command(python), "--version"]
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_MOST_SECONDS_TO_START)
    except subprocess.TimeoutExpired:
        return True  # A busy machine is no reason to stop guarding.
    except OSError:
        return False
    return done.returncode == 0


def memls_command(python: Path) -> list[str]:
    return [str(python), "-I", "-c", "from memls.__main__ import main; main()"]


def start_install() -> None:
    """The install holds none of the agent's pipes and outlives its session, so nothing waits for it."""
    DATA.mkdir(parents=True, exist_ok=True)
    subprocess.Popen(
        [pythons.OWN, "-B", "-E", "-s", __file__],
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


def _name_for_copy() -> str:
    """An environment is named after the content of the copy, so a changed copy gets a new one."""
    digest = hashlib.sha256()
    for path in (COPY / "pyproject.toml", *sorted((COPY / "server").rglob("*"))):
        if path.is_file() and "__pycache__" not in path.parts:
            digest.update(os.fsencode(path.relative_to(COPY)) + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:12]


def _run(*command: str | Path) -> None:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=_MOST_SECONDS)
    with LOG.open("ab") as log:
        log.write(b" ".join((b"$", *map(os.fsencode, command))) + b"\n" + done.stdout)
    if done.returncode and b"ensurepip" in done.stdout:
        raise OSError(_NO_VENV)
    if done.returncode:
        lines = [line.strip() for line in done.stdout.decode(errors="replace").splitlines()]
        errors = [line for line in lines if line.startswith("ERROR:")]
        raise OSError(" ".join(filter(None, errors[:1] or lines[-8:]))[-400:] or f"exit status {done.returncode}")


def _build(base: str, folder: Path) -> None:
    python = folder / _PROGRAMS / _PYTHON
    _run(base, "-I", "-m", "venv", folder)
    # memls comes from this path, and never by its name. Only its libraries come from the user's package index.
    options = ("--no-input", "--no-user", "--prefer-binary", "--disable-pip-version-check")
    _run(python, "-I", "-m", "pip", "install", *options, f"{COPY}[pdf]")
    _run(*memls_command(python), "--version")


def _switch_to(folder: Path) -> None:
    earlier = installed_python()
    (DATA / "bin").mkdir(exist_ok=True)
    # This is for the shells of the agent and the user. Windows refuses while one of them runs the earlier program.
    with suppress(OSError):
        shutil.copy(folder / _PROGRAMS / f"memls{_SUFFIX}", DATA / "next-program")
        os.replace(DATA / "next-program", DATA / f"bin/memls{_SUFFIX}")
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
        if not is_current():
            _install_with_any_python()


def _install_with_any_python() -> None:
    LOG.write_bytes(b"")
    (DATA / "environments").mkdir(exist_ok=True)
    name, reasons = _name_for_copy(), []
    for python in pythons.working_pythons():
        # A new folder, because a running session may still hold the broken one.
        folder = Path(tempfile.mkdtemp(prefix=f"{name}-", dir=DATA / "environments"))
        try:
            _build(python, folder)
            _switch_to(folder)
            return
        except (OSError, subprocess.TimeoutExpired) as error:
            shutil.rmtree(folder, ignore_errors=True)
            reasons.append(str(error).rstrip("."))
    # The Python that got furthest says most.
    _write("failed", next((reason for reason in reasons if reason != _NO_VENV), _NO_VENV))


if __name__ == "__main__":
    _install()
