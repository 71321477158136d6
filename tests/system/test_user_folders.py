"""The user's folders are the library's, also where memls finds them without it."""

import platformdirs
import pytest

from memls.system import folders


@pytest.mark.parametrize("kind", ["cache", "state", "config"])
@pytest.mark.parametrize("value", [None, "", " ", "relative", "/some where/", "/a/../b"])
def test_they_are_where_the_library_has_them(monkeypatch, kind, value):
    variable = f"XDG_{kind.upper()}_HOME"
    monkeypatch.delenv(variable)
    if value is not None:
        monkeypatch.setenv(variable, value)
    expected = getattr(platformdirs, f"user_{kind}_dir")("memls", appauthor=False)
    assert getattr(folders, f"{kind}_folder")() == folders.absolute(expected)
