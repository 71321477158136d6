from collections.abc import Iterator

from memls.changes.index.folding import fold
from memls.model.finding import Finding
from memls.rules.rule import Context, Fix, Rule
from memls.store.index.budget import lost_entries, usage
from memls.text import paths
from memls.text.lines import line_end
from memls.text.prose import count_with_noun, list_first_few


class IndexOverBudget(Rule):
    """The index is longer than an agent reads.

    Claude Code loads the first 200 lines or 25,000 UTF-16 units of `MEMORY.md`, not counting frontmatter and
    block comments, and drops the rest without a word. A scope's index is also limited to 200 lines.
    In a concept store the limit is advice, and the finding an info.

        Line 201 of MEMORY.md, and all below it.

    Fix, not safe: move rows, and then prose, into sub-indexes that the index lists, word for word and from the bottom
    up. Standing rules stay loaded: the rows of `user`, `feedback` and `preference` notes, and rules that are written
    in the index itself. Every note stays reachable from above the cut.
    """

    name = "index-over-budget"
    level = "warning"
    roles = ("index",)
    about_file = True
    needs_all = True

    def check(self, context: Context) -> Iterator[Finding]:
        store, entry = context.store, context.entry
        budget, used = store.layout.budget, usage(store, entry)
        if budget is None or used is None or used.cut is None:
            return
        lost = [f"`{paths.stem(path)}`" for path in lost_entries(store, used.cut)]
        what = f"{count_with_noun(len(lost), 'entry', 'entries')} ({list_first_few(lost)})" if lost else "the text"
        fate = "The agent never sees" if budget.truncates else "Past the limit:"
        message = f"The index is over its budget of {used.exceeded}. {fate} {what} from here on"
        help = "Shorten or archive rows, or fold them into sub-indexes with the quick fix or `consolidate`"
        yield self.finding(context, (used.cut, line_end(entry.text, used.cut)), message, help, severity=budget.severity)

    def other_fixes(self, context: Context, finding: Finding) -> Iterator[Fix]:
        yield Fix("Bring the index under its budget", lambda draft: fold(draft, finding.path), is_large=True)
