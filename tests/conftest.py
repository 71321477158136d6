import gc
import os
from fnmatch import fnmatch
from functools import partial
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, is_hypothesis_test, settings

from support.fixtures import check_marked
from support.memory_host import MemoryProject
from support.project import Project

# The model is downloaded once, and only the tests that ask for it use it.
os.environ.setdefault("HF_HOME", os.path.expanduser("~/.cache/huggingface"))
os.environ["MEMLS_MODEL"] = "off"
# The hook builds its catalogue in its own process, so that no test leaves one behind or has to wait for one.
os.environ["MEMLS_BACKGROUND"] = "off"

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.explicit, Phase.generate, Phase.shrink][: 2 if os.environ.get("MEMLS_NO_SHRINK") else 3],
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

_TESTS = Path(__file__).parent
_MARKERS = {
    "slow": "properties, installs, large inputs, many processes, and the further cases of a test on disk",
    "editor": "needs Neovim, VS Code, a browser or the embedding model",
    "agent": "needs the real agents of tests/real_agents/package.json",
    "windows": "needs Wine, and the Windows Python that tests/windows/wine.py installs",
}
# The first pattern that matches a test's id gives its marker.
_MARKED = {
    "editors/*": "editor",
    "recall/test_real_model.py*": "editor",
    "*::test_a_browser_*": "editor",
    "real_agents/*": "agent",
    "windows/*": "windows",
    "*::test_a_source_is_ingested_compiled_recalled_and_superseded": "quick",  # The MCP server's main path.
    "properties/*": "slow",
    "*/test_lifecycle_machine.py*": "slow",
    "*/test_install.py*": "slow",
    "*/test_plugin_launcher.py*": "slow",
    "*/test_limits.py*": "slow",
    "*/test_repeated_fixes.py*": "slow",
    "*/test_interruptions.py*": "slow",
    "system/test_failures.py*": "slow",
    "*::test_a_folder_moves_and_is_still_watched": "slow",
    "*::test_no_prompt_offers_what_will_be_refused*": "slow",
    "*::test_the_example_operation_reaches_*": "slow",
}
_SERVER_STARTERS = {"serving", "Editor"}
"""A test that calls one of these waits over a second for a server of its own."""


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="also run the tests marked slow, editor, agent or windows")


def pytest_configure(config):
    for name, meaning in _MARKERS.items():
        config.addinivalue_line("markers", f"{name}: {meaning}")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    seen = set()
    for item in items:
        test = item.path, item.originalname
        marker = _marker_of(item, is_further_case=test in seen)
        seen.add(test)
        if marker in _MARKERS:
            item.add_marker(marker)
    if _is_quick_run(config):
        left_out = {item for item in items if any(map(item.get_closest_marker, _MARKERS))}
        config.hook.pytest_deselected(items=list(left_out))
        items[:] = [item for item in items if item not in left_out]


def _marker_of(item, is_further_case):
    test_id = f"{item.path.relative_to(_TESTS).as_posix()}::{item.name}"
    for pattern, marker in _MARKED.items():
        if fnmatch(test_id, pattern):
            return marker
    if is_hypothesis_test(item.function):
        return "slow"
    if _SERVER_STARTERS.intersection(item.function.__code__.co_names):
        return "slow"
    return "slow" if is_further_case and "project" in item.fixturenames else "quick"


def _is_quick_run(config):
    """Whether the command line chooses no tests. Whatever it names by path, marker or keyword always runs."""
    if config.getoption("all") or config.getoption("markexpr") or config.getoption("keyword"):
        return False
    return all(_TESTS.is_relative_to((config.invocation_params.dir / name).resolve()) for name in config.args)


def pytest_terminal_summary(terminalreporter, config):
    if _is_quick_run(config):
        terminalreporter.section("This was the quick run")
        terminalreporter.line("The rest: `pytest -m slow` (or editor, agent, windows), `pytest --all`, or name a file.")
        terminalreporter.line("`.ci/run` installs the editors, the agents and Wine, and runs everything.")


@pytest.fixture(autouse=True)
def garbage_collection():
    """`memls check` turns it off for the rest of its process, which is a test's too."""
    gc.enable()


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test reads or writes the real user's configuration, cache or journals."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    for name in [name for name in os.environ if name.startswith(("CLAUDE_", "CODEX_"))]:
        monkeypatch.delenv(name)
    for name, below in {
        "CACHE": ".cache",
        "STATE": ".local/state",
        "CONFIG": ".config",
        "DATA": ".local/share",
    }.items():
        monkeypatch.setenv(f"XDG_{name}_HOME", str(folder / below))
    return folder


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty git repository, which is also the working folder."""
    root = tmp_path / "project"
    root.mkdir()
    monkeypatch.chdir(root)
    return Project(root)


@pytest.fixture
def marked(request):
    """Checks a fixture in the form that `support.fixtures` describes: in memory, unless the test takes `project`."""
    is_on_disk = "project" in request.fixturenames
    return partial(check_marked, request.getfixturevalue("project") if is_on_disk else MemoryProject())
