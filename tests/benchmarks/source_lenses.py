"""A source file's lenses, and typing in a note, in a repository of 10,000 files and 1,000 notes that cite them."""

import random
import subprocess
import time

from servers import Server, median_ms
from synthetic import name, write_store

FILES, NOTES, FUNCTIONS = 10_000, 1000, 12
POPULAR = 20
"""The files that are opened. Half of all citations go to them."""
FUNCTION = """def {}(parts, scale=2, limit=100):
    total = sum(part.weight * scale for part in parts)
    if total > limit:
        raise ValueError(total)
    return total / len(parts)
"""


def source(number):
    return f"src/part_{number // 100}/unit_{number}.py"


def write_repository(root):
    """Files of 2.4 KB. Each note cites three of their functions and one file."""
    write_store(root, NOTES)
    chance = random.Random(0)
    for number in range(FILES):
        functions = (FUNCTION.format(f"step_{number}_{each}") for each in range(FUNCTIONS))
        (path := root / source(number)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text("import os\n\n\n" + "\n\n".join(functions))
    for number in range(NOTES):
        files = [chance.randrange(chance.choice((POPULAR, FILES))) for _ in range(4)]
        calls = " ".join(f"Call `step_{file}_{chance.randrange(FUNCTIONS)}()`." for file in files[:3])
        with (root / "memory" / name(number)).open("a") as note:
            note.write(f"\n{calls} See `{source(files[3])}`.\n")
    author = ("-c", "user.name=Ada", "-c", "user.email=ada@example.org", "-c", "gc.auto=0")
    for command in (("init", "-q"), ("add", "-A"), (*author, "commit", "-qm", "Start")):
        subprocess.run(["git", *command], cwd=root, check=True)


def lenses_and_typing(command, root, cache):
    note = root / "memory" / name(0)
    with Server(command, root, cache) as server:
        server.tell("workspace/didChangeConfiguration", settings={"clientCommands": True})
        text = server.open(note)
        for number in range(0, NOTES, 100):
            server.until(root / "memory" / name(number), "absent-")
        figures = {"all_diagnostics_s": server.age()}

        def ask(number):
            path = root / source(number)
            assert server.ask("memls/sourceLenses", uri=path.as_uri(), text=path.read_text())[1:]

        time.sleep(1.5)
        figures["typing_while_reading_ms"] = server.typing_ms(note, text, 20)
        ask(0)
        figures["first_lenses_s"] = server.age()
        figures["lenses_while_reading_ms"] = median_ms(lambda number: ask(POPULAR - 1 - number), 5)
        spent = -1
        while spent != (spent := server.cpu_seconds()):
            time.sleep(2)
        figures |= {"idle_s": server.age() - 2, "cpu_s": spent}
        waits = [median_ms(lambda _, number=number: ask(number), 1) for number in range(1, POPULAR - 5)]
        figures["lenses_cpu_ms"] = 1000 * (server.cpu_seconds() - spent) / len(waits)
        figures |= {"lenses_ms": sorted(waits)[len(waits) // 2], "slowest_lenses_ms": max(waits)}
        return figures | {
            "typing_ms": server.typing_ms(note, f"{text}\n", 40),
            "peak_mb": server.status("VmHWM") / 1024,
        }
