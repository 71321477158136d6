"""Dates, links and the forms of words."""

import sqlite3
from datetime import date
from pathlib import Path

import pytest

from memls.search.words import days_in, period_of
from support.stores import concept

INDEX = {"memory/INDEX.md": "# Index\n"}
FIRINGS = INDEX | {
    f"memory/{name}.md": concept("Firing", "The kiln was fired.", updated=day)
    for name, day in {"a": "2025-05-03", "b": "2026-05-03", "c": "2026-11-10", "d": "2026-12-24"}.items()
}


def hits(project, query):
    return project.run(["recall", query, "--format", "json"]).json


def recalled(project, query):
    return [Path(hit["path"]).stem for hit in hits(project, query)]


@pytest.mark.parametrize(
    ("when", "name"),
    [("", "a"), ("on 3 May 2026", "b"), ("on May 1, 2026", "b"), ("in November", "c"), ("yesterday", "d")],
)
def test_a_date_in_the_query_favours_the_notes_of_that_time(project, when, name):
    found = recalled(project.write(FIRINGS), f"kiln {when}")
    assert found[0] == name and len(found) == 4


def test_a_period_alone_finds_its_notes(project):
    assert recalled(project.write(FIRINGS), "last month") == ["c"]
    assert recalled(project, "day") == []


def test_a_date_in_the_text_is_found_in_another_form(project):
    days = "\n\n".join(f"## 2026-03-{day}\n\nThe kiln reached {day}0 degrees." for day in range(10, 30))
    (hit,) = hits(project.write(INDEX | {"memory/heat.md": concept("Heat", days)}), "kiln on March 4th, 2026")
    assert hit["excerpt"] == "The kiln reached 100 degrees."
    project.append("memory/heat.md", "\n## 2026-03-04\n\nThe kiln stayed cold.\n")
    assert hits(project, "kiln on March 4th, 2026")[0]["excerpt"] == "The kiln stayed cold."


@pytest.mark.parametrize(
    ("query", "days"),
    [
        ("2026-05-03", "2026-05-03 2026-05-03"),
        ("the 3rd of Sept. 2026", "2026-09-03 2026-09-03"),
        ("2026年5月3日", "2026-05-03 2026-05-03"),
        ("feb 2024", "2024-02-01 2024-02-29"),
        ("2026-04", "2026-04-01 2026-04-30"),
        ("on 30 December", "2025-12-30 2025-12-30"),
        ("This week", "2026-12-21 2026-12-25"),
        ("last week", "2026-12-14 2026-12-20"),
        ("step 3 may fail", ""),
        ("in marching order", ""),
        ("31 February 2026", ""),
        ("port 2026", ""),
    ],
)
def test_the_period_of_a_query(query, days):
    assert " ".join(map(str, period_of(query, date(2026, 12, 25)) or ())) == days


@pytest.mark.parametrize("gap", range(8, 24))
def test_a_date_beside_another_is_read_whole(gap):
    text = f"May 13, 2025{'-' * gap} 2026-01-15{'-' * gap} 27 September, 2026"
    assert days_in(text) == [date(2025, 5, 13), date(2026, 1, 15), date(2026, 9, 27)]


def test_a_link_in_the_best_passage_lifts_its_target_if_that_matches_too(project):
    notes = {f"memory/{name}.md": concept("Steps", "Let the kiln rest.") for name in ("a", "b")}
    notes["memory/c.md"] = concept("Steps", "Sweep the yard.")
    project.write(INDEX | notes | {"memory/top.md": concept("Cooling", "For cooling the kiln, see the steps.")})
    assert recalled(project, "kiln cooling") == ["top", "a", "b"]
    project.swap("memory/top.md", "the steps", "[the](c.md) [steps](b.md)")
    assert recalled(project, "kiln cooling") == ["top", "b", "a"]


@pytest.mark.parametrize(
    ("query", "names"),
    [("buying", ["a"]), ("child", ["a"]), ("chose", ["b"]), ("find", ["b"]), ("founded", [])],
)
def test_irregular_forms(project, query, names):
    notes = {
        "memory/a.md": concept("A", "We bought clay for the children."),
        "memory/b.md": concept("B", "Choose or find."),
    }
    assert recalled(project.write(INDEX | notes), query) == names


def test_an_index_of_the_older_form_is_replaced(project, home):
    recalled(project.write(FIRINGS), "kiln")
    (current,) = home.rglob("recall-*.sqlite")
    current.unlink()
    older = sqlite3.connect(current.with_name("recall-2.sqlite"))
    older.execute("CREATE VIRTUAL TABLE words USING fts5(title, keywords, body)")
    older.close()
    before = project.snapshot()
    assert recalled(project, "kiln") == ["a", "b", "c", "d"]
    assert list(home.rglob("recall-*")) == [current] and project.snapshot() == before
