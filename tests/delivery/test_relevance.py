import time

import pytest

from memls.delivery.catalogue import Catalogue
from memls.engine.delivery import build_catalogue
from memls.search.relevance import RELEVANT, subject_of
from support.pottery import GLAZE, PROMPT, note

NOTES = {
    "glaze": GLAZE,
    "habits": note(
        "habits",
        "How to run the tests and the build",
        "Yes, go ahead and fix a failing test. Rename a variable if the build is slow. An error has a traceback.\n",
    ),
    "cooling": note("cooling", "窑炉冷却两晚才能开门", "提前打开窑门,釉面会开裂。修改这个函数之后,要继续运行测试。\n"),
    "clay": note("clay", "Зберігання глини в підвалі", "Мішки лежать там, щоб вони завжди були вологі.\n"),
    "wheel": note("wheel", "ろくろのペダルは固い", "説明は分かりやすくしておく。ユーティリティは棚にある。\n"),
    "shelf": note("shelf", "Hyllyt pestään perjantaisin", "Se on niin, että kun ne ovat kuivia, niitä voi käyttää.\n"),
}
TRACE = """Traceback (most recent call last):
  File "shop/cart.py", line 42, in total
    return sum(item["price"] * discount(customer, basket) for item in items)
KeyError: 'price'"""
EVERYDAY = [
    "yes, go ahead",
    "fix the failing test",
    "rename that variable",
    "why is the build slow?",
    "好的,继续",
    "修改这个函数,然后运行测试",
    "もう少し分かりやすくしておいて",
    "зроби так, щоб вони завжди були там",
    "onko niin, että kun ne ovat valmiita, niitä voi ajaa?",
    TRACE,
    f"<hook_context>{PROMPT}</hook_context>\n\nyes, go ahead",
    "",
    "\ud800 ?!",
]
ON_A_SUBJECT = {
    PROMPT: "glaze",
    "could we try tenmoku again?": "glaze",
    "is mix_glaze still needed?": "glaze",
    f"<hook_context>memls: the stores</hook_context>\n\n{PROMPT}": "glaze",
    f"{TRACE}\n\nThis happens since we went from celadon to tenmoku": "glaze",
    "今天能不能提前开窑门?": "cooling",
    "де зберігати глину, у підвалах?": "clay",
    "ペダルが固いのはなぜ?": "wheel",
    "milloin hyllyt pestään?": "shelf",
}


def catalogue_with(project, notes):
    project.write({f"memory/{name}.md": text for name, text in notes.items()} | {"memory/MEMORY.md": ""})
    build_catalogue(str(project.root), "claude", with_history=False)
    return Catalogue.open(str(project.root), "claude")


def brought(catalogue, prompt):
    return [note.path.rpartition("/")[2].removesuffix(".md") for note in catalogue.for_prompt(prompt)]


@pytest.mark.parametrize("others", [0, 300])
def test_only_a_prompt_on_a_subject_brings_a_note_in_a_store_of_any_size(project, others):
    filling = {f"o{n}": note(f"o{n}", f"Order {n}", f"The test of batch{n} passed.\n") for n in range(others)}
    catalogue = catalogue_with(project, NOTES | filling)
    assert [prompt for prompt in EVERYDAY if brought(catalogue, prompt)] == []
    assert {prompt: brought(catalogue, prompt) for prompt in ON_A_SUBJECT} == {
        prompt: [name] for prompt, name in ON_A_SUBJECT.items()
    }


def test_at_most_three_notes_are_brought_and_a_correction_comes_first(project):
    alike = {f"a{n}": GLAZE.replace("feedback", "project") for n in range(5)}
    assert brought(catalogue_with(project, alike | {"z": GLAZE}), "celadon or tenmoku?") == ["z", "a0", "a1"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_passage_is_the_one_that_matters(project, newline):
    filler = "The shelves are swept on each day of the week. " * 7
    body = f"{filler}\n\n## Cones\n\n{filler}An **orton** cone slumps at 1222 degrees.\n\n{filler}\n"
    text = note("studio", "The studio", body).replace("\n", newline)
    (found,) = catalogue_with(project, {"studio": text}).for_prompt("when does the orton cone slump?")
    assert found.passage.startswith("An orton cone slumps at 1222 degrees.") and found.line == 8


def test_a_huge_prompt_is_read_at_its_ends():
    started = time.process_time()
    assert {"celadon", "tenmoku"} <= subject_of("celadon " + "x = y\n" * 10**6 + "tenmoku").weights.keys()
    assert time.process_time() - started < 1


def test_recall_is_confident_only_of_a_hit_on_the_subject(project):
    catalogue_with(project, NOTES)
    for query in (PROMPT, "tenmo"):
        hit = project.run(["recall", query, "--format", "json"]).json[0]
        assert hit["relevance"] >= RELEVANT and hit["score"] == 1
    (hit,) = project.run("recall 'yes, go ahead' --format json").json
    assert hit["relevance"] == 0 and hit["score"] < 0.1
    assert project.run("recall 'yes, go ahead'").out.startswith("No note is clearly on this subject")
    assert project.run("recall tenmoku").out.startswith("memory/glaze.md")
