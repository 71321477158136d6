"""The watcher where its library behaves as on macOS, or cannot load."""

import sys
from queue import Queue
from types import SimpleNamespace

import pytest

from memls.system.folders import absolute, resolved
from memls.system.watcher import Watcher


@pytest.fixture
def watched():
    """Start watching some folders, and give the first report."""
    reports = Queue()
    watcher = Watcher(reports.put)

    def first_report(*folders):
        watcher.watch(frozenset(folders))
        return reports.get(timeout=30)

    yield first_report
    watcher.close()


def test_a_real_path_is_told_by_the_names_that_are_watched(tmp_path, monkeypatch, watched):
    (tmp_path / "real").mkdir()
    (tmp_path / "link").symlink_to(tmp_path / "real")
    link = absolute(tmp_path / "link")

    def watch(*folders, stop_event, **options):
        yield {(1, f"{resolved(link)}/new.md"), (2, resolved(link))}
        stop_event.wait()

    monkeypatch.setitem(sys.modules, "watchfiles", SimpleNamespace(watch=watch))
    assert watched(link) == {f"{link}/new.md", link}


def test_without_the_library_it_looks_at_intervals(tmp_path, monkeypatch, watched):
    monkeypatch.setitem(sys.modules, "watchfiles", None)
    monkeypatch.setattr("memls.system.watcher._POLL_SECONDS", 0.01)
    assert watched(absolute(tmp_path)) is None
