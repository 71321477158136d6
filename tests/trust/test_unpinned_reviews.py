"""Other tools mark an article as verified without a digest. That is no fault, and no way round a review either."""

import re

from memls.hook.protocol import respond
from support.hook import payload
from support.stores import WIKI

RAW, ARTICLE = "llmmem/raw/net/retries.md", "llmmem/mem/net/backoff.md"


def verified_by_hand(project):
    project.write(WIKI).swap(RAW, "unverified", "verified")
    return project.swap(ARTICLE, "unverified\n> Reviewer:", "verified\n> Reviewer: Ada")


def decision(project, text):
    return (respond(payload(project, ARTICLE, content=text)) or {}).get("permissionDecision")


def test_a_review_by_hand_is_no_fault(project):
    assert verified_by_hand(project).faults() == []


def test_removing_the_digest_of_a_review_is_an_error(project):
    project.write(WIKI).do(["review", RAW, ARTICLE, "--reviewer", "Ada"])
    project.write({ARTICLE: re.sub(r"> Reviewed .*\n", "", project.read(ARTICLE)) + "It never waits.\n"})
    assert project.faults() == [f"trust-exceeds-sources {ARTICLE}:6"]


def test_an_agent_changes_the_text_only_by_making_it_unverified(project):
    changed = verified_by_hand(project).read(ARTICLE) + "It never waits.\n"
    assert decision(project, changed) == "deny"
    assert decision(project, changed.replace("Trust: verified", "Trust: unverified")) is None
