import pytest

from support.stores import RETRIES, TIMEOUTS, WIKI, raw, sha

RAW = "llmmem/raw/net/retries.md"


def test_a_source_may_not_change_after_it_is_collected(marked):
    marked(
        """
        //= wiki --ignore orphan
        //~ llmmem/raw/net/retries.md > SHA-256:
        > SHA-256: $digest
        //         ^^^^^^^ error hash-mismatch has changed since it was collected
        //~ llmmem/raw/net/retries.md A retry
        A retry waits thrice as long as the one before it.
        //~ llmmem/raw/net/timeouts.md > SHA-256:
        > SHA-256: $unchanged
        //         ^^^^^^^^^^ quiet hash-mismatch
        """,
        digest=sha(RETRIES),
        unchanged=sha(TIMEOUTS),
    )


@pytest.mark.parametrize(
    "saved", [WIKI[RAW].replace("\n", "\r\n"), WIKI[RAW].rstrip()], ids=["crlf", "no last newline"]
)
def test_line_ends_do_not_change_a_source(project, saved):
    assert project.write(WIKI | {RAW: saved}).faults() == []


def test_an_article_lists_the_digests_of_its_own_sources(marked):
    marked(
        """
        //= wiki --ignore orphan
        //~ llmmem/mem/net/backoff.md > Sources (SHA-256):
        > Sources (SHA-256): $other
        //                   ^^^^^^ error hash-mismatch lacks the digest of `raw/net/retries.md`
        """,
        other=sha(TIMEOUTS),
    )


def test_verified_needs_verified_sources_and_counts_only_in_the_header(marked):
    marked("""
        //= wiki --ignore orphan
        //~ llmmem/mem/net/backoff.md > Trust:
        > Trust: verified
        //       ^^^^^^^^ error trust-exceeds-sources is unverified
        //+ llmmem/mem/net/deadlines.md

        > Trust: verified
        //       ^^^^^^^^ quiet trust-exceeds-sources
    """)


@pytest.mark.parametrize("review", ["Reviewer:", f"Reviewer: Ann\n> Reviewed (SHA-256): {sha('old')}"])
def test_verified_needs_a_reviewer_who_saw_this_text(marked, review):
    marked(
        """
        //= wiki --ignore orphan
        //~ llmmem/raw/net/retries.md > Trust:
        > Trust: verified
        //~ llmmem/mem/net/backoff.md > Trust:
        > Trust: verified
        //       ^^^^^^^^ error trust-exceeds-sources
        //~ llmmem/mem/net/backoff.md > Reviewer:
        > $review
        """,
        review=review,
    )


def test_a_reviewer_and_verified_sources_are_grounds_enough(marked):
    marked("""
        //= wiki --ignore orphan
        //~ llmmem/raw/net/retries.md > Trust:
        > Trust: verified
        //~ llmmem/mem/net/backoff.md > Trust:
        > Trust: verified
        //       ^^^^^^^^ quiet trust-exceeds-sources
        //~ llmmem/mem/net/backoff.md > Reviewer:
        > Reviewer: Ann
    """)


def test_a_quarantine_reaches_what_cites_the_source_however_indirectly_but_not_what_only_links_it(marked):
    marked("""
        //= wiki --ignore orphan,index-missing-entry
        //~ llmmem/raw/net/retries.md > Trust:
        > Trust: quarantined
        //~ llmmem/mem/net/backoff.md > Raw:
        > Raw: [Source](../../raw/net/retries.md)
        //              ^^^^^^^^^^^^^^^^^^^^^^^^ error quarantined-source
        //~ llmmem/mem/net/deadlines.md Callers
        Callers give up despite [backoff](backoff.md).
        //                                ^^^^^^^^^^ quiet quarantined-source
        //- llmmem/mem/net/answer.md
        # Answer

        > Sources: [Backoff](backoff.md)
        //                   ^^^^^^^^^^ error quarantined-source `raw/net/retries.md`
        > Archived: 2026-11-20

        Wait.
    """)


def test_a_source_waits_to_be_compiled_unless_it_is_quarantined(marked):
    marked(
        """
        //= wiki --ignore orphan
        //- llmmem/raw/ai/waiting.md
        $unverified
        //~ llmmem/raw/ai/waiting.md # P
        # P
          ^ info uncompiled-source
        //- llmmem/raw/ai/released.md
        $verified
        //~ llmmem/raw/ai/released.md # P
        # P
          ^ info uncompiled-source
        //- llmmem/raw/ai/held.md
        $quarantined
        //~ llmmem/raw/ai/held.md # P
        # P
          ^ quiet uncompiled-source
        """,
        **{trust: raw("P", f"It is {trust}.\n", trust).rstrip() for trust in ("unverified", "verified", "quarantined")},
    )
