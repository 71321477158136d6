"""Settling items: from the command line, over MCP, with one key, and by the writer."""

import json
import os
import re
import select
import subprocess
import sys

import pytest

from support.mcp import serving
from support.stores import note

VERDICTS = "memory/.memls-audit.jsonl"
CONFLICT = {"vent": "Change 88 still awaits review. See [[database]].", "timer": "Change 88 was merged."}
PLAN = "The licence is due on 2020-07-08."


def test_both_stand_until_either_changes(store, listed):
    project = store(**CONFLICT)
    before, findings = project.snapshot(), project.check()
    project.do("stand vent timer")
    assert (listed("--limit 0").count("conflict vent timer"), project.check()) == (0, findings)
    assert project.snapshot().keys() - before.keys() == {VERDICTS} and before.items() <= project.snapshot().items()
    assert "Nothing to change" in project.do("stand timer vent").out
    project.append("memory/timer.md", "\nIt ticks.\n")
    assert listed() == ["conflict vent timer"]
    project.do("stand timer vent")
    assert [json.loads(line)["notes"] for line in project.read(VERDICTS).splitlines()] == [["timer.md", "vent.md"]]
    project.do("undo")
    assert listed() == ["conflict vent timer"]


def test_a_verdict_outlasts_a_repaired_link_and_a_checkout_with_other_line_ends(store, listed):
    project = store(**CONFLICT)
    project.do("stand vent timer")
    project.do("move memory/database.md memory/orders.md")
    project.write({name: project.read(name).replace("\n", "\r\n") for name in (VERDICTS, "memory/vent.md")})
    assert listed() == []


def test_a_verdict_on_one_note_can_be_for_one_kind(store, listed):
    project = store(work=("The vent, not started", f"The vent is installed. {PLAN}"))
    project.do("stand work --kind passed-plan")
    assert listed() == ["outdated-description work"]
    project.do("stand work")
    assert listed() == []


def test_lines_that_memls_does_not_know_are_kept(store, listed):
    project = store(**CONFLICT).write({VERDICTS: "not json\r\n"})
    project.do("stand vent timer")
    assert listed() == [] and project.read(VERDICTS).startswith("not json\r\n{")


def test_bad_verdicts_are_refused(store):
    project = store(**CONFLICT)
    assert "twice" in project.refused("stand vent vent")
    assert "No entry" in project.refused("stand vent nowhere")
    assert "every kind" in project.refused("stand vent timer --kind passed-plan")
    assert "UTF-8" in project.write({VERDICTS: b"\xff\xfe"}).refused("stand vent timer")
    assert "no terminal" in project.run("audit --interactive").err


def test_a_verdict_on_auto_memory_stays_out_of_the_repository(store, listed, home):
    project = store(timer=CONFLICT["timer"])
    folder = home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(project.root)) / "memory"
    project.write(
        {folder / "MEMORY.md": "- [Vent](vent.md)\n", folder / "vent.md": note("vent", CONFLICT["vent"][:29])}
    )
    before = project.snapshot()
    (item,) = project.run("audit --format json").json
    project.do(["stand", *item["paths"]])
    assert (listed(), project.snapshot()) == ([], before) and (folder / ".memls-audit.jsonl").exists()


async def test_an_agent_can_call_each_action(store):
    async with serving(store(**CONFLICT, work=PLAN)) as call:
        items = (await call("audit"))["items"]
        assert {action["command"] for action in items[0]["actions"]} == {"supersede", "merge", "archive", "stand"}
        for action in (action for item in items for action in item["actions"]):
            assert (await call(action["command"], dry_run=True, **action["arguments"]))["files"]
        for item in items:
            await call("stand", **item["actions"][-1]["arguments"])
        assert await call("audit") == {"items": []}
        assert "takes no" in await call.refusal("audit", propose=items[0]["id"])


def configure_writer(project, home, says):
    script = f"import sys; open({str(home / 'prompt')!r}, 'wb').write(sys.stdin.buffer.read()); print({says!r})"
    project.write({home / ".config/memls/config.toml": f"writer = {json.dumps([sys.executable, '-c', script])}\n"})


@pytest.mark.parametrize(("says", "key"), [("**A:** It is over.", "a"), ("x: Who knows.", ""), ("Well, hm", "")])
def test_the_writer_only_proposes(store, home, says, key):
    project = store(**CONFLICT)
    (item,), before = project.run("audit --format json").json, project.snapshot()
    assert "Set `writer`" in project.run(f"audit --propose {item['id']}").err
    configure_writer(project, home, says)
    assert project.run(f"audit --propose {item['id']} --format json").json[0]["proposal"]["key"] == key
    assert project.snapshot() == before and "Change 88 was merged." in (home / "prompt").read_text("utf-8")
    assert "no item" in project.run("audit --propose nothing").err


def at_a_terminal(*keys):
    """Run the interactive audit, and give each of `keys` when it asks. Returns what it printed."""
    termios = pytest.importorskip("termios")
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "memls", "audit", "-i"]
    process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=os.environ | {"COLUMNS": "90"})
    waiting, printed, answered = list(keys), b"", 0
    try:
        for _ in range(6000):
            has_ended = process.poll() is not None
            if select.select([ours], [], [], 0.01)[0]:
                printed += os.read(ours, 65536)
            elif has_ended:
                break
            elif waiting and len(printed) > answered and printed.endswith((b": ", b"? ")):
                # A single key is lost unless the terminal has already left its line mode.
                if waiting[0].endswith("\n") or not termios.tcgetattr(theirs)[3] & termios.ICANON:
                    os.write(ours, waiting.pop(0).encode())
                    answered = len(printed)
    finally:
        process.kill()
        os.close(ours)
        os.close(theirs)
    assert (process.wait(), waiting) == (0, []), printed
    return re.sub(r"\x1b\[\d+m", "", printed.decode())


@pytest.mark.parametrize(
    ("key", "retired"), [("1", "vent"), ("2", "timer"), ("m", "vent"), ("w", "timer"), ("a", "vent"), ("z", "timer")]
)
def test_one_key_settles_an_item(store, key, retired):
    project = store(**CONFLICT)
    printed = at_a_terminal(key)
    assert re.search(r"Change 88 still awaits review\. +│ Change 88 was merged\.", printed)
    assert "1 verdict, 0 skipped. Nothing else" in printed
    assert [name for name in CONFLICT if "status:" in project.read(f"memory/{name}.md")] == [retired]


def test_undo_skip_stand_and_quit(store, listed):
    project = store(**CONFLICT, work=PLAN, later=PLAN.replace("licence", "rent").replace("2020", "2021"))
    before = project.snapshot()
    assert "1 verdict, 1 skipped. 1 item left." in at_a_terminal("u", "?", "a", "u", "s", "b", "q")
    assert before.items() <= project.snapshot().items() and len(listed()) == 2


def test_a_proposal_is_previewed_before_it_is_written(store, home):
    project = store(**CONFLICT)
    configure_writer(project, home, "1: The change has landed.")
    printed = at_a_terminal("p", "n\n", "d", "z", "n\n", "p", "y\n")
    assert "proposes: Supersede vent.md with timer.md. The change has landed." in printed
    assert printed.count("Nothing was written.") == 2 and "+++ b/memory/vent.md" in printed
    assert "superseded" in project.read("memory/vent.md")


CORRECTION = "c: It has landed.\nOLD: still awaits review\nNEW: was merged\nEVIDENCE: memory/timer.md\nQUOTE: {}"


def test_the_writer_corrects_a_sentence(store, home):
    project = store(**CONFLICT)
    configure_writer(project, home, CORRECTION.format("Change 88 was merged."))
    assert "memory/timer.md says “Change 88 was merged.”" in at_a_terminal("p", "y\n")
    assert "Change 88 was merged. See" in project.read("memory/vent.md")


@pytest.mark.parametrize(("quote", "says"), [("Change 88 has landed.", "does not hold"), ("", "quote its evidence")])
def test_a_correction_by_the_writer_needs_a_true_quote(store, home, quote, says):
    project = store(**CONFLICT)
    configure_writer(project, home, CORRECTION.format(quote))
    (item,) = project.run("audit --format json").json
    (judged,) = project.run(f"audit --propose {item['id']} --format json").json
    assert (judged["proposal"]["key"], judged["actions"]) == ("", item["actions"])
    assert says in judged["proposal"]["reason"]


def test_the_editor_opens_at_the_evidence(store, home, monkeypatch):
    project = store(work=f"Intro.\n\n{PLAN}").write({home / "vim": f'#!/bin/sh\necho "$@" > {home}/opened\n'})
    (home / "vim").chmod(0o755)
    monkeypatch.setenv("VISUAL", str(home / "vim"))
    at_a_terminal("e", "q")
    line = project.read("memory/work.md").split("\n").index(PLAN) + 1
    assert (home / "opened").read_text("utf-8") == f"+{line} {project.root}/memory/work.md\n"


def test_archiving_an_item_leaves_no_link_to_mend(store):
    project = store(work=PLAN, rent="Pay it with [the licence](work.md), and see [[work]].")
    at_a_terminal("a")
    assert "(work.md) (archived), and see [[work]] (archived)." in project.read("memory/rent.md")
    assert not [fault for fault in project.faults() if fault.startswith("link-to-retired")]
