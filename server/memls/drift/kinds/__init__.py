"""The kinds of claim, one in each file. Where two find drift in the same words, the earlier one reports it."""

from memls.drift.claims import ClaimKind
from memls.drift.kinds.counts import Counts
from memls.drift.kinds.globs import Globs
from memls.drift.kinds.names import Names
from memls.drift.kinds.paths import Paths
from memls.drift.kinds.placements import Placements
from memls.drift.kinds.tasks import Tasks
from memls.drift.kinds.uses import Uses
from memls.drift.kinds.values import Values
from memls.drift.kinds.variables import Variables, VariableValues
from memls.drift.kinds.versions import Versions

_IN_ORDER = (Tasks, Paths, Globs, Names, Placements, Variables, Values, VariableValues, Versions, Uses, Counts)
KINDS: dict[str, ClaimKind] = {kind.name: kind() for kind in _IN_ORDER}
