import pytest

from support.stores import AGENT, SCOPE

PRIVATE = {f".agent/{name}": text for name, text in SCOPE.items()}


def test_conflict_markers_count_outside_a_code_fence(marked):
    marked("""
        //= agent
        //+ memory/release.md
        <<<<<<< ours
        ^^^^^^^^^^^^ error merge-conflict
        a
        =======
        b
        >>>>>>> theirs
        //+ memory/database.md
        ```
        <<<<<<< ours
        ^^^^^^^^^^^^ quiet merge-conflict
        =======
        >>>>>>> theirs
        ```
        Title
        =======
        ^^^^^^^ quiet merge-conflict
    """)


def test_a_file_in_another_encoding_is_not_checked(project, marked):
    marked(
        """
        //= agent
        //- memory/release.md
        $latin
        | error unreadable-file not UTF-8
        //+ memory/database.md
        café
        ^^^^ quiet unreadable-file
        """,
        latin="café".encode("latin-1").decode(errors="surrogateescape"),
    )


@pytest.mark.parametrize(
    ("name", "data"), [("memory/release.md", "text".encode("utf-16")), ("memory/MEMORY.md", b"\xff")]
)
def test_an_unreadable_note_or_index_causes_no_other_finding(project, name, data):
    assert project.write(AGENT | {name: data}).faults() == [f"unreadable-file {name}:1"]


def test_a_readme_is_no_entry(marked):
    marked("""
        //= agent
        //- memory/README.md
        # About
          ^^^^^ quiet index-missing-entry
    """)


def test_a_missing_index_is_reported_on_the_first_entry(marked):
    marked("""
        //= agent
        //x memory/MEMORY.md
        //~ memory/database.md name:
        name: order-store
        //    ^^^^^^^^^^^ error store-structure `MEMORY.md`
    """)


def test_a_missing_log_is_reported_on_the_index(marked):
    marked("""
        //= wiki --ignore orphan
        //x llmmem/mem/log.md
        //~ llmmem/mem/index.md # Knowledge
        # Knowledge Base Index
          ^^^^^^^^^^^^^^^^^^^^ error store-structure `mem/log.md`
    """)


def test_an_okf_bundle_needs_no_log_and_no_index_in_a_folder(marked):
    marked("""
        //= okf
        //x bundle/log.md
        //x bundle/metrics/index.md
        //- bundle/index.md
        # Bundle
          ^^^^^^ quiet store-structure
    """)


def test_a_path_in_a_scope_entry_is_no_index_row(marked):
    marked("""
        //= scope
        //+ memory/garden/entries/2026-11-02-beans.md
        Not `entries/gone.md`.
        //   ^^^^^^^^^^^^^^^ quiet index-dangling
    """)


def test_a_note_of_a_base_lies_where_its_schema_says(project, marked):
    marked("""
        //= base
        //- notes/tool/awk.md
        # awk
          ^^^ warning schema-drift Move it to `tool.awk.md`
        //- notes/tool.grep.flags.md
        # Flags of grep
          ^^^^^^^^^^^^^ quiet schema-drift
    """)


def test_a_private_store_must_be_ignored_and_untracked(marked, project):
    project.write(PRIVATE)
    marked("""
        //~ .agent/memory/garden/INDEX.md # garden
        # garden
          ^^^^^^ warning private-store-tracked not ignored
    """)
    marked("""
        //- .gitignore
        .agent/
        //~ .agent/memory/garden/INDEX.md # garden
        # garden
          ^^^^^^ quiet private-store-tracked
    """)
    project.git("add", "--force", ".agent")
    marked("""
        //~ .agent/memory/garden/INDEX.md # garden
        # garden
          ^^^^^^ warning private-store-tracked git rm -r --cached
    """)
