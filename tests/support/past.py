"""A small store that git does not hold, and the commands on its history."""

from pathlib import Path

from memls.record.database import database_path, reading
from memls.record.versions import TABLES, kept_text, versions_where
from support.hook import Session
from support.stores import note

INDEX, KILN, WHEEL, CLAY = (f"memory/{name}.md" for name in ("MEMORY", "kiln", "wheel", "clay"))
ROWS = ("- [Kiln](kiln.md) — how it cools\n", "- [Wheel](wheel.md) — its pedal\n", "- [Clay](clay.md) — its place\n")
NOTES = {
    INDEX: "".join(ROWS),
    KILN: note("kiln", "How the kiln cools", "The kiln cools for two nights, says the wombat."),
    WHEEL: note("wheel", "The wheel's pedal", "The pedal sticks."),
    CLAY: note("clay", "Where clay is kept", "Clay is in the cellar."),
}
TOKEN = "ghp_" + "Zq7Lm2Xv9Rt4Kw8Nb3Hs6Dy1Pc5Fj0Ga7Ue2"


class Memory:
    def __init__(self, project, ignored="memory/\n"):
        self.project = project.write({**NOTES, ".gitignore": ignored})

    def log(self, options=""):
        result = self.project.run(f"log --format json {options}")
        assert result.status == 0, result.err
        return result.json

    def changes(self, options=""):
        return [(Path(row["path"]).name, row["change"], row["by"], row["session"]) for row in self.log(options)]

    def writers(self, entry):
        """The session of each line, by its text."""
        return {row["text"]: row["session"] for row in self.project.run(f"blame {entry} --format json").json}

    def edit(self, session, name, old, new):
        assert old in self.project.read(name)
        Session(self.project, session_id=session).write(name, self.project.read(name).replace(old, new))


def all_that_is_kept():
    """The record's bytes, and its texts, which are compressed there."""
    with reading(*TABLES) as database:
        texts = [kept.text for version in versions_where(database, "1") if (kept := kept_text(database, version.id))]
    files = (file.read_bytes().decode(errors="replace") for file in Path(database_path()).parent.iterdir())
    return "\n".join((*texts, *files))
