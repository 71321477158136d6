"""What is read of the code and its history, and what is left unread."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memls.drift import code_words
from memls.drift.word_index import removed_code
from memls.system.git import blob_reader
from memls.system.git.commits import read_blobs

PIECES = [b"a", b"b", b"ab", b" ", b"\n", b"\n\n", b"c" * 200, b"d\n" * 200]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=20).map(b"".join)
GLAZE = "def mix_glaze(parts):\n    return sum(parts)\n"
SIEVE = "def sieve_glaze(mesh):\n    return mesh\n"
NOTE = {"CLAUDE.md": "Call `mix_glaze`.\n"}


@given(TEXTS, TEXTS, TEXTS, TEXTS)
def test_the_removed_lines_are_whole_lines_and_none_is_missed(opening, old, new, ending):
    before, after = opening + old + ending, opening + new + ending
    had, has, removed = (set(text.split(b"\n")) - {b""} for text in (before, after, removed_code(before, after)))
    assert had - has <= removed <= had


def drift(project, options=""):
    return [finding["message"] for finding in project.check(f"--select code-drift {options}")]


@pytest.fixture
def blobs_read(monkeypatch):
    """The texts that the index takes from git."""
    texts = []

    def watched(*arguments):
        for name, content in read_blobs(*arguments):
            texts.append(content.decode())
            yield name, content

    monkeypatch.setattr(code_words, "read_blobs", watched)
    return texts


def test_no_old_version_is_read_while_the_code_has_all_that_is_cited(project, blobs_read):
    project.commit({"glaze.py": GLAZE + SIEVE} | NOTE)
    project.commit({"glaze.py": GLAZE})
    assert not drift(project)
    assert blobs_read == [GLAZE]


def test_a_new_commit_is_all_that_is_read_again(project, blobs_read):
    project.commit({"glaze.py": GLAZE + SIEVE, "kiln.py": "heat = 1\n"} | NOTE)
    project.commit({"glaze.py": SIEVE})
    assert drift(project)
    blobs_read.clear()
    project.commit({"kiln.py": "heat = 2\n"})
    assert drift(project)
    assert set(blobs_read) == {"heat = 1\n", "heat = 2\n"}


def test_what_was_read_on_another_branch_changes_no_finding(project):
    first = project.commit({"glaze.py": GLAZE + SIEVE} | NOTE)
    project.commit({"glaze.py": SIEVE})
    assert drift(project)
    project.git("checkout", "-qb", "other", first)
    assert not drift(project)
    commit = project.commit({"glaze.py": f"{SIEVE}mesh = 80\n"})
    assert drift(project) == drift(project, "--no-cache")
    assert commit in drift(project)[0]


@pytest.mark.parametrize(
    ("path", "is_own"),
    [("src/glaze.py", True), ("vendors/glaze.py", True), ("vendor/glaze.py", False), ("a/testdata/glaze.py", False)],
)
def test_a_name_that_a_library_or_a_recording_loses_is_not_the_projects(project, path, is_own):
    project.commit({path: GLAZE + SIEVE} | NOTE)
    project.commit({path: SIEVE})
    assert bool(drift(project)) == is_own


@pytest.mark.parametrize("home", [{"vendor/glaze.py": GLAZE + SIEVE}, {"glaze.py": GLAZE + "x = 1\n" * 200_000}])
def test_a_name_lives_on_in_a_library_and_in_a_file_that_has_grown_too_large(project, home):
    project.commit({"glaze.py": GLAZE, "old.py": GLAZE} | NOTE)
    project.commit({"glaze.py": SIEVE, "old.py": SIEVE} | home)
    assert not drift(project)


@pytest.mark.parametrize(("rows", "is_read"), [(10, True), (10_000, False)])
def test_the_history_of_a_large_data_file_is_not_read(project, rows, is_read):
    data = {f"row_{number}": number for number in range(rows)}
    project.commit({"kiln.json": json.dumps({"mix_glaze": "yes"} | data, indent=1).replace('"yes"', "null")} | NOTE)
    project.commit({"kiln.json": json.dumps(data, indent=1)})
    assert bool(drift(project)) == is_read


def test_a_few_blobs_come_from_one_git_which_may_end_at_any_time(project):
    project.commit({"glaze.py": GLAZE, "empty.py": "", "large.py": GLAZE * 100, "src/a b.py": SIEVE})
    root = project.root.as_posix()
    names = [f"HEAD:{path}" for path in ("large.py", "glaze.py", "gone.py", "src", "empty.py", "src/a b.py")]
    expected = [(names[1], GLAZE.encode()), (names[4], b""), (names[5], SIEVE.encode())]
    assert blob_reader.read_few(root, names, 100) == [expected[0], (names[2], None), *expected[1:]]
    for reader in blob_reader._readers.values():
        reader.end()
    assert list(read_blobs(root, names, 100, may_lack=True)) == expected
    assert list(read_blobs(root, names, 100, may_lack=True)) == expected
    blob_reader.end_reader(root)
