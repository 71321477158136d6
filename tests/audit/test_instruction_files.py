"""Instruction files in the audit: against each other and against memory."""

import re

from support.mcp import serving
from support.stores import note

PORT = "# Ferry\n\nThe dev server listens on port {}.\n"
RULES = "# Ferry\n\n- Fares round up to whole coins.\n- Tickets name their route.\n"
RULES += "- Format all source code before each commit with prettier.\n"


def test_two_instruction_files_can_only_be_let_stand(project, listed):
    project.write({"CLAUDE.md": PORT.format(4100), "AGENTS.md": PORT.format(4200)})
    (item,) = project.run("audit --format json").json
    assert (item["kind"], [action["command"] for action in item["actions"]]) == ("conflict", ["stand"])
    assert "not a note" in project.refused("archive CLAUDE.md")
    project.do("stand CLAUDE.md AGENTS.md")
    assert (listed(), project.faults()) == ([], [])
    project.do("undo")
    assert len(listed()) == 1


def test_a_note_is_held_against_an_instruction_file(store, listed):
    project = store(upload="The upload limit is 50 MB.").write({"CLAUDE.md": "- The upload limit is 20 MB.\n"})
    (item,) = project.run("audit --format json").json
    assert [action["title"] for action in item["actions"]] == ["Archive upload.md", "Both stand"]
    project.do(["stand", *item["paths"]])
    assert listed() == [] and "memory/.memls-audit.jsonl" in project.snapshot()


def test_a_verdict_on_a_private_note_stays_out_of_the_project(project, listed, home):
    folder = home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(project.root)) / "memory"
    project.write(
        {folder / "MEMORY.md": "- [Port](port.md)\n", folder / "port.md": note("port", "Port", PORT.format(1))}
    )
    before = project.write({"CLAUDE.md": PORT.format(4100)}).snapshot()
    project.do(["stand", *project.run("audit --format json").json[0]["paths"]])
    assert (listed(), project.snapshot()) == ([], before)


def test_the_instructions_of_two_folders_do_not_conflict(project, listed):
    project.write({"shop/CLAUDE.md": PORT.format(4100), "kiosk/CLAUDE.md": PORT.format(4200)})
    assert listed("--limit 0") == []


def test_skills_that_are_alike_are_no_items(project, listed):
    skill = "---\nname: {0}\ndescription: Run the {0}\n---\n" + RULES + "\nAll {1} tests pass.\n\n" + PORT.format("{1}")
    project.write(
        {f".claude/skills/{name}/SKILL.md": skill.format(name, n) for name, n in (("shop", 41), ("till", 42))}
    )
    assert listed("--limit 0") == []


def test_copies_are_no_item_until_a_line_is_changed_in_only_one(project, listed):
    own = "- This file guides {} in the ferry repository.\n"
    project.commit({"CLAUDE.md": RULES + own.format("Claude"), "AGENTS.md": RULES + own.format("Codex")})
    assert listed("--limit 0") == []
    project.swap("CLAUDE.md", "whole coins", "whole silver coins").commit()
    assert listed() == []
    project.swap("CLAUDE.md", "whole silver", "whole").swap("CLAUDE.md", "prettier", "biome").commit()
    assert listed() == ["conflict AGENTS CLAUDE"]
    assert "Format all source code before each commit with biome." in project.run("audit").out


async def test_an_agent_lets_the_drift_of_an_instruction_file_stand(project):
    project.commit({"CLAUDE.md": "Prices come from `price_for`.\n", "fares.py": "def price_for():\n    pass\n"})
    project.commit({"fares.py": "x = 1\n"})
    async with serving(project) as call:
        (item,) = (await call("audit"))["items"]
        await call("stand", **item["actions"][0]["arguments"])
        assert (await call("audit"))["items"] == [] and (await call("check"))["total"] == 0


def test_an_old_total_in_an_instruction_file_is_listed(project, listed):
    project.commit({"CLAUDE.md": "Run all 410 tests first.\n"})
    assert listed() == []
    project.commit({"test_fares.py": "x = 1\n"})
    assert listed() == ["running-total CLAUDE"]


def test_two_commands_are_not_held_against_each_other(project):
    commands = {"commit": 72, "review": 70}
    project.write(
        {f".claude/commands/{name}.md": f"Keep the title under {size} characters.\n" for name, size in commands.items()}
    )
    assert project.run("audit --format json").json == []
