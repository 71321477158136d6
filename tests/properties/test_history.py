"""After any writes, deletions, moves and restores, every version that memls saw comes back byte for byte."""

import random
from pathlib import Path

import pytest

from support.hook import Session
from support.past import INDEX, TOKEN, Memory, all_that_is_kept

_NAMES = [f"memory/{name}.md" for name in ("kiln", "wheel", "clay", "sink", "deep/glaze", "übung 1")]
_LINES = [
    "",
    "  ",
    "The kiln is hot.",
    "- one\t",
    "# Title",
    "粘土は地下室にある。",
    "a\x0cb\u2028c",
    f"Token: {TOKEN}",
]


def _text(chance):
    lines = [*chance.choices(_LINES, k=chance.randrange(5)), f"Firing {chance.randrange(10**6)}."]
    ends = chance.choice([["\n"], ["\r\n"], ["\n", "\r\n", "\r"]])
    text = chance.choice(["", "\ufeff"]) + "".join(line + chance.choice(ends) for line in lines)
    return chance.choice([text, text, text.rstrip("\r\n"), ""])


def _masked(text):
    return text.replace(TOKEN, "*" * len(TOKEN))


def _step(project, memory, chance):
    present = [name for name in _NAMES if (project.root / name).exists()]
    free, kind = [name for name in _NAMES if name not in present], chance.choice("wwhdmMrrs")
    if kind == "w" or not present:
        project.write({chance.choice(_NAMES): _text(chance)})
    elif kind == "h":
        Session(project, session_id=chance.choice("ab")).write(chance.choice(_NAMES), _text(chance).replace(TOKEN, "x"))
    elif kind == "d":
        project.write({chance.choice(present): None})
    elif kind == "m" and free:
        project.write({chance.choice(free): project.read(old := chance.choice(present)), old: None})
    elif kind == "M" and free:
        project.run(["move", chance.choice(present), chance.choice(free), "--yes"])
    else:
        wanted = ["--session", chance.choice("ab")] if kind == "s" else [chance.choice(_NAMES)]
        result = project.run(["restore", *wanted, "--yes"])
        assert result.status in (0, 2) and "Traceback" not in result.err and "internal" not in result.err


@pytest.mark.parametrize("seed", range(6))
def test_every_version_comes_back(project, seed):
    chance, memory = random.Random(seed), Memory(project)
    seen, known = {}, set()
    for _ in range(40):
        rows = [row for row in memory.log() if row["id"] not in known]
        known.update(row["id"] for row in rows)
        for row in rows:
            seen[row["id"]] = None if row["change"] == "deleted" else Path(row["path"]).read_bytes().decode()
        on_disk = {project.read(name) for name in _NAMES if (project.root / name).exists()}
        assert set(map(_masked, on_disk)) <= set(map(_masked, filter(lambda text: text is not None, seen.values())))
        _step(project, memory, chance)
    assert TOKEN not in all_that_is_kept()
    for row in memory.log():
        if (text := seen.get(row["id"])) is not None and not row["path"].endswith(INDEX):
            path = Path(project.do(["restore", "--to", row["id"], "--format", "json"]).json["focus"])
            assert _masked(path.read_bytes().decode()) == _masked(text)
