"""Correcting a wiki's page in a real Neovim."""

from functools import partial

from support.neovim import play_scene
from support.wikis import NEWS, PAGE, POTTERY

play = partial(play_scene, "wiki.lua")


def test_a_section_is_rewritten_beside_a_source_that_mentions_a_marker(project):
    project.write(POTTERY | {"mention.md": NEWS + "\nIts chat helper has a system prompt.\n"})
    play("correct")
    assert "## Firing\n\nIt peaks at 1240 degrees.\n\nIt was measured twice.\n\n## Cooling" in project.read(PAGE)
    assert project.read("wiki/index.md") == POTTERY["wiki/index.md"] and project.faults() == []


def test_the_next_step_after_an_ingest_corrects_the_page_and_removes_the_draft(project):
    project.write(POTTERY | {"news.md": NEWS})
    play("add")
    assert "1240" in project.read(PAGE) and "1300" not in project.read(PAGE)
    assert project.read("wiki/index.md") == POTTERY["wiki/index.md"] and project.faults() == []


def test_what_the_chosen_agent_does_not_read_is_grey(project):
    project.write(POTTERY | {"AGENTS.md": "".join(f"Rule {number}: {'x' * 90}\n" for number in range(400))})
    project.write({"CLAUDE.md": "@AGENTS.md\n"})
    play("cut")
