"""Typing in an index that is too long to check whole at each keystroke."""

from support.stores import CONCEPT, concept

INDEX = "memory/INDEX.md"


def test_it_is_checked_after_a_pause_or_before_the_next_request(start):
    notes = {f"memory/n{n}.md": concept(f"N{n}", f"Fact{n}.") for n in range(40)}
    rows = "".join(f"- [N{n}](n{n}.md) — {'word ' * 1300}\n" for n in range(40))
    editor = start(CONCEPT | notes | {INDEX: f"{CONCEPT[INDEX]}\n{rows}"})
    editor.open(INDEX)
    editor.replace(INDEX, "(n39.md)", "(gone.md)")
    editor.expect(f"index-dangling {INDEX}", "index-missing-entry memory/n39.md")

    editor.replace(INDEX, "(n20.md)", "(n20x.md)")
    assert editor.covered(INDEX, editor.diagnostic(INDEX, "index-dangling").range) == "n20x.md"
    assert "Change to `n20.md`" in [action.title for action in editor.fixes(INDEX, "index-dangling")]

    editor.replace(INDEX, "(n20x.md)", "(n20.md)")
    editor.replace(INDEX, "(gone.md)", "(n39.md)")
    editor.expect()
