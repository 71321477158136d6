"""What a note cites, and the repository never had."""

import pytest

CODE = {"src/pages/index.astro": "<h1>Ferry</h1>\n", "src/app.py": "port = 1\n", ".gitignore": "local.py\ncache/\n"}


def unknown(project, text, code=CODE):
    project.commit(code | {"CLAUDE.md": f"{text}\n"})
    return [finding["message"].split("`")[1] for finding in project.check("--select dead-evidence")]


@pytest.mark.parametrize("path", ["src/pages/booking/form.astro", "src/pages/booking"])
def test_a_source_path_under_a_folder_that_exists(project, path):
    assert unknown(project, f"The form is in `{path}`.") == [path]


def test_a_row_of_a_tree(project):
    assert unknown(project, "```\nferry/\n└── src/\n    ├── app.py\n    └── kiosk.py\n```") == ["src/kiosk.py"]


@pytest.mark.parametrize(
    "text",
    [
        "See `lib/form.py`.",
        "See `src/local.py`.",
        "See `src/pages/cache`.",
        "See `src/report.csv`.",
        "See `src/pages/booking/form`.",
        "Run `src/test_foo.py`.",
        "We will add `src/form.py`.",
        "The shop has `src/cart.py`, `src/till.py` and `src/app.py`.",
    ],
)
def test_what_may_well_be_elsewhere_or_to_come_is_left(project, text):
    assert unknown(project, text) == []


def test_what_the_repository_once_had_is_for_code_drift(project):
    project.commit({"src/form.py": "fields = 1\n"})
    assert unknown(project, "See `src/form.py`.", CODE | {"src/form.py": None}) == []


JOBS = {f"jobs/{name}_job.rb": f"class {name.title()}Job\nend\n" for name in ("sync", "import", "mail")}


def test_a_type_that_is_named_like_a_family_of_files(project):
    project.commit(JOBS | {"CLAUDE.md": "Accounts are read by `SyncAccountsJob`.\n"})
    (finding,) = project.check("--select dead-evidence")
    assert finding["message"].startswith("`SyncAccountsJob` is not in the code, which has `jobs/sync_job.rb`")


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("ActiveJob", JOBS),
        ("SyncAccountsJob", JOBS | {"jobs/all.rb": "SyncAccountsJob.run\n"}),
        ("SyncAccountsJob", {"jobs/sync_job.rb": "class SyncJob\nend\n"}),
        ("MailJob", JOBS | {"jobs/mail_job.rb": None, "jobs/daily_mail_job.rb": "class DailyMailJob\nend\n"}),
    ],
    ids=["a library's", "in use", "no family", "a family's ending"],
)
def test_any_other_type_is_left(project, name, code):
    assert unknown(project, f"See `{name}`.", {path: text for path, text in code.items() if text}) == []


@pytest.mark.parametrize(("name", "is_slip"), [("task.md", True), ("Tasks.md", True), ("plan.md", False)])
def test_a_document_counts_only_as_a_slip_for_its_neighbour(project, name, is_slip):
    assert bool(unknown(project, f"Read `docs/{name}`.", CODE | {"docs/tasks.md": "Sail.\n"})) == is_slip


@pytest.mark.parametrize(
    ("names", "found"),
    [
        ("book_seat get_seats free_seat", ["get_seats"]),
        ("book_seat get_seats", []),
        ("book_seat get_seats drop_seats", []),
    ],
)
def test_a_name_in_a_list_of_the_codes_own(project, names, found):
    code = {"src/seats.py": "def book_seat(): ...\ndef free_seat(): ...\ndef list_seats(): ...\n"}
    assert unknown(project, "\n".join(f"- `{name}`: does so" for name in names.split()), code) == found


@pytest.mark.parametrize(
    ("call", "files", "is_unknown"),
    [
        ("npm run sail", {"package.json": '{"scripts": {"dock": "x"}}'}, True),
        ("npm run dock", {"package.json": '{"scripts": {"dock": "x"}}'}, False),
        ("yarn sail", {"package.json": '{"scripts": {"dock": "x"}}'}, False),
        ("npm run sail", {}, False),
        ("make sail", {"Makefile": "dock:\n"}, True),
        ("make sail", {"Makefile": "include other.inc\ndock:\n"}, False),
    ],
)
def test_a_task_that_no_runner_has_declared(project, call, files, is_unknown):
    assert unknown(project, f"Run `{call}`.", CODE | files) == ([call] if is_unknown else [])


def test_a_path_under_a_folder_that_is_lost(project):
    project.commit({"tools/mix.py": "parts = 1\n"})
    assert unknown(project, "See `tools/sieve.py`.", CODE | {"tools/mix.py": None}) == ["tools/sieve.py"]
