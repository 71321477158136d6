import pytest

from support.stores import AGENT, note


def test_a_key_may_not_appear_twice(marked):
    marked("""
        //= agent
        //~ memory/release.md type:
        type: project
        type: user
        ^^^^ error invalid-frontmatter appears twice
    """)


def test_a_second_frontmatter_block_is_an_error(marked):
    marked("""
        //= agent
        //- memory/release.md
        ---
        name: release
        description: Tags are cut on Mondays
        type: project
        ---
        ---
        ^^^ error invalid-frontmatter A second frontmatter block
        a: b
        ---
    """)


def test_frontmatter_must_be_closed(marked):
    marked("""
        //= agent
        //- memory/release.md
        ---
        ^^^ error invalid-frontmatter never closed
        name: release
        description: Tags are cut on Mondays
        type: project

        Back up first.
    """)


def test_a_value_that_yaml_misreads_needs_quotes(marked):
    marked("""
        //= agent
        //~ memory/release.md description:
        description: Rule: tags are cut on Mondays
        //           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning invalid-frontmatter unquoted `: `
        //~ memory/database.md description:
        description: Orders are kept in SQLite, see #12
        //           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning invalid-frontmatter unquoted ` #`
    """)


@pytest.mark.parametrize("value", ["`make tag` cuts the release", "@ada cuts the release", "% of tags are cut"])
def test_a_value_that_starts_with_a_reserved_sign_is_quoted_by_the_fix(project, value):
    project.write(AGENT | {"memory/release.md": note("release", value, "Tags are cut on Mondays.")})
    assert "invalid-frontmatter memory/release.md:3" in project.faults()
    project.run("check --fix")
    assert f'description: "{value}"\n' in project.read("memory/release.md")


def test_a_comment_an_address_and_a_time_need_no_quotes(marked):
    marked("""
        //= agent
        //~ memory/release.md description:
        description: Tags are cut on Mondays # for now
        //           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ quiet invalid-frontmatter
        //~ memory/database.md description:
        description: Orders are kept in https://example.org/a#b at 10:30
        //           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ quiet invalid-frontmatter
    """)


def test_plain_markdown_may_have_any_frontmatter(marked):
    marked("""
        //= plain
        //~ memory-bank/goals.md # Goals
        ---
        updated: [
        ^^^^^^^^^^ quiet invalid-frontmatter
        ---
        # Goals
    """)


def test_an_agents_note_needs_a_type_which_may_stand_under_metadata(marked):
    marked("""
        //= agent
        //- memory/release.md
        ---
        name: release
        //    ^^^^^^^ warning missing-field `type`
        description: Tags are cut on Mondays
        ---
        //- memory/database.md
        ---
        name: order-store
        //    ^^^^^^^^^^^ quiet missing-field
        description: Orders are kept in SQLite
        metadata:
          type: habit
        //      ^^^^^ quiet invalid-field
        ---
    """)


def test_an_empty_field_is_a_missing_one(marked):
    marked("""
        //= concept
        //- memory/mail/relay.md
        ---
        updated: 2026-11-20
        source:
        ---

        # Relay
          ^^^^^ warning missing-field `source`, `type`
    """)


def test_a_scope_entry_needs_its_confidence(marked):
    marked("""
        //= scope
        //~ memory/garden/entries/2026-11-02-beans.md confidence:
        //~ memory/garden/entries/2026-11-02-beans.md # Beans
        # Beans climb the north fence
          ^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning missing-field `confidence`
    """)


def test_an_okf_concept_needs_its_type(marked):
    marked("""
        //= okf
        //~ bundle/metrics/churn.md type:
        //~ bundle/metrics/churn.md title:
        title: Churn
        //     ^^^^^ warning missing-field `type`
    """)


def test_one_bare_entry_is_asked_for_its_fields(marked):
    marked("""
        //= concept
        //~ memory/INDEX.md # Shop
        # Shop memory
          ^^^^^^^^^^^ quiet convention-not-adopted
        //- memory/mail/relay.md
        # Relay
          ^^^^^ warning missing-field
    """)


def test_a_flood_of_missing_fields_is_one_info_or_nothing(marked):
    marked("""
        //= concept --select convention-not-adopted,missing-field
        //~ memory/INDEX.md # Shop
        # Shop memory
          ^^^^^^^^^^^ info convention-not-adopted
        //- memory/mail/relay.md
        # Relay
        //- memory/web/signup.md
        # Signup
    """)
    marked("""
        //- memory/web/signup.md
        # Signup
          ^^^^^^ quiet missing-field
    """)


def test_trust_fields_are_required_once_asked_for(project, marked):
    marked("""
        //= --ignore stale,orphan
        //- kb/index.md
        - [[a]]
        //- kb/log.md
        //- kb/a.md
        # A
          ^ quiet missing-field

        > Updated: 2026-01-01
    """)
    marked("""
        //= --ignore stale,orphan
        //- .memls.toml
        [[store]]
        path = "kb"
        require-trust = true
        //~ kb/a.md # A
        # A
          ^ warning missing-field `Trust`
    """)


def test_a_date_must_be_one_real_day(marked):
    marked("""
        //= concept
        //~ memory/mail/relay.md updated:
        updated: 2026-02-30
        //       ^^^^^^^^^^ warning invalid-field is not a date
        //~ memory/mail/postfix.md updated:
        updated: 03/04/2026
        //       ^^^^^^^^^^ warning invalid-field could mean 2026-03-04 or 2026-04-03
    """)


def test_every_date_of_a_scope_entry_is_read(marked):
    marked("""
        //= scope
        //~ memory/garden/entries/2026-11-01-tomatoes.md redacted:
        expires: soon
        //       ^^^^ warning invalid-field
        //~ memory/garden/entries/2026-11-02-beans.md created:
        created: 2026-11-02T25:61:00Z
        //       ^^^^^^^^^^^^^^^^^^^^ warning invalid-field
    """)


@pytest.mark.parametrize("fields", ["type: musing\nconfidence: so-so", "type: fact\nstatus: stale"])
def test_a_store_may_use_words_of_its_own(marked, fields):
    marked(
        """
        //= concept --ignore index-outdated-row,stale
        //~ memory/mail/relay.md type:
        $fields
        ^^^^^^^ quiet invalid-field
        """,
        fields=fields,
    )


def test_a_digest_and_a_trust_state_must_be_well_formed(marked):
    marked("""
        //= wiki --ignore orphan
        //~ llmmem/raw/net/retries.md > SHA-256:
        > SHA-256: abc123
        //         ^^^^^^ warning invalid-field
        //~ llmmem/raw/net/timeouts.md > Trust:
        > Trust: trusted
        //       ^^^^^^^ warning invalid-field
    """)


def test_both_claimants_of_a_name_are_reported(marked):
    marked("""
        //= agent
        //~ memory/release.md name:
        name: order-store
        //    ^^^^^^^^^^^ warning duplicate-name `database.md`
        //~ memory/database.md name:
        name: order-store
        //    ^^^^^^^^^^^ warning duplicate-name `release.md`
    """)


def test_a_retired_entry_gives_up_its_name(marked):
    marked("""
        //= agent
        //- memory/old.md
        ---
        name: release
        //    ^^^^^^^ quiet duplicate-name
        description: Tags were cut on Fridays
        type: project
        status: archived
        ---
    """)


@pytest.mark.parametrize(("row", "expected"), [(" — traps of the kiln", "description: traps of the kiln\n"), ("", "")])
def test_a_note_with_several_sections_is_described_only_in_its_authors_words(project, row, expected):
    text = "# Traps\n\n## Door\n\nThe door sticks.\n\n## Vent\n\nThe vent rattles.\n"
    project.write(AGENT | {"memory/traps.md": text})
    project.append("memory/MEMORY.md", f"- Mind the door. See [this](traps.md) for more.\n- [Traps](traps.md){row}\n")
    project.check("--fix")
    assert project.read("memory/traps.md") == f"---\nname: traps\n{expected}---\n{text}"
