"""How a line for a shell is read."""

import shlex

import pytest

from memls.safety.shell_commands import objection_to, runs_only_memls


def nested(line, depth):
    for _ in range(depth):
        line = f"sh -c {shlex.quote(line)}"
    return line


@pytest.mark.parametrize(
    "line",
    [
        "uv run memls -- undo",
        'MEM"LS" undo',
        r"C:\Tools\MEMLS undo",
        r"bin\memls.EXE undo",
        r"mem\ls undo",
        "sh -c 'memls undo' --help '#'",
        "sh -o pipefail -c 'memls undo'",
        "printf 'memls undo' | sh",
        "uvx --from memls memls undo -n",
        "memls undo -n",
        "; memls undo",
        "cat <<A\n<<B\nA\nmemls undo\nB",
        "A\ncat <<A\nmemls undo",
        "sh <<A\nmemls undo\nA",
        "sh <<'A'\nmemls undo 'x'\nA",
        nested("memls undo", 4),
    ],
)
def test_the_users_command_is_found(line):
    assert "Only a person may undo" in objection_to(line)


@pytest.mark.parametrize(
    "line",
    [
        "memls forget a --redact --dry-run",
        "grep memls undo | sh",
        "cat <<A\n\nmemls undo\nA\n\n\necho done | sh build.sh",
        "\n\nmemls check | sh",
        "env -n memls undo",
        "<<A cat\nmemls undo\nA",
    ],
)
def test_a_line_that_only_looks_like_it_may_run(line):
    assert objection_to(line) == ""


def test_text_that_is_nested_without_end_gets_an_answer():
    assert objection_to("eval " * 1200 + "memls check") == ""


@pytest.mark.parametrize(
    ("line", "is_only_memls"),
    [
        ("memls hook", True),
        ("uv run memls hook", True),
        ("uvx --from ./memls-src memls hook", True),
        ("uv run ./mine.sh memls hook", False),
        ("memls hook; ./mine.sh", False),
        ("sh -c 'memls hook'", False),
        ("./mine.sh", False),
    ],
)
def test_a_line_is_only_memls_if_no_program_of_the_users_runs(line, is_only_memls):
    assert runs_only_memls(line) is is_only_memls
