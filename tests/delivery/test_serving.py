"""What `recall`, `read` and `context --prompt` say of the notes that they serve."""

import json
import os
import time

from lsprotocol import types

from memls.agents.claude_memory import auto_memory
from memls.frontends.mcp.replies import short_reply
from memls.system.disk import DiskHost
from support.lsp import Editor
from support.mcp import serving
from support.pottery import GLAZE, PROMPT

RENAMED = {"src/glaze.py": "def blend_glaze():\n    return 1\n"}


def test_recall_says_what_is_outdated_and_what_the_code_has_now(pottery):
    assert "outdated" not in pottery.run("recall tenmoku --format json").json[0]
    pottery.commit(RENAMED)
    (message,) = pottery.run("recall tenmoku --format json").json[0]["outdated"]
    assert "mix_glaze" in message and "blend_glaze" in message
    assert f"    Outdated: {message}\n" in pottery.run("recall --about src/glaze.py").out


def test_a_hit_counts_the_outdated_claims_beyond_its_first_few(pottery):
    files = [f"src/cone_{letter}.py" for letter in "abcdef"]
    pottery.append("memory/glaze.md", "".join(f"\nSee `{file}`.\n" for file in files)).commit(dict.fromkeys(files, ""))
    pottery.commit(dict.fromkeys(files))
    outdated = pottery.run("recall tenmoku --format json").json[0]["outdated"]
    assert outdated[3:] == ["3 more claims; `memls check` lists them"]


def test_a_claim_that_is_suppressed_or_switched_off_is_not_called_outdated(pottery):
    pottery.commit(RENAMED | {".memls.toml": '[rules]\ncode-drift = "off"\n'})
    assert "Outdated" not in pottery.run("recall tenmoku").out
    pottery.write({".memls.toml": None}).append("memory/glaze.md", "\n<!-- memls: ignore-file code-drift -->\n")
    assert "Outdated" not in pottery.run("recall tenmoku").out


def test_reading_an_index_says_what_is_outdated_in_it(pottery):
    pottery.append("memory/MEMORY.md", "- [Glaze](glaze.md) — call `mix_glaze` first\n").commit()
    pottery.commit(RENAMED)
    assert "Outdated: The code no longer has `mix_glaze`" in pottery.run("read").out


async def test_an_agent_hears_of_a_change_to_the_code_while_its_server_runs(pottery):
    async with serving(pottery) as call:
        assert "outdated" not in await call("read", entry="glaze")
        pottery.write(RENAMED)
        (hit,) = (await call("recall", query="tenmoku"))["hits"]
        assert hit["path"] == "memory/glaze.md" and None not in hit.values()
        assert "blend_glaze" in hit["outdated"][0]
        assert (await call("read", entry=hit["path"]))["outdated"] == hit["outdated"]


def test_an_editor_gets_what_is_outdated_once_the_history_is_read(pottery, home):
    pottery.commit(RENAMED)
    asking = types.ExecuteCommandParams("memls.recall", [{"query": "tenmoku"}])
    with Editor(home, pottery.root) as editor:
        deadline = time.monotonic() + 30
        while "outdated" not in (hit := editor.request(types.WORKSPACE_EXECUTE_COMMAND, asking)[0]):
            assert time.monotonic() < deadline
            time.sleep(0.1)
    assert "blend_glaze" in hit["outdated"][0]


async def test_auto_memory_is_as_old_as_its_stamp_or_else_its_file(project):
    folder, then = auto_memory(DiskHost(), str(project.root)).folder, time.time() - 205 * 86400
    stamp = time.strftime("%Y-%m-%dT12:00:00Z", time.localtime(then + 5 * 86400))
    stamped = GLAZE.replace("name: glaze", f"name: stamped\nmetadata:\n  modified: {stamp}")
    project.write({f"{folder}/MEMORY.md": "", f"{folder}/glaze.md": GLAZE, f"{folder}/stamped.md": stamped})
    os.utime(f"{folder}/glaze.md", (then, then))
    async with serving(project) as call:
        assert [(await call("read", entry=name))["age_days"] for name in ("glaze", "stamped")] == [205, 200]


def test_a_checkout_does_not_make_an_undated_note_new(pottery):
    assert pottery.run("recall tenmoku --format json").json[0]["age_days"] is None


def test_a_reply_loses_only_what_says_nothing():
    hit = {"path": "/p/a.md", "store": "/p", "source": "/pp/b.md", "excerpt": "/p/a.md", "tags": [], "type": None}
    assert short_reply({"hits": [hit], "findings": [], "next_offset": None, "age_days": 0}, "/p") == {
        "hits": [{"path": "a.md", "store": ".", "source": "/pp/b.md", "excerpt": "/p/a.md"}],
        "findings": [],
        "next_offset": None,
        "age_days": 0,
    }


def test_evidence_names_its_only_note_and_quotes_each_sentence_once():
    quotes = [{"path": "/p/a.md", "line": 1, "text": "Call a and b.", "now": now} for now in "ab"]
    one, two = ({"paths": paths, "evidence": quotes} for paths in (["/p/a.md"], ["/p/a.md", "/p/b.md"]))
    one, two = short_reply({"items": [one, two]}, "/p")["items"]
    assert one["evidence"] == [{"line": 1, "text": "Call a and b.", "now": "a"}, {"line": 1, "now": "b"}]
    assert [quote["path"] for quote in two["evidence"]] == ["a.md", "a.md"]


def test_context_shows_what_a_prompt_brings_and_why(pottery):
    shown = pottery.run(["context", "--prompt", PROMPT]).out
    assert "memory/glaze.md:6 (feedback, written today" in shown and "by the words: glaze, tenmoku" in shown
    pottery.write(RENAMED)
    answer = json.loads(pottery.run(["context", "--prompt", PROMPT, "--format", "json"]).out)
    assert answer["notes"][0]["outdated"][0] in answer["text"] and 0 < answer["tokens"] < 400
    assert pottery.run("context --prompt 'yes, go ahead'").out.startswith("Nothing would be brought")
    pottery.write({".memls.toml": "bring-notes = false\n"})
    assert "bring-notes = false" in pottery.run(["context", "--prompt", PROMPT]).out


def test_context_says_when_the_cache_cannot_be_written(pottery, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(pottery.root / "src/glaze.py"))
    result = pottery.run(["context", "--prompt", PROMPT])
    assert result.status == 2 and "cannot be written" in result.err
