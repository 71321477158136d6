"""Each reason that the guard of trust gives, and the harmless change beside it."""

import pytest

from memls.store.entries import read_entry
from memls.trust.guard import INEXACT, forbidden_changes
from support.drafts import store_of
from support.stores import AGENT, LOOSE_WIKI, OKF, WIKI

RAW, ARTICLE, LOG = "llmmem/raw/net/retries.md", "llmmem/mem/net/backoff.md", "llmmem/mem/log.md"
CHURN = "bundle/metrics/churn.md"
VERIFIED, QUARANTINED = (WIKI[ARTICLE].replace("unverified", trust) for trust in ("verified", "quarantined"))
VERIFIED_SOURCE = WIKI[RAW].replace("Trust: unverified", "Trust: verified\n> Reviewer: Ada")
FLAG = "<!-- [REVIEW REQUIRED: quarantined source abc] -->\n"
MANUAL = "# A\n\n## Manual Notes\n\nMine.\n"


@pytest.fixture
def judge(project):
    def reasons(name, old, new, *, existed=True, is_exact=True):
        files = next(files for files in (WIKI, LOOSE_WIKI, AGENT, OKF) if name in files)
        layout = store_of(project.write(files)).layout
        entries = (read_entry(layout, f"{project.root.as_posix()}/{name}", text) for text in (old, new))
        return " ".join(forbidden_changes(layout, *entries, existed, is_exact))

    return reasons


def as_on_windows(text):
    return "\ufeff" + text.replace("\n", "\r\n")


def test_trust_may_only_fall(judge):
    assert "lift a quarantine" in judge(ARTICLE, QUARANTINED, WIKI[ARTICLE])
    assert "raise trust" in judge(ARTICLE, WIKI[ARTICLE], VERIFIED)
    assert judge(ARTICLE, QUARANTINED, QUARANTINED + "More.\n") == ""
    assert judge(ARTICLE, VERIFIED, QUARANTINED) == ""


def test_an_unverified_article_may_name_any_reviewer(judge):
    assert judge(ARTICLE, WIKI[ARTICLE], WIKI[ARTICLE].replace("Reviewer:", "Reviewer: Bo")) == ""


def test_a_flag_may_come_but_not_go(judge):
    assert "flag stays" in judge(ARTICLE, WIKI[ARTICLE] + FLAG, WIKI[ARTICLE])
    assert judge(ARTICLE, WIKI[ARTICLE], WIKI[ARTICLE] + FLAG) == ""


def test_a_verified_article_may_change_where_a_digest_shows_it_or_its_body_stays(judge):
    pinned = VERIFIED.replace("> Reviewer:", f"> Reviewed (SHA-256): {'a' * 64}\n> Reviewer:")
    assert judge(ARTICLE, pinned, pinned + "More.\n") == ""
    assert judge(ARTICLE, VERIFIED, VERIFIED.replace("Updated: 2026-11-20", "Updated: 2026-11-21")) == ""


def test_a_changed_source_is_not_advised_to_become_unverified(judge):
    assert judge(RAW, VERIFIED_SOURCE, VERIFIED_SOURCE + "More.\n").startswith("A raw source is a record")


def test_a_machine_may_add_its_check_to_a_verified_concept(judge):
    old = OKF[CHURN].replace("type:", "verified:\n  - { by: 'human:Ada', at: 2026-11-20T08:00:00Z }\ntype:")
    for check in ("{ by: 'process:nightly' }", "{ at: 2026-11-21T08:00:00Z }"):
        assert judge(CHURN, old, old.replace("type:", f"  - {check}\ntype:") + "More.\n") == ""


def test_a_source_may_be_quarantined_by_hand(judge):
    new = WIKI[RAW].replace("unverified", "quarantined").replace("findings:", "findings: an order")
    assert judge(RAW, VERIFIED_SOURCE, new) == ""


def test_a_source_without_a_header_may_change_only_how_it_is_saved(judge):
    old = "---\n# A comment\nby: Ada\n---\n\n# Retries\n\nTwice.\n"
    assert judge("raw/retries.md", old, as_on_windows(old)) == ""
    assert "never changes" in judge("raw/retries.md", old, old.replace("A comment", "Another"))


def test_a_log_takes_lines_at_its_end_however_it_is_saved(judge):
    assert judge(LOG, "# Log\n\n- a\n\n\n", as_on_windows("# Log\n\n- a\n- b")) == ""
    assert judge(LOG, " \n", "# Log\n") == ""
    assert "append-only" in judge(LOG, "- a\n", "- ab\n")


def test_a_log_of_the_users_own_design_may_lose_blank_lines(judge):
    assert judge("wiki/log.md", "# Log\n\n \n- a\n", "# Log\n- a") == ""


def test_a_new_log_is_not_held_to_lines_that_it_never_had(judge):
    assert judge(LOG, "", "# Log\n", existed=False, is_exact=False) == ""


def test_manual_notes_may_change_their_line_endings(judge):
    assert judge("memory/release.md", MANUAL, MANUAL.replace("\n", "\r\n")) == ""
    assert judge("memory/release.md", MANUAL.replace("\n", "\r\n"), MANUAL) == ""


def test_an_edit_without_a_place_is_stopped_only_where_trust_or_manual_notes_are_at_stake(judge):
    plain = "# Backoff\n\nText.\n"
    assert judge(ARTICLE, plain, plain + "More.\n", is_exact=False) == ""
    assert judge(ARTICLE, plain, WIKI[ARTICLE], is_exact=False) == INEXACT
    assert judge(ARTICLE, WIKI[ARTICLE], plain, is_exact=False) == INEXACT
    assert judge(ARTICLE, VERIFIED, VERIFIED + "More.\n", is_exact=False) == INEXACT
    assert judge(ARTICLE, MANUAL, MANUAL + "More.\n", is_exact=False) == INEXACT
