"""Taking the names of erased files out of baselines, which lie outside the store."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from memls.config.baseline import baseline_text, read_baseline
from memls.engine.workspace.workspace import Workspace
from memls.model.errors import Refusal
from memls.model.plan import Delete, Move, Plan, Rewrite
from memls.store.store import Store
from memls.text import paths
from memls.text.edits import edits_between
from memls.text.lines import newline_of


def with_baselines_cleared(workspace: Workspace, store: Store, plan: Plan) -> Plan:
    gone = {step.path for step in plan.steps if isinstance(step, Delete | Move)}
    for file in dict.fromkeys(_possible_baselines(workspace, store)):
        try:
            counts = Counter(read_baseline(workspace.host, file, is_users_own=False).counts)
        except Refusal:
            continue
        if any(path in gone for path, _, _ in counts):
            before = workspace.lines(file).text
            after = baseline_text(file, (finding for finding in counts.elements() if finding[0] not in gone))
            step = Rewrite(file, before, tuple(edits_between(before, after.replace("\n", newline_of(before)))))
            plan = replace(plan, roots=(*plan.roots, file), steps=(*plan.steps, step))
    return plan


def _possible_baselines(workspace: Workspace, store: Store) -> Iterator[str]:
    """Those that configuration names, and the usual places of one that only a flag names."""
    yield from (file for file, baseline in workspace.discovery.baselines.items() if baseline)
    for folder in (store.project or paths.parent(store.root), store.root):
        names = (name for name in workspace.host.listing(folder) if "baseline" in name or name.endswith(".json"))
        files = (paths.join(folder, name) for name in names)
        yield from (file for file in files if not os.path.islink(file) and '"findings"' in workspace.host.head(file))
