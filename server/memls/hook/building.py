"""Keeping the catalogue up to date out of the agent's way. The background process runs this module."""

import os
import sys
from typing import Literal, NamedTuple

from memls.delivery.catalogue import Catalogue
from memls.hook.conversation import claim_key, work_tree_of
from memls.hook.sessions import HookSession, short_digest
from memls.system.folders import cache_folder, resolved

_LONGEST_QUEUING = 120
"""In seconds. A build that gives up is started again at the next prompt."""


class Build(NamedTuple):
    """It brings the catalogue up to date, and tells a session what was outdated at one end of a turn."""

    start: str
    agent: str
    session: str = ""
    turn: str = ""
    moment: Literal["beginning", "end", ""] = ""

    def launch(self, patience: float = 0) -> None:
        """Wait for at most `patience` seconds."""
        if not self._has_room():
            return
        if os.environ.get("MEMLS_BACKGROUND") == "off":
            self.run()
        else:
            from memls.system.background import run_detached

            run_detached("memls.hook.building", list(self), patience)

    def launch_if_needed(self, patience: float = 0) -> None:
        if not self._is_done():
            self.launch(patience)

    @property
    def lock_file(self) -> str:
        """One for each project, since builds that start in different folders read the same history."""
        return f"{cache_folder()}/builds/{short_digest(resolved(work_tree_of(self.start) or self.start))}.lock"

    def _has_room(self) -> bool:
        """Without a cache to write to, a build would serve nobody."""
        try:
            os.makedirs(os.path.dirname(self.lock_file), 0o700, exist_ok=True)
        except OSError:
            return False
        return os.access(os.path.dirname(self.lock_file), os.W_OK)

    def run(self) -> None:
        from filelock import FileLock

        with FileLock(self.lock_file, timeout=_LONGEST_QUEUING):
            # The build before this one may have done the work.
            if not self._is_done():
                from memls.engine.delivery import build_catalogue

                build_catalogue(self.start, self.agent)
                if catalogue := Catalogue.open(self.start, self.agent):
                    self._tell_session(catalogue)

    def _is_done(self) -> bool:
        """Whether the catalogue is up to date. If so, the session is told."""
        catalogue = Catalogue.open(self.start, self.agent)
        if not (catalogue and catalogue.has_history) or catalogue.has_changed_notes():
            return False
        if catalogue.is_on and catalogue.has_changed_code():
            return False
        self._tell_session(catalogue)
        return True

    def _tell_session(self, catalogue: Catalogue) -> None:
        if not self.moment:
            return
        session = HookSession(self.session, self.start)
        now = {claim_key(path, message) for path, messages in catalogue.outdated().items() for message in messages}
        if self.moment == "beginning":
            session.record(f"outdated-{self.turn}", now)
        elif (before := session.recorded(f"outdated-{self.turn}")) is not None and now - before:
            session.record("untrue", now - before)
            session.record(f"outdated-{self.turn}", now)


if __name__ == "__main__":
    Build._make(sys.argv[1:]).run()
