"""With the real embedding model, which is downloaded once."""

import os

import pytest

from memls.search import semantic
from support.stores import RETRIES, WIKI, concept, raw

NOTES = {
    "memory/INDEX.md": "# Index\n",
    "memory/dog.md": concept("Dogs in the office", "Staff may bring their dogs to the office on Fridays."),
    "memory/invoice.md": concept("Invoices", "Customers are billed on the first of the month."),
    "memory/backup.md": concept("Backups", "The database is copied to tape every night."),
}
PARAPHRASE = "Employees are allowed to take a pet dog to work each Friday."


@pytest.fixture(autouse=True)
def model(monkeypatch):
    monkeypatch.delenv("MEMLS_MODEL")
    if not semantic.is_enabled():
        stop = pytest.fail if os.environ.get("MEMLS_REQUIRE_EDITORS") == "1" else pytest.skip
        stop("The `semantic` extra is not installed")


def test_recall_by_meaning(project, monkeypatch):
    query = "recall puppy policy --format json"
    assert project.write(NOTES).run(query).json[0]["path"] == "memory/dog.md"
    monkeypatch.setenv("MEMLS_MODEL", "off")
    assert project.run(query).json == []


def test_the_model_makes_no_paraphrase_a_sure_duplicate(project):
    project.write(NOTES | {"memory/pet.md": concept("Pets at work", PARAPHRASE)})
    assert project.infos("duplicate") == []


def test_remember_proposes_an_update_of_a_paraphrase(project):
    result = project.write(NOTES).run(["remember", PARAPHRASE, "--dry-run", "--format", "json"]).json["result"]
    assert result["decision"] == "ADD" and result["proposed"]["update"].endswith("memory/dog.md")


def diary(middle):
    shelves = [f"Shelf {n} was dusted, and its crates were counted twice. " * 7 for n in range(40)]
    return concept("Diary", "\n\n".join([*shelves[:30], middle, *shelves[30:]]))


def test_a_long_note_is_found_by_the_meaning_of_its_middle(project):
    middle = "The physician prescribed antibiotics for my sore throat, and told me to stay in bed for three days."
    text = diary(middle)
    hit = project.write(NOTES | {"memory/diary.md": text}).run("recall doctor illness medicine --format json").json[0]
    assert (hit["path"], hit["excerpt"]) == ("memory/diary.md", middle)
    assert text.splitlines()[hit["line"] - 1] == middle


def test_a_large_store_is_embedded_over_several_queries(project, monkeypatch, caplog):
    monkeypatch.setattr(semantic, "MOST_EMBEDDED_AT_ONCE", 25)
    project.write(NOTES | {"memory/diary.md": diary("The physician prescribed antibiotics for my sore throat. " * 7)})

    def found(query):
        return [hit["path"] for hit in project.run(f"recall {query} --format json").json]

    assert found("puppy policy")[0] == "memory/dog.md" and "19 passages" in caplog.text
    caplog.clear()
    assert found("doctor illness medicine")[0] == "memory/diary.md" and not caplog.text


def test_quarantined_text_is_not_found_by_meaning(project):
    def found():
        return {hit["title"] for hit in project.run("recall attempt again --format json").json}

    project.write(WIKI)
    assert "Retries" in found()
    project.write({"llmmem/raw/net/retries.md": raw("Retries", RETRIES, "quarantined")})
    assert found() <= {"Deadlines"}


def test_older_and_damaged_vectors_are_replaced(project, home):
    query = "recall puppy policy --format json"
    project.write(NOTES).run(query)
    (current,) = home.rglob("vectors-*")
    current.write_bytes(b"rubbish" * 1000)
    current.with_name("vectors-6f1b7d47.sqlite").write_bytes(b"")
    assert project.run(query).json[0]["path"] == "memory/dog.md"
    assert list(home.rglob("vectors-*")) == [current]


def test_a_passage_that_moves_is_shown_at_its_new_line(project):
    query, middle = "recall doctor illness medicine --format json", "The physician prescribed antibiotics. " * 10
    (before, *_) = project.write(NOTES | {"memory/diary.md": diary(middle)}).run(query).json
    project.swap("memory/diary.md", "# Diary\n", "# Diary\n\n" + "Dust. " * 70 + "\n")
    (after, *_) = project.run(query).json
    assert (after["line"], after["excerpt"]) == (before["line"] + 2, before["excerpt"])
