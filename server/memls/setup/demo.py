"""The sample workspace."""

import os
import shutil
from pathlib import Path

from memls.commit.store_commits import commit_sample
from memls.model.errors import Refusal

_BUNDLED = Path(__file__).parents[1] / "demo"
_CODE = "shop/shipping.js"
_OLD_NAME, _NEW_NAME = "retryShipment", "resendParcel"


def copy_demo(folder: str) -> bool:
    """Copy the sample into `folder`. Returns False, and changes nothing, if it is there already."""
    if os.path.exists(os.path.join(folder, "nvim.lua")) and os.path.isdir(os.path.join(folder, "llmmem")):
        return False
    if os.path.exists(folder) and (not os.path.isdir(folder) or os.listdir(folder)):
        raise Refusal("exists", f"{folder} exists and is not an empty folder. Name a new one.")
    shutil.copytree(_BUNDLED, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
    _rename_in_history(Path(folder))
    return True


def _rename_in_history(folder: Path) -> None:
    """Only git history shows that the code has outgrown a note, so the sample gets two commits."""
    code = folder / _CODE
    today = code.read_bytes()
    code.write_bytes(today.replace(_NEW_NAME.encode(), _OLD_NAME.encode()))
    has_git = commit_sample(str(folder), "Start the shop")
    code.write_bytes(today)
    if has_git:
        commit_sample(str(folder), f"Rename {_OLD_NAME} to {_NEW_NAME}")
