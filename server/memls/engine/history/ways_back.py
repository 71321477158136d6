"""The buttons that an editor shows with one change to a note."""

from collections.abc import Iterator

from memls.engine.history.timeline import PastChange
from memls.model.answers import Offer
from memls.operations.restore import Restore


def ways_back(change: PastChange, changes: list[PastChange]) -> Iterator[Offer]:
    """`changes` are all of the note's, the newest first."""

    def to(title: str, version: PastChange) -> Offer:
        # A number in the record names its note, even if another note has taken the path since.
        note = {} if version.note else {"entry": changes[0].path}
        return Offer(title=title, command=Restore.name, arguments={**note, "to": version.id})

    earlier = changes[changes.index(change) + 1 :]
    if not change.after:
        yield to("Bring back the deleted note", change)
    else:
        if change.before and earlier:
            yield to("Restore the text before this change", earlier[0])
        if change != changes[0]:
            yield to("Restore the text after this change", change)
    if change.session:
        title = "Take back all that this session wrote"
        yield Offer(title=title, command=Restore.name, arguments={"session": change.session})
