"""What an agent has in its context, so that nothing is brought twice. Of the notes, only digests are kept."""

import os
from contextlib import suppress

from memls.delivery.catalogue import Catalogue
from memls.hook.dialects import HookCall
from memls.hook.sessions import HookSession, is_first_to_make, short_digest
from memls.system.folders import absolute, resolved
from memls.text import paths


def claim_key(path: str, message: str) -> str:
    """What stays the same of an outdated claim when the change is committed. The brackets name the commit."""
    return short_digest(f"{path} {message.partition(' (')[0]}")


class Conversation:
    """A subagent has one of its own."""

    def __init__(self, call: HookCall) -> None:
        self.call = call
        self.session = HookSession(call.session, call.folder)
        self.folder = absolute(call.folder)
        self.start: str = self.session.recorded("start") or self.folder
        """The folder in which the agent started. Its shell may have moved since."""
        self._heard = self.session.place(f"heard/{short_digest(call.subagent)}")

    def settle(self) -> None:
        """Keep the start, unless the agent begins anew or has gone on to another repository."""
        is_new = self.call.moment == "start" and not self.call.empties_context
        if is_new or work_tree_of(self.folder) != work_tree_of(self.start):
            self.start = self.folder
        self.session.record("start", self.start)

    def catalogue(self) -> Catalogue | None:
        return Catalogue.open(self.start, self.call.agent)

    def hear(self, key: str) -> bool:
        """Note that the agent gets this now. The result is whether it is new, and is true for only one of two hooks."""
        with suppress(OSError):
            os.makedirs(self._heard, 0o700, exist_ok=True)
        return is_first_to_make(f"{self._heard}/{key}")

    def hear_file(self, path: str) -> bool:
        return self.hear(short_digest(resolved(path)))

    def has_file(self, path: str) -> bool:
        return os.path.exists(f"{self._heard}/{short_digest(resolved(path))}")

    def forget(self) -> None:
        with suppress(OSError):
            for name in os.listdir(self._heard):
                os.remove(f"{self._heard}/{name}")

    def forget_if_compacted(self) -> None:
        """Look for a compaction in what the transcript has gained since the last look."""
        if not (self.call.hooks.compaction_mark and os.path.isfile(self.call.transcript)):
            return
        mark, name = self.call.hooks.compaction_mark.encode(), f"transcript_{short_digest(self.call.transcript)}"
        with open(self.call.transcript, "rb") as file:
            file.seek(self.session.recorded(name) or 0)
            if sum(mark in line for line in file):
                self.forget()
            self.session.record(name, file.tell())


def work_tree_of(folder: str) -> str | None:
    return next((above for above in paths.ancestors(folder) if os.path.exists(f"{above}/.git")), None)
