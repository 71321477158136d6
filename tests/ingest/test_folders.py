"""Which files of a folder are ingested, and which files count as one source."""

import pytest

from support.stores import LOOSE_WIKI, WIKI

BREADS = ("rye", "oat", "spelt")
GUIDE = {"docs/guide.md": "# Guide\n\nKnead the dough for ten minutes.\n"}
PRIVATE = "# Rent\n\nThe landlord wants a walrus each month.\n"


def readmes(folder):
    return {folder / bread / "docs/README.md": f"# Method\n\nThis loaf is made of {bread} flour.\n" for bread in BREADS}


def has_copy(project):
    return any(b"walrus" in text for name, text in project.snapshot().items() if name.startswith("llmmem/"))


@pytest.mark.parametrize("wiki", [WIKI, LOOSE_WIKI])
@pytest.mark.parametrize("place", ["project", "home"])
def test_files_of_one_name_are_separate_sources(project, home, wiki, place):
    folder = {"project": project.root, "home": home}[place] / "breads"
    result = project.write(wiki | readmes(folder)).do(f"ingest {folder} --format json").json["result"]
    assert len({source["article"] for source in result["sources"]} - {None}) == 3
    assert "flagged" not in result
    assert project.faults() == []


def test_the_working_folder_does_not_make_two_files_one(project, monkeypatch):
    project.write(WIKI | readmes(project.root))
    for file in readmes(project.root):
        monkeypatch.chdir(file.parent)
        assert "new version" not in project.do(f"ingest README.md --store {project.root}/llmmem").out


@pytest.mark.parametrize("place", ["project", "home"])
def test_a_changed_file_is_a_new_version_from_any_working_folder(project, home, monkeypatch, place):
    file = {"project": project.root, "home": home}[place] / "cellar/rent.md"
    project.write(WIKI | {file: PRIVATE}).do(f"ingest {file}")
    monkeypatch.chdir(file.parent)
    said = project.swap(file, "month", "week").do(f"ingest rent.md --store {project.root}/llmmem").out
    assert "new version" in said


def test_the_store_does_not_tell_where_an_outside_file_lies(project, home):
    project.write(WIKI | {home / "cellar/rent.md": PRIVATE}).do(f"ingest {home}/cellar")
    assert has_copy(project)
    assert not any(b"cellar" in text for text in project.snapshot().values())


@pytest.mark.parametrize(
    "rules", [{".gitignore": "own/\n"}, {"docs/own/.gitignore": "*\r\n"}, {".git/info/exclude": "rent.md\n"}]
)
def test_what_git_ignores_is_passed_over_and_named(project, rules):
    said = project.write(WIKI | GUIDE | rules | {"docs/own/rent.md": PRIVATE}).do("ingest docs").out
    assert "Passed over 1 file that git ignores: docs/own/rent.md" in said
    assert not has_copy(project)


def test_the_rules_of_a_repository_outside_count_too(project, home):
    files = GUIDE | {"docs/rent.md": PRIVATE, ".gitignore": "rent.md\n"}
    project.write(WIKI | {home / "other" / name: text for name, text in files.items()})
    project.git("init", "-q", folder=home / "other")
    assert "git ignores" in project.do(f"ingest {home}/other/docs").out
    assert not has_copy(project)


def test_a_folder_with_only_ignored_documents_is_refused(project):
    project.write(WIKI | {"docs/own/rent.md": PRIVATE, ".gitignore": "own/\n"})
    assert "git ignores all the documents in docs" in project.refused("ingest docs")


def test_an_ignored_folder_that_the_user_names_is_ingested_with_a_note(project):
    said = project.write(WIKI | {"own/rent.md": PRIVATE, ".gitignore": "own/\n"}).do("ingest own").out
    assert "git ignores own." in said
    assert has_copy(project)


@pytest.mark.parametrize("target", ["cellar", "cellar/rent.md"])
def test_a_link_in_a_folder_is_not_followed(project, home, target):
    project.write(WIKI | GUIDE | {home / "cellar/rent.md": PRIVATE})
    (project.root / "docs/more.md").symlink_to(home / target)
    project.do("ingest docs")
    assert not has_copy(project)


@pytest.mark.parametrize("source", ["docs", "docs/", "docs/deep", "docs/deep/rent.md"])
def test_a_source_that_is_a_link_out_of_the_project_is_refused(project, home, source):
    project.write(WIKI | {home / "cellar/deep/rent.md": PRIVATE})
    (project.root / "docs").symlink_to(home / "cellar")
    assert f"name {home}/cellar" in project.refused(f"ingest {source}")


def test_a_folder_may_be_a_link_within_the_project(project):
    project.write(WIKI | {"own/rent.md": PRIVATE})
    (project.root / "docs").symlink_to("own")
    project.do("ingest docs")
    assert has_copy(project)
