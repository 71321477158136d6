"""`memls.entries`: where each entry stands in the tree, and its trust."""

import pytest

from support.stores import AGENT, WIKI, note

NAMES = [f"note-{number:02}" for number in range(30)]


def groups(editor):
    """Each group with its size, in the order of the answer."""
    places = [(entry["shelf"], *entry["group"]) for entry in editor.do("entries")]
    return [(*place, places.count(place)) for place in dict.fromkeys(places)]


def rows(names):
    return "".join(f"- [{name}]({name}.md) — about it\n" for name in names)


def notes(names, kind="project"):
    return {
        f"memory/{name}.md": f"---\nname: {name}\ndescription: About it\ntype: {kind}\n---\n\nIt.\n" for name in names
    }


def test_a_short_list_is_not_divided_and_retired_entries_come_last(start):
    retired = note("cvs", "Code was in CVS").replace("type:", "status: archived\ntype:")
    assert groups(start(AGENT | {"memory/cvs.md": retired})) == [(None, 2), ("retired", 1)]


def test_a_wiki_is_grouped_by_topic_with_its_sources_apart(start):
    assert [place[:2] for place in groups(start(WIKI))] == [(None, "net"), ("sources", "net")]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_long_list_follows_the_sections_of_the_index(start, newline):
    index = f"# Memory\n\n## **Zoo**\n\n{rows(NAMES[15:28])}\n## Aquarium\n\n{rows(NAMES[:15])}"
    editor = start(notes(NAMES) | {"memory/MEMORY.md": index.replace("\n", newline)})
    assert groups(editor) == [(None, "Zoo", 13), (None, "Aquarium", 15), (None, "Other", 2)]


@pytest.mark.parametrize("index", [rows(NAMES), f"## Few\n\n{rows(NAMES[:10])}"], ids=["none", "too few"])
def test_without_sections_it_follows_the_types(start, index):
    editor = start(notes(NAMES[:20], "user") | notes(NAMES[20:]) | {"memory/MEMORY.md": f"# Memory\n\n{index}"})
    assert groups(editor) == [(None, "project", 10), (None, "user", 20)]


def test_a_list_that_nothing_divides_stays_whole(start):
    assert groups(start(notes(NAMES) | {"memory/MEMORY.md": f"## All\n\n{rows(NAMES)}"})) == [(None, 30)]


def test_many_reports_are_grouped_by_month_with_the_newest_first(start):
    days = [f"2026-{month}-{day}" for month in (10, 11) for day in range(10, 25)]
    reports = {f"llmmem/mem/lint-report-{day}.md": f"# Lint report {day}\n\nAll is well.\n" for day in days}
    shelved = [place for place in groups(start(WIKI | reports)) if place[0] == "reports"]
    assert shelved == [("reports", "2026-11", 15), ("reports", "2026-10", 15)]


def test_recall_and_the_queue_agree_on_trust(start):
    editor = start(AGENT | WIKI | {"llmmem/mem/net/kilns.md": "# Kilns\n\nKilns are hot.\n"})
    entries = {entry["path"]: entry for entry in editor.do("entries")}
    for query, trust in (("Mondays", None), ("kilns", "unverified")):
        hit = editor.do("recall", query=query)[0]
        assert (hit["trust"], entries[hit["path"]]["trust"], entries[hit["path"]]["review"]) == (trust,) * 3
