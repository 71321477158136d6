"""A copy of the plugin whose memls is a tiny package that needs no download."""

import shutil
import time
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
_PYPROJECT = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
_BACKEND = """
import os, zipfile

METADATA = "Metadata-Version: 2.1\\nName: memls\\nVersion: 1\\n"

def prepare_metadata_for_build_wheel(folder, *_, **__):
    os.mkdir(f"{folder}/memls-1.dist-info")
    with open(f"{folder}/memls-1.dist-info/METADATA", "w") as file:
        file.write(METADATA)
    return "memls-1.dist-info"

def build_wheel(folder, *_, **__):
    with zipfile.ZipFile(f"{folder}/memls-1-py3-none-any.whl", "w") as wheel:
        wheel.write("server/main.py", "memls/__main__.py")
        wheel.writestr("memls-1.dist-info/METADATA", METADATA)
        wheel.writestr("memls-1.dist-info/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\n")
        wheel.writestr("memls-1.dist-info/entry_points.txt", "[console_scripts]\\nmemls = memls.__main__:main\\n")
        wheel.writestr("memls-1.dist-info/RECORD", "")
    return "memls-1-py3-none-any.whl"
"""


class PluginCopy:
    def __init__(self, folder):
        self.copy, self.settings = folder / "the copy (1)", folder / "Zoë's & co"
        self.data = self.settings / "plugins/data/memls-memls"
        # Wine 8 cannot run copy2.
        shutil.copytree(CHECKOUT / ".claude-plugin", self.copy / ".claude-plugin", copy_function=shutil.copy)
        (self.copy / "server").mkdir()
        (self.copy / "pyproject.toml").write_text(_PYPROJECT)
        (self.copy / "backend.py").write_text(_BACKEND)

    def holds(self, statement):
        (self.copy / "server/main.py").write_text(f"import sys\ndef main():\n    {statement}\n")

    def environment(self):
        """The folder of the finished install."""
        return self.data / "environments" / (self.data / "ready").read_text(encoding="utf-8").split("/")[-3]

    def wait_until(self, is_done):
        for _ in range(1200):
            if is_done():
                return
            time.sleep(0.2)
        raise AssertionError((self.data / "install.log").read_text(errors="replace"))

    def wait_for_install(self):
        self.wait_until(lambda: (self.data / "ready").exists() or (self.data / "failed").exists())
        assert (self.data / "ready").exists(), (self.data / "install.log").read_text(errors="replace")
