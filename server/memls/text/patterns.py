"""Regular expressions that are compiled at their first use.

memls has several hundred, and a warm check uses almost none. Compiling them all would take a fifth of its time.

A pattern that scans whole notes starts with its first character and looks behind after that, as in `[A-Z](?<!\\w.)`.
Python then skips to that character, which is several times quicker.
"""

import re
from typing import Any, AnyStr, cast


class _Uncompiled:
    def __init__(self, source: Any, flags: int) -> None:
        self._arguments = source, flags

    def __getattr__(self, name: str) -> Any:
        # The attribute is kept, so that later uses cost no more than those of a compiled pattern.
        value = vars(self)[name] = getattr(re.compile(*self._arguments), name)
        return value


def regex(source: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Use this for a module's constants, in place of `re.compile`. Call its methods, not the functions of `re`."""
    return cast("re.Pattern[AnyStr]", _Uncompiled(source, flags))
