"""The command table. The command line, the MCP tools, the LSP commands and the editors' prompts all come from it."""

from memls.engine.commands import preparing
from memls.engine.commands.ingesting import prepare_compile, prepare_ingest
from memls.engine.commands.preparing import ApplyFix, Preparer, SafeFixes, Undo
from memls.engine.commands.reclaiming import prepare_reclaim
from memls.engine.commands.settling import prepare_correct, prepare_stand
from memls.engine.editor.code.following import Follow, prepare_follow
from memls.engine.history.blame import Blame
from memls.engine.history.log import Log, ShowVersion
from memls.engine.history.restoring import prepare_restore
from memls.engine.origins.reviewing import prepare_review
from memls.engine.queries.audit import Audit
from memls.engine.queries.context import FindCut, ShowContext
from memls.engine.queries.doctor import Doctor
from memls.engine.queries.for_agents import CheckForAgent, ReadForAgent
from memls.engine.queries.graph import DrawGraph
from memls.engine.queries.recall import Recall
from memls.engine.queries.stores import Entries, Export, InstructionHealth, Read, Stores
from memls.engine.queries.usage import Usage
from memls.model.arguments import Caller
from memls.operations.adopt import Adopt
from memls.operations.archive import Archive
from memls.operations.archive_answer import ArchiveAnswer
from memls.operations.base.command import Command
from memls.operations.compile import Compile
from memls.operations.consolidate import Consolidate
from memls.operations.correct import Correct
from memls.operations.correct_page import CorrectPage
from memls.operations.forget import Forget
from memls.operations.ingest import Ingest
from memls.operations.init import Init
from memls.operations.merge import Merge
from memls.operations.move import MovePath
from memls.operations.promote import Promote
from memls.operations.quarantine import Quarantine
from memls.operations.reclaim import Reclaim
from memls.operations.remember import Remember
from memls.operations.restore import Restore
from memls.operations.review import Review
from memls.operations.stand import Stand
from memls.operations.supersede import Supersede

COMMANDS: dict[type[Command], Preparer | None] = {
    Stores: None,
    Read: None,
    Entries: None,
    InstructionHealth: None,
    Recall: None,
    Log: None,
    Blame: None,
    ShowVersion: None,
    Audit: None,
    ShowContext: None,
    FindCut: None,
    DrawGraph: None,
    Export: None,
    Usage: None,
    Doctor: None,
    ReadForAgent: None,
    CheckForAgent: None,
    Ingest: prepare_ingest,
    Remember: preparing.prepare_remember,
    Supersede: None,
    Merge: None,
    Consolidate: None,
    Archive: None,
    ArchiveAnswer: preparing.prepare_archive_answer,
    Compile: prepare_compile,
    CorrectPage: prepare_ingest,
    Review: prepare_review,
    Stand: prepare_stand,
    Correct: prepare_correct,
    Quarantine: None,
    Forget: None,
    MovePath: preparing.prepare_move,
    Promote: preparing.prepare_promote,
    Reclaim: prepare_reclaim,
    Init: preparing.prepare_init,
    Adopt: None,
    Restore: prepare_restore,
    Undo: preparing.prepare_undo,
    Follow: prepare_follow,
    ApplyFix: preparing.prepare_fix,
    SafeFixes: preparing.prepare_safe_fixes,
}
"""The commands in the order of menus.

An operation has a function here only if its entries and its `store` argument are not enough to choose its store.
"""


def commands_for(caller: Caller) -> dict[str, type[Command]]:
    return {command.name: command for command in COMMANDS if caller in command.callers}
