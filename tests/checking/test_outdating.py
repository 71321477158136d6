"""Whatever decides a finding also outdates the cache."""

import os
import shutil
import subprocess
import sys
import time
from datetime import date, timedelta
from pathlib import Path

import pytest

import memls
from memls.engine.workspace.workspace import Workspace, WorkspaceOptions
from memls.hook.protocol import respond
from memls.system.folders import is_recent, signature
from support.lsp import Editor
from support.mcp import serving
from support.project import TODAY, Project
from support.stores import CONCEPT, SCOPE, WIKI, concept

SIGNUP = "memory/web/signup.md"
MORE = {f"memory/web/{name}.md": concept(name, "It is there.") for name in ("login", "search")}
SHOP = CONCEPT | MORE | {"memory/INDEX.md": CONCEPT["memory/INDEX.md"] + "- [a](web/login.md)\n- [b](web/search.md)\n"}
"""Large enough to be cached."""

LATER = date.today() + timedelta(2)
"""The server and the hook go by the real date, and a cache from the future is not used."""


class Settling(Project):
    """memls reads a file again if it was only just written, which would hide a stale cache."""

    def write(self, files):
        super().write(files)
        while any((known := signature(str(self.root / name))) and is_recent(known) for name in files):
            time.sleep(0.01)
        return self


@pytest.fixture
def project(project):
    return Settling(project.root)


def cache_files(home):
    return list((home / ".cache").rglob("check-*"))


def test_a_change_to_memls_itself_outdates_the_cache(project, home, tmp_path):
    copy = shutil.copytree(Path(memls.__file__).parent, tmp_path / "code/memls")

    def report():
        environment = os.environ | {"PYTHONPATH": str(copy.parent)}
        return subprocess.run([sys.executable, "-m", "memls", "check"], env=environment, capture_output=True).stdout

    project.write(SHOP).append(SIGNUP, "[x](gone.md)\n")
    assert b"does not exist" in report() and cache_files(home)
    project.swap(copy / "rules/broken_link.py", "does not exist", "is nowhere to be found")
    assert b"is nowhere to be found" in report()


def test_a_change_of_level_outdates_the_cache(project):
    assert project.write(SHOP).append(SIGNUP, "[x](gone.md)\n").faults() == [f"broken-link {SIGNUP}:10"]
    assert project.write({".memls.toml": '[rules]\nbroken-link = "off"\n'}).faults() == []


def test_accepting_a_finding_outdates_the_cache(project):
    project.write(SHOP | {".memls.toml": ""}).append(SIGNUP, "[x](gone.md)\n")
    (finding,) = project.check()
    accept = f'[[accept]]\nrule = "broken-link"\npath = "{SIGNUP}"\ndigest = "{finding["digest"]}"\n'
    assert project.write({".memls.toml": accept}).check() == []


def test_the_cache_follows_the_date_in_both_directions(project):
    project.write(SHOP)
    counts = [len(project.check(f"--select stale --today {day}")) for day in ("2026-12-25", "2027-12-25", "2026-12-25")]
    assert counts == [0, 4, 0]


def test_a_commit_outdates_what_git_said(project):
    project.write(SHOP | {"memory/web/porcelain.md": ""}).git("add", "memory/web/porcelain.md")
    project.write({"memory/web/porcelain.md": None}).append(SIGNUP, "[[porcelain]]\n")
    assert project.faults() == []
    project.git("commit", "-qm", "one")
    assert project.faults() == [f"dangling-wikilink {SIGNUP}:10"]


def test_a_change_to_gits_own_ignore_file_outdates_the_cache(project):
    assert project.write(SHOP).append(SIGNUP, "[x](scratch/a.md)\n").faults() == [f"broken-link {SIGNUP}:10"]
    assert project.write({".git/info/exclude": "scratch/\n"}).faults() == []


def test_staging_a_private_store_is_seen_at_once(project):
    project.write({f".agent/{name}": text for name, text in SCOPE.items()})
    project.write({".gitignore": ".agent/\n", ".agent/memory/garden/archive/old.md": "Old.\n"})
    assert project.faults() == []
    project.git("add", "--force", ".agent")
    assert project.faults() == ["private-store-tracked .agent/memory/garden/INDEX.md:1"]


def test_a_change_to_a_linked_file_outside_the_store_outdates_the_cache(project):
    assert project.write(SHOP | {"guide.md": "# Forms\n"}).append(SIGNUP, "[x](/guide.md#forms)\n").faults() == []
    assert project.write({"guide.md": "# Other things\n"}).faults() == [f"broken-anchor {SIGNUP}:10"]


def test_a_new_title_clears_a_missing_page_in_another_file(project):
    project.write(WIKI | {".memls.toml": '[rules]\nmissing-page = "info"\n', "llmmem/mem/net/z.md": "# Queues\n"})
    project.write({f"llmmem/mem/net/{name}.md": "It follows Little Law closely.\n" for name in "abc"})
    assert project.infos("missing-page") == ["llmmem/mem/net/a.md:1"]
    assert project.write({"llmmem/mem/net/z.md": "# Little law\n"}).infos("missing-page") == []


def test_unsaved_text_stays_out_of_the_cache(project, home):
    with Editor(home, project.write(SHOP).append(SIGNUP, "[x](gone.md)\n").root) as editor:
        editor.expect(f"broken-link {SIGNUP}")
        editor.open(SIGNUP)
        editor.replace(SIGNUP, "gone.md", "login.md")
        editor.expect()
    assert cache_files(home) and project.faults(f"--today {LATER}") == [f"broken-link {SIGNUP}:10"]


def test_a_store_keeps_four_caches_that_only_the_user_can_read(project, home):
    project.write(SHOP)
    for rule in ("stale", "secret", "filler", "orphan", "duplicate", "broken-link"):
        project.check(f"--select {rule}")
    assert len(cache_files(home)) == 4
    assert os.name != "posix" or cache_files(home)[0].parent.stat().st_mode & 0o077 == 0


def test_a_secret_in_a_heading_that_is_linked_stays_out_of_the_cache(project, home):
    value = "Vb7q" + "Lm2Zx9Kt"
    project.write(SHOP).append(SIGNUP, f"\n## Steps\n\n## password: {value}\n")
    assert project.append("memory/mail/relay.md", "[x](../web/signup.md#steps)\n").faults() == [f"secret {SIGNUP}:13"]
    assert [value.lower().encode() in path.read_bytes().lower() for path in cache_files(home)] == [False]


def test_a_secret_with_separators_stays_out_of_the_cache_in_a_wikilink_too(project, home):
    value = "Vb7q-" + "Lm2Z_x9Kt"
    project.write(SHOP).append(SIGNUP, f"\npassword: {value}\n\n[[{value}]]\n").check()
    assert [b"x9kt" in path.read_bytes().lower() for path in cache_files(home)] == [False]


def test_a_file_with_a_secret_is_the_only_one_that_a_warm_run_reads(project):
    text = concept("Signup", "password: " + "Vb7q" + "Lm2Zx9Kt")
    project.write(SHOP | {SIGNUP: text}).check()
    (checker,) = Workspace([project.root.as_posix()], WorkspaceOptions(date.fromisoformat(TODAY))).checkers.values()
    assert "secret" in [finding.rule for finding in checker.all_findings(store_wide=True)]
    assert [entry.stem for entry in checker.store.loaded_entries()] == ["signup"]


def test_a_note_becomes_an_orphan_when_a_file_with_a_secret_drops_its_link(project):
    text = concept("Signup", "password: " + "Vb7q" + "Lm2Zx9Kt")
    project.write(SHOP | {SIGNUP: text + "\nSee [login](login.md).\n"})
    assert "memory/web/login.md" not in [each["path"] for each in project.check("--select orphan")]
    assert "memory/web/login.md" in [each["path"] for each in project.write({SIGNUP: text}).check("--select orphan")]


def test_a_store_that_is_declared_inside_another_takes_its_files_along(project):
    project.write(SHOP | {".memls.toml": "", "memory/drafts/idea.md": concept("Idea", "Pigeons.")})
    assert "index-missing-entry" in [finding["rule"] for finding in project.check()]
    project.write({".memls.toml": '[[store]]\npath = "memory/drafts"\nlayout = "plain"\n'})
    assert "index-missing-entry" not in [finding["rule"] for finding in project.check()]
    assert project.faults() == []


def test_the_rules_that_a_briefing_leaves_out_still_run_later(project, home):
    project.write(WIKI | {".memls.toml": '[rules]\nduplicate = "off"\ncontradiction = "off"\n'})
    respond({"hook_event_name": "SessionStart", "cwd": str(project.root)})
    assert cache_files(home)
    found = project.check(f"--today {LATER}")
    assert [finding["path"] for finding in found if finding["rule"] == "orphan"] == ["llmmem/mem/net/deadlines.md"]


async def test_a_server_that_started_from_the_cache_follows_links_that_came_later(project):
    async with serving(project.write(SHOP)) as call:
        await call("check")
    async with serving(project) as call:
        for name, text in ((SIGNUP, "\n## Steps\n"), ("memory/mail/relay.md", "[x](../web/signup.md#steps)\n")):
            assert (await call("check"))["total"] == 0
            project.append(name, text)
        assert (await call("check"))["total"] == 0
        project.swap(SIGNUP, "## Steps", "## Other things")
        assert [finding["rule"] for finding in (await call("check"))["findings"]] == ["broken-anchor"]


async def test_a_server_that_started_from_the_cache_sees_a_linked_folder_arrive(project):
    async with serving(project.write(SHOP).append(SIGNUP, "[x](/src/forms/signup.py)\n")) as call:
        await call("check")
    async with serving(project) as call:
        assert (await call("check"))["total"] == 1
        project.write({"src/forms/signup.py": ""})
        assert (await call("check"))["total"] == 0
