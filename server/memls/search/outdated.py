"""What to say of a note's outdated claims when it is served."""

from memls.checking.running import run_rules
from memls.rules.catalogue import RULES
from memls.rules.rule import Context
from memls.safety.screen import ordering_markers, visible_text
from memls.text.prose import one_line


def outdated_claims(context: Context) -> list[str]:
    """The message of each `code-drift` finding, fit for an agent. The store must have been given its history."""
    rule = RULES["code-drift"]
    if context.store.settings.levels.get(rule.name) == "off" or context.entry.role_in_checks not in rule.roles:
        return []
    messages = (one_line(visible_text(found.message)) for found in run_rules(context, [rule]) if not found.is_failure)
    # A message quotes the code, which may hold anything.
    return [message for message in dict.fromkeys(messages) if not ordering_markers(message)]
