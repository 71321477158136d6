"""How quick the graph page is in Chromium: `python tests/benchmarks/graph.py [NOTES]`.

It needs `chromium` and `node` on PATH, and `npm ci` in vscode-client.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from synthetic import write_store


def main(size: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_store(Path(folder), size)
        page = Path(folder, "graph.html")
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", "memls", "graph", "--output", page], cwd=folder, check=True)
        seconds, megabytes = time.perf_counter() - start, page.stat().st_size / 1e6
        print(f"{size:,} notes: `memls graph` took {seconds:.1f} s and wrote {megabytes:.1f} MB", flush=True)
        subprocess.run(["node", Path(__file__).with_suffix(".mjs"), page.as_uri()], check=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10_000)
