"""Correcting one section of a page, and what a new page, row or name takes from its neighbours."""

import pytest

from support.stores import WIKI, note
from support.wikis import KILNS, NEWS, PAGE, POTTERY

CORRECT = ["ingest", "news.md", "--into", "kilns", "--body", "body.md", "--yes", "--section"]


def correct(project, section, body):
    result = project.write({"body.md": body}).run([*CORRECT, section])
    assert result.status == 0, result
    return result.out + result.err


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_body_becomes_all_that_the_section_says(project, newline):
    project.write(POTTERY | {"news.md": NEWS, PAGE: KILNS.replace("\n", newline)})
    said = correct(project, "firing", "> Note: hot.\n\nIt peaks at 1240 degrees.\n\n# Cones\n\nUse cone 6.\n")
    firing = "## Firing\n\n> Note: hot.\n\nIt peaks at 1240 degrees.\n\n### Cones\n\nUse cone 6.\n\n## Cooling"
    assert firing.replace("\n", newline) in project.read(PAGE) and "1300" not in project.read(PAGE)
    assert "Correct wiki/concepts/kilns.md from raw/kiln-news.md" in said and project.faults() == []


@pytest.mark.parametrize(
    ("section", "expected"),
    [
        ("(opening)", "# Kilns\n\nNew.\n\n## Firing"),
        ("Example (2)", "### Example\n\nOne.\n\n### Example\n\nNew.\n\n## Related"),
        ("Safety", "Two.\n\n## Safety\n\nNew.\n\n## Related"),
    ],
)
def test_the_opening_a_repeated_heading_and_a_new_section_can_be_named(project, section, expected):
    page = KILNS.replace("## Related", "### Example\n\nOne.\n\n### Example\n\nTwo.\n\n## Related")
    correct(project.write(POTTERY | {"news.md": NEWS, PAGE: page}), section, "New.\n")
    assert expected in project.read(PAGE)


def test_the_sections_own_heading_is_not_doubled(project):
    correct(project.write(POTTERY | {"news.md": NEWS}), "Firing", "## Firing\n\nIt is hot.\n")
    assert "## Firing\n\nIt is hot.\n\n## Cooling" in project.read(PAGE) and project.read(PAGE).count("Firing") == 1


def test_a_link_that_stays_keeps_its_spelling(project):
    text = "See [clay](../concepts/clay.md)."
    project.write(POTTERY | {"news.md": NEWS, PAGE: KILNS.replace("It cools overnight.", text)})
    correct(project, "Cooling", f"{text} It is slow.\n")
    assert f"{text} It is slow." in project.read(PAGE)


def test_a_page_without_a_header_gets_one_that_cites_the_source(project):
    project.write(WIKI | {"news.md": NEWS, "llmmem/mem/net/kilns.md": "# Kilns\n\n## Firing\n\nCold.\n"})
    correct(project, "Firing", "Hot.\n")
    assert "\n> Raw: [Kiln news](../../raw/net/kiln-news.md)\n" in project.read("llmmem/mem/net/kilns.md")


def test_no_draft_row_or_link_of_the_source_stays(project):
    log = {"wiki/log.md": "# Log\n\n- 2026-11-01 ingest [[kilns-guide]]\n"}
    before = project.write(POTTERY | log | {"news.md": NEWS}).snapshot()
    project.do("ingest news.md")
    project.do("compile raw/kiln-news.md --into kilns")
    assert "**Draft.**" in project.read(PAGE) and "kiln-news]]" not in project.read(PAGE)
    correct(project, "Firing", "It peaks at 1240 degrees.\n")
    body = KILNS.replace("The kiln peaks at 1300 degrees.", "It peaks at 1240 degrees.").partition("# Kilns")[2]
    assert project.read(PAGE).endswith(body) and "sources: [kilns-guide.md, kiln-news.md]" in project.read(PAGE)
    assert set(project.snapshot()) - set(before) == {"raw/kiln-news.md", "body.md"}
    assert project.read("wiki/index.md") == POTTERY["wiki/index.md"]
    assert project.faults() == []


def test_the_index_section_of_a_drafts_own_folder_goes_with_it(project):
    project.write(WIKI | {"news.md": NEWS, "body.md": "Waits are random.\n"}).do("ingest news.md --topic ovens")
    assert "## ovens" in project.read("llmmem/mem/index.md")
    project.do("compile llmmem/raw/ovens/kiln-news.md --into backoff --section Overview --body body.md")
    assert project.read("llmmem/mem/index.md").endswith("| Callers give up | 2026-11-20 |\n")


@pytest.mark.parametrize(("related", "is_listed"), [("[[clay]]", False), ("[[sources/kilns-guide]]", True)])
def test_a_sources_page_is_listed_under_related_only_beside_another(project, related, is_listed):
    project.write(POTTERY | {"news.md": NEWS, PAGE: KILNS.replace("[[clay]]", related), "own.md": "A summary.\n"})
    project.do("ingest news.md --body own.md")
    correct(project, "Firing", "It is hot.\n")
    assert ("kiln-news]]" in project.read(PAGE)) == is_listed


def test_a_wrong_figure_that_stands_elsewhere_is_named(project):
    page = KILNS.replace("It cools overnight.", "It cools from 1300 degrees, and holds 1300 pots.")
    index = POTTERY["wiki/index.md"].replace("how we fire", "fired at 1300 degrees")
    project.write(POTTERY | {"news.md": NEWS, PAGE: page, "wiki/index.md": index})
    said = " ".join(correct(project, "Firing", "It peaks at 1240 degrees.\n").split())
    assert "The section “Cooling” of wiki/concepts/kilns.md still says “1300 degrees”." in said
    assert "in wiki/index.md still says “1300 degrees”." in said and said.count("still says") == 2


@pytest.mark.parametrize(
    "opening",
    [
        "## 1. Is a starter hard to keep?\n\nNo. ",
        "**1. How often should I feed the starter?**\n\n",
        "**1. Keeping a sourdough starter alive.**\n\n",
        "1. How often should I feed the starter?\n\nYes, daily? ",
    ],
)
def test_a_summary_is_no_question_heading_or_bare_answer(project, opening):
    project.write(POTTERY | {"faq.md": f"# Bread\n\n{opening}A starter needs flour each day. It lives long.\n"})
    project.do("ingest faq.md")
    assert "— A starter needs flour each day\n" in project.read("wiki/index.md")


def test_a_release_takes_the_fields_of_the_page_that_it_writes(project):
    project.write(POTTERY | {"bot.md": "# Bots\n\nThe studio's chat helper has a system prompt.\n"})
    assert "first at line 7" in project.run("ingest bot.md --yes").out
    project.do("review raw/bots.md --release --reviewer Ida --field tags=chat,studio")
    assert "tags: [chat, studio]" in project.read("wiki/sources/bots.md")


def test_a_source_touches_no_page_by_meaning_alone(project, monkeypatch):
    # The English model finds any two Chinese texts this near.
    monkeypatch.setattr("memls.search.semantic.nearest_entries", lambda store, text: [(str(project.root / PAGE), 0.8)])
    project.write(POTTERY | {"news.md": NEWS, "run.md": "# 跑步\n\n跑步是一种简单的运动方式。初学者可以每周跑三次。\n"})
    assert "also touches" not in project.do("ingest run.md").out
    assert "also touches wiki/concepts/kilns.md" in project.do("ingest news.md").out


def memory(names, label):
    rows = "".join(f"- [{label(name)}]({name}.md) — a rule\n" for name in names)
    notes = {
        f"memory/{name}.md": note(
            label(name), f"Rule {number}", f"Rule {number}.", name.replace("-", "_").split("_")[0]
        )
        for number, name in enumerate(names)
    }
    return notes | {"memory/MEMORY.md": rows}


@pytest.mark.parametrize(
    ("names", "successor", "new"),
    [
        (["feedback_no_mocks", "project_kiln_room"], "feedback_fake_servers", "project_glaze_buckets"),
        (["feedback_no-mocks", "project_kiln-room"], "feedback_fake-servers", "project_glaze-buckets"),
        (["feedback-no-mocks", "project-kiln-room"], "feedback-fake-servers", "project-glaze-buckets"),
    ],
)
def test_a_new_note_is_named_and_labelled_like_its_neighbours(project, names, successor, new):
    project.write(memory(names, lambda name: f"The {name[-4:]} rule"))
    project.do(f"supersede {names[0]} --text 'Fake servers are fine in tests.'")
    project.do("remember 'Glaze buckets are on the left.' --type project")
    assert f"- [Fake servers]({successor}.md) — " in project.read("memory/MEMORY.md")
    assert f"- [Glaze buckets]({new}.md) — " in project.read("memory/MEMORY.md")


def test_one_row_with_a_file_name_does_not_outvote_the_titles(project):
    names = ["user_tea", "user_milk", "user_cups"]
    project.write(memory(names, lambda name: name if name == names[-1] else f"About {name[5:]}"))
    said = project.do("remember 'Glaze buckets are on the left.' --type project").out
    assert "- [Glaze buckets](project_glaze_buckets.md)" in project.read("memory/MEMORY.md")
    assert "The note gives no reason, which helps an agent to apply it. To add the reason, pass --why." in said


def test_a_field_that_is_left_out_is_named_in_plain_words(project):
    said = project.write(POTTERY | {"news.md": NEWS}).do("ingest news.md").out
    assert "To fill in what is left out, pass --fields." in said
