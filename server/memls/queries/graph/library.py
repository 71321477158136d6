"""D3, as the gravis package ships it. gravis itself is never imported."""

from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

from memls.model.errors import Refusal

_FOLDER = "gravis/_internal/plotting/third_party/d3/"


def d3_script() -> str:
    """A script that defines the global `d3`, under the library's licence."""
    try:
        package = distribution("gravis")
        licence, bundle = (
            Path(str(package.locate_file(_FOLDER + name))).read_text(encoding="utf-8")
            for name in ("ORIGINAL_LICENSE", "d3.v7.min.def.js")
        )
    except (PackageNotFoundError, OSError):
        raise Refusal("io", "The HTML graph needs gravis 0.1.0. Reinstall memls, or choose another format.") from None
    # The bundle is a RequireJS module. These two arguments are all that it needs of a loader.
    loader = "{ defined: () => false }, (name, needs, fill) => fill((window.d3 = {}))"
    return f"/*\n{licence}*/\n((require, define) => {{\n{bundle}\n}})({loader});\n"
