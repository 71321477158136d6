from collections.abc import Iterator

from memls.model.finding import Finding
from memls.rules.rule import EVERY_ROLE, Context, Rule
from memls.text.patterns import regex

_MARKER = regex(r"(?<![^\r\n\ufeff])(<{7}|>{7})(?: [^\r\n]*)?(?![^\r\n])")


class MergeConflict(Rule):
    """Git's conflict markers are still in the file.

    An agent reads both sides as true. Markers inside a code fence are taken for an example.

        <<<<<<< HEAD
    """

    name = "merge-conflict"
    level = "error"
    roles = tuple(role for role in EVERY_ROLE if role != "source")

    def check(self, context: Context) -> Iterator[Finding]:
        entry = context.entry
        if "<<<<<<<" not in entry.text:
            return
        opening = None
        for marker in _MARKER.finditer(entry.text):
            if marker[1][0] == "<":
                opening = marker
            elif opening:
                block = entry.document.block_at(opening.start())
                if not (block and block.kind == "code"):
                    yield self.finding(
                        context, opening.span(), "An unresolved merge conflict", "Keep one side and delete the markers"
                    )
                opening = None
