"""The command table and its prompts, as an editor's client uses them."""

import json
from pathlib import Path

from support.stores import AGENT, WIKI


def labels(step):
    return [choice["label"] for choice in step["question"]["choices"]]


def test_each_answer_leads_to_the_next_question(start, project):
    editor = start(AGENT)
    step = editor.do("prompt", name="supersede", answers={}, file=editor.uri("memory/release.md"))
    first = step["question"]["choices"][0]
    assert first["sets"] == {"old": str(project.root / "memory/release.md")}
    step = editor.do("prompt", name="supersede", answers=step["answers"] | first["sets"])
    step = editor.do("prompt", name="supersede", answers=step["answers"] | step["question"]["choices"][1]["sets"])
    assert step["question"]["key"] == "new" and first["label"] not in labels(step)
    answers = step["answers"] | step["question"]["choices"][0]["sets"] | {"reason": ""}
    step = editor.do("prompt", name="supersede", answers=answers)
    assert step["question"] is None and step["answers"].keys() == {"old", "new", "folder"}
    assert editor.do("supersede", **step["answers"])["applied"]


def test_no_prompt_offers_a_store_or_an_entry_that_would_be_refused(start, project):
    editor = start(AGENT | WIKI)
    step = editor.do("prompt", name="remember", answers={"text": "Tea is at four."})
    assert step["answers"]["store"] == str(project.root / "memory")
    step = editor.do("prompt", name="quarantine", answers={})
    assert all("llmmem/" in choice["sets"]["entry"] for choice in step["question"]["choices"])


def test_the_palette_has_the_titles_of_the_table(start):
    manifest = json.loads((Path(__file__).parents[2] / "vscode-client/package.json").read_text(encoding="utf-8"))
    palette = {each["command"]: each["title"].removesuffix("…") for each in manifest["contributes"]["commands"]}
    table = {f"memls.ui.{each['name']}": each["title"] for each in start(AGENT).do("commands")}
    shared = palette.keys() & table.keys()
    assert len(shared) > 15 and all(palette[name] == table[name] for name in shared)
