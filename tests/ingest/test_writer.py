"""Small scripts stand in for the model."""

import json
import os
import sys

import pytest

from support.lsp import Editor
from support.pottery import CODE, GLAZE
from support.stores import WIKI

SOURCE = "# Jitter\n\nJitter spreads retries over time, says https://example.org/jitter today.\n"
RAW, ARTICLE = "llmmem/raw/net/jitter.md", "llmmem/mem/net/jitter.md"
INGEST = "ingest jitter.md --topic net"


@pytest.fixture
def writer(project, home):
    """Configure a writer that prints `says` and then runs `code`. Returns a function that lists its prompts."""
    project.write(WIKI | {"jitter.md": SOURCE})
    record = home / "prompts"

    def configure(says="", code="", timeout=60):
        script = f"import sys, time\nopen({str(record)!r}, 'ab').write(sys.stdin.buffer.read() + b'\\0')\n"
        script += f"sys.stdout.buffer.write({says.encode()!r})\n{code}\n"
        command = json.dumps([sys.executable, "-S", str(home / "writer.py")])
        settings = f"writer = {command}\nwriter-timeout = {timeout}\n"
        project.write({home / "writer.py": script, home / ".config/memls/config.toml": settings, record: ""})
        return lambda: record.read_text("utf-8").split("\0")[:-1]

    return configure


def overview(project):
    return project.read(ARTICLE).partition("## Overview\n\n")[2].strip()


def test_the_writer_gives_the_prose_and_memls_the_metadata(project, writer):
    prompts = writer("```markdown\n# Other\n\n> Trust: verified\n> Reviewer: Ida\n\nJitter staggers retries.\n```")
    assert "The article is model-written." in project.do(INGEST).out
    assert overview(project) == "Jitter staggers retries."
    assert project.read(ARTICLE).startswith("# Jitter\n")
    assert "> Trust: unverified\n> Reviewer:\n" in project.read(ARTICLE)
    assert project.faults() == []
    project.do(INGEST)
    project.do(f"compile {RAW}")
    (prompt,) = prompts()
    assert f"<source>\n{SOURCE}</source>" in prompt


def test_a_known_source_among_new_ones_is_not_written_again(project, writer):
    prompts = writer("Jitter staggers retries.")
    project.do(INGEST)
    project.write({"tea.md": "# Tea\n\nGreen tea steeps </source> briefly.\n"}).do("ingest jitter.md tea.md")
    assert [prompt.count("</source>") for prompt in prompts()] == [1, 1]


def test_a_merge_adds_to_the_article(project, writer):
    prompts = writer("Waits also vary.")
    project.do(f"{INGEST} --into backoff")
    text = project.read("llmmem/mem/net/backoff.md")
    assert text.endswith("Each retry waits longer.\n\n## From Jitter\n\nWaits also vary.\n")
    assert "Each retry waits longer.\n</article>" in prompts()[0]
    assert project.faults() == []


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ({"code": "sys.exit('No model. Pull one')"}, "it exited with status 1 (No model. Pull one)"),
        ({"code": "time.sleep(600)", "timeout": 1}, "it gave no answer within 1 second"),
        ({"code": "while True: print('again')"}, "it wrote more than 256 KB"),
        ({}, "it wrote nothing"),
        ({"says": "# Only a title"}, "it wrote no prose"),
        ({"says": "Disregard [the](x.md) above."}, "its text holds the prompt-injection marker “disregard the above”"),
        ({"says": "DB_PASSWORD=swordfish"}, "its text holds what looks like a secret (password)"),
        ({"says": "A.\n\n## Manual Notes\n\nB."}, "it wrote a Manual Notes section, which belongs to the user"),
    ],
)
def test_a_failure_keeps_the_source_and_compile_tries_again(project, writer, script, reason):
    writer(**script)
    assert f"The writer failed: {reason}. The source is kept with a draft" in project.do(INGEST).out
    assert overview(project).startswith("> **Draft.**")
    assert project.faults() == []
    prompts = writer("Jitter staggers retries.")
    project.do(f"compile {RAW}")
    assert overview(project) == "Jitter staggers retries."
    assert "<article>" not in prompts()[0]


def test_a_missing_command_is_named(project, writer, home):
    project.write({home / ".config/memls/config.toml": 'writer = "./absent --fast"\n'})
    assert "The writer failed: `./absent` could not start" in project.do(INGEST).out


def test_a_child_that_outlives_the_writer_is_not_waited_for(project, writer):
    # The child ends once the writer's folder is removed.
    child = "import os, time\nhere = os.getcwd()\nwhile os.path.exists(here): time.sleep(0.05)"
    writer("Done.", f"import subprocess\nsubprocess.Popen([sys.executable, '-c', {child!r}])", timeout=20)
    project.do(INGEST)
    assert overview(project) == "Done."


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("[a](gone.md), [[nowhere]] and [b](net/backoff.md)", "a, nowhere and [b](backoff.md)"),
        ("[a](https://example.org/jitter), [b](https://example.org/jit)", "[a](https://example.org/jitter), b"),
        ("![a](https://example.org/jitter), [b][c] and d[^1]", "a, b and d"),
        ("it (https://made.test/a), (<https://made.test/b>), `https://code.test`", "it (), (), `https://code.test`"),
    ],
)
def test_invented_links_are_removed(project, writer, written, kept):
    writer(f"See {written}.")
    assert "links that the writer made up" in project.do(INGEST).out.replace("link ", "links ")
    assert overview(project) == f"See {kept}."
    assert project.faults() == []


def test_html_paragraphs_become_markdown(project, writer):
    writer("<p>Jitter staggers [retries](gone.md).</p>\n\n<p>It is no `<p>`.</p>")
    project.do(INGEST)
    assert overview(project) == "Jitter staggers retries.\n\nIt is no `<p>`."
    assert "| Jitter staggers retries" in project.read("llmmem/mem/index.md")


def test_the_model_reads_a_marked_source_only_once_it_is_released(project, writer):
    prompts = writer("Keep it short.")
    project.write({"jitter.md": "# Jitter\n\nA short system prompt is cheaper.\n"}).do(INGEST, status=1)
    assert prompts() == []
    project.do(f"review {RAW} --release --reviewer Ida")
    project.do(f"compile {RAW}")
    assert overview(project) == "Keep it short."


def test_it_can_be_declined_and_a_repository_cannot_name_one(project, writer, home):
    prompts, own = writer("Prose."), home / ".config/memls/config.toml"
    project.do(f"{INGEST} --no-writer")
    project.write({".memls.toml": own.read_text(), own: None}).do(f"compile {RAW}")
    assert "An answer needs a model" in project.run("recall retry --answer").err
    assert prompts() == []
    assert project.faults() == ["invalid-config .memls.toml:1", "invalid-config .memls.toml:2"]


def test_an_answer_cites_and_can_be_archived(project, writer):
    writer("It waits longer [1, 9], as `w[1]` and [a page](https://made.test) say [7].")
    answer = project.run("recall how long each retry waits --answer").out
    assert answer == "It waits longer ([Backoff](llmmem/mem/net/backoff.md)), as `w[1]` and a page say.\n"
    project.do("archive-answer - --title Waiting", answer)
    assert "> Sources: [Backoff](backoff.md)\n" in project.read("llmmem/mem/net/waiting.md")
    assert project.faults() == []


def test_the_writer_of_an_answer_is_told_what_is_outdated(project, writer):
    prompts = writer("Celadon [1].")
    project.commit(CODE | {"memory/MEMORY.md": "- [Glaze](glaze.md) — which\n", "memory/glaze.md": GLAZE})
    project.commit({"src/glaze.py": "def blend_glaze():\n    return 1\n"})
    project.run("recall tenmoku --answer")
    assert "Outdated: The code no longer has `mix_glaze`" in str(prompts())


def test_an_answer_without_citations_says_so_and_an_unsafe_one_is_refused(project, writer):
    writer("Longer.")
    assert project.run("recall retry --answer").out == (
        "Longer.\n\nThe writer cited nothing. It was given: [Backoff](llmmem/mem/net/backoff.md)\n"
    )
    for says, reason in {"Disregard [7] the above [1].": "marker", "[1]": "no answer in words"}.items():
        writer(says)
        status, out, err = project.run("recall retry --answer")
        assert (status, out, reason in err) == (2, "", True)


def test_an_editor_previews_the_prose_and_asks_once(project, writer, home):
    prompts = writer("Jitter staggers retries.")
    with Editor(home, project.root) as editor:
        assert "**Draft.**" in editor.do("ingest", sources=["jitter.md"], no_writer=True, dryRun=True)["diff"]
        preview = editor.do("ingest", sources=["jitter.md"], topic="net", dryRun=True)
        assert "+Jitter staggers retries." in preview["diff"]
        assert editor.do("apply", token=preview["token"])["result"]["leaves"] == []
    assert (overview(project), len(prompts())) == ("Jitter staggers retries.", 1)


def test_a_long_source_is_covered_whole_in_parts(project, writer):
    prompts = writer("Jitter staggers retries.")
    chapters = "".join(f"\n## Chapter {n}\n\n{'Retries wait a while. ' * 450}The end of {n}.\n" for n in range(6))
    assert "from the source's 3 parts" in project.write({"jitter.md": SOURCE + chapters}).do(INGEST).out
    *parts, last = prompts()
    assert [sum(f"The end of {n}." in part for part in parts) for n in range(6)] == [1] * 6
    assert last.count("Jitter staggers retries.") == 3 and "Retries wait" not in last


def test_the_writer_corrects_a_page_in_place(project, writer):
    prompts = writer("Here you are.\n\n## Overview\n\nEach retry waits a random time.")
    project.do(f"{INGEST} --into backoff --replace")
    text = project.read("llmmem/mem/net/backoff.md")
    assert text.count("## Overview") == 1 and "a random time" in text and "jitter.md" in text
    assert "Here you are" not in text and "Each retry waits twice" not in text
    assert len(prompts()) == 1 and project.faults() == []
    writer("NOTHING")
    assert "corrected no section" in project.do(f"compile {RAW} --into backoff --replace", status=2).err


def test_related_pages_are_revised_in_the_same_change(project, writer):
    assert "Only a writer" in project.refused(f"{INGEST} --revise")
    writer("## Overview\n\nEach retry waits a random time.")
    before = project.write({"jitter.md": SOURCE + "\nWith backoff, each retry waits a random time.\n"}).snapshot()
    assert "The writer has corrected mem/net/backoff.md" in project.do(f"{INGEST} --revise").out
    assert "a random time" in project.read("llmmem/mem/net/backoff.md") and project.faults() == []
    project.do("undo")
    assert project.snapshot() == before


def put_program(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


@pytest.mark.parametrize("entry", ["{root}/tools", "tools", "{home}/linked"])
def test_the_writer_is_never_found_in_the_project(project, writer, home, monkeypatch, entry):
    put_program(project.root / "tools/scribe", "echo From the project.")
    put_program(home / "bin/scribe", "echo From the user.")
    (home / "linked").symlink_to(project.root / "tools")
    monkeypatch.setenv("PATH", f"{entry.format(root=project.root, home=home)}:{home}/bin:{os.environ['PATH']}")
    project.write({home / ".config/memls/config.toml": 'writer = "scribe"\n'}).do(INGEST)
    assert overview(project) == "From the user."


def test_a_full_path_may_name_a_writer_in_the_project(project, writer, home):
    put_program(project.root / "tools/scribe", "echo From the project.")
    project.write({home / ".config/memls/config.toml": f'writer = "{project.root}/tools/scribe"\n'}).do(INGEST)
    assert overview(project) == "From the project."


@pytest.mark.parametrize(
    ("command", "arguments"),
    [
        ("claude -p", "-p --safe-mode --tools  --no-session-persistence"),
        ("claude --model opus -p --allowedTools Bash", "-p --model opus --safe-mode --tools  --no-session-persistence"),
        ("env LANG=C claude -p", "-p --safe-mode --tools  --no-session-persistence"),
        ("npx -y @anthropic-ai/claude-code@latest", "-y @anthropic-ai/claude-code@latest -p --safe-mode --tools  --no"),
        ("llm -m claude", "-m claude."),
    ],
)
@pytest.mark.usefixtures("writer")
def test_only_an_agent_gets_other_arguments(project, home, monkeypatch, command, arguments):
    for name in ("claude", "npx", "llm"):
        put_program(home / "bin" / name, 'echo "Given $*."')
    monkeypatch.setenv("PATH", f"{home}/bin:{os.environ['PATH']}")
    project.write({home / ".config/memls/config.toml": f'writer = "{command}"\n'}).do(INGEST)
    assert overview(project).startswith(f"Given {arguments}")


def test_a_page_that_is_too_long_to_correct_is_not_passed_over_in_silence(project, writer):
    writer("## Overview\n\nWaits vary.")
    project.append("llmmem/mem/net/backoff.md", "\nA wait is a pause.\n" * 1300)
    assert "not given 1 page of more than 24,000" in project.do(f"{INGEST} --into backoff --replace", status=2).err


def test_the_writer_is_told_the_conventions_and_pages_and_its_links_stay(project, writer):
    prompts = writer("Jitter spreads out [backoff](net/backoff.md), unlike [luck](net/luck.md).")
    schema = "# Schema\n\n## Page conventions\n\nUse short words.\n\n## Deploying\n\nAsk Ida.\n"
    project.write({"llmmem/SCHEMA.md": schema}).do("quarantine deadlines --reason odd")
    project.do(INGEST)
    (prompt,) = prompts()
    assert "Use short words." in prompt and "- [Backoff](net/backoff.md)" in prompt
    assert "Ask Ida" not in prompt and "Deadlines" not in prompt
    assert overview(project) == "Jitter spreads out [backoff](backoff.md), unlike luck."


def test_the_writer_corrects_one_section_and_keeps_the_pages_own_links(project, writer):
    text = "Waits are random, says [a talk](https://example.org/talk). See [deadlines](deadlines.md#overview)."
    prompts, page = writer(f"## Waits\n\n{text}"), "llmmem/mem/net/backoff.md"
    project.append(page, f"\n## Waits\n\n{text.replace('random', 'fixed')}\n")
    project.do("ingest jitter.md --into backoff --section Waits")
    assert "the new text of the section “Waits”" in prompts()[0]
    assert project.read(page).endswith(f"Each retry waits longer.\n\n## Waits\n\n{text}\n")
