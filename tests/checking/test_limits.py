"""Large and degenerate files. The caps are far above linear cost and far below quadratic cost."""

import json
import subprocess
import sys
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memls.text.lines import LineIndex, line_start, width
from support.stores import AGENT, WIKI, note, raw

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs RLIMIT_AS")

MB = 1_000_000
CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
from memls.frontends.cli.main import run
sys.exit(run(["check", "--format", "json", "--no-cache"]))
"""
PROSE = "The valve opens when the tank is low, and closes again an hour later.\n\n"


def faults():
    """How many errors and warnings of each rule each file has."""
    done = subprocess.run([sys.executable, "-c", CAPPED], capture_output=True, text=True, check=False)
    assert (done.returncode in (0, 1), done.stderr.count("\n"), done.stderr[:8]) == (True, 1, "Checked ")
    assert "could not finish" not in done.stdout
    found = (each for each in json.loads(done.stdout) if each["severity"] != "info")
    return Counter(f"{each['rule']} {each['path'].rpartition('/')[2]}" for each in found)


def with_notes(**bodies):
    rows = "".join(f"- [{name}]({name}.md) — about {name}\n" for name in bodies)
    notes = {f"memory/{name}.md": note(name, f"About {name}", body) for name, body in bodies.items()}
    return AGENT | notes | {"memory/MEMORY.md": AGENT["memory/MEMORY.md"] + rows}


def test_the_largest_real_files_are_read_to_their_end(project):
    end = "[a](gone.md)"
    project.write(with_notes(long=PROSE * (2 * MB // len(PROSE)) + end, line="a few words " * (MB // 6) + end))
    project.append("memory/MEMORY.md", "\n" + PROSE * (MB // len(PROSE)))
    source = raw("Manual", PROSE.replace("\n\n", " ") * (13 * MB // len(PROSE)) + "in\u202evisible\n")
    project.write(WIKI | {"llmmem/raw/net/manual.md": source})
    expected = ["broken-link long.md", "broken-link line.md", "index-over-budget MEMORY.md", "hidden-text manual.md"]
    assert faults() == Counter(expected)


def test_runs_of_marks_cost_no_more_than_their_length(project):
    marks = ("[", "[[", "`", "<!--", "*", ">", "](", "\\", "<a ")
    runs = {f"run{n}": f"a {mark * (100_000 // len(mark))}\n\n# a{mark * 20_000}" for n, mark in enumerate(marks)}
    project.write(with_notes(**runs))
    assert faults() == {}


def test_thousands_of_findings_are_all_reported(project):
    links = "".join(f"## Part {n}\n\n[a](gone-{n}.md)\n\n" for n in range(4000))
    project.write(with_notes(many=links + "## Manual Notes\n\nMine."))
    project.append("memory/MEMORY.md", "- [Again](database.md) — orders\n" * 10_000)
    assert faults() == {"broken-link many.md": 4000, "index-over-budget MEMORY.md": 1}


def test_a_file_past_a_limit_is_refused_alone(project):
    aliases = "".join(f"k{n + 1}: &k{n + 1} [{', '.join([f'*k{n}'] * 9)}]\n" for n in range(12))
    project.write(with_notes(quotes=">" * 50_000 + " a", bomb="", nested="", huge="", plain="[a](gone.md)"))
    project.swap("memory/bomb.md", "type:", f"k0: &k0 x\n{aliases}type:")
    project.swap("memory/nested.md", "type:", f"k: {'[' * 50_000}{']' * 50_000}\ntype:")
    with open(project.root / "memory/huge.md", "ab") as file:
        file.truncate(3 << 30)
    assert faults() == {
        "invalid-frontmatter bomb.md": 1,
        "invalid-frontmatter nested.md": 1,
        "unreadable-file huge.md": 1,
        "unreadable-file quotes.md": 1,
        "broken-link plain.md": 1,
    }


@given(st.text("aé😀\r\n", max_size=20), st.lists(st.tuples(st.integers(0, 20), st.sampled_from(["utf-8", "utf-16"]))))
def test_a_column_does_not_depend_on_what_was_asked_before(text, questions):
    lines = LineIndex(text)
    for offset, encoding in questions:
        line, column = lines.position(offset, encoding)
        assert column == width(text[lines.starts[line] : offset], encoding)


@pytest.mark.parametrize("before", ["", "\ufeff", "a\n", "a\r", "a\r\n", "a\rb\n", "a\nb\r"])
def test_a_line_of_any_length_has_its_start_found(before):
    for length in (0, 1022, 1023, 1024, 1025, 70_000):
        assert line_start(before + "x" * length, len(before) + length) == len(before)
