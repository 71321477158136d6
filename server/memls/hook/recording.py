"""Recording the versions around an agent's write or command, as that agent's. Most calls need only a mark."""

import os
import time
from typing import TYPE_CHECKING

from memls.hook.dialects import HookCall
from memls.hook.sessions import HookSession, short_digest
from memls.hook.signs import may_matter
from memls.hook.watching import may_have_changed
from memls.system.folders import absolute

if TYPE_CHECKING:
    from memls.engine.workspace.workspace import Workspace


def _mark(subject: object) -> str:
    """The name under which a session keeps the time when a call began. Calls can run side by side."""
    return f"began-{short_digest(repr(subject))}"


def before_command(call: HookCall, session: HookSession) -> None:
    """What has changed by now is not the command's, and the command may destroy it."""
    look = session.last_look()
    if look and may_have_changed(session, look, lambda path: may_matter(path, call.folder)):
        from memls.engine.history.observing import observe
        from memls.engine.workspace.agent_workspace import AgentWorkspace
        from memls.engine.workspace.selection import reach_everything

        workspace = AgentWorkspace.around(look.start)
        reach_everything(workspace, look.start)
        observe(workspace)
    session.record(_mark(call.given.get("command")), time.time_ns())


def after_command(call: HookCall, session: HookSession, workspace: "Workspace") -> None:
    from memls.engine.history.observing import observe
    from memls.record.observing import Author

    command = call.given.get("command")
    began = session.take(_mark(command)) or 0
    observe(workspace, Author(call.agent, call.session, since=began, runs_memls="memls" in str(command)))


def around_write(call: HookCall, targets: list[str]) -> None:
    """Before the write, keep what the files hold. After it, keep what the agent made of them."""
    from memls.engine.history.observing import observe_files
    from memls.record.observing import Author

    session = HookSession(call.session, call.folder)
    # A file that a symlink leads to is recorded under its own name, where it has one in a store.
    files = sorted(map(absolute, targets), key=os.path.islink)
    if call.moment == "before":
        observe_files(files, absolute(call.folder))
        session.record(_mark(files), time.time_ns())
    else:
        author = Author(call.agent, call.session, since=session.take(_mark(files)) or 0)
        observe_files(files, absolute(call.folder), author)
