"""Opening the user's editor at a line."""

import os
import shutil
from pathlib import PurePath

import click

_TAKE_PLUS_LINE = ("vi", "vim", "nvim", "gvim", "view", "nano", "pico", "emacs", "emacsclient", "micro", "kak", "joe")
_TAKE_FILE_AND_LINE = {"code": " --goto", "codium": " --goto", "cursor": " --goto", "subl": "", "zed": "", "hx": ""}


def edit_at(path: str, line: int) -> None:
    """An editor whose way to name a line is unknown opens at the top."""
    usual = next(filter(shutil.which, ("vim", "nano", "vi")), None)
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or usual or ""
    program = PurePath(next(iter(editor.split()), "")).stem
    if program in _TAKE_PLUS_LINE:
        click.edit(filename=path, editor=f"{editor} +{line}")
    elif program in _TAKE_FILE_AND_LINE:
        click.edit(filename=f"{path}:{line}", editor=editor + _TAKE_FILE_AND_LINE[program])
    else:
        click.edit(filename=path)
