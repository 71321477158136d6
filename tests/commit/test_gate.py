import pytest

from memls.commit.gate import check_plan
from memls.model.errors import Refusal
from memls.model.plan import Create, Delete, Move, Plan, Rewrite
from memls.text.edits import Edit

TOKEN = "ghp_" + "Zq8Lm3Vt7Rk2Xw9Bn4Hc6Jd1Fs5Gy0PaUe3T"


@pytest.fixture
def store(tmp_path):
    (tmp_path / "store").mkdir()
    return tmp_path / "store"


def verdict(root, *steps):
    try:
        check_plan(Plan("Test", (str(root),), steps))
    except Refusal as refusal:
        return str(refusal)
    return "passes"


@pytest.mark.parametrize("name", ["../x.md", "../store-2/x.md", "out/x.md", "out/../x.md", "link.md"])
def test_paths_stay_in_the_roots(store, tmp_path, name):
    (tmp_path / "other").mkdir()
    (store / "out").symlink_to(tmp_path / "other")
    (store / "link.md").symlink_to(tmp_path / "other/x.md")
    assert "outside the store" in verdict(store, Create(f"{store}/{name}", "x"))
    assert "outside the store" in verdict(store, Move(f"{store}/a.md", f"{store}/{name}"))


@pytest.mark.parametrize("name", [".git/config", "sub/.GIT/x", "hooks/x", ".git", ".git. /config"])
def test_git_is_never_written(store, name):
    (store / "hooks").symlink_to(".git/hooks")
    assert "lies in .git" in verdict(store, Create(f"{store}/{name}", "x"))


def test_a_store_may_be_reached_through_a_symlink(store, tmp_path):
    (tmp_path / "alias").symlink_to(store)
    assert verdict(tmp_path / "alias", Create(f"{tmp_path}/alias/a/b.md", "x")) == "passes"


@pytest.mark.parametrize(("target", "expected"), [("shared-ignore", "passes"), ("../profile", "outside")])
def test_a_named_file_may_link_only_within_its_folder(store, target, expected):
    (store / target).write_text("")
    (store / ".gitignore").symlink_to(target)
    assert expected in verdict(store / ".gitignore", Rewrite(f"{store}/.gitignore", "", (Edit.insert(0, "x"),)))


def test_manual_notes_are_protected(store):
    text = "# A\n\n## Manual Notes\n\nmine\n"
    assert "Manual Notes" in verdict(store, Rewrite(f"{store}/a.md", text, (Edit.insert(len(text), "more\n"),)))
    assert verdict(store, Rewrite(f"{store}/a.md", text, (Edit(2, 3, "B"),))) == "passes"


def test_a_new_secret_is_refused_without_showing_it(store):
    message = verdict(store, Create(f"{store}/a.md", f"# A\n\n{TOKEN}\n"))
    assert "secret" in message and "line 3" in message and TOKEN[4:12] not in message


def test_a_secret_may_stay_or_travel_but_not_multiply(store):
    text = f"key {TOKEN}\n"
    kept, copy = Rewrite(f"{store}/a.md", text, (Edit.insert(0, "# A\n"),)), Create(f"{store}/b.md", text)
    assert verdict(store, kept) == "passes"
    assert verdict(store, copy, Delete(f"{store}/a.md", text)) == "passes"
    assert "secret" in verdict(store, copy, kept)


def test_only_the_file_that_gains_a_secret_is_named(store):
    kept = Rewrite(f"{store}/a.md", f"key {TOKEN}\n", (Edit.insert(0, "# A\n"),))
    assert f"to {store}/b.md at line 1" in verdict(store, kept, Create(f"{store}/b.md", TOKEN))


@pytest.mark.parametrize("name", ["a.md", "{store}/a\0.md"])
def test_a_path_is_absolute_and_holds_no_null(store, monkeypatch, name):
    monkeypatch.chdir(store)
    assert "not a usable absolute path" in verdict(store, Create(name.format(store=store), "x"))


def test_a_symlink_outside_the_store_is_not_the_stores_because_it_leads_there(store, tmp_path):
    (store / "a.md").write_text("x")
    (tmp_path / "alias.md").symlink_to(store / "a.md")
    assert "outside the store" in verdict(store, Delete(f"{tmp_path}/alias.md", "x"))


def test_a_root_is_absolute_too(store):
    assert "not a usable absolute path" in verdict("store", Create(f"{store}/a.md", "x"))


def test_a_store_may_be_a_symlink_to_a_folder_far_away(store, tmp_path):
    (tmp_path / "project").mkdir()
    (tmp_path / "project/memory").symlink_to(store)
    assert verdict(tmp_path / "project/memory", Create(f"{tmp_path}/project/memory/a.md", "x")) == "passes"


def test_a_named_file_may_link_within_a_folder_that_is_itself_a_symlink(store, tmp_path):
    (tmp_path / "alias").symlink_to(store)
    (store / "CLAUDE.md").symlink_to("AGENTS.md")
    assert verdict(tmp_path / "alias/CLAUDE.md", Create(f"{tmp_path}/alias/CLAUDE.md", "x")) == "passes"


def test_a_dot_git_that_is_a_symlink_is_not_written_either(store):
    (store / ".git").symlink_to("repository")
    assert "lies in .git" in verdict(store, Create(f"{store}/.git/config", "x"))


def test_a_refusal_says_where_a_symlink_leads(store, tmp_path):
    (store / "link.md").symlink_to(tmp_path / "x.md")
    assert f"leads to {tmp_path}/x.md," in verdict(store, Create(f"{store}/link.md", "x"))
    assert "x.md lies outside" in verdict(store, Create(f"{tmp_path}/x.md", "x"))
