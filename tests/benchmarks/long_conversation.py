"""The hook with a transcript of 50 MB, beside the same calls with a short one."""

import random
import statistics
import subprocess
import sys
import sysconfig
import time
from pathlib import Path

from filelock import FileLock
from synthetic import name

from hook import ROUNDS, Agent, time_yardsticks, write_pottery
from memls.hook.digesting import heard_by

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.transcripts import ClaudeTalk

SIZES = {"short": 20_000, "50 MB": 50_000_000}
_TURN_BYTES = 200_000
_SHOWN = 12_000


def _texts():
    """Python's own library is real text that hardly repeats itself."""
    files = sorted(Path(sysconfig.get_path("stdlib")).rglob("*.py"))
    random.Random(1).shuffle(files)
    while True:
        for text in (file.read_text("utf-8", "replace") for file in files):
            yield from (text[start : start + _SHOWN] for start in range(0, len(text), _SHOWN))


def _grow(talk, texts, size):
    """Of ten results, six are files, three are outputs of commands, and one is a page."""
    while talk.path.stat().st_size < size:
        kind, text = talk.calls % 10, next(texts)
        if kind == 0:
            talk.prompt("Go on with the next part.").page(f"https://docs.example/{talk.calls}", text)
        elif kind < 4:
            talk.shell(f"cd src && grep -rn part_{talk.calls} . | head -200", text)
        else:
            talk.read(talk.folder / f"src/part_{talk.calls}.py", text)


def _turn(agent, talk, size, number):
    memory, address = agent.root / "memory", f"clerk-{number}@supplier.example"
    talk.page("https://supplier.example", f"Write to {address}.")
    agent.prompt(f"a prompt, {size}", "yes, go ahead and use a shorter name for that variable", "")
    agent.read(f"a read, {size}", agent.root / "src/wheel.py", "")
    agent.shell(f"a command, {size}", "true")
    agent.end(f"the end of a quiet turn, {size}", "")
    with FileLock(agent.build.lock_file):
        agent.add(f"an own line, {size}", memory / name(100 + number), "## Facts\n", "\nThe cellar floods.\n")
        agent.add(f"an outside line, {size}", memory / name(300 + number), "## Facts\n", f"\nAsk {address}.\n")
    agent.settle()
    agent.end(f"the end of that turn, {size}", "came from https://supplier.example")


def measure(memls, root, outside):
    """Median seconds. Each turn adds to the transcript, and the background keeps up as it does between real turns."""
    agent, texts = Agent(memls, root), _texts()
    write_pottery(root)
    subprocess.run([memls, "check"], cwd=root, capture_output=True, check=False)
    talks = {size: ClaudeTalk(outside / f"{size}.jsonl", root, size) for size in SIZES}
    for size, talk in talks.items():
        _grow(talk, texts, SIZES[size])
        start = time.perf_counter()
        heard_by("claude", str(talk.path), size, str(root), keeps=True)
        agent.times[f"digesting all at once, {size}"].append(time.perf_counter() - start)
        agent.session, agent.transcript = size, str(talk.path)
        agent.call(f"start-up, {size}", None, hook_event_name="SessionStart", source="resume")
    for number in range(ROUNDS):
        time_yardsticks(agent, outside)
        _grow(talks["50 MB"], texts, talks["50 MB"].path.stat().st_size + _TURN_BYTES)
        for place, (size, talk) in enumerate(talks.items()):
            agent.session, agent.transcript = size, str(talk.path)
            agent.settle()
            # The session hears of what the other one has written.
            agent.call("untimed", None, hook_event_name="PostToolUse", tool_name="Bash")
            agent.settle()
            _turn(agent, talk, size, 2 * number + place)
    return {label: statistics.median(times) for label, times in sorted(agent.times.items()) if label != "untimed"}
