"""The tasks of the common runners."""

import pytest

from memls.drift.runners import removed_tasks
from memls.hook.protocol import respond
from support.drift import corrected, drift_after
from support.hook import payload

SCRIPTS = '{"scripts": {"NAME": "kiln --hot"}}'


@pytest.mark.parametrize(
    ("call", "path", "text"),
    [
        ("npm run", "package.json", SCRIPTS),
        ("pnpm --filter web", "web/package.json", SCRIPTS),
        ("bun", "package.json", "\ufeff" + SCRIPTS),
        ("make -C web", "web/Makefile", "NAME: clay\r\n\tkiln\r\n"),
        ("just", "justfile", "heat := '3'\n\n@NAME hours='2':\n  kiln\n"),
        ("task", "Taskfile.yml", "tasks:\n  NAME:\n    cmds: [kiln]\n"),
        ("mise run", "mise.toml", '[tasks.NAME]\nrun = "kiln"\n'),
        ("deno task", "deno.jsonc", '// Pots\n{"tasks": {"NAME": "kiln"}}'),
        ("composer", "composer.json", SCRIPTS),
        ("uv run poe", "pyproject.toml", '[tool.poe.tasks]\nNAME = "kiln"\n'),
        ("pdm run", "pyproject.toml", '[tool.pdm.scripts]\nNAME = "kiln"\n'),
        ("hatch run", "pyproject.toml", '[tool.hatch.envs.default.scripts]\nNAME = "kiln"\n'),
        ("cargo", ".cargo/config.toml", '[alias]\nNAME = "run -p kiln"\n'),
        ("cargo run --release --bin", "Cargo.toml", '[[bin]]\nname = "NAME"\npath = "kiln.rs"\n'),
    ],
)
def test_a_renamed_task_is_reported_and_corrected(project, call, path, text):
    before, after = ({path: text.replace("NAME", name)} for name in ("fire", "bake"))
    [message] = drift_after(project, f"Run `{call} fire` first.", before, after)
    assert f" fire` (replaced by `bake` at {path}:" in message
    assert corrected(project) == f"Run `{call} bake` first."


def test_a_task_that_does_something_else_is_not_offered(project):
    before, after = {"Makefile": "fire:\n\tkiln\n"}, {"Makefile": "wash:\n\ttap\n"}
    [message] = drift_after(project, "```sh\nmake fire\n```", before, after)
    assert message.startswith("The code no longer has `make fire` (removed in ")


def test_a_rake_task_goes_by_its_namespace(project):
    rakefile = "namespace :{} do\n  task fire: :environment do\n  end\nend\ntask :wash\n"
    before, after = ({"lib/a.rake": rakefile.format(name)} for name in ("kiln", "oven"))
    assert len(drift_after(project, "`bin/rails kiln:fire` and `rake wash`", before, after)) == 1


@pytest.mark.parametrize(
    ("call", "path", "text", "after"),
    [
        ("npm run fire", "package.json", SCRIPTS, {"web/package.json": SCRIPTS.replace("NAME", "fire")}),
        ("npm run fire", "package.json", SCRIPTS, {"package.json": "<<<<<<< ours"}),
        ("npm run fire:*", "package.json", SCRIPTS, {}),
        ("npm run other", "package.json", SCRIPTS, {}),
        ("pnpm fire", "package.json", SCRIPTS, {"package.json": '{"devDependencies": {"fire": "1"}}'}),
        ("make fire.pots", "Makefile", "NAME.pots:\n", {"Makefile": "fire.%:\n"}),
        ("mise run fire", "mise.toml", "tasks.NAME = 'kiln'", {".mise/tasks/fire": "kiln\n"}),
        ("task a:fire", "Taskfile.yml", "tasks: {'a:NAME': k}", {"a/Taskfile.yml": "tasks: {fire: k}"}),
    ],
)
def test_a_task_that_may_still_run_or_never_did_is_no_drift(project, call, path, text, after):
    assert not drift_after(project, f"`{call}`", {path: text.replace("NAME", "fire")}, {path: None} | after)


@pytest.mark.parametrize(("call", "path"), [("run --bin", "src/bin/fire.rs"), ("test --test", "tests/fire.rs")])
def test_a_cargo_target_that_was_a_file(project, call, path):
    before = {"Cargo.toml": '[package]\nname = "pots"\n', path: "fn main() {}\n"}
    assert len(drift_after(project, f"`cargo {call} fire`", before, {path: None})) == 1


def test_a_file_that_an_edit_left_unreadable_has_lost_no_task():
    assert removed_tasks("/a/package.json", SCRIPTS, "{}") == {"npm run NAME"}
    assert not removed_tasks("/a/package.json", SCRIPTS, "{")


@pytest.mark.parametrize(
    ("call", "path", "text"), [("npm run fire", "package.json", SCRIPTS), ("just fire", "justfile", "NAME:\n  kiln\n")]
)
def test_an_agent_that_removes_a_task_is_told_which_notes_cite_it(project, call, path, text):
    project.commit({"CLAUDE.md": f"Run `{call}`.\n", path: text.replace("NAME", "fire")})
    project.swap(path, "fire", "bake")
    answer = respond(payload(project, path, "PostToolUse", old_string="fire", new_string="bake"))
    assert f"CLAUDE.md:1 cites `{call}`" in answer["additionalContext"]


def test_a_task_goes_with_the_package_that_had_it(project):
    before = {"package.json": "{}", "web/package.json": SCRIPTS}
    assert len(drift_after(project, "`npm run NAME`", before, {"web/package.json": None})) == 1
