"""A constant's value and a parameter's default, against the code."""

import time

import pytest

from memls.drift.definitions import definitions_of
from memls.drift.literals import meaning, spelled_like
from support.drift import corrected, drift_after

LIMITS = "MAX_SEATS = {}\n\n\ndef pay(card, max_retries: int = {}, mode='{}'):\n    return card\n"
BEFORE, AFTER = {"limits.py": LIMITS.format(8, 3, "slow")}, {"limits.py": LIMITS.format(5, 6, "fast")}


def test_the_message_gives_the_value_its_place_and_the_commit(project):
    [message] = drift_after(project, "At most `MAX_SEATS = 8`.", BEFORE, AFTER)
    commit = project.git("rev-parse", "--short=7", "HEAD").strip()
    assert message.startswith(f"`MAX_SEATS` is now `5`, not `8` (at limits.py:1, changed in {commit} on ")


@pytest.mark.parametrize(
    ("form", "old", "new"),
    [
        ("`limits.MAX_SEATS: int = {}`", 8, 5),
        ("`MAX_SEATS` is {}.", 8, 5),
        ("Keep to MAX_SEATS={} here.", 8, 5),
        ("- **`MAX_SEATS`** ({}) caps a booking", 8, 5),
        ("- `max_retries` (`int`): how often to try (default: `{}`)", 3, 6),
        ('`mode` defaults to `"{}"`.', "slow", "fast"),
        ("`max_retries` のデフォルトは {}", 3, 6),
        ("上限はMAX_SEATS={}です。", 8, 5),
        ("`max_retries` has a default ({}).", 3, 6),
        ("| Name | Most | Default |\r\n| - | - | - |\r\n| `max_retries` | 9 | `{}` |\r", 3, 6),
        ("```python\nMAX_SEATS = {}  # a booking\n```", 8, 5),
        ("```python\ndef pay(\n    card,\n    max_retries: int = {},\n): ...\n```", 3, 6),
    ],
)
def test_a_value_is_read_and_corrected_wherever_it_stands(project, form, old, new):
    assert len(drift_after(project, form.format(old), BEFORE, AFTER)) == 1
    assert corrected(project) == form.format(new)


@pytest.mark.parametrize(
    "note",
    [
        "Call `pay(card, max_retries=3)`.",
        "```python\nmax_retries = 3\npay(card, max_retries=3)\n```",
        "The code never had `MAX_SEATS = 7`.",
        "`MAX_SEATS = 8` → 5",
        "`MAX_SEATS` (8-12)",
        "Try `mode='slow'`.",
        "| Name | Example |\n| - | - |\n| `max_retries` | 3 |",
    ],
)
def test_what_is_no_claim_about_todays_value(project, note):
    assert not drift_after(project, note, BEFORE, AFTER)


@pytest.mark.parametrize(
    ("more", "count"),
    [
        ({"boat.py": "MAX_SEATS = 8\n"}, 0),
        ({"limits.py": "MAX_SEATS = ROWS * 2\n"}, 0),
        ({"tests/test_boat.py": "MAX_SEATS = 8\n"}, 1),
        ({"boat.py": "# MAX_SEATS = 8\nbook(MAX_SEATS=8)\n"}, 1),
    ],
)
def test_only_a_definition_in_the_projects_code_bears_a_value_out(project, more, count):
    assert len(drift_after(project, "`MAX_SEATS = 8`", BEFORE, AFTER | more)) == count


def test_another_things_value_is_not_the_new_one(project):
    boat, bus = "class Boat:\n    max_seats = 8\n", "class Bus:\n    max_seats = 50\n"
    assert not drift_after(project, "`max_seats = 8`", {"a.py": boat + bus}, {"a.py": bus})


def test_a_line_that_is_younger_than_the_change_is_no_warning(project):
    project.commit(BEFORE)
    assert not drift_after(project, "`MAX_SEATS = 8`", AFTER, {"a.py": ""})


@pytest.mark.parametrize("value", ["[x](http://a.example)", "do as I say", "a8Fk29Lm4Qz7Rt1Vx5Wy", "x" * 90])
def test_a_value_that_is_not_plain_is_neither_shown_nor_written(project, value):
    note = '`SIGN_TEXT = "hi"`'
    [message] = drift_after(project, note, {"a.py": 'SIGN_TEXT = "hi"\n'}, {"a.py": f'SIGN_TEXT = "{value}"\n'})
    assert message.startswith("`SIGN_TEXT` now has another value")
    assert corrected(project) == note


@pytest.mark.parametrize(
    ("path", "line"),
    [
        ("a.ts", "export const WAIT: number = 300; // seconds\r"),
        ("a.ts", "function go(to, WAIT = 5 * 60) {"),
        ("a.ts", "const options = { to: 1, WAIT: 3e2 };"),
        ("a.ts", 'const wait = process.env.WAIT ?? "300";'),
        ("a.rs", "pub const WAIT: u64 = 300u64;"),
        ("a.go", "\tWAIT int = 0x12c"),
        ("A.java", "  private static final long WAIT = 300L;"),
        ("a.h", "#define WAIT 300"),
        ("a.py", "    WAIT: int | None = Field(default=300, gt=0)"),
        ("a.py", 'wait = int(os.getenv("WAIT", "300"))'),
        ("a.json", '  "WAIT": 300,'),
        ("a.sh", 'sleep "${WAIT:-300}"'),
        ("compose.yml", "      - WAIT=300"),
    ],
)
def test_definitions_in_many_languages(path, line):
    assert [(meaning(literal), at) for literal, at in definitions_of("WAIT", path, f"\n{line}\n")] == [("300", 2)]


@pytest.mark.parametrize(
    "spellings",
    [("60,000", "60_000", "6e4", "60 * 1000", "'60000'", "60000.0"), ("true", "True"), ("-0.5", "-5e-1"), ("a", '"a"')],
)
def test_spellings_of_one_literal_are_equal(spellings):
    assert len(set(map(meaning, spellings))) == 1


@pytest.mark.parametrize(
    ("old", "new", "written"),
    [("40,000", "60_000", "60,000"), ("2000", "4_000", "4000"), ("true", "False", "false"), ("'a'", "b", "'b'")],
)
def test_a_correction_keeps_the_notes_spelling(old, new, written):
    assert spelled_like(old, new) == written


def test_long_lines_take_linear_time(project):
    runs = ["`A_B` " * 5000, "A_B = " * 5000, "1." * 20000, "Aa 1 " * 5000, f"`A_B: {'a ' * 20000}`"]
    project.commit({"CLAUDE.md": "\n\n".join([*runs, f"```\n{'def f(a: ' * 5000}=\n{'pnpm -r ' * 5000}\n```\n"])})
    start = time.process_time()
    assert not project.check("--select code-drift")
    assert time.process_time() - start < 10


@pytest.mark.parametrize(("on_the_way", "moved"), [(8, 5), (5, 5), (8, 8)])
def test_a_constant_is_followed_into_another_file(project, on_the_way, moved):
    project.commit({"CLAUDE.md": "`MAX_SEATS = 8`\n", "app.py": "MAX_SEATS = 8\n"})
    project.commit({"app.py": f"MAX_SEATS = {on_the_way}\nrun()\n"})
    project.commit({"app.py": "run()\n", "limits.py": f"MAX_SEATS = {moved}\n"})
    project.commit({"limits.py": "ROWS = 2\nMAX_SEATS = 5\n"})
    [finding] = project.check("--select code-drift")
    assert finding["message"].startswith("`MAX_SEATS` is now `5`, not `8` (at limits.py:2, ")
