import frontmatter

from memls.changes.draft import Draft
from memls.commit.transaction import commit
from memls.engine.workspace.workspace import Workspace
from memls.trust.cascade import finish
from support.stores import AGENT, CONCEPT, OKF, RETRIES, WIKI, raw, sha

RAW, ARTICLE, ANSWER = "llmmem/raw/net/retries.md", "llmmem/mem/net/backoff.md", "llmmem/mem/net/how-long.md"
FLAG = f"<!-- [REVIEW REQUIRED: quarantined source {sha(RETRIES)}] -->"
CHURN = "bundle/metrics/churn.md"


def verify(project, *names):
    for name in names:
        project.do(["review", name, "--reviewer", "Ada"])


def trust(project, *names):
    return [project.read(name).partition("> Trust: ")[2].partition("\n")[0] for name in names]


def save_answer(project):
    project.do("archive-answer - --title 'How long'", stdin=f"Longer each time: [Backoff]({ARTICLE}).\n")


def test_verified_needs_a_reviewer_and_verified_sources(project):
    assert "retries.md is unverified" in project.write(WIKI).refused("review backoff --reviewer Ada")
    assert "named reviewer" in project.refused(["review", RAW, "--reviewer", " "])
    assert "has changed" in project.append(RAW, "More.\n").refused(["review", RAW, "--reviewer", "Ada"])


def test_a_review_pins_the_body_so_an_edit_voids_it(project):
    verify(project.write(WIKI), RAW, ARTICLE)
    assert "> Reviewed (SHA-256): " + sha("## Overview\n\nEach retry waits longer.\n") in project.read(ARTICLE)
    assert project.faults() == []
    assert [fault.split()[0] for fault in project.append(ARTICLE, "More.\n").faults()] == ["trust-exceeds-sources"]


def test_a_repathed_link_keeps_a_review_and_a_repointed_one_voids_it(project):
    deadlines = "llmmem/mem/net/deadlines.md"
    verify(project.write(WIKI), "llmmem/raw/net/timeouts.md", deadlines)
    project.do(["move", ARTICLE, "llmmem/mem/net/waiting.md"])
    assert "(waiting.md)" in project.read(deadlines)
    assert (trust(project, deadlines), project.faults()) == (["verified"], [])
    project.do("supersede waiting --title Jitter")
    assert (trust(project, deadlines), project.faults()) == (["unverified"], [])


def test_new_text_downgrades_an_article(project):
    verify(project.write(WIKI), RAW, ARTICLE)
    assert "rests on a raw source" in project.refused("remember 'Each retry waits less.' --update backoff")
    line = "ingest - --into backoff"
    assert "no longer verified" in project.do(line, stdin="# Jitter\n\nRandom waits spread retries.\n").out
    assert "> Trust: unverified\n> Reviewer:\n" in project.read(ARTICLE) and "Reviewed" not in project.read(ARTICLE)
    assert "Each retry waits longer." in project.read(ARTICLE) and project.faults() == []


def test_quarantine_reaches_answers_and_release_lifts_the_flags_but_not_the_trust(project):
    verify(project.write(WIKI), RAW, ARTICLE)
    save_answer(project)
    project.do(["quarantine", RAW])
    assert FLAG in project.read(ARTICLE) and FLAG in project.read(ANSWER)
    assert (trust(project, RAW, ARTICLE), project.faults()) == (["quarantined", "unverified"], [])
    assert "--release" in project.refused(["review", RAW, "--reviewer", "Ada"])
    project.do(["review", RAW, "--release", "--reviewer", "Ada"])
    assert project.read(ARTICLE) == WIKI[ARTICLE] and FLAG not in project.read(ANSWER)


def test_a_redacted_article_keeps_its_flag(project):
    project.write(WIKI).do(["quarantine", RAW])
    project.do("forget backoff --redact")
    redacted = project.read("llmmem/mem/net/redacted.md")
    assert redacted.count("> Redacted: true\n") == 1
    assert redacted.endswith(f"Z]\n\n{FLAG}\n")


def test_a_quarantined_article_leaves_the_index_and_takes_no_text(project):
    project.write(WIKI).do("quarantine backoff")
    assert "backoff" not in project.read("llmmem/mem/index.md")
    assert "quarantined" in project.refused(f"compile {RAW} --into backoff --body {RAW}")
    assert "cannot quarantine" in project.write(AGENT).refused("quarantine release")


def test_a_saved_answer_is_always_a_new_page(project):
    save_answer(project.write(WIKI))
    save_answer(project)
    assert project.read(ANSWER) == (
        "# How long\n\n> Sources: [Backoff](backoff.md)\n> Archived: 2026-12-25\n\n"
        "Longer each time: [Backoff](backoff.md).\n"
    )
    assert "(net/how-long-2.md) | [Archived] Longer each time" in project.read("llmmem/mem/index.md")
    assert "cites no article" in project.write({"a.txt": "Soon.\n"}).refused("archive-answer a.txt --title When")


def test_okf_records_reviews_sources_and_changes_in_its_own_fields(project):
    verify(project.write(OKF), CHURN)
    project.do("review churn --reviewer Bo")
    project.do("remember 'Counted at quarter end.' --update churn --source finance")
    project.do("archive churn")
    fields = frontmatter.loads(project.read(CHURN)).metadata
    assert list(fields) == ["type", "title", "description", "generated", "verified", "sources", "status"]
    assert [check["by"] for check in fields["verified"]] == ["human:Ada", "human:Bo"]
    assert (fields["generated"]["by"], str(fields["generated"]["at"])[:10]) == ("process:memls", "2026-12-25")
    assert (fields["sources"], fields["status"]) == ([{"resource": "finance"}], "deprecated")


def test_a_review_reconfirms_a_stale_memory(project):
    project.write(CONCEPT).swap("memory/mail/relay.md", "type: fact\n", "type: fact\nstatus: stale\n")
    verify(project, "relay")
    assert project.read("memory/mail/relay.md") == CONCEPT["memory/mail/relay.md"].replace("11-20", "12-25")
    assert "newsletters · fact · updated: 2026-12-25" in project.read("memory/INDEX.md")


def test_adopt_pins_a_legacy_wiki_as_unverified(project):
    page = "# Backoff\n\nFrom [the handbook](../../raw/net/retries.md).\n"
    project.write(WIKI | {RAW: f"# Retries\n\n{RETRIES}", ARTICLE: page}).do("adopt")
    assert f"> SHA-256: {sha(RETRIES)}\n" in project.read(RAW)
    assert "> Raw: [Retries](../../raw/net/retries.md)\n" in project.read(ARTICLE)
    assert (trust(project, RAW, ARTICLE), project.faults()) == (["unverified", "unverified"], [])
    assert "Nothing to change" in project.do("adopt").out


def test_adopt_takes_what_the_index_knows_and_invents_no_source(project):
    project.write(CONCEPT | {"memory/web/signup.md": "# Signup\n"}).do("adopt")
    assert project.read("memory/web/signup.md").startswith(
        "---\nupdated: 2026-11-20\nsource: unknown\ntype: procedure\n---\n"
    )


def test_a_quarantine_voids_the_review_of_its_source(project):
    verify(project.write(WIKI), RAW)
    assert "Ada" in project.read(RAW)
    project.do(["quarantine", RAW])
    assert "Ada" not in project.read(RAW) and "Reviewed" not in project.read(RAW)


def test_accepting_a_changed_source_downgrades_it_and_all_that_is_built_on_it(project):
    verify(project.write(WIKI), RAW, ARTICLE)
    project.append(RAW, "More.\n").run("check --select hash-mismatch --fix --unsafe-fixes")
    assert (trust(project, RAW, ARTICLE), project.faults()) == (["unverified", "unverified"], [])


def test_a_source_that_memls_redacts_gets_a_new_digest_and_loses_its_trust(project):
    body = f"{RETRIES}\npassword: Xk4v" + "Qm9Tz2Lp7Rw1\n"
    project.write(WIKI | {RAW: raw("Retries", body, "verified")}).swap(ARTICLE, sha(RETRIES), sha(body))
    project.run("check --select secret --fix --unsafe-fixes")
    assert "[REDACTED]" in project.read(RAW)
    assert (trust(project, RAW), project.faults()) == (["unverified"], [])


def test_a_move_does_not_renew_a_review_that_an_edit_has_voided(project):
    verify(project.write(WIKI), RAW, ARTICLE)
    (voided,) = project.append(ARTICLE, "\nNobody has read [this](deadlines.md).\n").faults()
    project.do("move llmmem/mem/net/deadlines.md llmmem/mem/net/limits.md")
    assert "(limits.md)" in project.read(ARTICLE) and project.faults() == [voided]


def test_an_article_that_is_reworded_and_then_moved_loses_its_review(project):
    verify(project.write(WIKI), RAW, ARTICLE)
    root, moved = project.root.as_posix(), "llmmem/mem/net/waits.md"
    workspace = Workspace([root])
    draft = Draft(workspace.stores[0], workspace.now)
    draft.replace(f"{root}/{ARTICLE}", project.read(ARTICLE).replace("longer", "less"))
    draft.move(f"{root}/{ARTICLE}", f"{root}/{moved}")
    commit(finish(draft, "Reword and move"))
    assert trust(project, moved) == ["unverified"]
