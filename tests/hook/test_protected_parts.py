"""Which changes by a shell command count as changes to what an agent may not change."""

import pytest

from memls.hook.protected_parts import keeps, protected_parts
from support.drafts import store_of
from support.stores import LOOSE_WIKI, SCOPE, WIKI

RAW, ARTICLE, LOG = "llmmem/raw/net/retries.md", "llmmem/mem/net/backoff.md", "llmmem/mem/log.md"
MANUAL = "## Manual Notes\n\nAsk Ida.\n"


@pytest.fixture
def parts(project):
    def of(name, text):
        files = next(files for files in (WIKI, LOOSE_WIKI, SCOPE) if name in files)
        return protected_parts(store_of(project.write(files | {name: text})), f"{project.root.as_posix()}/{name}")

    return of


def test_a_source_is_held_to_its_text_and_not_to_its_fields_or_its_last_newline(parts):
    old = parts(RAW, WIKI[RAW])
    assert old[0] == "source"
    assert keeps(old, parts(RAW, WIKI[RAW].replace("SHA-256: ", "SHA-256: " + "0" * 64 + " ").rstrip()))
    assert not keeps(old, parts(RAW, WIKI[RAW] + "More.\n"))


def test_a_source_that_the_store_does_not_know_yet_is_read(project, parts):
    known, store = parts(RAW, WIKI[RAW]), store_of(project)
    project.write({"llmmem/raw/new.md": WIKI[RAW]})
    assert protected_parts(store, f"{project.root.as_posix()}/llmmem/raw/new.md") == known


def test_a_log_of_the_users_own_design_keeps_its_lines_and_not_its_spacing(parts):
    old = parts("wiki/log.md", "\ufeff- a  \n \n\n- b\n")
    assert old[0] == "log"
    assert keeps(old, parts("wiki/log.md", "- new\n- a\n- b\n"))
    assert not keeps(old, parts("wiki/log.md", "- a\n"))


def test_a_log_that_is_no_markdown_is_protected(parts):
    assert parts("memory/garden/AUDIT.log", "# ledger\n")[0] == "log"


def test_an_article_protects_its_manual_notes_and_nothing_else(parts):
    assert parts(ARTICLE, WIKI[ARTICLE]) is None
    assert parts(ARTICLE, MANUAL) == parts(ARTICLE, f"# A\n\n{MANUAL}\n\n")
    assert parts(ARTICLE, MANUAL)[0] == "entry"


def test_an_attachment_protects_nothing(project):
    store = store_of(project.write(WIKI | {"llmmem/mem/a.txt": MANUAL}))
    assert protected_parts(store, f"{project.root.as_posix()}/llmmem/mem/a.txt") is None
