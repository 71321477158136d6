import re
from collections.abc import Iterator

from memls.model.finding import Finding
from memls.rules.rule import Context, Rule
from memls.text import paths
from memls.text.lines import line_at

_CITED = re.compile(r"`(?:\./)?([\w.@-]+(?:/[\w.@-]+)+\.[A-Za-z]\w{0,7})(?::[\w.-]+|#L\d+(?:-L?\d+)?)?`")
_MADE_BY_TOOLS = ("build", "dist", "target", "out", "tmp", "node_modules", "vendor", "coverage", ".git", ".venv", "..")
_KNOWN_TO_BE_GONE = re.compile(
    r"\b(?:removed|deleted|renamed|moved|no longer|used to|not exist|to be|will|e\.g|example)", re.IGNORECASE
)


class DeadEvidence(Rule):
    """An entry cites a file of the repository that is gone.

    The code has moved on, and the memory may have stopped being true with it. A path in a code span counts when its
    first folder exists at the repository's root, and its line does not say that the file is gone or yet to come.

        Seed with `scripts/seed_db.py`.    (scripts/ has no such file)
    """

    name = "dead-evidence"
    level = "info"
    roles = ("entry",)
    conventional = True

    def check(self, context: Context) -> Iterator[Finding]:
        store, entry = context.store, context.entry
        if store.repository is None or not entry.is_live or "`" not in entry.text:
            return
        seen = set()
        for cited in _CITED.finditer(entry.text, entry.body_start):
            path, top = cited[1], cited[1].partition("/")[0]
            if (
                path in seen
                or top in _MADE_BY_TOOLS
                or "..." in path
                or not store.locate(paths.join(store.repository, top))
            ):
                continue
            seen.add(path)
            block = entry.document.block_at(cited.start())
            if (block and block.kind == "code") or _KNOWN_TO_BE_GONE.search(
                line_at(entry.text, cited.start()).replace(path, "")
            ):
                continue
            if not any(
                store.locate(paths.join(base, path))
                for base in (store.repository, store.root, paths.parent(entry.path))
            ):
                help = "Check that the entry still holds, and correct the path"
                yield self.finding(context, cited.span(1), f"`{path}` is not in the repository", help)
