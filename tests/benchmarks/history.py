"""`log` and `blame` beside a warm `check`, with 10,000 versions in the record."""

import os
import shutil

from memls.record.database import database_path
from memls.record.looking import Place
from memls.record.observing import Author, take_in
from memls.system.folders import signature


def write_versions(root, notes, total):
    """Sessions add a line to each note in turn. One note changes at every turn, so that it has the longest history."""
    folder, made = (root / "memory").as_posix(), 0
    while made < total:
        written = list(dict.fromkeys([notes[0], *(notes[(made + step) % len(notes)] for step in range(9))]))
        for note in written:
            with note.open("a") as file:
                file.write(f"\nFiring {made} went well.\n")
        files = {note.as_posix(): signature(note.as_posix()) for note in written}
        take_in([Place(folder, "agent", None, files, is_whole=False)], Author("claude", f"session-{made}"))
        made += len(written)


def history_beside_check(memls, store, root, seconds):
    shutil.copytree(store, root)
    notes = sorted(path for path in (root / "memory").rglob("*.md") if path.name != "MEMORY.md")
    seconds([memls, "check"], root, 1)
    write_versions(root, notes, 10_000 - len(notes))
    seconds([memls, "check"], root, 2)
    warm = seconds([memls, "check"], root, 9)
    commands = {
        "log": ["log"],
        "log_json": ["log", "--format", "json"],
        "log_of_a_note": ["log", notes[0]],
        "blame": ["blame", notes[0]],
    }
    ratios = {f"{name}_of_check": seconds([memls, *words], root, 9) / warm for name, words in commands.items()}
    return {"warm_check_s": warm, **ratios, "record_mb": os.path.getsize(database_path()) / 1e6}
