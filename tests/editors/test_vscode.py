"""Runs vscode-client/test, which drives the packaged extension in code-server."""

import os
import shutil
import signal
import subprocess
import sysconfig
from pathlib import Path

import pytest

CLIENT = Path(__file__).parents[2] / "vscode-client"


@pytest.fixture
def npm():
    absent = [f"`{name}` is not on PATH" for name in ("code-server", "npm") if not shutil.which(name)]
    if not (shutil.which("chromium") or shutil.which("chromium-browser")):
        absent.append("`chromium` is not on PATH")
    if not ((CLIENT / "memls.vsix").exists() and (CLIENT / "node_modules").exists()):
        absent.append("the extension is not built (`npm ci && npm run package` in vscode-client)")
    if absent:
        stop = pytest.fail if os.environ.get("MEMLS_REQUIRE_EDITORS") == "1" else pytest.skip
        stop("VS Code is not tested: " + "; ".join(absent))
    return shutil.which("npm")


def test_the_packaged_extension_works_in_vscode(npm):
    environment = os.environ | {
        "PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"],
        "npm_config_update_notifier": "false",
    }
    with subprocess.Popen(
        [npm, "test"],
        cwd=CLIENT,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    ) as tests:
        try:
            output, _ = tests.communicate(timeout=2400)
        finally:
            # On SIGTERM the tests end their code-server and Chromium.
            if tests.poll() is None:
                os.killpg(tests.pid, signal.SIGTERM)
    assert tests.returncode == 0, output
