from collections.abc import Iterator

from memls.drift.guesses import guesses_in
from memls.model.finding import Finding
from memls.rules.rule import Context, Rule


class DeadEvidence(Rule):
    """A note cites a source path, a name or a task that the repository never had, though it looks like one of its own.

    A path counts under a folder that exists. A name counts if several files are named much like it, or if it stands in
    a list of the code's own names. Either may have been guessed. With no history to prove that, this is only an info.
    Paths that git ignores, paths in submodules, and lines that give a plan or an example are left alone. In a shallow
    clone, it also reports the files that were lost before the clone's first commit.

        Seed with `scripts/seed_db.py`.    (scripts/ never had such a file)
    """

    name = "dead-evidence"
    level = "info"
    roles = ("entry", "index", "instruction")
    is_store_wide = True

    def check(self, context: Context) -> Iterator[Finding]:
        for cited, message in guesses_in(context.store, context.entry):
            yield self.finding(context, (cited.start, cited.end), message, "Check that it still holds, and correct it")
