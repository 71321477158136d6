"""No title or topic makes a new note anything but an entry, or its store anything but what it was."""

import pytest

from support.stores import AGENT, CONCEPT, LOOSE_WIKI, STORES

WITH_NOTES = {name: STORES[name] for name in ("agent", "concept", "scope", "okf", "plain")} | {"wiki": LOOSE_WIKI}
TITLES = ["Index", "Log", "README", "Template", "MEMORY", "CLAUDE", "AGENTS", "2026-03-05", "7"]
TOPICS = ["raw", "templates", "attachments", "entries", "wiki", "mem", "llmmem", "archive", "site-packages"]


def stores(project):
    return [(store["root"], store["layout"], store["entries"]) for store in project.run("stores --format json").json]


@pytest.mark.parametrize(("option", "names"), [("--title", TITLES), ("--topic", TOPICS)])
@pytest.mark.parametrize("layout", WITH_NOTES)
def test_each_note_is_an_entry_that_recall_finds(project, layout, option, names):
    ((root, _, count),) = stores(project.write(WITH_NOTES[layout]))
    for number, name in enumerate(names):
        project.do(["remember", f"Otter{number} nests here.", option, name])
    assert stores(project) == [(root, layout, count + len(names))]
    assert len(project.run("recall nests --format json").json) == len(names)
    assert project.faults() == []


@pytest.mark.parametrize(
    ("options", "path"),
    [
        ("--title Agents", "memory/agents-note.md"),
        ("--title Logs", "memory/logs.md"),
        ("--title C++", "memory/cpp.md"),
        ("--title Form --topic templates", "memory/templates-notes/form.md"),
    ],
)
def test_only_a_name_with_a_meaning_of_its_own_gets_a_suffix(project, options, path):
    project.write(AGENT).do(f"remember 'Otters nest here.' {options}")
    assert path in project.snapshot()


def test_a_topic_is_not_the_documentation_of_a_repository_whose_top_is_the_store(project):
    project.write({name.removeprefix("memory/"): text for name, text in AGENT.items()})
    project.do("remember 'Otters nest here.' --topic docs")
    assert project.run("recall otters --format json").json[0]["path"].startswith("docs-notes/")


@pytest.mark.parametrize(
    ("files", "command"),
    [
        (AGENT, "supersede release --text 'The template is for otters.'"),
        (AGENT, "ingest otters.txt --title Template"),
        (CONCEPT, "ingest otters.txt --title README"),
        (LOOSE_WIKI, "archive-answer answer.txt --title Template"),
    ],
)
def test_other_commands_write_ordinary_entries_too(project, files, command):
    given = {"otters.txt": "Otters nest by the river bank.\n", "answer.txt": "Otters wait. See [[backoff]].\n"}
    project.write(files | given).do(command)
    assert any(hit["path"].endswith("-note.md") for hit in project.run("recall otters --format json").json)
