"""Recording verdicts that something stands."""

from collections.abc import Sequence

from memls.changes.draft import Draft
from memls.store.verdicts import verdict_file, with_verdicts


def record_verdicts(draft: Draft, lines: Sequence[str]) -> str:
    """Returns the path of the file that holds them."""
    path = verdict_file(draft.original)
    if draft.exists(path):
        draft.replace(path, with_verdicts(draft.text(path), lines))
    else:
        draft.create(path, with_verdicts("", lines))
    return path
