"""The sample workspace."""

import os
import shutil

from memls.model.errors import Refusal

_BUNDLED = os.path.join(os.path.dirname(os.path.dirname(__file__)), "demo")


def copy_demo(folder: str) -> bool:
    """Copy the sample into `folder`. Returns False, and changes nothing, if it is there already."""
    if os.path.exists(os.path.join(folder, "nvim.lua")) and os.path.isdir(os.path.join(folder, "llmmem")):
        return False
    if os.path.exists(folder) and (not os.path.isdir(folder) or os.listdir(folder)):
        raise Refusal("exists", f"{folder} exists and is not an empty folder. Name a new one.")
    shutil.copytree(_BUNDLED, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
    return True
