"""The kinds of claim, one in each file. Where two find drift in the same words, the earlier one reports it."""

from memls.drift.claims import ClaimKind
from memls.drift.kinds.globs import Globs
from memls.drift.kinds.names import Names
from memls.drift.kinds.paths import Paths
from memls.drift.kinds.placements import Placements
from memls.drift.kinds.tasks import Tasks

KINDS: dict[str, ClaimKind] = {kind.name: kind for kind in (Tasks(), Paths(), Globs(), Names(), Placements())}
