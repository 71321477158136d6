"""Environment variables, against the code that reads them and the files that set them."""

import pytest

from support.drift import corrected, drift_after

READER = {"app.py": 'dock = os.environ["FERRY_DOCK"]\n'}
SITE = "[vars]\nSITE_URL = 'https://ferry.{}'\n"


@pytest.mark.parametrize(
    "note",
    [
        "Set FERRY_DOCK first.",
        "FERRY_DOCKを設定する。",
        "| Variable | Use |\n| - | - |\n| FERRY_DOCK | The pier |",
        'Run `cd "$FERRY_DOCK"`.',
        "```dotenv\nFERRY_DOCK=https://dock.example/a\n```",
        "```sh\nls ${FERRY_DOCK}/boats\n```",
        "Set `FERRY_DOCK`.",
    ],
)
def test_a_variable_that_the_code_no_longer_reads_is_reported_once(project, note):
    [message] = drift_after(project, note, READER, {"app.py": "dock = 1\n"})
    assert message.startswith("The code no longer has `FERRY_DOCK`")


@pytest.mark.parametrize("note", ["Read FERRY_DOCK.md first.", "Set FERRY_DOCK_* first.", "Set FERRY_PIER first."])
def test_a_file_a_family_and_a_stranger_are_not_that_variable(project, note):
    assert not drift_after(project, note, READER, {"app.py": "dock = 1\n"})


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("wrangler.toml", SITE),
        (".env.example", "SITE_URL=https://ferry.{}\r\n"),
        ("app.js", 'const site = process.env.SITE_URL || "https://ferry.{}";\n'),
    ],
)
def test_a_value_that_the_configuration_has_changed(project, path, text):
    note = "```\nexport SITE_URL=https://ferry.{}\n```"
    assert len(drift_after(project, note.format("dev"), {path: text.format("dev")}, {path: text.format("com")})) == 1
    assert corrected(project) == note.format("com")


def test_a_value_before_a_command_is_an_example(project):
    note = "```\nSITE_URL=https://ferry.dev npm start\n```"
    assert not drift_after(project, note, {"a.toml": SITE.format("dev")}, {"a.toml": SITE.format("com")})


def test_a_local_dotenv_file_is_not_read(project):
    assert drift_after(
        project, "`SITE_URL=https://ferry.dev`", {"a.toml": SITE.format("dev")}, {"a.toml": SITE.format("com")}
    )
    project.write({".env": "SITE_URL=https://ferry.dev\n"})
    assert project.check("--select code-drift")


@pytest.mark.parametrize(("name", "count"), [("DB_PASSWORD", 0), ("DOOR_PIN", 0), ("API_KEY", 0), ("MAX_TOKENS", 1)])
def test_what_may_be_a_secret_is_never_compared(project, name, count):
    before, after = ({".env.example": f"{name}={value}\n"} for value in (12, 34))
    assert len(drift_after(project, f"```\n{name}=12\n```", before, after)) == count


@pytest.mark.parametrize(
    "code", [{"Dockerfile": "ENV FERRY_DOCK=3\n"}, {"examples/app.py": 'os.environ["FERRY_DOCK"]\n'}]
)
def test_a_variable_that_only_another_program_read_is_not_the_projects(project, code):
    assert not drift_after(project, "Set FERRY_DOCK first.", code, dict.fromkeys(code))
