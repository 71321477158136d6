"""With the real embedding model, which is downloaded once."""

import os

import pytest

from memls.search import semantic
from support.stores import concept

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
