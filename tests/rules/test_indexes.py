import pytest

from support.stores import AGENT, CONCEPT, WIKI, note


def test_a_row_needs_a_file_and_a_link_in_its_summary_is_only_a_link(marked):
    marked("""
        //= agent
        //- memory/MEMORY.md
        - [[gone]] — text
        //  ^^^^ error index-dangling
        - [Release](release.md) — tags are cut on Mondays, see [x](gone.md)
        //          ^^^^^^^^^^ quiet index-dangling
        //                                                         ^^^^^^^ error broken-link
        - [Database](database.md) — orders are kept in SQLite
    """)


def test_a_row_may_be_long(marked):
    marked(
        """
        //= agent
        //~ memory/MEMORY.md - [Release]
        - [Release](release.md) — tags are cut on Mondays$more
        //                                               ^^^^^ quiet index-over-budget
        """,
        more=" and so on" * 40,
    )


def test_a_page_of_links_lists_entries(marked):
    marked(
        """
        //= agent
        //+ memory/MEMORY.md
        - [Hub](hub.md)
        //- memory/hub.md
        $hub
        //- memory/leaf.md
        ---
        name: leaf
        //    ^^^^ quiet index-missing-entry
        description: Leaf
        type: project
        ---
        """,
        hub=note("hub", "Hub", "- [[leaf]]\n- [[release]]"),
    )


def test_a_mention_in_passing_lists_no_entry(marked):
    marked(
        """
        //= agent
        //+ memory/MEMORY.md
        - [Hub](hub.md)
        //- memory/hub.md
        $hub
        //- memory/leaf.md
        ---
        name: leaf
        //    ^^^^ warning index-missing-entry is not listed in `MEMORY.md`
        description: Leaf
        type: project
        ---
        """,
        hub=note("hub", "Hub", "A long account of many things, which mentions [[leaf]] in passing."),
    )


@pytest.mark.parametrize("uncounted", ["", "---\na: b\n---\n<!--\nc\n-->\n"], ids=["bare", "frontmatter and comment"])
def test_an_index_may_have_two_hundred_lines(marked, uncounted):
    marked(
        """
        //= agent
        //- memory/MEMORY.md
        $opening
        Line 200
        ^^^^^^^^ quiet index-over-budget
        """,
        opening=uncounted + AGENT["memory/MEMORY.md"] + "x\n" * 194 + "x",
    )


def test_the_first_line_past_the_budget_is_reported(marked):
    marked(
        """
        //= agent
        //+ memory/MEMORY.md
        $filler
        Line 200
        Line 201
        ^^^^^^^^ warning index-over-budget 200 lines
        """,
        filler="x\n" * 194 + "x",
    )


def test_the_budget_counts_utf16_units(marked):
    marked(
        """
        //= agent
        //+ memory/MEMORY.md
        $most
        $rest
        ^^^^^ warning index-over-budget
        """,
        most="😀" * 12_000,
        rest="😀" * 500,
    )


def test_the_budget_names_what_is_lost_and_only_advises_a_concept_store(marked):
    marked("""
        //= concept
        //- .memls.toml
        [limits]
        index-lines = 6
        //~ memory/INDEX.md ## web
        ## web
        ^^^^^^ info index-over-budget `signup`
    """)


def test_a_second_row_for_an_entry_is_reported_but_not_one_for_a_section(marked):
    marked("""
        //= agent
        //+ memory/MEMORY.md
        - [Backups](database.md#backups) — hourly
        //          ^^^^^^^^^^^^^^^^^^^ quiet index-duplicate-row
        - [Release](release.md) — ask Ida first
        //          ^^^^^^^^^^ info index-duplicate-row already listed on line 3
        - [Release](release.md) — on Mondays
        //          ^^^^^^^^^^ info index-duplicate-row
    """)


def test_a_repeated_row_is_removed_only_if_it_says_nothing_new(project):
    index = "memory/MEMORY.md"
    kept = AGENT[index] + "- [Backups](database.md#backups) — hourly\n- [Release](release.md) — ask Ida first\n"
    project.write(AGENT | {index: kept + "- [Release](release.md) — on Mondays\n"}).run("check --fix")
    assert project.read(index) == kept


def test_a_row_gives_the_type_and_the_date_of_its_entry(marked):
    marked("""
        //= concept
        //- memory/INDEX.md
        - [postfix](mail/postfix.md) - mail · fact · updated: 2026-11-20
        //                                                    ^^^^^^^^^^ quiet index-outdated-row
        - [relay](mail/relay.md) - newsletters · fact · updated: 2026-01-01
        //                                                       ^^^^^^^^^^ info index-outdated-row 2026-11-20
        - [signup](web/signup.md) - the form · event · updated: 2026-11-20
        //                                     ^^^^^ info index-outdated-row procedure
    """)


@pytest.mark.parametrize(
    ("store", "index", "old", "new"),
    [
        (CONCEPT, "memory/INDEX.md", "procedure · updated: 2026-11-20", "procedure · updated: 2026-01-01"),
        (CONCEPT, "memory/INDEX.md", "· procedure ·", "· event ·"),
        (WIKI, "llmmem/mem/index.md", "give up | 2026-11-20", "give up | 2026-01-01"),
    ],
)
def test_an_outdated_row_is_refreshed(project, store, index, old, new):
    assert project.write(store).infos("index-outdated-row") == []
    assert [f["path"] for f in project.swap(index, old, new).check("--select index-outdated-row")] == [index]
    project.run("check --fix")
    assert project.read(index) == store[index]
