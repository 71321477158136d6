"""The user's folders, read from the environment at each call."""

import os


def absolute(path: str | os.PathLike[str]) -> str:
    """Absolute and with `/`. Symlinks are not resolved."""
    return os.path.abspath(path).replace(os.sep, "/")


def resolved(path: str) -> str:
    return os.path.realpath(path).replace(os.sep, "/")


def cache_folder() -> str:
    from platformdirs import user_cache_dir

    return absolute(user_cache_dir("memls", appauthor=False))


def state_folder() -> str:
    from platformdirs import user_state_dir

    return absolute(user_state_dir("memls", appauthor=False))


def config_folder() -> str:
    from platformdirs import user_config_dir

    return absolute(user_config_dir("memls", appauthor=False))
