"""Saying what is outdated or unverified in the notes that a query serves."""

from collections.abc import Iterable

from memls.drift.citations import cited_code
from memls.engine.check.histories import histories_for
from memls.engine.commands.query import Call
from memls.engine.origins.serving import from_outside
from memls.model.answers import Remarks
from memls.search.outdated import outdated_claims

_MOST = 20


def remarks_on(call: Call, files: Iterable[str], most: int = _MOST) -> dict[str, Remarks]:
    """The fields to add to the answer about each file. Git is asked only if one of them cites code."""
    workspace, found = call.workspace, from_outside(call.workspace, files)
    owned = ((path, checker) for path in found if (checker := workspace.checker_for(path)))
    citing = {path: own for path, own in owned if path in own.store.files and cited_code(own.store.entry(path))}
    # An editor reads the history in the background, and must not wait for it here.
    if call.caller != "editor":
        for checker, history in histories_for(dict.fromkeys(citing.values()), workspace.options.uses_cache):
            known = checker.store.history
            if not (known and history.state and known.state == history.state):
                checker.set_history(history)
    for path, checker in citing.items():
        if messages := outdated_claims(checker.context(path)):
            more = [f"{len(messages) - most} more claims; `memls check` lists them"]
            found[path]["outdated"] = messages[:most] + more if len(messages) > most + 1 else messages
    for kept in filter(None, {checker.store.history for checker in citing.values()}):
        kept.save()
    return found
