import os
from functools import partial

import pytest
from hypothesis import HealthCheck, Phase, settings

from support.fixtures import check_marked
from support.project import Project

# The model is downloaded once, and only the tests that ask for it use it.
os.environ.setdefault("HF_HOME", os.path.expanduser("~/.cache/huggingface"))
os.environ["MEMLS_MODEL"] = "off"

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.explicit, Phase.generate, Phase.shrink][: 2 if os.environ.get("MEMLS_NO_SHRINK") else 3],
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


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
def marked(project):
    """Checks a fixture in the form that `support.fixtures` describes."""
    return partial(check_marked, project)
