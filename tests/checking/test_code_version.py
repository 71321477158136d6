import shutil
from pathlib import Path

import memls
from memls.system.cache_location import code_version


def test_a_change_to_any_package_changes_the_version(tmp_path, monkeypatch):
    copy = shutil.copytree(Path(memls.__file__).parent, tmp_path / "memls")
    monkeypatch.setattr(memls, "__file__", str(copy / "__init__.py"))
    version = code_version.__wrapped__
    seen = [version()]
    assert version() == seen[0]
    for module in copy.rglob("__init__.py"):
        module.write_bytes(module.read_bytes() + b"\n")
        seen.append(version())
    assert len(set(seen)) == len(seen) > 20
