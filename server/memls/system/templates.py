"""Rendering a base's Jinja template, which is untrusted.

Jinja's sandbox stops a template from reaching Python, but not from looping or filling memory. So it runs in a
process of its own, under limits. That process runs this file.
"""

import json
import subprocess
import sys
from collections.abc import Mapping

_TIMEOUT_SECONDS = 5
MAX_MEMORY = 512 * 1024 * 1024
MAX_TEMPLATE_SIZE = 1024 * 1024


def render(template: str, values: Mapping[str, str]) -> str:
    """Render a template in a child process. Raises ValueError with the reason if that fails."""
    request = json.dumps([template, dict(values)]).encode()
    try:
        done = subprocess.run(
            [sys.executable, "-P", __file__], input=request, capture_output=True, timeout=_TIMEOUT_SECONDS, check=False
        )
    except subprocess.TimeoutExpired:
        raise ValueError(f"it runs longer than {_TIMEOUT_SECONDS} seconds") from None
    if done.returncode:
        raise ValueError(done.stderr.decode(errors="replace").strip().rpartition("\n")[2][:200] or "it was stopped")
    return str(json.loads(done.stdout))


def _serve() -> None:
    from jinja2.sandbox import ImmutableSandboxedEnvironment

    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    template, values = json.load(sys.stdin.buffer)
    text = ImmutableSandboxedEnvironment(keep_trailing_newline=True).from_string(template).render(values)
    if len(text) > MAX_TEMPLATE_SIZE:
        sys.exit(f"it writes more than {MAX_TEMPLATE_SIZE:,} characters")
    json.dump(text, sys.stdout)


if __name__ == "__main__":
    _serve()
