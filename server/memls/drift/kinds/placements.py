"""A name and the file that it is said to be in: "`mix_glaze` is in `src/glaze.py`"."""

from bisect import bisect_left
from collections.abc import Iterator

from memls.drift.claims import Cited, ClaimKind, defines, first_without, places_defining, with_commit
from memls.drift.code_names import has_word, is_code
from memls.drift.kinds.names import cited_names
from memls.drift.kinds.paths import cited_paths, has_suffix
from memls.drift.note_text import NoteText
from memls.model.history import History, Loss
from memls.store.repository import names_path


class Placements(ClaimKind):
    name = "placement"
    # The sentence may have other names, which are still in that file.
    is_correction_likely = False

    def cited_in(self, note: NoteText) -> Iterator[Cited]:
        """Each name goes with the file before it and the file after it. History tells which one it belongs to."""
        files = [path for path in cited_paths(note) if has_suffix(path.name) and is_code(path.name)]
        files = sorted((file for file in files if file.setting in ("span", "prose")), key=lambda file: file.start)
        for name in cited_names(note) if files else ():
            position, sentence = (
                bisect_left(files, name.start, key=lambda file: file.start),
                note.sentence_at(name.start),
            )
            for file in files[max(position - 1, 0) : position + 1]:
                if sentence.start <= file.start < sentence.end:
                    yield name._replace(kind="placement", value=file.name, value_start=file.start)

    def loss(self, cited: Cited, history: History) -> Loss | None:
        name, files = cited.name, history.files_ending(cited.value)
        if len(files) != 1 or history.file_has(files[0], name) or files[0] not in history.files_edited_at(name):
            return None
        if history.lost_name(name):
            return None
        # A file that is too large to read has no text.
        if not (today := history.text(files[0])) or has_word(today, name):
            return None
        if (version := first_without(history, files[0], lambda text: defines(text, name))) is None:
            return None
        loss = Loss(version.commit, version.day, files[0])
        homes = {place.rpartition(":")[0]: place for place in reversed(places_defining(history, name))}
        return loss._replace(new=min(homes), place=homes[min(homes)]) if len(homes) == 1 else loss

    def held_at(self, commit: str, cited: Cited, loss: Loss, history: History) -> bool:
        return defines(history.text(loss.old_path, commit), cited.name)

    def message(self, cited: Cited, loss: Loss) -> str:
        event = f"now at {loss.place}, moved" if loss.new else "removed from it"
        return f"`{cited.name}` is no longer in `{cited.value}` ({with_commit(event, loss)})"

    def names_the_new(self, beside: str, cited: Cited, loss: Loss) -> bool:
        return bool(loss.new) and names_path(beside, f"/{loss.new}", f"/{loss.old_path}", ["/"])
