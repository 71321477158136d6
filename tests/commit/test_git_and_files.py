"""Git's state, permissions and links are the user's."""

import os
import subprocess
import sys

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from memls.config.toml_file import read_config
from support.lsp import Editor, capabilities
from support.mcp import serving
from support.stores import AGENT, LOOSE_WIKI, WIKI, note

REMEMBER = "remember 'Glazes are sieved twice.'"
RELEASE = "memory/release.md"


@pytest.fixture
def own(project):
    """A store that is its own repository, with two branches that conflict."""
    project.write({name.removeprefix("memory/"): text for name, text in AGENT.items()})
    project.git("checkout", "-qb", "trunk")
    project.git("add", "-A")
    project.git("commit", "-qm", "one")
    project.git("branch", "side")
    for branch in ("side", "trunk"):
        project.git("checkout", "-q", branch)
        project.append("release.md", f"On {branch}.\n").git("commit", "-qam", branch)
    return project


def state(project):
    return project.git("log", "--all", "--format=%H", "HEAD"), project.git("ls-files", "--stage")


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("merge side", "a merge is under way"),
        ("rebase side", "a rebase is under way"),
        ("cherry-pick side", "a cherry-pick is under way"),
        ("revert --no-commit HEAD", "a revert is under way"),
        ("bisect start", "a bisect is under way"),
        ("checkout --detach", "on a detached head"),
    ],
)
def test_nothing_is_committed_or_staged_in_the_middle_of_git_work(own, command, reason):
    subprocess.run(
        ["git", "-c", "user.name=T", "-c", "user.email=t@example.com", *command.split()], capture_output=True
    )
    before = state(own)
    assert reason in own.do(REMEMBER).out
    assert state(own) == before and "sieved" in own.read("MEMORY.md")


def test_a_detached_submodule_gets_no_commit(own, tmp_path, monkeypatch):
    (tmp_path / "outer").mkdir()
    own.git("init", "-q", folder="../outer")
    own.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(own.root), "memory", folder="../outer")
    own.git("checkout", "-q", "--detach", folder="../outer/memory")
    monkeypatch.chdir(tmp_path / "outer")
    assert "detached head" in own.do(REMEMBER).out
    assert own.git("log", "-1", "--format=%s", folder="../outer/memory") == "trunk\n"


def test_a_staged_version_survives(own):
    own.append("database.md", "Staged.\n").git("add", "database.md")
    assert "staged changes there: database.md" in own.swap("database.md", "Staged", "Later").do("archive database").out
    assert own.git("show", ":database.md").endswith("Staged.\n")
    assert "database.md" not in own.git("show", "HEAD:MEMORY.md")


@pytest.mark.skipif(os.name != "posix", reason="needs a shell")
@pytest.mark.parametrize("line", [REMEMBER, "consolidate --prune"])
def test_a_repositorys_filter_never_runs(own, line):
    own.do("supersede release")
    own.git("config", "filter.a=b.clean", "touch ran; cat")
    own.write({".git/info/attributes": "* filter=a=b\n"}).append("release.md", "More.\n")
    own.do(line)
    assert not (own.root / "ran").exists()


@pytest.mark.skipif(os.name != "posix", reason="needs modes")
def test_a_pre_commit_hook_is_not_bypassed(own):
    (own.write({".git/hooks/pre-commit": "#!/bin/sh\nexit 1\n"}).root / ".git/hooks/pre-commit").chmod(0o755)
    before = state(own)
    assert "has a pre-commit hook" in own.do(REMEMBER).out and state(own) == before


@pytest.mark.skipif(os.name != "posix", reason="needs modes")
@pytest.mark.parametrize(
    ("line", "copy"),
    [
        ("supersede release", "memory/release-2.md"),
        (f"promote {RELEASE} --to wide/memory", "wide/memory/tags-are-cut-on-mondays.md"),
        (f"ingest {RELEASE} --store llmmem --topic ops", "llmmem/raw/ops/release.md"),
    ],
)
def test_a_copy_keeps_the_permissions_of_its_original(project, line, copy):
    (project.write(AGENT | WIKI | {"wide/memory/MEMORY.md": "# Memory\n"}).root / RELEASE).chmod(0o600)
    project.do(line)
    assert (project.root / copy).stat().st_mode & 0o777 == 0o600


def test_a_fix_with_nothing_to_fix_recovers_an_interrupted_write(project):
    killed = "import os, sys; from memls.frontends.cli.main import run; from memls.commit.actions import FileAction\n"
    killed += "FileAction.perform = lambda *_: os._exit(9)\nrun(sys.argv[1:])"
    before = project.write(AGENT).snapshot()
    subprocess.run([sys.executable, "-c", killed, "remember", "Glazes are sieved twice.", "--yes"])
    assert project.snapshot() != before
    assert "Rolled back" in project.run("check --fix").err and project.snapshot() == before


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("docs/guide.md", "See [it](../memory/{}.md#backups).\n"),
        (".github/notes.md", "See [it](/memory/{}.md).\n"),
        ("memory/a.md", 'See <a href="{}.md">it</a>.\n'),
        ("memory/a.md", "<div>\n<a class=x href='./{}.md'>it</a>\n</div>\n"),
        ("memory/a.md", "A dump.[^1]\n\n[^1]: It is slow.\n\n    See [it]({}.md).\n"),
        ("memory/a.md", '---\nrelated: "[It]({}.md)"\n---\n'),
        ("memory/a.md", "---\nrelated:\n  - {}.md\n---\n"),
    ],
)
def test_a_move_repairs_a_link_wherever_it_stands(project, name, text):
    project.write(AGENT | {name: text.format("database")}).do("move memory/database.md memory/db.md")
    assert project.read(name) == text.format("db")
    project.do("undo")
    assert project.read(name) == text.format("database")


def test_a_move_repairs_an_image_tag(project):
    project.write(AGENT | {"memory/a.png": ""}).append(RELEASE, '<img src="a.png" width=9>\n')
    project.do("move memory/a.png memory/pics/b.png")
    assert project.read(RELEASE).endswith('<img src="pics/b.png" width=9>\n')


def test_a_move_repairs_links_that_name_a_dendron_vault(project):
    config = "workspace:\n  vaults:\n    - fsPath: one\n    - {fsPath: two, name: second}\n"
    link = "[[dendron://second/{}]]\n"
    files = {"dendron.yml": config, "one/root.md": link.format("kiln"), "two/root.md": link.format("kiln")}
    project.write(files | {"two/kiln.md": "Hot.\n"}).do("move two/kiln.md two/oven.md")
    assert project.read("one/root.md") == project.read("two/root.md") == link.format("oven")


def test_a_move_repoints_a_wikilink_that_would_only_still_work_by_title(project):
    project.write(LOOSE_WIKI).do("move wiki/concepts/backoff.md wiki/concepts/waiting.md")
    assert "[[waiting]]" in project.read("wiki/concepts/deadlines.md")


def test_a_move_names_what_it_cannot_repair(project):
    project.write(LOOSE_WIKI | {"wiki/odd.md": b"\xff"}).append("raw/retries.md", "[b](../wiki/concepts/backoff.md)\n")
    said = project.do("move wiki/concepts/backoff.md wiki/backoff.md").out
    assert "still stands at raw/retries.md:6" in said and "wiki/odd.md were not repaired" in said


def test_a_new_note_does_not_take_over_a_link(project):
    project.write(AGENT | {"memory/kiln/setup.md": note("kiln-setup", "Level it")}).append(RELEASE, "[[setup]]\n")
    assert "is respelled" in project.do("remember 'The wheel is bolted down.' --title Setup").out
    assert project.read(RELEASE).endswith("[[kiln/setup]]\n")


def test_the_preview_of_a_supersede_lets_the_user_keep_a_link(project):
    project.write(AGENT).append(RELEASE, "\n[The database note](database.md) once said Oracle.\n")
    items = project.run("supersede database --dry-run --format json").json["result"]["items"]
    assert [item["id"] for item in items] == ["link:release.md:7", "link:release.md:9"]
    project.do("supersede database --skip link:release.md:9")
    assert "(database-2.md) first" in project.read(RELEASE) and "(database.md) once said" in project.read(RELEASE)


@pytest.mark.parametrize("line", [["remember", "Red.", "--title", "\x1b[31mRed\x1b alert"], ["ingest", "in.md"]])
def test_a_control_character_in_a_title_is_dropped(project, line):
    project.write(AGENT | {"in.md": "# \x1b[31mRed\x1b alert\n\nThe kiln is hot.\n"})
    path = project.do([*line, "--format", "json"]).json["focus"]
    assert path.endswith("/red-alert.md") and "\x1b" not in project.read(path) + project.read("memory/MEMORY.md")


@pytest.mark.parametrize(
    ("written", "words"),
    [(r"C:\Tools\llm.exe -m a", (r"C:\Tools\llm.exe", "-m", "a")), (r"my\ llm -p", ("my llm", "-p"))],
)
def test_a_writers_windows_path_keeps_its_backslashes(written, words):
    assert read_config("/config.toml", f"writer = '{written}'", is_users_own=True).writer == words


async def test_an_unknown_mcp_argument_is_refused(project):
    before = project.write(AGENT).snapshot()
    async with serving(project) as call:
        assert "takes no `dryRun`" in await call.refusal("remember", text="Glazes are sieved.", dryRun=True)
    assert project.snapshot() == before


def test_an_ingest_from_an_empty_subfolder_says_where_the_store_goes_and_can_be_undone(project, home):
    (project.root / "empty").mkdir()
    with Editor(home, project.root / "empty") as editor:
        preview = editor.do("ingest", text="Kilns are hot.", dryRun=True)
        assert f"This starts a wiki store in {project.root}/llmmem." in preview["notes"]
        editor.do("apply", token=preview["token"])
        editor.do("undo")
    assert project.snapshot() == {}


def test_a_client_that_cannot_take_a_file_rename_gets_no_half_of_one(project, home):
    abilities = capabilities()
    abilities.workspace.workspace_edit = types.WorkspaceEditClientCapabilities(resource_operations=["rename"])
    with Editor(home, project.write(AGENT).root, abilities=abilities) as editor:
        editor.open(RELEASE)
        rename = types.RenameParams(editor.document(RELEASE), editor.find(RELEASE, "database.md").start, "db")
        with pytest.raises(JsonRpcException, match="cannot rename files"):
            editor.request(types.TEXT_DOCUMENT_RENAME, rename)
