"""The audit and a note's history in a real Neovim. The scenes check the screen, and these tests the disk."""

from functools import partial

from support.neovim import play_scene
from support.origins import CLAY, COPIED, PAGE, REWORDED, SUPPLIER, Visit, clay
from support.stores import AGENT, note

play = partial(play_scene, "settling.lua")
KILN = "memory/kiln.md"


def test_the_audit_shows_its_evidence_and_confirms_and_undoes_verdicts(project):
    texts = {"kiln": "The big kiln holds 12 shelves.", "oven": "The big kiln holds 14 shelves."}
    files = {f"memory/{name}.md": f"---\nname: {name}\n---\n\n{text}\n" for name, text in texts.items()}
    project.write(AGENT | files | {"memory/fire.md": note("fire", "Fire", "See [the kiln](kiln.md).")})
    play("verdicts")
    assert "archived" in project.read(KILN) and "Unsaved." in project.read(KILN)
    assert "(kiln.md) (archived)" in project.read("memory/fire.md")
    assert "memory/.memls-audit.jsonl" not in project.snapshot()


def test_a_claim_is_shown_with_its_code_and_edited(project):
    project.commit(AGENT | {KILN: note("kiln", "Firing", "Keep `MAX_SHELVES = 12`."), "kiln.py": "MAX_SHELVES = 12\n"})
    project.commit({"kiln.py": "MAX_SHELVES = 14\n"})
    play("drift")
    assert "MAX_SHELVES = 14" in project.read(KILN)


def test_a_line_from_outside_has_its_origin_on_hover_and_is_vouched_for(project, home):
    project.commit(AGENT)
    visit = Visit(project, home)
    visit.talk.prompt("Read the supplier's page.").page(SUPPLIER, PAGE)
    visit.save(CLAY, clay(COPIED))
    visit.save("CLAUDE.md", f"{REWORDED}\n")
    play("outside")
    assert "outside-text" not in project.run("audit").out


def test_an_earlier_text_and_a_deleted_note_are_restored_from_the_history(project):
    project.write(AGENT | {KILN: note("kiln", "Firing", "It fires on Mondays.\nIt is blue.")}).run("log")
    before = project.snapshot()
    project.write({KILN: project.read(KILN).replace("Mondays", "Fridays")}).run("log")
    (project.root / "memory/release.md").unlink()
    play("history")
    assert all(project.snapshot()[name] == before[name] for name in (KILN, "memory/release.md"))
