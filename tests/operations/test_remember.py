import json

import pytest

from support.stores import AGENT, CONCEPT, LINKED, SCOPE, STORES, WIKI

TOMATOES, BEANS = LINKED["scope"]
LINKED_ROWS = "- [2026-11-02-beans](entries/2026-11-02-beans.md) — they climb\n"
SECRET = "Xk4v" + "Qm9Tz2Lp7Rw1"


def audit(project):
    record = json.loads(project.read("memory/garden/AUDIT.log").splitlines()[-1])
    return {key: value for key, value in record.items() if key not in ("ts", "scope")}


def remember(project, text, options=""):
    return project.do(["remember", text, *options.split(), "--format", "json"]).json["result"]


@pytest.mark.parametrize(
    ("text", "options", "body"),
    [
        ("Bins go out early. Glass is monthly.", "", "Bins go out early.\n\n## Facts\n\n- Glass is monthly.\n"),
        ("- Paper weekly\n- Glass monthly", "", "## Facts\n\n- Paper weekly\n- Glass monthly\n"),
        ("To empty:\n1. Lift\n2. Tip", "--type procedure", "To empty:\n1. Lift\n2. Tip\n"),
        ("Lift it. Tip it.", "--type procedure", "1. Lift it.\n2. Tip it.\n"),
        (
            "Lids on.",
            "--type decision --why Foxes --how Clip",
            "Lids on.\n\n**Why:** Foxes\n\n**How to apply:** Clip\n",
        ),
    ],
)
def test_the_body_has_the_shape_of_its_type_and_a_repeat_is_a_noop(project, text, options, body):
    given = f"{options} --title Bins --topic yard"
    assert remember(project.write(CONCEPT), f" {text}", given)["decision"] == "ADD"
    assert project.read("memory/yard/bins.md").partition("# Bins\n\n")[2] == body
    assert "## yard\n- [bins](yard/bins.md) - " in project.read("memory/INDEX.md")
    assert remember(project, f" {text.upper()}", given)["decision"] == "NOOP"


@pytest.mark.parametrize("layout", ["agent", "concept", "scope", "okf", "plain"])
def test_each_layout_adds_once_and_stays_healthy(project, layout):
    project.write(STORES[layout])
    assert [remember(project, "Hoses: a | [b] #2")["decision"] for _ in range(2)] == ["ADD", "NOOP"]
    assert project.faults() == []


@pytest.mark.parametrize(
    ("files", "options", "row"),
    [
        (AGENT, "", "- [Mow on Fridays](mow-on-fridays.md) — Mow on Fridays\n"),
        (AGENT, "--title RoboMow", "- [RoboMow](robomow.md) — Mow on Fridays\n"),
        (SCOPE | {"memory/garden/INDEX.md": LINKED_ROWS}, "--why noise", "fridays.md) — Mow on Fridays\n"),
    ],
)
def test_the_row_says_what_was_remembered(project, files, options, row):
    remember(project.write(files), "Mow on Fridays.", options)
    assert row in project.read(next(iter(files)))


def test_a_row_without_words_is_still_a_model_for_the_next(project):
    project.do("init --scope yard --tier project-shared")
    remember(project, "Rake", "--title=---")
    remember(project, "# of rakes")
    assert project.read("memory/yard/INDEX.md").endswith("- \\# of rakes. → `entries/2026-12-25-of-rakes.md`\n")


def test_a_close_entry_is_proposed_for_an_update(project):
    result = remember(project.write(SCOPE), "Tomatoes go in the west bed")
    assert (result["decision"], result["proposed"]) == ("ADD", {"update": str(project.root / TOMATOES)})
    assert audit(project) == {"op": "write", "added": 1, "updated": 0, "deleted": 0}


def test_an_update_keeps_the_history_and_rewrites_the_row(project):
    result = remember(project.write(SCOPE), "Tomatoes go in the west bed", f"--update {TOMATOES}")
    assert result["decision"] == "UPDATE"
    assert project.read(TOMATOES).endswith(
        "---\n\n# Tomatoes go in the west bed\n\n## History\n\n- 2026-12-25: Tomatoes go in the south bed\n"
    )
    assert "created: 2026-11-01T08:00:00Z\nupdated: 2026-12-25T" in project.read(TOMATOES)
    assert project.read("memory/garden/INDEX.md") == SCOPE["memory/garden/INDEX.md"].replace("south", "west")


def test_an_update_changes_one_sentence_and_adds_its_source(project):
    project.write(CONCEPT).append("memory/mail/relay.md", "\nIt listens on port 25. Logs rotate daily.\n")
    remember(project, "It listens on port 587.", "--update relay --source ticket")
    text = project.read("memory/mail/relay.md")
    assert "updated: 2026-12-25\nsource: handbook; ticket\n" in text
    assert text.endswith("on port 587. Logs rotate daily.\n\n## History\n\n- 2026-12-25: It listens on port 25.\n")


def test_an_update_that_adds_replaces_no_sentence(project):
    project.write(CONCEPT).append("memory/mail/relay.md", "\nIt listens on port 25. Logs rotate daily.\n")
    remember(project, "The vendor bills us daily by card.", "--update relay --add")
    assert project.read("memory/mail/relay.md").endswith("Logs rotate daily.\n\nThe vendor bills us daily by card.\n")


def test_supersedes_writes_the_replacement_before_it_retires(project):
    outcome = project.write(SCOPE).do(["remember", "No tomatoes", "--supersedes", TOMATOES, "--format", "json"]).json
    assert [file["action"] for file in outcome["files"]][:2] == ["create", "move"]
    assert "superseded_by: 2026-12-25-no-tomatoes\n" in project.read(TOMATOES.replace("entries", "archive"))
    assert "(2026-12-25-no-tomatoes.md)" in project.read(BEANS) and project.faults() == []


@pytest.mark.parametrize("option", ["--why", "--title", "--tags", "--source", "--confidence"])
def test_a_secret_is_refused_and_logged_by_category(project, option):
    result = project.write(SCOPE).do(["remember", "The shed", option, f"password: {SECRET}"], status=2)
    assert audit(project) == {"op": "write", "added": 0, "refused": ["password"]}
    assert set(project.snapshot()) == set(SCOPE) and SECRET not in result.out + result.err


def test_personal_data_is_flagged_and_a_shared_scope_asks_again(project):
    line = "remember 'Seeds come from rosa.quint@fastmail.com'"
    assert "--allow-personal" in project.write(SCOPE).refused(line)
    assert "personal data" in project.do(f"{line} --allow-personal").out
    project.do("init --scope mine")
    assert "personal data" in project.do(f"{line} --store mine").out


def test_keep_raw_stores_the_exact_input_and_erasing_removes_it(project):
    remember(project.write(CONCEPT), "Quota  is *50*\r\nmails", "--keep-raw --title Quota --topic mail")
    assert project.read("memory/_sources/2026-12-25-quota.md") == "Quota  is *50*\r\nmails"
    project.do("forget mail/quota --hard-delete")
    assert project.snapshot() == {name: text.encode() for name, text in CONCEPT.items()}


@pytest.mark.parametrize(
    ("files", "options", "cause"),
    [(SCOPE, "--type fact", "semantic"), (WIKI, "", "ingest"), (AGENT, "--node a/b", "--topic")],
)
def test_refusals_name_the_remedy(project, files, options, cause):
    assert cause in project.write(files).refused(f"remember Something {options}")


def test_a_name_means_the_narrowest_tier(project):
    for tier in ("home", "project-shared", "project-local"):
        project.do(f"init --scope ops --tier {tier}")
        assert f"in ops ({tier})" in project.do("remember 'Pager is loud' --store ops").out
    listed = project.run("stores --format json").json
    assert sorted((s["name"], s["tier"], s["entries"]) for s in listed) == [
        ("ops", tier, 1) for tier in ("home", "project-local", "project-shared")
    ]


def test_read_prints_the_index_and_its_budget(project):
    expected = SCOPE["memory/garden/INDEX.md"] + "\n(2 entries; index: 6 of 200 lines)\n"
    assert project.write(SCOPE).run("read").out == expected


def test_promote_translates_the_entry_and_one_undo_restores_both_stores(project, home):
    project.write(AGENT).do("init --scope work")
    before = project.snapshot()
    project.do("promote release --to work")
    (copy,) = (home / ".agent-memory/work/entries").glob("*.md")
    assert copy.name == "2026-12-25-tags-are-cut-on-mondays.md"
    assert "type: episodic\nscope: work\n" in copy.read_text()
    assert "# Tags are cut on Mondays\n\nBack up the database first.\n" in copy.read_text()
    assert "status: archived" in project.read("memory/release.md") and project.faults() == []
    project.do("undo")
    assert project.snapshot() == before and not copy.exists()


def test_promote_keeps_links_within_a_repository_and_makes_no_twin(project):
    project.write(SCOPE).do("init --scope house --tier project-shared")
    project.do(["promote", BEANS, "--to", "house"])
    copy = project.read("memory/house/entries/2026-12-25-beans-climb-the-north-fence.md")
    assert "[the tomatoes](../../garden/entries/2026-11-01-tomatoes.md)" in copy
    remember(project, "Tomatoes go in the south bed", "--store house")
    assert "NOOP" in project.do(["promote", TOMATOES, "--to", "house"]).out
    assert len(list((project.root / "memory/house/entries").glob("*.md"))) == 2
