"""The notice that notes vanished or shrank much."""

from contextlib import suppress
from typing import NamedTuple

from memls.engine.history.observing import roots_in_reach
from memls.engine.workspace.workspace import Workspace
from memls.record.database import RecordError
from memls.record.losses import take_losses
from memls.text import paths
from memls.text.prose import count_with_noun, list_first_few, with_visible_controls

_MOST_NAMED = 5


class LossNotice(NamedTuple):
    for_user: str
    for_agent: str
    """It names no file, since a name may be that of a quarantined note."""


def take_loss_notice(workspace: Workspace) -> LossNotice | None:
    """It is given once."""
    losses = []
    with suppress(RecordError):
        losses = take_losses(roots_in_reach(workspace))
    indexes = {store.layout.index for store in workspace.stores}
    # An index shrinks with its notes.
    losses = [loss for loss in losses if loss.change == "deleted" or loss.file not in indexes] or losses
    if not losses:
        return None
    gone = [paths.name(loss.file) for loss in losses if loss.change == "deleted"]
    shrunk = [paths.name(loss.file) for loss in losses if loss.change != "deleted"]
    kinds = [(names, verb) for names, verb in ((gone, "vanished"), (shrunk, "shrank much")) if names]
    counted = [f"{count_with_noun(len(names), 'note')} {verb}" for names, verb in kinds]
    named = [f"{said} ({list_first_few(names, _MOST_NAMED)})" for said, (names, _) in zip(counted, kinds, strict=True)]
    remedy = "If that was not meant, `memls restore --lost` brings the text back, and `memls log` says who did it."
    return LossNotice(
        with_visible_controls(f"memls: {' and '.join(named)}. {remedy}"),
        f"memls: {' and '.join(counted)}. Tell the user, who alone may restore: {remedy}",
    )
