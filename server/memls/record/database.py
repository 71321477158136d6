"""The record's one database. It is the user's data, so nothing here ever deletes or replaces the file.

A module declares its `Table`s, and names them when it opens the database:

    READS = Table("reads", "path TEXT PRIMARY KEY, count INTEGER NOT NULL")
    with suppress(RecordError), writing(READS) as database:
        database.execute("INSERT OR REPLACE INTO reads VALUES (?, ?)", (path, 1))

A column named `path` holds a note's absolute path. Such rows follow the note when it moves, and go when it is purged.
The hook imports this module, so it imports little.
"""

import os
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from typing import NamedTuple

from memls.system.folders import config_folder, state_folder
from memls.text import paths

FORMAT = 1
SETTING = "keep-history"
WAIT_SECONDS = 2.0
"""How long to wait for another writer. The record must not hold up an agent."""

_SIGNS_OF_DAMAGE = (zlib.error, AttributeError, LookupError, TypeError, ValueError)
"""SQLite checks its pages but not the values in them, so a damaged one may fail only where it is used."""

Database = sqlite3.Connection


class RecordError(Exception):
    """The record cannot be used now. The message is a sentence for the user."""


class RecordIsOff(RecordError):
    pass


class Table(NamedTuple):
    name: str
    columns: str
    """What stands between the brackets of `CREATE TABLE`."""
    indexes: tuple[str, ...] = ()
    """The columns of each index, such as "path, time"."""


def database_path() -> str:
    return f"{state_folder()}/record/record.sqlite3"


def is_on() -> bool:
    """Only the user's own configuration can turn the record off. A repository's cannot."""
    try:
        with open(f"{config_folder()}/config.toml", encoding="utf-8-sig", errors="replace") as file:
            text = file.read()
    except OSError:
        return True
    if "history" not in text.lower():
        return True
    import tomllib

    try:
        settings = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError):
        # A slip elsewhere in the file must not start a record that the user has refused.
        return not any(line.replace(" ", "").startswith(f"{SETTING}=false") for line in text.splitlines())
    return not any(key.lower().replace("_", "-") == SETTING and value is False for key, value in settings.items())


def reading(*tables: Table) -> AbstractContextManager[Database]:
    """One consistent view of the record. It creates nothing: a table that was never written is empty."""
    return _transaction(tables, writes=False)


def writing(*tables: Table, even_if_off: bool = False) -> AbstractContextManager[Database]:
    """One transaction, which is written wholly or not at all. Other writers wait for it, so keep it short."""
    return _transaction(tables, writes=True, even_if_off=even_if_off)


@contextmanager
def _transaction(tables: Iterable[Table], writes: bool, even_if_off: bool = False) -> Iterator[Database]:
    if not (even_if_off or is_on()):
        raise RecordIsOff(f"No history is kept, because your config.toml has `{SETTING} = false`.")
    path = database_path()
    try:
        with closing(_connect(path, writes)) as database:
            database.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
            _check_format(database, path, writes)
            _create(database, tables, "main" if writes else "temp")
            yield database
            database.execute("COMMIT")
    except (sqlite3.Error, *_SIGNS_OF_DAMAGE) as error:
        raise RecordError(_explained(error, path)) from error


def _connect(path: str, writes: bool) -> Database:
    if writes and not os.path.exists(path):
        try:
            os.makedirs(state_folder(), 0o700, exist_ok=True)
            os.makedirs(paths.parent(path), 0o700, exist_ok=True)
            # SQLite gives its journal the permissions of this file.
            with suppress(FileExistsError):
                os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
        except OSError as error:
            raise RecordError(f"The history in {path} cannot be written: {error.strerror}.") from error
    database = sqlite3.connect(path if os.path.exists(path) else ":memory:", timeout=WAIT_SECONDS, isolation_level=None)
    try:
        # The default journal is deleted at each commit, so with these no deleted text stays in any file.
        database.execute("PRAGMA secure_delete = ON")
        database.execute("PRAGMA temp_store = MEMORY")
        if writes and not os.path.getsize(path):
            database.execute("PRAGMA auto_vacuum = FULL")
    except BaseException:
        database.close()
        raise
    return database


def _check_format(database: Database, path: str, writes: bool) -> None:
    (found,) = database.execute("PRAGMA user_version").fetchone()
    if found > FORMAT:
        raise RecordError(f"The history in {path} is from a newer memls, and was left as it is. Upgrade memls.")
    if writes and found < FORMAT:
        database.execute(f"PRAGMA user_version = {FORMAT}")


def _create(database: Database, tables: Iterable[Table], schema: str) -> None:
    present = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
    for table in tables:
        if table.name not in present:
            database.execute(f"CREATE TABLE {schema}.{table.name} ({table.columns})")
            for number, columns in enumerate(table.indexes):
                database.execute(f"CREATE INDEX {schema}.{table.name}_{number} ON {table.name} ({columns})")


def _explained(error: Exception, path: str) -> str:
    name = getattr(error, "sqlite_errorname", "")
    if isinstance(error, zlib.error) or name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
        return f"The history in {path} is damaged, and was left as it is. Move it away to start a new one."
    if name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        return f"The history in {path} is in use by another program. Try again."
    return f"The history in {path} cannot be used: {error}."


def tables_by_path(database: Database) -> list[str]:
    """The tables whose rows belong to the note that their column `path` names."""
    query = "SELECT t.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table' AND c.name = 'path'"
    return [name for (name,) in database.execute(query)]


def purge_rows(database: Database, files: Iterable[str]) -> None:
    """Delete every table's rows about `files`."""
    rows = [(path,) for path in files]
    for table in tables_by_path(database):
        database.executemany(f'DELETE FROM "{table}" WHERE path = ?', rows)


def move_rows(database: Database, old: str, new: str) -> None:
    for table in tables_by_path(database):
        database.execute(f'UPDATE OR REPLACE "{table}" SET path = ? WHERE path = ?', (new, old))
