"""When a sentence was written, in a note that git does not hold."""

import time
from contextlib import suppress

from memls.record.database import Database, RecordError, reading
from memls.record.versions import TABLES, Version, kept_text, last_text, latest_at, version_with
from memls.safety.secrets import mask_secrets
from memls.system.folders import signature
from memls.system.git.line_ages import MOST_STEPS, same_word
from memls.text.lines import LineIndex


def dates_mark() -> int:
    """A number that changes when the record starts or stops giving dates. Other changes come with one to a note."""
    with suppress(RecordError), reading(*TABLES) as database:
        row = database.execute("SELECT seen FROM versions WHERE is_first_seen = 0 ORDER BY id LIMIT 1").fetchone()
        return int(row[0]) if row else 0
    return 0


def time_of_sentence(path: str, text: str, offset: int) -> int | None:
    """None if the sentence was there when memls first looked, since it may then be of any age."""
    with suppress(RecordError), reading(*TABLES) as database:
        if (last := latest_at(database, path)) and not last.is_in_git:
            return _time_in(database, last, mask_secrets(text), offset)
    return None


def _time_in(database: Database, last: Version, text: str, offset: int) -> int | None:
    if (kept := last_text(database, last)) is None:
        return None
    # A sentence that is not recorded yet gets the time that it will have then.
    written = known[0] if (known := signature(last.file)) and known[2] == len(text.encode()) else time.time_ns()
    for _ in range(MOST_STEPS):
        if (same := same_word(text, offset, kept.text)) is None:
            return written
        writer = version_with(database, kept.writers[LineIndex(kept.text).line(same)])
        if writer is None or writer.is_first_seen:
            return None
        text, offset, written = kept.text, same, writer.time
        if writer.change == "created":
            return written
        if (kept := kept_text(database, writer.previous)) is None:
            return None
    return None
