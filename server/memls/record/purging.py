"""Erasing a note from the record: its versions, its names, and what other notes' versions repeat of it."""

import os
import re
from collections.abc import Collection, Iterable, Mapping

from memls.record.database import Database, database_path, purge_rows, writing
from memls.record.versions import (
    TABLES,
    Version,
    bare_lines,
    drop_versions,
    keep_text,
    kept_text,
    versions_where,
)
from memls.text import paths
from memls.text.lines import split_lines
from memls.text.patterns import regex

ERASED = "[erased from the history]"
_FEWEST_WORDS = 3
"""Fewer words may be the same by chance."""
_WORD = regex(r"[^\W_]+")
_LABEL = regex(r"^[\s>#*-]*(?:[\w-]+: +)?[\"']?|[\"']?\s*$")
_DATA = regex(r"[\d\s:.TZ+-]*|[0-9a-f-]{32,}")


def purge(files: Collection[str], roots: Collection[str], removed: Iterable[str], left: Mapping[str, str]) -> None:
    """Erase the notes at `files`, also while the record is turned off. Raises RecordError.

    `removed` are lines that went with them from the stores at `roots`, and `left` is what the touched files hold now.
    """
    if not os.path.exists(database_path()):
        return
    with writing(*TABLES, even_if_off=True) as database:
        erased = [version for path in files for version in _versions_of(database, path)]
        names = {*files, *(version.file for version in erased)}
        said = {*removed, *(line for version in erased for line in _lines(database, version))}
        drop_versions(database, (version.id for version in erased))
        # Another note may have taken one of its earlier names.
        in_use = "SELECT 1 FROM files JOIN versions ON id = version WHERE path = ?"
        names = {name for name in names if not database.execute(in_use, (name,)).fetchone()}
        purge_rows(database, names)
        stores = {version.store for version in erased}
        stores.update(
            store
            for (store,) in database.execute("SELECT root FROM stores")
            if any(paths.within(root, store) for root in roots)
        )
        database.executemany("UPDATE stores SET fingerprint = '' WHERE root = ?", ((store,) for store in stores))
        others = [version for store in stores for version in versions_where(database, "store = ?", store)]
        _blank_repeats(database, others, _pattern(said, names), left)


def _versions_of(database: Database, path: str) -> list[Version]:
    """Of each note that has this path, or had it last."""
    last = "SELECT max(id) FROM versions WHERE note IN (SELECT note FROM versions WHERE file = ?) GROUP BY note"
    return versions_where(
        database, f"note IN (SELECT note FROM versions WHERE file = ? AND id IN ({last}))", path, path
    )


def _lines(database: Database, version: Version) -> list[str]:
    return bare_lines(kept.text) if (kept := kept_text(database, version.id)) else []


def _pattern(said: Iterable[str], names: Iterable[str]) -> re.Pattern[str]:
    """It finds the note's telling words, and a link to it."""
    phrases = {_LABEL.sub("", line) for line in said}
    telling = (re.escape(phrase) for phrase in phrases if _is_telling(phrase))
    stems = {stem for name in names for stem in (paths.stem(name), paths.stem(name).replace(" ", "%20"))}
    links = (rf"(?<![\w-]){re.escape(stem)}(?:\.md\b|\]\]|[|#][^\]]*\]\])" for stem in stems)
    return re.compile("|".join((*telling, *links)) or "(?!)", re.IGNORECASE)


def _is_telling(phrase: str) -> bool:
    is_long = len(_WORD.findall(phrase)) >= _FEWEST_WORDS or (not phrase.isascii() and len(phrase) >= 2 * _FEWEST_WORDS)
    return is_long and not _DATA.fullmatch(phrase)


def _blank_repeats(
    database: Database, versions: list[Version], pattern: re.Pattern[str], left: Mapping[str, str]
) -> None:
    """A line that a note on disk still has is spared: it may be common to many, and is no secret of the record's."""
    spared = {line for text in left.values() for line in bare_lines(text)}
    for last in {version.note: version for version in versions}.values():
        spared.update(() if last.file in left else _lines(database, last))
    repeats: dict[str, bool] = dict.fromkeys(spared, False)
    for version in versions:
        if (kept := kept_text(database, version.id)) is None:
            continue
        lines = bare_lines(kept.text)
        repeats.update((line, bool(pattern.search(line))) for line in set(lines) - repeats.keys())
        if any(repeats[line] for line in lines):
            pairs = zip(lines, split_lines(kept.text), strict=True)
            text = "".join(whole.replace(line, ERASED) if repeats[line] else whole for line, whole in pairs)
            keep_text(database, version.id, kept._replace(text=text, is_masked=True))
