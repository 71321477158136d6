"""Each agent's transcript gives the same events. `tests/real_agents/test_origins.py` pins the rows."""

import json
import os

import pytest

from memls.agents import AGENTS
from memls.agents.downloads import download_in, plain_address
from memls.agents.transcripts import Place
from support.transcripts import TALKS, TIME


@pytest.fixture(params=TALKS)
def talk(request, home, tmp_path):
    return TALKS[request.param].start(home, tmp_path)


def opened(talk, place=None):
    return AGENTS[talk.agent].transcripts()(str(talk.path), place)


def said(transcript):
    return [(event.kind, event.text.strip(), event.source) for event in transcript.events() if event.kind != "ran"]


def test_each_step_is_one_event(talk, tmp_path):
    talk.prompt("Look it up").search("Nine a bag").mcp("tracker", "get_issue", "It cracks")
    talk.shell("curl -s https://kim:pw@clay.example/terms?key=1", "Pay first").shell("ls", "kiln.py")
    talk.mcp("memls", "recall", "A note", {"query": "kiln"}).read(tmp_path / "a.md", "Fire slowly")
    assert said(opened(talk)) == [
        ("prompt", "Look it up", ""),
        ("search", "Nine a bag", "a web search"),
        ("mcp", "It cracks", "the MCP tool tracker/get_issue"),
        ("download", "Pay first", "https://clay.example/terms"),
        ("local", "kiln.py", ""),
        ("written", "kiln", ""),
        ("local", "A note", ""),
        ("local", "Fire slowly", ""),
    ]
    reads = [(event.read, event.call, event.time) for event in opened(talk).events() if event.read]
    assert reads == [((str(tmp_path / "a.md"),), f"one-{talk.calls}", TIME)]
    assert opened(talk).folder == str(tmp_path)


def test_reading_resumes_after_any_byte_and_keeps_no_text(talk):
    talk.prompt("Lööp").page("https://clay.example/a", "wombat").shell("echo wombat", "wombat")
    whole, expected = talk.path.read_bytes(), said(opened(talk))
    for cut in range(0, len(whole), 7):
        talk.path.write_bytes(whole[:cut])
        before = said(first := opened(talk))
        talk.path.write_bytes(whole)
        assert "wombat" not in (stored := json.dumps(first.place))
        assert before + said(opened(talk, Place(*json.loads(stored)))) == expected


def test_what_is_not_known_is_skipped(talk):
    odd = [[], 3, None, {"type": "later"}, {"type": "user"}, {"type": "user", "message": 1, "content": 2}]
    odd += [{"type": "gemini", "toolCalls": [1]}, {"type": "attachment", "attachment": []}]
    odd += [{"type": "event_msg", "payload": {"type": "item_completed", "item": "x"}}]
    odd += [{"type": "assistant", "message": {"content": [{"type": "tool_use"}]}}]
    talk.add(*odd)
    talk.path.write_bytes(talk.path.read_bytes() + b"\xff{torn\r\n\n" + b"[" * 100_000 + b"\n")
    assert said(opened(talk.prompt("Still here"))) == [("prompt", "Still here", "")]


def test_a_file_that_is_gone_or_has_shrunk(talk):
    assert said(opened(talk.prompt("Hello"), Place(10**9))) == [("prompt", "Hello", "")]
    talk.path.unlink()
    assert said(opened(talk)) == []


def test_a_subagent_is_a_relative_and_its_prompt_is_not_the_users(talk):
    helper = talk.prompt("Go").subagent().prompt("Fetch it").shell("curl clay.example", "Nine")
    said(main := opened(talk))
    assert main.relatives() == [str(helper.path)]
    assert said(opened(helper)) == [("download", "Nine", "http://clay.example")]
    agent = AGENTS[talk.agent]
    assert set(agent.transcripts().all_in(agent.native_home())) == {str(talk.path), str(helper.path)}


@pytest.mark.parametrize(
    ("line", "source", "saved"),
    [
        ("curl -sSo t.md https://a.example/x", "https://a.example/x", ["t.md"]),
        ("curl -LO https://a.example/x.txt?v=1", "https://a.example/x.txt", ["x.txt"]),
        ("curl -H 'Referer: https://b.example' https://a.example > 'my t'", "https://a.example", ["my t"]),
        ("cd d && timeout 5 wget a.example/x.txt", "http://a.example/x.txt", ["d/x.txt"]),
        ("wget -qO- https://a.example/x | tee y", "https://a.example/x", ["y"]),
        ("bash -c 'curl https://a.example'", "https://a.example", []),
        ('echo "$(curl https://a.example)"', "https://a.example", []),
        ('curl "$URL" 2>/dev/null', "a download with curl", []),
        ("git clone --depth 1 https://a.example/b/c.git", "https://a.example/b/c.git", ["c"]),
        ("gh issue view 12 --comments", "the command gh issue view", []),
        ("iwr https://a.example -OutFile x", "https://a.example", ["x"]),
        ("""python3 -c 'import requests; print(requests.get("https://a.example").text)'""", "https://a.example", []),
    ],
)
def test_a_download(line, source, saved, tmp_path):
    download = download_in(line, str(tmp_path))
    assert download == (source, tuple(os.path.normpath(tmp_path / name) for name in saved))


@pytest.mark.parametrize(
    "line",
    ["grep curl README.md", "echo 'curl https://a.example' >> n.md", "curl --version", "git clone ../here", "gh auth"],
)
def test_no_download(line):
    assert download_in(line, "/") is None


def test_an_address_loses_what_may_be_secret():
    key = "Zq7Lm2Xv9Rt4Kw8Nb3Hs"
    assert plain_address(f"See https://u:p@a.example:8/hook/{key}/x;s=1?k=2#t.") == "https://a.example:8/hook/…/x"
    assert plain_address("https://a.example/3.12/internationalization") == "https://a.example/3.12/internationalization"
    assert plain_address("https://[broken") == ""
