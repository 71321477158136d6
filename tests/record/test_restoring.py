import pytest

from memls.engine.api import signatures
from memls.record.merging import take_back
from memls.safety.shell_commands import objection_to
from support.hook import Session
from support.past import CLAY, INDEX, KILN, NOTES, ROWS, TOKEN, WHEEL
from support.stores import LINKED, STORES, note


def test_a_deleted_note_gets_its_own_row_back_in_its_place(project, memory):
    project.swap(INDEX, ROWS[1], "").check()
    project.write({WHEEL: None}).append(INDEX, "Ask before firing.\n").do("restore wheel")
    assert project.read(INDEX) == NOTES[INDEX] + "Ask before firing.\n"
    assert project.read(WHEEL) == NOTES[WHEEL]


def test_a_note_that_was_archived_gets_its_row_back_and_loses_it_with_that_version(project, memory):
    project.do("archive wheel")
    project.do("restore wheel")
    assert (project.read(WHEEL), project.read(INDEX)) == (NOTES[WHEEL], NOTES[INDEX])
    project.do("restore wheel")
    assert "status: archived" in project.read(WHEEL) and project.read(INDEX) == NOTES[INDEX].replace(ROWS[1], "")


def test_a_row_comes_back_though_it_has_another_link_and_a_hub_reaches_the_note(project, memory):
    row = "- [Wheel](wheel.md) — its pedal, near [the kiln](kiln.md)\n"
    hub = {"memory/tools.md": note("tools", "The tools", "".join(ROWS))}
    index = project.write(hub).swap(INDEX, ROWS[1], row).append(INDEX, "- [Tools](tools.md) — all\n").read(INDEX)
    project.check()
    project.write({WHEEL: None}).swap(INDEX, row, "").do("restore wheel")
    assert project.read(INDEX) == index


def test_an_earlier_version_comes_with_the_row_of_its_time(project, memory):
    first = memory.log("wheel")[0]["id"]
    project.swap(WHEEL, "sticks", "is new").swap(INDEX, "its pedal", "new pedal").swap(
        INDEX, "its place", "here"
    ).check()
    project.append(WHEEL, "It is red.\n").do(f"restore wheel --to {first}")
    assert (project.read(WHEEL), project.read(INDEX)) == (NOTES[WHEEL], NOTES[INDEX].replace("its place", "here"))
    assert project.run(f"show-version wheel {first}").out == NOTES[WHEEL]


def test_a_restored_line_keeps_its_writer(project, memory):
    memory.edit("monday", WHEEL, "sticks", "squeaks")
    project.swap(WHEEL, "squeaks", "is gone").do("restore wheel")
    assert memory.writers("wheel")["The pedal squeaks."] == "monday"


def test_a_move_is_taken_back_with_its_links(project, memory):
    before = project.snapshot()
    project.do("move memory/kiln.md memory/oven.md")
    project.do("restore memory/oven.md")
    assert project.snapshot() == before


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("restore wheel", "no earlier version"),
        ("restore nothing", "now or in the history"),
        ("restore wheel --to 999", "no version '999'"),
        ("restore --session nobody", "wrote nothing"),
        ("restore", "Give one of"),
        ("restore wheel --session first", "Give one of"),
    ],
)
def test_what_cannot_be_restored_is_refused(project, memory, line, words):
    assert words in project.refused(line)


def add_note(project, session, name):
    own = Session(project, session_id=session)
    own.write(f"memory/{name}.md", note(name, f"On the {name}", f"The {name} is by the door."))
    own.write(INDEX, project.read(INDEX) + f"- [{name}]({name}.md) — on it\n")


def test_a_session_is_taken_back_and_later_work_stays(project, memory):
    Session(project, session_id="monday").start()
    add_note(project, "monday", "sink")
    memory.edit("monday", WHEEL, "sticks", "squeaks")
    Session(project, session_id="monday").run("rm", {KILN: None, INDEX: project.read(INDEX).replace(ROWS[0], "")})
    add_note(project, "tuesday", "broom")
    project.append(WHEEL, "It is red.\n")
    said = project.do("restore --session monday").out
    assert project.read(INDEX) == NOTES[INDEX] + "- [broom](broom.md) — on it\n"
    assert (project.read(KILN), project.read(WHEEL)) == (NOTES[KILN], NOTES[WHEEL] + "It is red.\n")
    assert not (project.root / "memory/sink.md").exists() and "taken back" not in said
    assert project.do("restore --session monday").out.endswith("Nothing to change.\n")


def test_what_others_changed_again_stays_and_is_named(project, memory):
    add_note(project, "monday", "sink")
    memory.edit("monday", WHEEL, "sticks", "squeaks")
    memory.edit("monday", CLAY, "cellar", "attic")
    project.swap(WHEEL, "squeaks", "squeaks loudly").append("memory/sink.md", "It drips.\n")
    said = project.do("restore --session monday").out
    assert "Not all is taken back in wheel.md" in said and "Not all is taken back in sink.md" in said
    assert "loudly" in project.read(WHEEL) and "sink.md" in project.read(INDEX)
    assert project.read(CLAY) == NOTES[CLAY]


@pytest.mark.parametrize(
    ("before", "after", "current", "wanted", "is_complete"),
    [
        ("a\n", "a\nb\n", "a\nb\nc\n", "a\nc\n", True),
        ("a\nb\n", "a\n", "z\na\nc\n", "z\na\nb\nc\n", True),
        ("a\nb\n", "a\nB\n", "\ufeffA\r\nB", "\ufeffA\r\nb", True),
        ("a\n", "a\nb\nc\n", "a\nb\nC\n", "a\nC\n", False),
        ("a\nb\n", "a\nB\n", "a\nBB\n", "a\nBB\n", False),
        ("a\nb\n", "a\nB\n", "a\nb\nc\n", "a\nb\nc\n", True),
        ("a\n", "a\nb\n", "a\n", "a\n", True),
        ("a\nb\n", "b\na\n", "b\na\nc\n", "a\nb\nc\n", True),
    ],
)
def test_one_change_is_taken_out_of_a_later_text(before, after, current, wanted, is_complete):
    assert take_back(before, after, current) == (wanted, is_complete)


def test_a_secret_that_the_file_still_has_stays_and_a_lost_one_is_named(project, memory):
    with_token = project.append(CLAY, f"The token is {TOKEN}\n").read(CLAY)
    project.check()
    assert "not exactly" not in project.swap(CLAY, "cellar", "attic").do("restore clay").out
    assert project.read(CLAY) == with_token
    assert "not exactly as it was" in project.write({CLAY: None}).do("restore clay").out
    assert project.read(CLAY) == with_token.replace(TOKEN, "*" * len(TOKEN))


def test_manual_notes_stay_as_they_are(project, memory):
    project.swap(CLAY, "cellar", "attic").append(CLAY, "\n## Manual Notes\n\nMine.\n").do("restore clay")
    assert project.read(CLAY) == NOTES[CLAY] + "\n## Manual Notes\n\nMine.\n"


@pytest.fixture
def article(project):
    project.write(STORES["wiki"]).check()
    return LINKED["wiki"][0]


def test_restoring_never_lifts_a_quarantine(project, article):
    first = project.run(["log", article, "--format", "json"]).json[0]["id"]
    project.do(["quarantine", article])
    assert "quarantined" in project.refused(["restore", article])
    assert not any(row["text"] for row in project.run(["blame", article, "--format", "json"]).json)
    quarantined = project.read(article)
    project.write({article: None})
    assert "quarantined" in project.refused(["restore", article, "--to", first])
    project.do(["restore", article])
    assert project.read(article) == quarantined


def test_restoring_never_raises_trust(project, article):
    project.do(["review", "llmmem/raw/net/retries.md", "--reviewer", "Ada"])
    project.do(["review", article, "--reviewer", "Ada"])
    verified = project.read(article)
    project.write({article: None}).do(["restore", article])
    assert project.read(article) == verified
    project.swap(article, "verified", "unverified").append(article, "\nMore.\n")
    assert "no longer verified" in project.do(["restore", article]).out
    assert "unverified" in project.read(article) and "More." not in project.read(article)


def test_earlier_texts_are_not_for_agents():
    assert not {"log", "blame", "restore", "show-version"} & signatures("agent").keys()
    assert {"log", "blame", "restore", "show-version"} <= signatures("editor").keys()
    for line in ("restore kiln --yes", "restore kiln --dry-run", "log --patch", "show-version kiln 3"):
        assert objection_to(f"memls {line}")
    for line in ("log kiln", "blame kiln", "restore --help"):
        assert not objection_to(f"memls {line}")
