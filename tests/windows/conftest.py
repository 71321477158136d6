import os
import shutil

import pytest

from support.project import Project


def pytest_ignore_collect(collection_path):
    """The tests here are for Windows itself. On Linux, `test_under_wine.py` runs them all in one process."""
    return (collection_path.name == "test_under_wine.py") == (os.name == "nt") or None


@pytest.fixture
def patience(monkeypatch):
    """On a busy machine, a server can take a minute to start under Wine."""
    monkeypatch.setattr("support.lsp.PATIENCE", 180)


@pytest.fixture
def kiln(tmp_path, monkeypatch, patience):
    """A project without git, which Wine lacks. Its name has capitals, a space and a letter beyond cp1252."""
    root = tmp_path / "Kiln Łódź"
    root.mkdir()
    monkeypatch.chdir(root)
    project = Project(root)
    shutil.rmtree(root / ".git")
    return project
