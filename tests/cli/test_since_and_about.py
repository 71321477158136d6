"""What a change does to memory: `check --since`, `recall --about` and the hook after an edit to code."""

import pytest

from memls.hook.protocol import respond
from support.hook import payload
from support.stores import AGENT

GLAZE = "def mix_glaze(parts):\n    return sum(parts)\n\n\ndef sieve_glaze(mesh):\n    return mesh\n"
CODE, NOTE = "src/glaze.py", "memory/release.md"


@pytest.fixture
def coded(project):
    project.write(AGENT | {CODE: GLAZE, "docs/a.txt": "x"})
    project.append(NOTE, "\nCall `mix_glaze`, then `sieve_glaze`. See [a](../docs/a.txt) and [b](gone.md).\n").commit()
    return project


def since(project, revision):
    return [(each["rule"], each["message"].partition(" (")[0]) for each in project.check(f"--since {revision}")]


def test_since_goes_by_each_name_and_counts_uncommitted_changes(coded):
    coded.swap(CODE, "mix_glaze", "blend").commit()
    assert since(coded, "HEAD") == []
    coded.swap(CODE, "sieve_glaze", "sift").write({"docs/a.txt": None})
    assert since(coded, "HEAD") == [
        ("code-drift", "The code no longer has `sieve_glaze`"),
        ("broken-link", "`../docs/a.txt` does not exist. Correct the path, or remove the link."),
    ]
    assert "`mix_glaze`" in since(coded, "HEAD~1")[0][1]


def test_since_leaves_out_what_the_other_branch_did(coded):
    coded.git("branch", "work")
    coded.swap(CODE, "mix_glaze", "blend").commit()
    coded.git("tag", "trunk")
    coded.git("checkout", "-q", "work")
    coded.swap(CODE, "return mesh", "return 1").commit()
    assert since(coded, "trunk") == []
    coded.git("merge", "-q", "trunk")
    assert since(coded, "trunk") == []


def test_since_keeps_an_old_fault_of_a_moved_note_and_reports_a_new_note(coded):
    coded.git("mv", NOTE, "memory/tags.md")
    coded.swap("memory/MEMORY.md", "release.md", "tags.md").write({"memory/new.md": coded.read("memory/database.md")})
    assert {each["path"] for each in coded.check("--since HEAD --select broken-link,index-missing-entry")} == {
        "memory/new.md"
    }


@pytest.mark.parametrize("revision", ["nowhere", "--output=x"])
def test_since_refuses_an_unknown_revision(coded, revision):
    result = coded.run(["check", f"--since={revision}"])
    assert (result.status, "knows no revision" in result.err) == (2, True)


def test_about_ranks_a_cited_path_above_a_cited_name(coded):
    coded.append("memory/database.md", "\nWeights matter. They are in `src/glaze.py`.\n")
    hits = coded.run(f"recall --about {CODE} --format json").json
    assert [hit["path"].rpartition("/")[2] for hit in hits] == ["database.md", "release.md"]
    assert hits[0]["excerpt"].startswith("They are in")
    assert coded.run("recall --about src/other.py --format json").json == []


def after_edit(project, old, new):
    project.swap(CODE, old, new)
    answer = respond(payload(project, CODE, "PostToolUse", old_string=old, new_string=new))
    return (answer or {}).get("additionalContext", "")


def test_the_hook_names_the_notes_that_cite_what_an_edit_removed(coded):
    assert after_edit(coded, "sum(parts)", "max(parts)") == ""
    report = after_edit(coded, "def mix_glaze", "def blend")
    assert f"- {NOTE}:" in report and "`mix_glaze`" in report and "sieve" not in report


def test_the_hook_is_silent_on_a_name_that_moved(coded):
    coded.write({"src/new.py": "def mix_glaze(): ...\n"})
    assert after_edit(coded, "def mix_glaze", "def blend") == ""


def test_the_hook_compares_a_whole_file_with_its_last_commit(coded):
    coded.write({CODE: ""})
    assert "`sieve_glaze`" in respond(payload(coded, CODE, "PostToolUse", content=""))["additionalContext"]
