"""Telling an agent which notes its write repeats or contradicts, so that it updates those."""

from itertools import islice

from memls.compare.rivals import rivals_of
from memls.engine.workspace.workspace import Workspace
from memls.model.entry import Entry
from memls.safety.screen import may_be_repeated, visible_text
from memls.text import paths
from memls.text.prose import shorten
from memls.trust.lineage import is_withheld

RIVALS_OPENING = (
    "memls: the memory already has a note on this. If it is the same matter, keep one note: "
    "update or retire the other, or take this back."
)
_MOST_NAMED = 2
_LONGEST_QUOTE = 140


def rival_lines(workspace: Workspace, path: str, earlier: str, folder: str) -> list[str]:
    if not (found := workspace.note_at(path)):
        return []
    store, entry = found

    def may_name(note: Entry) -> bool:
        return not (is_withheld(store, note) or store.is_excluded(note.path)) and may_be_repeated(note.text)

    rules = {False: "duplicate", True: "contradiction"}
    rivals = rivals_of(store, entry, earlier, may_name)
    wanted = (rival for rival in rivals if store.settings.levels.get(rules[rival.is_opposed]) != "off")
    return [
        visible_text(
            f"- {paths.relative(path, folder)} {'may contradict' if rival.is_opposed else 'repeats'} "
            f"{paths.relative(rival.path, folder)}:{workspace.lines(rival.path).line(rival.theirs.start) + 1}, "
            f"which says “{shorten(rival.theirs.words, _LONGEST_QUOTE)}”"
        )
        for rival in islice(wanted, _MOST_NAMED)
    ]
