"""Regular expressions that are compiled when first used. Compiling them all took a fifth of the hook's time."""

import re
from typing import Any, cast


class _Deferred:
    def __init__(self, source: str, flags: int) -> None:
        self._arguments = (source, flags)

    def __getattr__(self, name: str) -> Any:
        # Kept on the instance, so that later uses cost what a compiled pattern's do.
        value = self.__dict__[name] = getattr(re.compile(*self._arguments), name)
        return value


def deferred(source: str, flags: int = 0) -> re.Pattern[str]:
    """Use it through its methods; the functions of `re` do not take it."""
    return cast("re.Pattern[str]", _Deferred(source, flags))
