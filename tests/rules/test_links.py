import pytest

from support.stores import AGENT, LINKED, STORES, WIKI

NOTE = "memory/release.md"
AROUND = {
    "docs/re\u0301sume\u0301 2.md": "# Top part\n",
    "src/main.go": "",
    "memory/img/chart.png": "",
    "memory/user_tone-of-voice.md": "---\nname: tone\naliases: [manner]\n---\n# How we speak\n",
    "memory/a/setup.md": "",
    "memory/b/setup.md": "",
}


def rules_for(project, text):
    project.write(AGENT | AROUND).append(NOTE, f"\n{text}\n")
    return [fault.split()[0] for fault in project.faults(NOTE)]


@pytest.mark.parametrize(
    "text",
    [
        "[a](database) [b](./database.md#backups) [c](memory/database.md) [d](/src/main.go) [e](../src/) [f](img)",
        "[a](../docs/r%C3%A9sum%C3%A9%202.md#top-part) [b](<../docs/résumé 2.md>) [c](../docs/résumé 2.md)",
        "[a](src/main.go#L3-L9) [b](src/main.go:12) [c](#) [d]() [e](database.md?plain=1#L2)",
        "[a](https://x.invalid/a.md) [b](mailto:a@example.org) [c](dendron://v/n) [[dendron://v/n]]",
        "[[database]] [[database.md]] [[order-store]] [[manner]] [[How we speak]] [[Tone_Of Voice]]",
        "[[a/setup]] ![[chart.png]] [[database#Backups|b]] [T]([[database]]) [[database]](see there)",
        "grid[0][1], m[i][j], [1][2], [a-z][0-9], [^a-z]+, handlers[name](event), [[1, 2], [3, 4]], [[1]]",
        "- [ ] open\n- [x] done\n\n> [!NOTE]\n> Text\n\n[TODO]: later",
        "[a][Ref] [ref][] one[^N]\n\n[ref]: database.md\n\n[^n]: word",
        "The sum $a_{[i][j]}$ and $[x][y]$.",
        "[[_TOC_]]\n\n[[TOC]]",
    ],
)
def test_sound_links_and_lookalikes_are_quiet(project, text):
    assert rules_for(project, text) == []


def test_a_path_link_needs_a_target_in_the_same_letter_case(marked):
    marked("""
        //= agent
        //+ memory/release.md
        [a](Database.md) [b](database.md)
        //  ^^^^^^^^^^^ error broken-link Point the link to `database.md`
        //                   ^^^^^^^^^^^ quiet broken-link
        ![a](img/gone.png) [b](no such.md)
        //   ^^^^^^^^^^^^ error broken-link
        //                     ^^^^^^^^^^ error broken-link
        It costs $5, see [a](gone.md), or $6. [b][r]
        //                   ^^^^^^^ error broken-link

        [r]: gone.md
        //   ^^^^^^^ error broken-link
    """)


def test_a_placeholder_in_an_example_is_not_a_broken_link(marked):
    marked("""
        //= agent
        //+ memory/release.md
        Rows look like [Title](URL) or [x](path/to/note.md).
        //                     ^^^ quiet broken-link
        //                                 ^^^^^^^^^^^^^^^ quiet broken-link
    """)


@pytest.mark.parametrize("layout", STORES)
def test_a_broken_link_is_an_error_but_in_okf(project, marked, layout):
    marked(
        """
        //= $layout --select broken-link
        //+ $path

        [x](no%20where.md#a)
        //  ^^^^^^^^^^^^^ $severity broken-link no%20where.md#a
        """,
        layout=layout,
        path=LINKED[layout][1],
        severity="warning" if layout == "okf" else "error",
    )


@pytest.mark.parametrize(
    ("layout", "path"),
    [("wiki", "llmmem/mem/log.md"), ("scope", "memory/garden/archive/old.md"), ("concept", "memory/_sources/in.md")],
)
def test_links_in_records_may_rot(marked, layout, path):
    marked(
        """
        //= $layout --ignore orphan,uncompiled-source
        //- $path
        [a](gone.md) [[gone]]
        //  ^^^^^^^ quiet broken-link
        //             ^^^^ quiet dangling-wikilink
        """,
        layout=layout,
        path=path,
    )


def test_an_article_needs_the_raw_file_that_it_names(marked):
    marked("""
        //= wiki --ignore orphan,uncompiled-source
        //~ llmmem/mem/net/backoff.md > Raw:
        > Raw: [Source](../../raw/net/gone.md)
        //              ^^^^^^^^^^^^^^^^^^^^^ error broken-link
    """)


def test_a_wikilink_that_matches_nothing_is_one_finding_in_any_form(marked):
    marked("""
        //= agent
        //+ memory/release.md
        [[databse|label]] [[database|label]]
          ^^^^^^^ warning dangling-wikilink
        //                  ^^^^^^^^ quiet dangling-wikilink
        [T]([[databse]])
        //    ^^^^^^^ warning dangling-wikilink
        [[databse]](a remark)
          ^^^^^^^ warning dangling-wikilink
        ![[gone.png]]
        // ^^^^^^^^ warning dangling-wikilink
    """)


def test_an_anchor_must_be_a_heading_or_a_block_of_its_target(marked):
    marked("""
        //= agent
        //+ memory/release.md
        [a](#gone) [[database#^gone]]
        //  ^^^^^ warning broken-anchor
        //                   ^^^^^^ warning broken-anchor
        [a](database.md#backups-1) [b](database.md#backups)
        //             ^^^^^^^^^^ warning broken-anchor
        //                                        ^^^^^^^^ quiet broken-anchor
    """)


def test_a_wikilink_to_two_namesakes_needs_the_folder(marked):
    marked("""
        //- memory-bank/a/setup.md
        //- memory-bank/b/setup.md
        //- memory-bank/goals.md
        [[setup]] [[a/setup]]
          ^^^^^ warning ambiguous-link `a/setup.md`, `b/setup.md`
        //          ^^^^^^^ quiet ambiguous-link
    """)


def test_a_reference_or_a_footnote_needs_a_definition(marked):
    marked("""
        //= agent
        //+ memory/release.md
        See [the guide][guide] for grid[0][1].
        //  ^^^^^^^^^^^^^^^^^^ warning undefined-reference
        //                         ^^^^^^^^^^ quiet undefined-reference
        Claim.[^1]
        //    ^^^^ warning undefined-reference
    """)


def test_a_wikilink_reaches_a_raw_file_where_no_page_has_its_name(marked):
    marked(
        """
        //= wiki --ignore uncompiled-source
        //- llmmem/raw/net/deadlines.md
        $source
        //+ llmmem/mem/net/backoff.md
        [[raw/net/retries]] [[retries]] [[deadlines#Overview]]
          ^^^^^^^^^^^^^^^ quiet dangling-wikilink
        //                    ^^^^^^^ quiet dangling-wikilink
        //                                ^^^^^^^^^^^^^^^^^^ quiet broken-anchor
        """,
        source=WIKI["llmmem/raw/net/timeouts.md"].rstrip(),
    )


def test_a_stem_wins_over_a_name(marked):
    marked("""
        //= agent
        //~ memory/release.md name:
        name: database
        //+ memory/release.md
        [[database#Backups]]
          ^^^^^^^^ quiet ambiguous-link
        //        ^^^^^^^^ quiet broken-anchor
    """)


def test_a_link_prefix_stands_for_a_folder(project, marked):
    marked("""
        //- .memls.toml
        [[store]]
        path = "kb"
        layout = "plain"
        link-prefixes = { "de/" = "pages-de/" }
        //- kb/pages-de/x.md
        //- kb/a.md
        [[de/x]] [[de/y]]
          ^^^^ quiet dangling-wikilink
        //         ^^^^ info dangling-wikilink
    """)


def test_a_dendron_vault_reverses_labels(project, marked):
    marked("""
        //= base
        //+ notes/tool.sed.md
        [[the finder|tool.grep]]
          ^^^^^^^^^^ info dangling-wikilink
    """)
    marked("""
        //- dendron.yml
    """)


def test_okf_footnotes_key_into_sources(marked):
    marked("""
        //= okf
        //~ bundle/metrics/churn.md type:
        type: Metric
        sources: [{id: bi, resource: 'https://example.org'}]
        //+ bundle/metrics/churn.md
        A.[^bi] B.[^crm]
          ^^^^^ quiet undefined-reference
        //        ^^^^^^ warning undefined-reference
    """)


@pytest.mark.parametrize("fields", ["status: archived", "metadata:\n  status: superseded"])
def test_a_link_to_a_retired_entry_is_a_warning(marked, fields):
    marked(
        """
        //= agent
        //- memory/MEMORY.md
        - [R](release.md)
        //~ memory/database.md type:
        type: project
        $fields
        //~ memory/release.md Back up
        Back up [the database](database.md) first.
        //                     ^^^^^^^^^^^ warning link-to-retired
        """,
        fields=fields,
    )


def test_the_successor_may_link_to_what_it_replaces(marked):
    marked("""
        //= agent
        //- memory/MEMORY.md
        - [R](release.md)
        //~ memory/database.md type:
        type: project
        status: superseded
        superseded_by: release
        //~ memory/release.md Back up
        Back up [the database](database.md) first.
        //                     ^^^^^^^^^^^ quiet link-to-retired
    """)


def test_a_successor_must_exist(marked):
    marked("""
        //= agent
        //- memory/MEMORY.md
        - [R](release.md)
        //~ memory/database.md type:
        type: project
        status: superseded
        superseded_by: nobody
        //             ^^^^^^ error broken-link
        //~ memory/release.md Back up
        Back up [the database](database.md) first.
        //                     ^^^^^^^^^^^ warning link-to-retired
    """)


def test_a_link_to_a_deprecated_concept_is_an_info(marked):
    marked("""
        //= okf
        //~ bundle/metrics/churn.md type:
        type: Metric
        status: deprecated
        //~ bundle/metrics/retention.md The opposite
        The opposite of [churn](/metrics/churn.md).
        //                      ^^^^^^^^^^^^^^^^^ info link-to-retired
    """)


def linking_wiki(targets):
    pages = {f"wiki/clay/p{n}.md": f"# P{n}\n\nSee [the kiln]({target}).\n" for n, target in enumerate(targets)}
    return pages | {"wiki/index.md": "# Index\n", "wiki/log.md": "# Log\n", "wiki/fire/kiln.md": "# Kiln\n\nHot.\n"}


def test_a_stores_habit_of_linking_from_its_top_is_no_fault_and_a_move_keeps_it(project):
    project.write(linking_wiki(["fire/kiln.md"] * 3))
    assert project.faults("--select broken-link") == []
    project.do("move wiki/fire/kiln.md wiki/fire/oven.md")
    assert "[the kiln](fire/oven.md)" in project.read("wiki/clay/p0.md")


@pytest.mark.parametrize("targets", [["fire/kiln.md"] * 2, ["fire/kiln.md"] * 3 + ["../fire/kiln.md"] * 3])
def test_a_link_from_the_top_is_broken_where_that_is_no_habit(project, targets):
    project.write(linking_wiki(targets))
    assert len(project.faults("--select broken-link")) == targets.count("fire/kiln.md")
