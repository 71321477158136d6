from collections.abc import Iterator

from memls.changes.index.prose_to_notes import move_prose_to_notes
from memls.model.finding import Finding
from memls.rules.rule import Context, Fix, Rule
from memls.safety.screen import may_be_repeated
from memls.store.index.budget import usage
from memls.store.index.passages import unlinked_passages
from memls.text.lines import line_end
from memls.text.prose import count_with_noun

_FEWEST_CHARACTERS = 1_500
_LEAST_SHARE = 0.2


class IndexHoldsBody(Rule):
    """An index spends its load budget on prose that leads to no note.

    An agent loads the index in every session, and a note only when it needs it. The rule reports an index once, if
    such prose makes up 1,500 characters and a fifth of it. An introduction, standing rules and Manual Notes do not
    count. A `MEMORY.md` without rows is the memory itself, and is reported only when it is over its budget.

        - **Deploys.** Drain the queue first, then ...    (and many more such lines in MEMORY.md)

    Fix, not safe: move each section's prose into a new note, word for word, and leave a row in its place.
    """

    name = "index-holds-body"
    level = "info"
    roles = ("index",)
    conventional = True
    about_file = True

    def check(self, context: Context) -> Iterator[Finding]:
        store, index = context.store, context.entry
        used = usage(store, index) if len(index.text) >= _FEWEST_CHARACTERS else None
        if used is None or (used.cut is None and not context.rows):
            return
        passages = unlinked_passages(store, index)
        size = sum(len(index.text[start:end].rstrip().replace("\r\n", "\n")) for start, end in passages)
        if size >= max(_FEWEST_CHARACTERS, _LEAST_SHARE * used.units):
            start = passages[0].start
            message = (
                f"{min(1, size / used.units):.0%} of the index is prose that leads to no note"
                f" ({count_with_noun(size, 'character')} in {count_with_noun(len(passages), 'passage')})"
            )
            help = "Move it into notes, and keep a row for each"
            yield self.finding(context, (start, line_end(index.text, start)), message, help)

    def other_fixes(self, context: Context, finding: Finding) -> Iterator[Fix]:
        index = context.entry
        # A note's name and summary are made of the text, and must not spread a secret or an injected order.
        is_harmless = may_be_repeated(index.text)
        if is_harmless and context.store.layout.takes_notes:
            yield Fix(
                "Move the prose into notes", lambda draft: move_prose_to_notes(draft, finding.path), is_large=True
            )
