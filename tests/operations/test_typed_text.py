"""A user's text stays as typed, in notes and in their rows."""

import pytest

from support.stores import AGENT, CONCEPT, LINKED, STORES, concept, note

INDEX = "memory/MEMORY.md"
GLOBS = "Never commit *.key, __init__ or src/**/*_old.py after 2**n tries"
STEPS = "Drain it like this:\n\n```sh\n# gently\nvalve open  --all | tee [a](b) <log>\n```\n\n- Wait.\n  - Then look."
TEA = "Cups are on the left. Tea is served at five. Milk is shared."


def written(project, *arguments):
    result = project.do([*arguments, "--format", "json"]).json["result"]
    return project.read(result.get("successor") or result["path"])


@pytest.mark.parametrize(
    ("files", "unlisted"),
    [(AGENT, note("keys", GLOBS, "Ever.")), (CONCEPT, concept("Keys", GLOBS))],
)
@pytest.mark.parametrize("command", ["check --fix", "consolidate --yes"])
def test_a_row_that_memls_adds_keeps_stars_and_underscores(project, files, unlisted, command):
    project.write(files | {"memory/keys.md": unlisted}).run(command)
    assert GLOBS in project.read(next(iter(files)))


def test_a_derived_description_keeps_globs_and_drops_emphasis(project):
    project.write(AGENT | {"memory/keys.md": f"---\nname: keys\ntype: user\n---\n\n**Mind:** {GLOBS}\n"})
    project.run("check --fix --unsafe-fixes")
    assert f"description: 'Mind: {GLOBS}'" in project.read("memory/keys.md")


def test_a_row_makes_no_link_tag_or_second_cell(project):
    table = "| Note | Summary |\n|---|---|\n| [Release](release.md) | tags |\n| [Database](database.md) | orders |\n"
    project.write(AGENT | {INDEX: table}).do(["remember", "Pipes like a|b, c<d> and [e](f.md) or [[g]] stay"])
    assert project.read(INDEX).endswith("| Pipes like a\\|b, c\\<d> and [e]\\(f.md) or [\\[g]] stay |\n")


def test_a_dot_that_is_an_argument_stays_in_the_row(project):
    project.write(AGENT).do(["remember", "Stage everything with git add ."])
    assert project.read(INDEX).endswith("git add .\n")


def test_a_stop_in_a_code_span_ends_no_sentence(project):
    assert "\n- Run `echo a. B` daily.\n" in written(project.write(CONCEPT), "remember", "Run `echo a. B` daily.")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("layout", ["agent", "concept", "scope", "okf", "plain"])
def test_an_update_keeps_the_lines_of_its_text(project, layout, newline):
    entry = LINKED[layout][0]
    project.write(
        STORES[layout]
        | {entry: (STORES[layout][entry] + "\nIt is full. Drain it by hand. Ask Bo.\n").replace("\n", newline)}
    )
    text = written(project, "remember", STEPS, "--update", entry, "--replaces", "by hand")
    assert f"It is full. Ask Bo.\n\n{STEPS}\n\n## History".replace("\n", newline) in text


@pytest.mark.parametrize(("option", "label"), [("--why", "**Why:**"), ("--how", "**How to apply:**")])
def test_a_reason_keeps_its_lines_and_is_replaced_whole(project, option, label):
    assert f"{label} {STEPS}\n" in written(project.write(AGENT), "remember", "Tanks rust.", option, STEPS)
    text = written(project, "remember", "Tanks rust.", "--update", "tanks-rust", option, "```\nno valve\n```")
    assert f"{label}\n\n```\nno valve\n```\n\n## History" in text
    assert "\n  > # gently\n" in text


def test_other_code_under_the_same_words_is_news_and_replaces_the_old_code(project):
    project.write(AGENT).do(["remember", STEPS, "--title", "Drain"])
    assert "NOOP" in project.do(["remember", STEPS]).out
    changed = STEPS.replace("open", "shut")
    now, _, history = written(project, "remember", changed, "--update", "drain").partition("## History")
    assert now.endswith(f"---\n\n{changed}\n\n")
    assert "valve open" in history


@pytest.mark.parametrize(
    ("old", "new"), [("Skip *.log", "Skip .log"), ("CI is ✅", "CI is ❌"), ("वह किला", "वह कोला")]
)
def test_another_symbol_or_vowel_is_another_fact(project, old, new):
    project.write(AGENT).do(["remember", old])
    assert "NOOP" in project.do(["remember", old]).out
    assert "ADD" in project.do(["remember", new]).out


def test_an_open_fence_does_not_swallow_the_reason(project):
    text = written(project.write(AGENT), "remember", "Run this:\n~~~~\nmake", "--why", "It builds")
    assert text.endswith("~~~~\nmake\n~~~~\n\n**Why:** It builds\n")


def test_an_update_in_other_words_lists_the_sentences_and_writes_nothing(project):
    project.write(AGENT | {"memory/tea.md": note("tea", "The kitchen", TEA)})
    said = project.refused("remember 'Our kettle boils around noon.' --update tea")
    assert "“Tea is served at five.”" in said
    assert "--replaces" in said


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--update tea --replaces coffee", "No sentence"),
        ("--update tea --replaces is", "Several sentences"),
        ("--update tea --replaces milk --add", "Give one of them"),
        ("--replaces milk", "belong to an update"),
    ],
)
def test_the_words_must_name_one_sentence_of_an_update(project, options, cause):
    project.write(AGENT | {"memory/tea.md": note("tea", "The kitchen", TEA)})
    assert cause in project.refused(f"remember 'Our kettle boils around noon.' {options}")


def test_the_named_sentence_changes_with_the_description_and_the_row_that_stated_it(project):
    project.write(AGENT | {"memory/tea.md": note("tea", "Tea is served at five", TEA)}).run("check --fix")
    text = written(project, "remember", "Our kettle boils around noon.", "--update", "tea", "--replaces", "at five")
    assert "description: Our kettle boils around noon\n" in text
    assert "Cups are on the left. Our kettle boils around noon. Milk is shared." in text
    assert project.read(INDEX).endswith("(tea.md) — Our kettle boils around noon\n")


def test_a_successor_claims_neither_the_old_session_nor_the_old_source(project):
    fields = "source: handbook\nmetadata:\n  type: project\n  originSessionId: 7f3a"
    project.write(AGENT).swap("memory/release.md", "type: project", fields)
    text = written(project, "supersede", "release", "--text", "Tags are cut on Fridays.")
    assert "source: user-stated\nmetadata:\n  type: project\n---" in text


def test_a_large_store_hides_neither_a_known_fact_nor_a_conflict(project):
    crowd = {f"memory/n{n}.md": note(f"n{n}", f"Tank {n}", "Pump.\n\nHeater.\n\nRuns.\n\nDawn.") for n in range(320)}
    filler = " ".join(f"Shelf{n} holds jar{n}." for n in range(200))
    project.write(
        AGENT | crowd | {"memory/long.md": note("long", "Odds", f"{filler}\n\nThe pump heater runs at dusk.")}
    )
    assert "NOOP: long.md" in project.do("remember 'The pump heater runs at dusk.'").out
    assert "may conflict with long.md" in project.do("remember 'The pump heater runs at dawn.'").out


def test_a_heading_with_underscores_has_the_anchor_that_a_renderer_gives_it(project):
    project.write(AGENT).append("memory/release.md", "\n## __init__\n\n## _own\n\n[a](#init) [b](#_own)\n")
    assert project.faults() == []


def test_what_follows_an_escaped_section_heading_stays_text(project):
    text = written(project.write(AGENT), "remember", "Tanks rust.\n\n## History\n    <img src=x>")
    assert text.endswith("\n\\## History\n    \\<img src=x>\n")
