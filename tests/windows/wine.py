"""Windows Python under Wine, on Linux. It runs this checkout's memls.

python tests/windows/wine.py               installs it in .ci/tools/windows, with Wine, binutils and micromamba
python tests/windows/wine.py ARGUMENT...   runs it, as in `python tests/windows/wine.py -m pytest tests/hook`
"""

import os
import shutil
import subprocess
import sys
import tomllib
from contextlib import contextmanager
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
TOOLS = REPOSITORY / ".ci/tools/windows"

_VERSION = "3.12"
_PYTHON, _PREFIX = TOOLS / "python", TOOLS / "prefix"
_PACKAGES = _PYTHON / "Lib/site-packages"
_INSTALLED = TOOLS / "requirements.txt"
# pip reads markers for the system that it runs on, so it would leave these out.
_FOR_WINDOWS_ONLY = ("colorama", "pywin32")
_SILENT = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)


def is_installed():
    return bool(shutil.which("wine")) and _INSTALLED.exists()


def run(*arguments):
    """Print Python's output, and return its exit status. It needs pipes: it cannot write to a file of Linux."""
    command = ["wine", _PYTHON / "python.exe", "-u", *arguments]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with _server():
        process = subprocess.Popen(command, env=_environment(), encoding="cp1252", errors="replace", **pipes)
        process.stdin.close()
        for line in process.stdout:
            print(line, end="", flush=True)
        return process.wait()


def _environment():
    """None of the user's own variables, so that Python starts as on a new machine, with cp1252 for its pipes."""
    return {
        "PATH": os.environ["PATH"],
        "HOME": str(TOOLS),
        "LANG": "C.UTF-8",
        "WINEPREFIX": str(_PREFIX),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "winedbg.exe,winemenubuilder.exe,mscoree,mshtml=d",
    }


@contextmanager
def _server():
    """Wine's services start here, since they would otherwise hold the first command's pipe open."""
    _PREFIX.mkdir(parents=True, exist_ok=True)
    is_ours = subprocess.run(["wineserver", "--persistent"], env=_environment(), **_SILENT).returncode == 0
    try:
        if is_ours:
            subprocess.run(["wineboot"], env=_environment(), check=True, **_SILENT)
        yield
    finally:
        if is_ours:
            # This stops only the programs of our own prefix.
            subprocess.run(["wineserver", "--kill"], env=_environment(), **_SILENT)


def install():
    if not (_PYTHON / "python.exe").exists():
        _install_python()
    if not (library := _PREFIX / "drive_c/windows/system32/bcryptprimitives.dll").exists():
        with _server():
            subprocess.run(["wine", "winecfg", "-v", "win10"], env=_environment(), check=True, **_SILENT)
        if not library.exists():
            _supply_random_numbers(library)
    _install_packages()


def _install_python():
    shutil.rmtree(_PYTHON, ignore_errors=True)
    create = ["micromamba", "create", "--yes", "--quiet", "--prefix", _PYTHON, "--platform", "win-64"]
    variables = os.environ | {"CONDA_OVERRIDE_WIN": "10"}
    subprocess.run([*create, "--channel", "conda-forge", f"python={_VERSION}"], env=variables, check=True)
    # It calls a function that Wine 8 lacks, and Python does without it.
    (_PYTHON / "DLLs/_wmi.pyd").unlink()


def _supply_random_numbers(library):
    """Wheels built with Rust need a library that Wine 8 lacks. This one only forwards to the older function."""
    exports = TOOLS / "bcryptprimitives.def"
    exports.write_text(f"LIBRARY {library.name}\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
    subprocess.run(["ld", "-m", "i386pep", "--shared", "-e", "0", "-o", library, exports], check=True)


def _install_packages():
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text("utf-8"))["project"]
    for_tests = (name for name in project["optional-dependencies"]["test"] if not name.startswith("memls"))
    wanted = [*project["dependencies"], *for_tests, *_FOR_WINDOWS_ONLY]
    if not (_INSTALLED.exists() and _INSTALLED.read_text().splitlines() == wanted):
        _INSTALLED.unlink(missing_ok=True)
        shutil.rmtree(_PACKAGES, ignore_errors=True)
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-compile", "--target", _PACKAGES]
        platform = ["--platform", "win_amd64", "--python-version", _VERSION, "--only-binary=:all:"]
        subprocess.run([*pip, *platform, *wanted], check=True)
        _INSTALLED.write_text("\n".join(wanted))
    (_PACKAGES / "memls.pth").write_text(os.path.relpath(REPOSITORY / "server", _PACKAGES))


if __name__ == "__main__":
    if sys.argv[1:]:
        sys.exit(run(*sys.argv[1:]))
    install()
