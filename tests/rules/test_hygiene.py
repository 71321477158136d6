"""The rules that only advise. Today is 2026-12-25, and 180 days ago was 2026-06-28."""

import pytest

from support.stores import CONCEPT, RETRIES, WIKI, article, concept

BACKOFF = "llmmem/mem/net/backoff.md"


def page(title, body):
    return article(title, "net/retries.md", RETRIES, body)


def test_a_fact_is_stale_after_180_days(marked):
    marked("""
        //= concept --select stale
        //~ memory/mail/relay.md updated:
        updated: 2026-06-27
        //       ^^^^^^^^^^ info stale
        //~ memory/mail/postfix.md updated:
        updated: 2026-06-28
        //       ^^^^^^^^^^ quiet stale
    """)


def test_a_project_ages_and_a_decision_does_not(marked):
    marked("""
        //= concept --select stale
        //- memory/a.md
        ---
        updated: 2026-06-27
        //       ^^^^^^^^^^ info stale
        type: project
        ---
        //- memory/b.md
        ---
        updated: 2026-06-27
        //       ^^^^^^^^^^ quiet stale
        type: decision
        ---
    """)


def test_in_a_scope_only_an_episode_ages(marked):
    marked("""
        //= scope --select stale
        //~ memory/garden/entries/2026-11-01-tomatoes.md type:
        type: episodic
        //~ memory/garden/entries/2026-11-01-tomatoes.md updated:
        updated: 2026-06-27T08:00:00Z
        //       ^^^^^^^^^^^^^^^^^^^^ info stale
        //~ memory/garden/entries/2026-11-02-beans.md updated:
        updated: 2026-06-27T08:00:00Z
        //       ^^^^^^^^^^^^^^^^^^^^ quiet stale
    """)


def test_an_okf_concept_says_when_it_is_stale(marked):
    marked("""
        //= okf --select stale
        //- bundle/metrics/a.md
        ---
        type: Note
        stale_after: 2026-01-01
        //           ^^^^^^^^^^ info stale expired
        ---
        //- bundle/metrics/b.md
        ---
        type: Note
        stale_after: 2027-01-01
        //           ^^^^^^^^^^ quiet stale
        ---
    """)


def test_a_wiki_page_ages_if_it_speaks_of_now(marked):
    marked("""
        //= wiki --select stale
        //- llmmem/mem/net/a.md
        ---
        updated: 2026-06-27
        //       ^^^^^^^^^^ info stale
        ---

        The latest release is 4.
        //- llmmem/mem/net/b.md
        ---
        updated: 2026-06-27
        //       ^^^^^^^^^^ quiet stale
        ---

        Each side keeps the latest state.
    """)


def test_an_answer_is_outdated_once_an_article_that_it_cites_is_newer(marked):
    marked("""
        //= wiki --select outdated-answer
        //- llmmem/mem/net/a.md
        # Answer

        > Sources: [Backoff](backoff.md)
        //                   ^^^^^^^^^^ info outdated-answer was updated on 2026-11-20
        > Archived: 2026-11-19
        //- llmmem/mem/net/b.md
        # Answer

        > Sources: [Backoff](backoff.md)
        //                   ^^^^^^^^^^ quiet outdated-answer
        > Archived: 2026-11-20
    """)


def test_a_title_that_is_named_in_prose_wants_a_link(marked):
    marked("""
        //= wiki --select missing-see-also
        //- llmmem/mem/net/x.md
        Use backoff here. Mind the deadlines.
        //  ^^^^^^^ info missing-see-also
        //                         ^^^^^^^^^ info missing-see-also
        //- llmmem/mem/net/y.md
        Use [backoff](backoff.md) here. Run `deadlines`.
        //   ^^^^^^^ quiet missing-see-also
        //                                   ^^^^^^^^^ quiet missing-see-also
    """)


def test_the_missing_link_goes_under_see_also(project):
    project.write(WIKI).append(BACKOFF, "\nDeadlines cut it short.\n")
    project.run("check --select missing-see-also --fix --unsafe-fixes")
    assert project.read(BACKOFF).endswith("cut it short.\n\n## See Also\n\n- [Deadlines](deadlines.md)\n")


def test_feedback_needs_a_reason_and_a_note_on_the_user_does_not(marked):
    marked("""
        //= agent --select missing-rationale
        //~ memory/release.md type:
        type: feedback
        //    ^^^^^^^^ info missing-rationale
        //~ memory/database.md type:
        type: user
        //    ^^^^ quiet missing-rationale
    """)


@pytest.mark.parametrize("reason", ["**Why:** diffs.", "A long account. " * 70], ids=["why", "long"])
def test_a_project_note_says_why_or_is_long_enough_to_explain_itself(marked, reason):
    marked(
        """
        //= agent --select missing-rationale
        //~ memory/release.md type:
        type: project
        //    ^^^^^^^ info missing-rationale
        //~ memory/database.md type:
        type: project
        //    ^^^^^^^ quiet missing-rationale
        //+ memory/database.md

        $reason
        """,
        reason=reason,
    )


def test_a_cited_file_of_the_repository_must_still_be_there(project, marked):
    marked("""
        //= concept
        //- scripts/keep.sh
        //+ memory/mail/relay.md
        Run `scripts/gone.sh`, then `scripts/keep.sh`.
        //   ^^^^^^^^^^^^^^^ info dead-evidence
        //                           ^^^^^^^^^^^^^^^ quiet dead-evidence
        We run `scripts/a.sh`.
        //      ^^^^^^^^^^^^ info dead-evidence
        See `scripts/a.py:12` and `elsewhere/a.py:12`.
        //   ^^^^^^^^^^^^ info dead-evidence
        //                         ^^^^^^^^^^^^^^ quiet dead-evidence
        //+ memory/mail/postfix.md
        We removed `scripts/a.sh`.
        //          ^^^^^^^^^^^^ quiet dead-evidence
    """)


def test_only_a_persons_address_in_prose_is_personal_data(marked):
    marked("""
        //= concept --select personal-data
        //+ memory/mail/relay.md
        Use ada@fastmail.com or git@github.com:a/b.
        //  ^^^^^^^^^^^^^^^^ info personal-data
        //                      ^^^^^^^^^^^^^^^^^^ quiet personal-data
        //+ memory/mail/postfix.md
        Ask ada@fastmail.com or support@fastmail.com.
        //  ^^^^^^^^^^^^^^^^ info personal-data
        //                      ^^^^^^^^^^^^^^^^^^^^ quiet personal-data
        //+ memory/web/signup.md
        Set it:

            ada@fastmail.com
        //  ^^^^^^^^^^^^^^^^ quiet personal-data

        ada@fastmail.com
        ^^^^^^^^^^^^^^^^ info personal-data
    """)


def test_personal_data_is_not_repeated(project):
    (finding,) = project.write(CONCEPT | {"memory/x.md": concept("X", "Ask ada@fastmail.com.")}).check(
        "--select personal-data"
    )
    assert "fastmail" not in finding["message"]


def test_padding_is_filler_outside_quotations_and_code(marked):
    marked("""
        //= concept --select filler
        //+ memory/mail/relay.md

        As an AI, I cannot say. It sells as an AI-first tool.
        ^^^^^^^^^ info filler
        //                               ^^^^^^^^ quiet filler

        I hope this helps! Never say "I hope this helps".
        ^^^^^^^^^^^^^^^^^ info filler
        //                            ^^^^^^^^^^^^^^^^^ quiet filler

        It’s worth noting that. `it's worth noting that`
        ^^^^^^^^^^^^^^^^^^^^^^ info filler
        //                       ^^^^^^^^^^^^^^^^^^^^^^ quiet filler
    """)


def test_orphans_are_a_matter_for_wikis_and_spare_front_pages_and_dated_ones(marked):
    marked("""
        //= wiki concept --ignore index-missing-entry,missing-field
        //~ llmmem/mem/net/deadlines.md # Deadlines
        # Deadlines
          ^^^^^^^^^ info orphan
        //- llmmem/mem/overview.md
        # Welcome
          ^^^^^^^ quiet orphan

        Start here.
        //- llmmem/mem/net/outage-2026-03-04.md
        # Outage
          ^^^^^^ quiet orphan

        It lasted an hour.
    """)


def test_a_linked_article_and_a_saved_answer_are_no_orphans(marked):
    marked("""
        //= wiki --select orphan
        //+ llmmem/mem/net/backoff.md

        See [more](deadlines.md).
        //~ llmmem/mem/net/deadlines.md # Deadlines
        # Deadlines
          ^^^^^^^^^ quiet orphan
        //- llmmem/mem/net/x.md
        # X
          ^ info orphan

        Text.
        //- llmmem/mem/net/answer.md
        # Answer
          ^^^^^^ quiet orphan

        > Sources: [Backoff](backoff.md)
        > Archived: 2026-11-20

        Wait.
    """)


def test_a_missing_page_is_reported_once_from_three_mentions_until_it_is_written(marked):
    marked("""
        //= wiki --select missing-page
        //- llmmem/mem/net/a.md
        It follows Little Law closely.
        //         ^^^^^^^^^^ quiet missing-page
        //- llmmem/mem/net/b.md
        It follows Little Law closely.
    """)
    marked("""
        //= --select missing-page
        //- llmmem/mem/net/a.md
        It follows Little Law closely.
        //         ^^^^^^^^^^ info missing-page
        //- llmmem/mem/net/c.md
        It follows Little Law closely.
    """)
    marked("""
        //= --select missing-page
        //- llmmem/mem/net/little-law.md
        It follows Little Law closely.
    """)


@pytest.mark.parametrize("words", ["- **Little Law**: a label.", "Open: Whether Alder ships."])
def test_a_label_or_the_start_of_a_clause_is_no_missing_page(project, words):
    project.write(WIKI | {f"llmmem/mem/net/{name}.md": page(name, words) for name in "abc"})
    assert project.infos("missing-page") == []
