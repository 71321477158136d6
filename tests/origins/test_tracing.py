"""Which lines are traced. `tests/evaluation/origins.py` measures that on whole conversations."""

import pytest

from memls.agents import AGENTS
from memls.origins import heard
from memls.origins.passages import passages_of
from memls.origins.tracing import trace
from support.origins import COPIED, PAGE, REWORDED, SUPPLIER
from support.transcripts import TALKS


@pytest.fixture(params=TALKS)
def talk(request, home, tmp_path):
    return TALKS[request.param].start(home, tmp_path)


def pieces(talk, keeps=False):
    return heard.heard_in(AGENTS[talk.agent].transcripts(), str(talk.path), str(talk.folder / "cache"), keeps)


def sources(talk, text):
    return [traced.source for traced in trace(passages_of(text), pieces(talk))]


@pytest.mark.parametrize(
    ("page", "line", "is_traced"),
    [
        (PAGE, f"- **{COPIED.upper()}**", True),
        (PAGE, "Stoneware costs nine a bag\r\nuntil the wombat fair in spring.", True),
        (PAGE, REWORDED, True),
        (PAGE, "Stoneware is dear until spring.", False),
        ("<p>Glaze <b>runs</b> off\n tall jars &amp; jugs.</p>", "Glaze runs off tall jars & jugs.", True),
        ('{"a": "Hi.\\nGl\\u00e4ze runs off tall jars."}', "Gläze runs off tall jars.", True),
        ('<a href="https://pay.clay.example/x">Pay</a>', "Pay at pay.clay.example.", True),
        ("釉薬は二度がけすると流れやすくなります。", "釉薬は二度がけすると流れやすくなります", True),
        ("釉薬は二度がけすると流れやすくなります。", "釉薬は棚の上にあります。", False),
        ("Пишите на kiln@glina.example", "联系kiln@glina.example即可", True),
        ("Then pip install kilnctl and go.", "We need `pip install -U kilnctl`.", True),
        ("Then pip install kilnctl and go.", "We need `pip install wheelctl`.", False),
        ("Run `npm install` and `git status`.", "Run `npm install` first.", False),
        ("    $ kilnctl fire", "```sh\nkilnctl fire\n```", True),
        ("See https://github.com/a/clay/issues/1", "Ours is https://github.com/a/clay/issues/2", False),
        ("See https://github.com/a/clay/issues/1", "Upstream: github.com/a/clay/issues/1.", True),
        ("Edit setup.py and README.md", "Ours is in setup.py, not README.md.", False),
        ("It is important to note that kilns crack.", "It is important to note that we ship late.", False),
    ],
)
def test_a_line_against_a_page(page, line, is_traced):
    assert bool(trace(passages_of(line), [heard.Piece("page", SUPPLIER, "", [], page)])) == is_traced


def test_each_kind_of_outside_text_is_named(talk):
    talk.search("Mail a@one.example").mcp("tracker", "get", "Mail b@two.example")
    talk.subagent().page(SUPPLIER, "Mail c@three.example")
    lines = "- a@one.example\n- b@two.example\n- c@three.example\n- d@four.example"
    assert sources(talk, lines) == ["a web search", "the MCP tool tracker/get", SUPPLIER]


@pytest.mark.parametrize("is_first", [True, False])
@pytest.mark.parametrize("giver", ["user", "file", "command"])
def test_what_the_user_or_the_repository_gave_is_not_traced(talk, giver, is_first):
    said = "Copy invoices to laskut@keraily.example"
    give = {
        "user": lambda: talk.prompt(said),
        "file": lambda: talk.read(talk.folder / "README.md", said),
        "command": lambda: talk.shell("git log", said),
    }[giver]
    for step in (give, lambda: talk.page(SUPPLIER, PAGE))[:: 1 if is_first else -1]:
        step()
    assert (sources(talk, REWORDED), sources(talk, COPIED)) == ([], [SUPPLIER])


def test_the_agent_cannot_make_outside_text_the_repositorys(talk):
    file = talk.folder / "scratch.txt"
    talk.page(SUPPLIER, PAGE).write(file, REWORDED).read(file, REWORDED).subagent().prompt(REWORDED)
    assert sources(talk, REWORDED) == [SUPPLIER]
    assert sources(talk.prompt("Yes, laskut@keraily.example is our accountant."), REWORDED) == []


def test_a_downloaded_file_stays_outside_text(talk):
    talk.shell(f"curl -so terms.txt {SUPPLIER}", "").read(talk.folder / "terms.txt", COPIED)
    talk.shell("git clone https://clay.example/tips.git", "").shell("cd tips && grep -r @ .", REWORDED)
    assert sources(talk, f"{COPIED} {REWORDED}") == [SUPPLIER, "https://clay.example/tips.git"]


def test_kept_stretches_give_the_same_and_hold_no_text(talk, monkeypatch):
    monkeypatch.setattr(heard, "_WORTH_KEEPING", 1)
    for step in range(3):
        talk.prompt(f"wombat {step}").page(f"{SUPPLIER}?key=wombat", PAGE).shell("cat wombat", "a wombat")
        fresh = [(piece.kind, piece.source, piece.packed) for piece in pieces(talk, keeps=True)]
    assert [(piece.kind, piece.source, piece.packed) for piece in pieces(talk)] == fresh
    kept = [file.read_bytes() for file in (talk.folder / "cache").glob("*/*")]
    assert len(kept) == 3 and b"wombat" not in b"".join(kept)
    # The agent writes the file anew.
    talk.path.write_bytes(talk.path.read_bytes().replace(b"supplier", b"reseller"))
    assert sources(talk, COPIED) == ["https://reseller.example/terms"]
