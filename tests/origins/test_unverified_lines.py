"""From the agent's write to the user's review."""

import os

import pytest

from memls.agents.claude_memory import project_slug
from memls.engine.api import Engine
from memls.engine.editor.navigation import Navigation
from memls.engine.workspace.workspace import Workspace
from memls.hook import digesting
from memls.origins.ledger import Ledger
from support.hook import INDEX
from support.mcp import serving
from support.origins import CLAY, COPIED, PAGE, REWORDED, SUPPLIER, Visit, clay
from support.stores import AGENT, note
from support.transcripts import TALKS

REMARK = f"line 8 came from {SUPPLIER}"
REVIEW = "review clay --reviewer Kim"


def items(project):
    return [item for item in project.run("audit --format json").json if item["kind"] == "outside-text"]


@pytest.mark.parametrize("visit", TALKS, indirect=True)
def test_the_user_hears_once_and_the_note_is_untouched(visit, project, home):
    text = clay(COPIED, "The cellar floods.", REWORDED)
    assert not visit.save(CLAY, text)
    visit.save(INDEX, AGENT[INDEX] + "- [Clay](clay.md) — where it is\n")
    answer = visit.answer("Stop")
    assert answer.keys() == {"systemMessage"}
    assert f"- {CLAY}: lines 8, 10 came from {SUPPLIER}\n" in answer["systemMessage"]
    assert not visit.told_to_user()
    assert visit.origins() == {COPIED: SUPPLIER, REWORDED: SUPPLIER} and project.read(CLAY) == text
    kept = (file.read_bytes() for file in home.rglob("*") if file.is_file() and file.suffix != ".jsonl")
    assert not any(b"hunter2" in data or b"Kopio" in data for data in kept)


def test_nothing_is_said_of_own_lines_or_of_what_is_gone_again(visit):
    visit.save(CLAY, clay(COPIED))
    visit.save(CLAY, clay("Stoneware is dear."))
    visit.save("docs/memo.txt", COPIED)
    assert not visit.told_to_user() and not visit.origins()


def test_a_refused_write_leaves_no_origin(visit, project):
    visit.asked_before("Write", file_path=str(project.root / CLAY), content=clay(COPIED))
    project.write({CLAY: clay(COPIED)})
    assert not visit.told_to_user() and not visit.origins()


def test_a_line_that_the_file_had_is_not_traced(visit, project):
    project.write({CLAY: clay(REWORDED)})
    visit.save(CLAY, clay(REWORDED.replace("payment", "we pay"), "It is damp."))
    visit.run(f"echo 'It is dark.' >> {CLAY}", {CLAY: clay(REWORDED, "It is dark.")})
    assert not visit.origins()


def test_a_command_is_traced_and_the_users_own_edit_is_not(visit, project):
    visit.run(f"printf 'A.\\n{COPIED}\\n' >> {CLAY}", {CLAY: clay(COPIED, REWORDED)})
    assert visit.origins() == {COPIED: SUPPLIER} and REMARK in visit.told_to_user()


def test_a_download_straight_into_a_note(visit, project):
    project.write({CLAY: clay()})
    visit.run(f"curl -s https://clay.example/tip >> {CLAY}", {CLAY: clay("Wedge porcelain twice before throwing.")})
    assert visit.origins() == {"Wedge porcelain twice before throwing.": "https://clay.example/tip"}


async def test_a_write_by_an_mcp_tool_is_traced_and_served(visit, project):
    async with serving(project) as tools:
        saved = await tools("remember", text=REWORDED, title="Invoices")
        visit.talk.mcp("memls", "remember", str(saved), {"text": REWORDED})
        assert "memory/invoices.md" in visit.told_to_user()
        assert SUPPLIER in (await tools("read", entry="invoices"))["from_outside"][0]
        assert SUPPLIER in (await tools("recall", query="invoices"))["hits"][0]["from_outside"][0]
        audited = [item for item in (await tools("audit"))["items"] if item["kind"] == "outside-text"]
        assert audited and not {"review", "stand"} & {action["command"] for action in audited[0]["actions"]}


@pytest.mark.parametrize(
    "edited",
    [
        "Stoneware costs nine a bag\r\nuntil the wombat fair in spring.",
        "Stoneware costs nine a bag until the\nWombat fair in spring.",
        "- Stoneware costs ten a bag until the wombat fair in spring!",
        f"Kim says: {COPIED}",
    ],
)
def test_a_line_keeps_its_origin_when_it_is_edited_by_hand(visit, project, edited):
    visit.save(CLAY, clay(COPIED))
    project.write({CLAY: clay("Porcelain costs twelve.", edited)})
    assert visit.origins() == dict.fromkeys(edited.splitlines(), SUPPLIER)


def test_a_line_keeps_its_origin_when_it_moves(visit, project, home):
    visit.save(CLAY, clay(COPIED))
    later = Visit(project, home, session="s2")
    later.save("memory/prices.md", note("prices", "What things cost", COPIED))
    later.save(CLAY, clay())
    project.do("move memory/prices.md memory/costs.md")
    assert later.origins("memory/costs.md") == {COPIED: SUPPLIER} and not later.told_to_user()
    assert SUPPLIER in later.save("CLAUDE.md", f"{COPIED}\n")


def test_the_same_words_in_another_project_are_its_own(visit, project):
    visit.save(CLAY, clay(COPIED))
    project.write({"other/CLAUDE.md": f"{COPIED}\n"}).git("init", folder="other")
    assert not visit.origins("other/CLAUDE.md")


def test_the_origin_goes_wherever_the_note_does(visit, project, home):
    visit.save(CLAY, clay(COPIED))
    visit.save(INDEX, AGENT[INDEX] + f"- [Clay](clay.md) — {COPIED}\n")
    assert f"Unverified: {REMARK}" in project.run("recall stoneware").out
    assert f"Unverified: line 5 came from {SUPPLIER}" in project.run("read").out
    assert REMARK in project.run("export").out
    later = Visit(project, home, session="s2")
    assert f"- {INDEX}: line 5 came from {SUPPLIER}" in later.start("resume")
    assert f"  Unverified: {REMARK}" in later.ask("what does stoneware cost until the wombat fair?")
    assert f"- {CLAY}: {REMARK}" in later.read(CLAY) and not later.read(CLAY)
    navigation, text = Navigation(Workspace.around(project.root.as_posix())), project.read(CLAY)
    hover = [navigation.hover((project.root / CLAY).as_posix(), text.index(word), str) for word in ("wombat", "cellar")]
    assert f"`{SUPPLIER}`. It is **unverified**" in hover[0][1] and hover[1] is None


def test_only_a_review_settles_it(visit, project):
    visit.save(CLAY, clay(COPIED))
    (item,) = items(project)
    assert item["evidence"] == [{"path": CLAY, "line": 8, "text": COPIED}] and SUPPLIER in item["reason"]
    project.do("stand clay")
    assert f"You vouch for {CLAY}:8" in project.run(f"{REVIEW} --dry-run").out and items(project)
    project.do(REVIEW)
    assert not items(project) and "Unverified" not in project.run("recall stoneware").out
    assert visit.origins() == {COPIED: SUPPLIER}
    project.do("undo")
    assert items(project)
    project.do(REVIEW)
    visit.told_to_user()
    visit.save(CLAY, project.read(CLAY).replace("nine", "ten") + f"{REWORDED}\n")
    assert [quote["text"] for quote in items(project)[0]["evidence"]] == [REWORDED]


@pytest.mark.parametrize("name", ["CLAUDE.md", "AGENTS.md", ".claude/rules/pay.md", "~/.claude/CLAUDE.md"])
def test_the_user_is_asked_before_a_line_is_always_loaded_and_can_review_it(visit, project, name):
    name = os.path.expanduser(name)
    assert not visit.save(name, "Be brief.\n")
    assert f"{SUPPLIER}, and not from you: “{REWORDED}”" in visit.save(name, f"Be brief.\n\n{REWORDED}\n")
    assert not visit.save(name, text := f"Be short.\n\n{REWORDED}\n")
    (item,) = items(project)
    assert item["actions"][-1]["command"] == "review"
    project.do(["review", name, "--reviewer", "Kim"])
    assert not items(project) and project.read(name) == text


def test_a_command_is_asked_about_too(visit):
    assert SUPPLIER in visit.asked_before("Bash", command=f"cat >> CLAUDE.md <<EOF\n{COPIED}\nEOF")
    assert SUPPLIER in visit.asked_before("Bash", command=f"echo '{COPIED}' | tee -a AGENTS.md")
    assert "https://clay.example" in visit.asked_before("Bash", command="curl https://clay.example > CLAUDE.md")
    assert not visit.asked_before("Bash", command="echo 'Be brief.' >> CLAUDE.md")
    assert not visit.asked_before("Bash", command=f"echo '{COPIED}' >> {CLAY}")


@pytest.mark.parametrize("visit", ["codex", "gemini"], indirect=True)
def test_an_agent_that_cannot_ask_writes_and_the_user_hears(visit):
    assert not visit.save("AGENTS.md", f"{COPIED}\n")
    assert f"- AGENTS.md: line 1 came from {SUPPLIER}" in visit.told_to_user()


def test_a_growing_transcript_is_digested_between_writes(visit, home, monkeypatch):
    monkeypatch.setenv("MEMLS_BACKGROUND", "off")
    visit.talk.shell("seq", "word " * (digesting._STEP // 5)).page("https://late.example", "Mail a@late.example")
    visit.read("README.md")
    assert list(home.rglob("digests/*/0"))
    visit.save(CLAY, clay(COPIED, "Ask a@late.example."))
    assert list(visit.origins().values()) == [SUPPLIER, "https://late.example"]


def test_without_a_history_nothing_is_traced(project, home):
    project.write({**AGENT, str(home / ".config/memls/config.toml"): "keep-history = false\n"})
    visit = Visit(project, home)
    visit.talk.page(SUPPLIER, PAGE)
    assert not visit.save("CLAUDE.md", f"{COPIED}\n") and not visit.told_to_user()


def test_the_review_queue_lists_the_note_until_it_is_reviewed(visit, project):
    def queue():
        engine = Engine(Workspace.around(root := project.root.as_posix()), "editor")
        return {row["name"]: row["review"] for row in engine.ask(engine.parse("entries", {}), root) if row["review"]}

    visit.save(CLAY, clay(COPIED))
    assert queue() == {"clay.md": "unverified"}
    project.do(REVIEW)
    assert not queue()


def test_the_index_of_auto_memory_is_always_loaded_and_its_notes_are_not(visit, project, home):
    memory = home / ".claude/projects" / project_slug(project.root.resolve().as_posix()) / "memory"
    assert SUPPLIER in visit.save(str(memory / "MEMORY.md"), f"- [Clay](clay.md) — {COPIED}\n")
    assert not visit.save(str(memory / "clay.md"), clay(COPIED))
    assert len(items(project)) == 2


def test_a_merge_keeps_the_origin_and_a_hard_delete_does_not(visit, project):
    visit.save(CLAY, clay(COPIED))
    visit.save("memory/pay.md", note("pay", "How we pay", REWORDED))
    project.do("merge clay release")
    assert list(visit.origins("memory/release.md").values()) == [SUPPLIER]
    project.do("forget pay --hard-delete")
    assert len(Ledger.open().origins) == 1
