import re
from collections.abc import Iterator
from itertools import islice

from memls.model.finding import Finding
from memls.rules.rule import Context, Rule
from memls.text.patterns import regex

_PHRASES = (
    "as an ai,",
    "as an ai language model",
    "as an ai assistant,",
    "as a language model,",
    "i hope this helps",
    "hope that helps",
    "let me know if",
    "feel free to ask",
    "great question",
    "happy to help",
    "certainly!",
    "sure, here",
    "it is worth noting that",
    "it's worth noting that",
    "it is important to note",
    "it's important to note",
    "it should be noted that",
    "it goes without saying",
    "needless to say",
    "in conclusion,",
    "at the end of the day",
    "in today's fast-paced",
    "let's dive in",
    "as mentioned earlier",
    "as we discussed",
)
_FILLER = regex(r"\b(?:" + "|".join(map(re.escape, _PHRASES)).replace("'", "['’]") + r")(?![\w-])", re.IGNORECASE)


class Filler(Rule):
    """An entry holds conversational padding.

    It costs context in every later conversation and says nothing. Quotations and code are left alone. The rule is off
    by default, because it cannot tell a kept conversation from a note.

        It is worth noting that the build is slow. I hope this helps!
    """

    name = "filler"
    level = "info"
    roles = ("entry",)
    conventional = True
    is_store_wide = True
    is_on = False

    def check(self, context: Context) -> Iterator[Finding]:
        entry = context.entry
        if not entry.is_live:
            return
        for found in islice(_FILLER.finditer(entry.text, entry.body_start), 5):
            block = entry.document.block_at(found.start())
            is_quoted = entry.text[found.start() - 1 : found.start()] in ('"', "“", "'", "‘") or (
                block and block.quoted
            )
            if not is_quoted and not entry.document.in_code(found.start()):
                yield self.finding(context, found.span(), f"“{found[0]}” is filler", "Cut it, and keep the fact")
