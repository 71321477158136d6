from collections.abc import Iterator

from memls.model.finding import Finding
from memls.rules.rule import Context, Rule


class UndefinedReference(Rule):
    """A reference link or a footnote has no definition.

    The source that it promised is gone. Indexing such as `x[0][1]` and citations such as `[1][2]` are left alone.

        The limit is five.[^docs] See [the guide][guide].
    """

    name = "undefined-reference"
    level = "warning"

    def check(self, context: Context) -> Iterator[Finding]:
        entry = context.entry
        for start, end, label, is_tentative in entry.document.undefined:
            if not is_tentative and not (
                label.startswith("^") and context.store.layout.defines_footnote(entry, label[1:])
            ):
                message = f"`{' '.join(entry.text[start:end].split())}` has no definition"
                yield self.finding(
                    context, (start, end), message, f"Add a `[{label}]: …` line, or remove the reference"
                )
