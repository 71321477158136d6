import pytest

from support.stores import AGENT, CONCEPT, LINKED, SCOPE, STORES

TOMATOES, BEANS = LINKED["scope"]


def test_the_target_is_one_entry_which_is_shown_first(project):
    assert "beans" in project.write(SCOPE).refused("forget 2026-11")
    assert project.do("forget 'south bed'").out.startswith(SCOPE[TOMATOES])
    assert "# Tomatoes go in the south bed" in project.read(TOMATOES.replace("entries", "archive"))


def test_an_archived_entry_can_still_be_deleted(project):
    project.write(SCOPE).do("forget 'north fence'")
    project.do("forget 'north fence' --hard-delete")
    assert set(project.snapshot()) == set(SCOPE) - {BEANS}


def test_redact_keeps_the_fields_that_a_scope_requires_and_cannot_be_undone(project):
    assert "cannot be undone" in project.write(SCOPE).do("forget 01-tomatoes --redact").out
    fields, _, body = project.read(TOMATOES).rpartition("---\n")
    assert SCOPE[TOMATOES].startswith(fields.replace("redacted: true", "redacted: false"))
    assert body.startswith("\n[REDACTED at 2026-12-25T") and body.count("\n") == 2
    assert "\n- [redacted] 2026-12-25\n- Beans" in project.read("memory/garden/INDEX.md")
    assert "erased" in project.refused("undo")


@pytest.mark.parametrize("mode", ["--redact", "--hard-delete"])
@pytest.mark.parametrize("layout", STORES)
def test_erasing_leaves_no_error_and_no_copy(project, home, layout, mode):
    entry = LINKED[layout][0]
    project.write(STORES[layout]).append(entry, "\nThe wombat sleeps.\n").check()
    if layout != "wiki":
        project.do(["remember", "The wombat wakes.", "--update", entry])
    project.do(["forget", entry, mode])
    kept = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file()).lower()
    assert b"wombat" not in kept and entry.rpartition("/")[2].encode() not in kept
    assert [name for name, text in project.snapshot().items() if b"wombat" in text] == []
    assert {fault.split()[0] for fault in project.faults()} <= {"link-to-retired"}


def test_labels_lose_the_title_and_other_copies_are_named(project):
    project.write(CONCEPT).append("memory/mail/relay.md", "\nSee [Postfix](postfix.md). Mail leaves through Postfix.\n")
    assert "Its words remain in mail/relay.md" in project.do("forget mail/postfix --hard-delete").out
    assert "See (deleted)." in project.read("memory/mail/relay.md")
    assert project.read("memory/web/signup.md").endswith("then watch the mailer.\n")


def test_manual_notes_outlive_a_redaction_and_stop_a_deletion(project):
    project.write(AGENT).append("memory/release.md", "\n## Manual Notes\n\nMine.\n")
    assert "Manual Notes" in project.refused("forget release --hard-delete")
    project.do("forget release --redact")
    assert project.read("memory/redacted.md").endswith("Z]\n\n## Manual Notes\n\nMine.\n")
