import json

import pytest

from support.stores import AGENT, CONCEPT, LINKED, OKF, SCOPE, STORES, WIKI, concept, note

TOMATOES, BEANS = LINKED["scope"]


@pytest.mark.parametrize("layout", STORES)
def test_supersede_makes_a_successor_and_leaves_the_store_healthy(project, layout):
    old, linking = LINKED[layout]
    before = project.write(STORES[layout]).read(old)
    extra = [] if layout == "base" else ["--title", "Second thoughts"]
    outcome = project.do(["supersede", old, "--reason", "it changed", "--format", "json", *extra]).json
    retired = project.read(outcome["result"]["path"])
    assert "Superseded on 2026-12-25 by [" in retired and "it changed." in retired
    assert all(line in retired for line in before.splitlines())
    assert outcome["result"]["successor"].rpartition("/")[2].removesuffix(".md") in project.read(linking)
    assert project.faults() == []


@pytest.mark.parametrize("layout", STORES)
def test_archive_breaks_no_link_and_names_those_that_remain(project, layout):
    old, linking = LINKED[layout]
    result = project.write(STORES[layout]).do(["archive", old])
    assert linking.rpartition("/")[2] in result.out
    assert {fault.split()[0] for fault in project.faults()} <= {"link-to-retired"}
    assert "already" in project.refused(["archive", old.replace("entries/", "archive/")])


def test_supersede_changes_only_what_it_must(project):
    crlf = {name: "\ufeff" + text.replace("\n", "\r\n") for name, text in CONCEPT.items()}
    project.write(crlf).do("supersede postfix relay --reason 'moved to *hosted* [mail]'")
    assert project.read("memory/mail/postfix.md") == (
        "\ufeff---\r\nupdated: 2026-11-20\r\nsource: handbook\r\ntype: fact\r\nstatus: superseded\r\n"
        "superseded_by: relay\r\n---\r\n\r\n# Postfix\r\n\r\n"
        "> Superseded on 2026-12-25 by [Relay](relay.md): moved to \\*hosted\\* \\[mail\\].\r\n\r\n"
        "Mail leaves through Postfix.\r\n"
    )
    assert project.read("memory/web/signup.md") == crlf["memory/web/signup.md"].replace("postfix.md", "relay.md")
    row = "- [postfix](mail/postfix.md) - mail leaves through Postfix · fact · updated: 2026-11-20\r\n"
    assert project.read("memory/INDEX.md") == crlf["memory/INDEX.md"].replace(row, "")


def test_each_link_keeps_its_own_syntax(project):
    links = "[[database]] [[order-store|DB]] [[database#Backups]] [a](./database.md#backups) [b](memory/database.md)\n"
    project.write(AGENT | {"memory/pg.md": note("big-store", "Orders moved", "See [before](database.md).")})
    project.append("memory/release.md", links).do("supersede database pg")
    assert project.read("memory/release.md").endswith("[[pg]] [[big-store|DB]] [[pg]] [a](./pg.md) [b](memory/pg.md)\n")
    assert "[before](database.md)" in project.read("memory/pg.md")
    assert "(pg.md) — Orders moved" in project.read("memory/MEMORY.md")


def test_a_new_field_joins_its_siblings_under_metadata(project):
    project.write(AGENT).swap("memory/release.md", "type: project", "metadata:\n    type: project")
    project.do("archive release")
    assert "metadata:\n    type: project\n    status: archived\n---" in project.read("memory/release.md")


def test_a_scope_moves_the_entry_and_repaths_links_from_other_scopes(project):
    other = {"memory/house/INDEX.md": f"# house\n\nSee [bed](../garden/entries/{TOMATOES.rpartition('/')[2]}).\n"}
    project.write(SCOPE | other | {"memory/house/AUDIT.log": ""}).do(["archive", TOMATOES])
    assert "(../archive/2026-11-01-tomatoes.md)" in project.read(BEANS)
    assert "(../garden/archive/2026-11-01-tomatoes.md)" in project.read("memory/house/INDEX.md")
    record = json.loads(project.read("memory/garden/AUDIT.log").splitlines()[-1])
    assert record.pop("ts").startswith("2026-12-25T")
    assert record == {
        "op": "forget",
        "scope": "garden",
        "mode": "archive",
        "ids": ["2026-11-01-tomatoes"],
        "archived": 1,
    }


def test_a_wiki_and_an_okf_bundle_use_their_own_fields(project):
    project.write(WIKI | OKF).do("supersede backoff deadlines")
    assert "> Status: superseded\n> Superseded by: [Deadlines](deadlines.md)\n" in project.read(LINKED["wiki"][0])
    assert "## [2026-12-25] supersede | Backoff\n" in project.read("llmmem/mem/log.md")
    project.do("supersede churn retention")
    assert "status: deprecated\nsuperseded_by: /metrics/retention.md\n" in project.read(LINKED["okf"][0])
    assert project.read("bundle/metrics/index.md") == OKF["bundle/metrics/index.md"]
    assert project.read("bundle/log.md").startswith("# History\n\n## 2026-12-25\n\n- **Supersede** Churn.")


def test_cycles_are_refused(project):
    project.write(CONCEPT).do("supersede postfix relay")
    project.do("supersede relay signup")
    assert "cycle" in project.refused("supersede signup postfix")
    assert "itself" in project.refused("supersede signup signup")


def test_retiring_a_hub_keeps_its_notes_listed(project):
    hub = concept("Mail", "- [postfix](postfix.md)\n- [relay](relay.md)")
    index = "# Shop\n\n- [all](mail/all.md) - mail\n- [signup](web/signup.md) - the form\n"
    project.write(CONCEPT | {"memory/mail/all.md": hub, "memory/INDEX.md": index}).do("archive all")
    assert project.faults() == []
    assert "(mail/relay.md)" in project.read("memory/INDEX.md")


def test_broken_frontmatter_is_never_rewritten(project):
    project.write(AGENT).swap("memory/release.md", "name: release", "name: [release")
    assert "frontmatter" in project.refused("archive memory/release.md")


@pytest.mark.parametrize(("flag", "status"), [("--dry-run", 0), ("--dry-run --yes", 0), ("", 2)])
def test_nothing_is_written_without_consent(project, flag, status):
    before = project.write(AGENT).snapshot()
    result = project.run(f"archive release {flag}")
    assert (result.status, project.snapshot()) == (status, before)
    assert "+status: archived" in result.out
