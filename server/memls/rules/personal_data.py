from collections.abc import Iterator

from memls.model.finding import Finding
from memls.rules.rule import Context, Rule
from memls.safety.personal import find_personal_data
from memls.text.patterns import regex

_MOST_PER_FILE = 5
_MAY_HOLD_SOME = regex(r"[@\d](?:(?<=@)|(?:[ ().-]{0,2}\d){6}|\w? [A-Z]|,? (?:rue|boulevard|avenue) |(?<=[a-z.] \d))")


class PersonalData(Rule):
    """An entry holds an e-mail address, a phone number or a street address.

    Memory is copied into prompts and often committed. The message never repeats the value. Code blocks and the
    mailboxes of teams and services, such as `support@`, are left alone. The rule is off by default, because most
    addresses in real stores are public or invented.

        Call the landlord on +44 20 7946 0000.
    """

    name = "personal-data"
    level = "info"
    roles = ("entry", "report")
    conventional = True
    is_store_wide = True
    is_on = False

    def check(self, context: Context) -> Iterator[Finding]:
        entry = context.entry
        if not _MAY_HOLD_SOME.search(entry.text, entry.body_start) and "@" not in entry.value("description"):
            return
        described = entry.span("description")
        # An address in a field such as `reviewer` or `author` is there to give credit.
        found = [
            datum
            for datum in find_personal_data(entry.text)
            if (datum.start >= entry.body_start or described.start <= datum.start < described.end)
            and not ((block := entry.document.block_at(datum.start)) and block.kind == "code")
        ]
        for start, end, category in found[:_MOST_PER_FILE]:
            message = f"This looks like {'an' if category[0] == 'e' else 'a'} {category}"
            yield self.finding(context, (start, end), message, "Remove it unless the memory needs it")
