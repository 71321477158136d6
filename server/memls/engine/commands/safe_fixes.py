"""`check --fix` for agents."""

from dataclasses import dataclass
from datetime import datetime

from memls.checking.fixing import FixOptions, fix_all
from memls.engine.check.histories import renew_histories
from memls.engine.commands.prepared import Prepared
from memls.engine.commands.query import Call
from memls.engine.workspace.selection import chosen_store
from memls.model.plan import Plan
from memls.operations.base.operation import Operation
from memls.store.store import Store
from memls.trust.withholding import is_hidden_from_agents


@dataclass(frozen=True, kw_only=True)
class SafeFixes(Operation):
    """Apply the safe fixes for what `check` finds in a store, such as a missing index row or a renamed file."""

    name = "fix"
    title_in_menus = "Fix"
    callers = ("agent",)


def prepare_safe_fixes(call: Call, request: SafeFixes) -> Prepared:
    workspace = call.workspace

    def make(store: Store, now: datetime) -> Plan:
        checker = workspace.checkers[store.layout]
        renew_histories([checker], workspace.options.uses_cache)
        options = FixOptions(lambda path: not workspace.leads_outside(path), logged=True, store_wide=True)
        return fix_all(checker, now, lambda finding: not is_hidden_from_agents(workspace, finding.path), options)

    return Prepared(workspace, chosen_store(workspace, call.folder, request.store).layout, make)
