"""memls installs outside the checkout, from a wheel and from a git URL, and runs there."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(
    os.environ.get("MEMLS_TEST_INSTALL") != "1", reason="it downloads packages; set MEMLS_TEST_INSTALL=1"
)

CHECKOUT = Path(__file__).parents[2]
# Taken before a fixture moves the home folder, where pip finds its settings.
PIP_ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=600, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def pip(folder, *arguments):
    """Runs pip in a fresh virtual environment, and returns the folder of its programs."""
    run(sys.executable, "-m", "venv", folder / "venv")
    programs = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
    run(programs / "python", "-m", "pip", *arguments, cwd=folder, env=PIP_ENVIRONMENT)
    return programs


def framed(*messages):
    bodies = (json.dumps({"jsonrpc": "2.0", **message}).encode() for message in messages)
    return b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in bodies)


def ask(server, number, method, **more):
    server.stdin.write(framed({"id": number, "method": method, **more}))
    server.stdin.flush()
    while True:
        headers = dict(line.split(b": ") for line in iter(lambda: server.stdout.readline().strip(), b""))
        message = json.loads(server.stdout.read(int(headers[b"Content-Length"])))
        if message.get("id") == number and "method" not in message:
            return message["result"]


def assert_it_works(programs, folder):
    memls, demo = programs / "memls", folder / "memls-demo"
    where = run(programs / "python", "-c", "import memls; print(memls.__file__)", cwd=folder)
    assert Path(where.strip()).resolve().is_relative_to(folder.resolve())

    findings = json.loads(run(memls, "demo", "--format", "json", cwd=folder))
    assert {"broken-link", "missing-field", "injection-marker", "code-drift"} <= {each["rule"] for each in findings}
    assert "<script" in run(memls, "graph", "--format", "html", cwd=demo)

    with subprocess.Popen([memls, "server"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=demo) as server:
        try:
            params = {"processId": None, "rootUri": demo.as_uri(), "capabilities": {}}
            assert ask(server, 1, "initialize", params=params)["serverInfo"]["name"] == "memls"
            assert ask(server, 2, "shutdown") is None
            server.communicate(framed({"method": "exit"}), timeout=30)
            assert server.returncode == 0
        finally:
            server.kill()


def test_a_wheel_holds_every_file_and_runs(tmp_path):
    pip(tmp_path, "wheel", "--no-deps", CHECKOUT)
    (wheel,) = tmp_path.glob("memls-*.whl")
    tracked = set(run("git", "ls-files", "-z", cwd=CHECKOUT / "server").split("\0")) - {""}
    assert {"memls/demo/nvim.lua", "memls/queries/graph/page.js"} <= tracked
    with zipfile.ZipFile(wheel) as archive:
        assert tracked - set(archive.namelist()) == set()
    assert_it_works(pip(tmp_path, "install", wheel), tmp_path)


def test_a_git_url_installs_and_runs(tmp_path):
    assert_it_works(pip(tmp_path, "install", f"git+{CHECKOUT.as_uri()}"), tmp_path)
