"""Stating a fact: its name, what it conflicts with, and what follows when it changes."""

import pytest

from memls.operations.notes.naming import short_title
from memls.operations.wiki.drafts import draft_in, draft_prose
from support.stores import AGENT, CONCEPT, STORES, note

INDEX = "memory/MEMORY.md"


@pytest.mark.parametrize(
    ("sentence", "title"),
    [
        ("The staging database listens on port 5433.", "Staging database"),
        ("Always run the tests before pushing.", "Run the tests"),
        ("Never push to main without a review.", "Never push to main"),
        ("Refund requests are handled by Ada.", "Refund requests"),
        ("We use C++ 20, not C#.", "Use C++"),
        ("npm ci is faster than npm install", "npm ci"),
        ("发布在每周四进行，不要在周五发布。", "发布在每周四进行"),
    ],
)
def test_a_title_is_the_subject(sentence, title):
    assert short_title(sentence) == title


def test_a_note_has_a_short_name_and_the_fact_as_its_description(project):
    project.write(AGENT).do("remember 'The staging cache listens on port 6380.'")
    assert "description: The staging cache listens on port 6380." in project.read("memory/staging-cache.md")
    assert "(staging-cache.md) — The staging cache listens on port 6380" in project.read(INDEX)


@pytest.mark.parametrize(
    ("text", "is_conflict"),
    [
        ("Tags are cut on Fridays.", True),
        ("Tags are never cut on Mondays.", True),
        ("Tags are signed with GPG.", False),
    ],
)
def test_remember_names_the_note_that_may_conflict(project, text, is_conflict):
    outcome = project.write(AGENT).do(["remember", text, "--format", "json"]).json
    assert outcome["result"]["conflicts"] == [str(project.root / "memory/release.md")] * is_conflict
    assert ("may conflict with release.md" in str(outcome["notes"])) == is_conflict


def test_three_unrelated_facts_are_pointed_out(project):
    said = project.write(AGENT).do("remember 'Tea is at four. Ada owns billing. Logs rotate weekly.'").out
    assert "3 separate facts" in said


def test_an_update_follows_the_value_into_a_hand_written_description_and_row(project):
    about = "How we ship: tags on Mondays, hotfixes at once, notes by Ada"
    project.write(
        AGENT | {"memory/release.md": note("release", about, "Tags are cut on Mondays. Ada writes notes. We sign.")}
    )
    project.swap(INDEX, "tags are cut on Mondays", "shipping rules; tags on Mondays; ask Ada about hotfixes")
    project.do("remember 'Tags are cut on Fridays.' --update release")
    assert about.replace("Mondays", "Fridays") in project.read("memory/release.md")
    assert "shipping rules; tags on Fridays; ask Ada about hotfixes" in project.read(INDEX)


@pytest.mark.parametrize(
    ("old", "new"), [("Run `ls -r`.", "Run `ls -R`."), ("Alert when load > 5.", "Alert when load < 5.")]
)
def test_a_sign_or_the_case_of_code_is_another_fact(project, old, new):
    project.write(AGENT).append("memory/release.md", f"\n{old}\n")
    assert "NOOP" in project.do(["remember", old]).out
    assert "UPDATE" in project.do(["remember", new, "--update", "release"]).out


def test_supersede_writes_the_new_fact_in_the_old_place_and_one_undo_takes_it_back(project):
    before = project.write(AGENT).snapshot()
    project.do("supersede release --text 'Tags are cut on Fridays.'")
    assert project.read("memory/tags.md") == note("tags", "Tags are cut on Fridays.", "Tags are cut on Fridays.")
    assert project.read(INDEX).splitlines()[2].endswith("(tags.md) — Tags are cut on Fridays")
    assert "Mondays" not in project.read(INDEX) and project.faults() == []
    project.do("undo")
    assert project.snapshot() == before


@pytest.mark.parametrize("layout", ["concept", "scope", "okf"])
def test_supersede_with_text_leaves_any_layout_healthy(project, layout):
    old = project.write(STORES[layout]).run("export").out
    path = next(
        name for name in STORES[layout] if name.endswith(".md") and name.rpartition("/")[2][:-3] + '.md"' in old
    )
    successor = project.do(["supersede", path, "--text", "Mail leaves through Exim.", "--format", "json"]).json[
        "result"
    ]["successor"]
    assert "Exim" in project.read(successor) and project.faults() == []


def test_supersede_refuses_a_secret_and_two_successors(project):
    project.write(CONCEPT)
    assert "not both" in project.refused("supersede postfix relay --text 'Mail goes by post.'")
    assert "never stored" in project.refused("supersede postfix --text 'db password: Zq7vT2mXk9LpR4wb'")


PAPER = """\
Source Code: src/kiln.cc

| a | b |
| - | - |
| 00 | ff |

## Abstract

Kilns cool slowly (see Fig. 2 for the curve). Fast cooling cracks the glaze. We measure

## Method

### Probes

## Results

## References
"""


def test_a_draft_is_the_summary_in_whole_sentences_and_an_outline():
    _, *parts = draft_prose(PAPER).split("\n\n")
    assert parts == [
        "Kilns cool slowly (see Fig. 2 for the curve). Fast cooling cracks the glaze.",
        "The source covers:",
        "- Abstract\n- Method\n  - Probes\n- Results",
    ]


def test_a_draft_is_recognised_up_to_where_someone_has_written():
    draft = draft_prose(PAPER)
    assert draft_in(f"## Overview\n\n{draft}\n\nMy own remark.\n", PAPER) == draft
    released = "> **Draft.** These are the source's own key sentences.\n\nFast cooling cracks the glaze."
    assert draft_in(released + "\n", PAPER) == released
    assert draft_in(draft, "Another source entirely.") == ""


def test_a_draft_ends_where_the_opening_does():
    source = "Kilns cool slowly overnight.\n\n## Probes\n\nTwo probes measure the heat.\n"
    assert "Two probes" not in draft_prose(source)


def test_a_new_fact_gets_today_s_date_and_a_name_in_the_wiki_s_own_form(project):
    page = "---\nname: Code Mode\nlast_updated: 2026-05-09\n---\n\nAgents call tools one by one.\n"
    project.write({"index.md": "- [[code-mode]] — old\n", "log.md": "", "concepts/code-mode.md": page})
    project.do("supersede code-mode --text 'Agents write programs.' --title 'Program Mode'")
    assert project.read("concepts/program-mode.md").startswith("---\nname: Program Mode\nlast_updated: 2026-12-25\n")
