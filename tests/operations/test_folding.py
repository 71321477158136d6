"""Bringing an index under its budget, whatever fills it."""

import re
from collections import Counter

import pytest

from support.stores import note

INDEX = "memory/MEMORY.md"
NOTES = {f"memory/n{n}.md": note(f"n{n}", f"Topic {n}") for n in range(220)}
PLAIN = {"memory/plain.md": note("plain", "Plain words", kind="feedback")}
RULES = [
    "- [Plain](plain.md) — plain words",
    "- Never push on Fridays.",
    "Tests must pass first.",
    "- Tabs, not spaces",
]
ENDING = "\n## Last\n\n{}\n{}\n\n{}\n\n## Conventions\n\n{}\n".format(*RULES)


def rows(numbers, form="- [n{n}](n{n}.md) — topic {n}\n"):
    return "".join(form.format(n=n) for n in numbers)


BODIES = {
    "rows": rows(range(220)),
    "spaced rows": rows(range(120), "- [n{n}](n{n}.md) — topic {n}\n\n"),
    "bare lines": rows(range(220), "[n{n}](n{n}.md) — topic {n}\n"),
    "long rows": rows(range(60), "- [n{n}](n{n}.md) — " + "wörd 😀 " * 70 + "end\n"),
    "rows with bodies": rows(range(60), "- [n{n}](n{n}.md) — topic\n  goes on\n  - nested {n}\n  - more\n"),
    "tiny sections": rows(range(90), "## Part {n}\n\n- [n{n}](n{n}.md) — topic {n}\n\n"),
    "tiny tables": rows(range(60), "## Part {n}\n\n| Note | About |\n|---|---|\n| [n{n}](n{n}.md) | topic |\n\n"),
    "prose": "## Log\n\n" + rows(range(130), "Batch {n} was fired.\n\n") + "```sh\nmake\n\nmake test\n```\n",
}


def fold(project, index, files=PLAIN):
    listed = {name: text for name, text in NOTES.items() if f"({name[7:]})" in index}
    before = project.write(listed | files | {INDEX: index}).snapshot()
    notes = project.do("consolidate --format json").json["notes"]
    return before, "\n".join(notes)


def lines(snapshot):
    return Counter(line for text in snapshot.values() for line in text.decode().splitlines() if line.strip())


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("body", BODIES)
def test_the_index_fits_keeps_its_rules_loses_nothing_and_can_be_restored(project, body, newline):
    before, said = fold(project, f"# Memory\n\nRead this first.\n\n{BODIES[body]}{ENDING}".replace("\n", newline))
    after, index = project.snapshot(), project.read(INDEX)
    assert project.faults() == [] and not lines(before) - lines(after)
    assert {"Read this first.", *RULES} <= set(index.splitlines())
    assert set(re.findall(r"\r?\n", "".join(project.read(name) for name in after.keys() - before | {INDEX}))) == {
        newline
    }
    assert all(f"({name[7:]})" in index for name in after.keys() - before) and len(after) - len(before) <= 12
    assert f"After: {len(index.splitlines())} of 200 lines" in said and "misses 4 standing rules" in said
    assert "Standing rules now loaded: plain, “Never push on Fridays.”" in said
    project.do("undo")
    assert project.snapshot() == before


def test_long_rows_of_standing_rules_give_their_text_to_their_notes(project):
    rules = {f"memory/r{n}.md": note(f"r{n}", f"Rule {n}", kind="feedback") for n in range(80)}
    long = "because " * 50 + "of it"
    _, said = fold(project, rows(range(80), "- [r{n}](r{n}.md) — " + long + "\n"), rules)
    assert project.read(INDEX) == rows(range(80), "- [r{n}](r{n}.md) — Rule {n}\n")
    assert long in project.read("memory/r7.md") and "80 long rows" in said and "keeps all" in said


def test_more_standing_rules_than_fit_are_named(project):
    _, said = fold(project, "# Memory\n\n" + rows(range(205), "- Never fire kiln {n} alone.\n"), {})
    assert "no room for every standing rule" in said and "kiln 204" in project.read("memory/_index-more.md")
    assert len(project.read(INDEX).splitlines()) == 200 and project.faults() == []


def test_text_that_works_only_in_the_index_stays(project):
    bound = "\n## End\n\nSee [the top](#part-3).\n\nA claim.[^a]\n\nRead [it].\n\n[it]: n0.md\n\n[^a]: Proof.\n"
    linking = {"memory/n1.md": note("n1", "Topic 1", "See [its part](MEMORY.md#part-80).")}
    fold(project, "# Memory\n\n" + BODIES["tiny sections"] + bound, linking)
    assert project.read(INDEX).endswith(bound) and project.faults() == []


def test_notes_stay_reachable_when_manual_notes_fill_the_budget(project):
    manual = "## Manual Notes\n\n" + rows(range(200), "Line {n}.\n")
    _, said = fold(project, f"# Memory\n\n{manual}\n## Notes\n\n{rows(range(9))}")
    assert "still over its budget" in said and manual in project.read(INDEX)
    assert "never sees the text" in project.run("check").out


def test_a_fold_leaves_a_margin(project):
    fold(project, "# Memory\n\n" + BODIES["rows"], {})
    assert 170 < len(project.read(INDEX).splitlines()) <= 180
