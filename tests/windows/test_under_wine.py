"""The other tests of this folder, on Windows Python under Wine."""

import os

import pytest

from windows import wine


def test_memls_works_on_windows_python():
    if not wine.is_installed():
        stop = pytest.fail if os.environ.get("MEMLS_REQUIRE_WINDOWS") == "1" else pytest.skip
        stop("Wine or its Python is missing; `.ci/run windows` installs them")
    folder = os.path.relpath(wine.REPOSITORY / "tests/windows")
    assert wine.run("-m", "pytest", "-n0", "-v", "--tb=short", "-p", "no:cacheprovider", folder) == 0
