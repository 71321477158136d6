"""Each of the five moments at which memls has something to say reaches the model of each real agent."""

import json

import pytest

from support.hook import GLAZE, INDEX, ON_GLAZE, POTTERY
from support.real_agents import OPTIONS, read, run_agent, shell, write
from support.stores import note

NOTES = {
    "wheel": "The pedal sticks in winter, so `src/wheel.py` starts slowly",
    "clay": "Clay is weighed by `weigh_clay`",
    "shelves": "Shelves are counted in `src/shelves.py`",
}
FILES = POTTERY | {
    **{f"memory/{name}.md": note(name, name.title(), f"{fact}.") for name, fact in NOTES.items()},
    INDEX: POTTERY[INDEX] + "".join(f"- [{name}]({name}.md) — {name.title()}\n" for name in NOTES),
    "src/clay.py": "def weigh_clay():\n    return 1\n",
    "src/shelves.py": "COUNT = 4\n",
}


@pytest.mark.parametrize("agent", ["claude", "codex", "gemini"])
def test_the_five_moments_reach_the_model(project, home, agent):
    project.commit(FILES)
    project.commit({"src/clay.py": "x = 1\n"})
    project.do(f"hook --install --agent {agent}")
    calls = {
        "The pedal sticks in winter": read(agent, project.root / "src/wheel.py"),
        "The code no longer has `weigh_clay`": read(agent, project.root / "memory/clay.md"),
        "may contradict memory/release.md": write(
            agent, project.root / "memory/tags.md", note("tags", "Tags are cut on Fridays")
        ),
    }
    move = shell(agent, "git mv src/shelves.py src/racks.py")
    model = run_agent(agent, project.root, home, *calls.values(), move, options=OPTIONS.get(agent, ()), prompt=ON_GLAZE)

    assert "ran off the pots" in model.heard(0)
    for turn, words in enumerate(calls):
        assert words not in model.heard(turn) and words in model.heard(turn + 1), model.heard(turn + 1)[-2000:]
    # After the calls and the answer, the turn is held up once.
    assert len(model.requests) == len(calls) + 3
    for words in ("memory/tags.md:2 warning index-missing-entry", "The code no longer has `src/shelves.py`"):
        assert words not in model.heard(-2) and words in model.heard(), model.heard()[-2000:]
    assert model.heard().count(f"{GLAZE}:7 (feedback") == 1


def test_gemini_cli_gets_a_note_again_after_it_has_compacted_by_itself(project, home):
    project.write(POTTERY).do("hook --install --agent gemini")
    look = read("gemini", project.root / "src/glaze.py")

    def times_brought(*calls, options=("--resume", "latest")):
        model = run_agent("gemini", project.root, home, *calls, options=options)
        return [model.heard(turn).count(f"{GLAZE}:7 (feedback") for turn in (0, -1)]

    assert times_brought(look, shell("gemini", "seq 3000"), options=()) == [0, 1]
    assert times_brought(look) == [1, 1]
    (home / ".gemini/settings.json").write_text(json.dumps({"model": {"compressionThreshold": 0.001}}))
    assert times_brought(look) == [0, 1]
