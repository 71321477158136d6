import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from memls.record.database import (
    RecordError,
    RecordIsOff,
    Table,
    database_path,
    move_rows,
    purge_rows,
    reading,
    writing,
)

WORDS = Table("words", "path TEXT, word TEXT", ("path",))


def add(path, word):
    with writing(WORDS) as database:
        database.execute("INSERT INTO words VALUES (?, ?)", (path, word))


def words():
    with reading(WORDS) as database:
        return database.execute("SELECT * FROM words").fetchall()


def test_reading_creates_nothing(home):
    assert words() == []
    assert list(home.iterdir()) == []


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_the_record_is_private():
    add("/a.md", "wombat")
    path = Path(database_path())
    assert (path.stat().st_mode & 0o777, path.parent.stat().st_mode & 0o777) == (0o600, 0o700)


def test_a_failed_transaction_writes_nothing():
    add("/a.md", "wombat")
    with pytest.raises(ZeroDivisionError), writing(WORDS) as database:
        database.execute("DELETE FROM words")
        raise ZeroDivisionError
    assert words() == [("/a.md", "wombat")]


def test_rows_follow_their_note_and_leave_no_byte_when_purged():
    add("/a.md", "wombat")
    add("/b.md", "numbat")
    with writing() as database:
        move_rows(database, "/a.md", "/c.md")
        purge_rows(database, ["/c.md"])
    assert words() == [("/b.md", "numbat")]
    assert not any(b"wombat" in file.read_bytes() for file in Path(database_path()).parent.iterdir())


def test_a_newer_format_is_refused_and_left_alone():
    add("/a.md", "wombat")
    with closing(sqlite3.connect(database_path())) as database:
        database.execute("PRAGMA user_version = 2")
    before = Path(database_path()).read_bytes()
    with pytest.raises(RecordError, match="newer memls"):
        add("/b.md", "numbat")
    assert Path(database_path()).read_bytes() == before


@pytest.mark.parametrize("text", ["keep-history = false\n", "\ufeffKeep_History=false\r\n", "keep-history = false\n["])
def test_the_user_can_turn_it_off(home, text):
    (home / ".config/memls").mkdir(parents=True)
    (home / ".config/memls/config.toml").write_bytes(text.encode())
    with pytest.raises(RecordIsOff):
        add("/a.md", "wombat")
    assert not os.path.exists(database_path())
