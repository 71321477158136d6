import re
from collections.abc import Iterator

from memls.model.finding import Finding
from memls.rules.rule import Context, Rule
from memls.text.patterns import regex

_REASON = regex(r"\b(?:why|because|reason|rationale|so that|otherwise|since)\b", re.IGNORECASE)
_EXPLAINS_ITSELF = 1000


class MissingRationale(Rule):
    """A preference, decision, project or feedback entry does not say why.

    Without the reason, an agent cannot tell when the rule stops applying. An entry of over 1,000 characters is
    taken to explain itself. The rule is off by default, because a reason can be given in many ways that it misses.

        Never use the ORM for reports.    (and no **Why:** line)
    """

    name = "missing-rationale"
    level = "info"
    roles = ("entry",)
    conventional = True
    about_file = True
    is_on = False

    def check(self, context: Context) -> Iterator[Finding]:
        entry = context.entry
        if entry.facts.type in context.store.layout.reasoned_types and entry.is_live and not entry.facts.is_hub:
            if len(entry.body) <= _EXPLAINS_ITSELF and not _REASON.search(entry.text, entry.body_start):
                message = f"This {entry.facts.type} entry gives no reason"
                yield self.finding(context, entry.span("type"), message, "Add `**Why:**` and `**How to apply:**`")
