from collections.abc import Iterator
from functools import lru_cache

from memls.changes.retiring import retire
from memls.changes.standing import record_verdicts
from memls.drift.citations import note_text
from memls.drift.judging import Drift, proven_drift_in, standing_line
from memls.drift.kinds import KINDS
from memls.model.entry import Entry
from memls.model.finding import Finding
from memls.rules.rule import Context, Fix, Rule
from memls.rules.support.orders import order_removal
from memls.store.repository import history_of, is_safe_to_follow
from memls.text import paths
from memls.text.edits import Edit
from memls.text.lines import line_start, next_line


class CodeDrift(Rule):
    """A note says something of the code that was so when its line was written, and is not so now.

    It reads files, folders, globs, names, values, versions, environment variables and tasks. Git's history is the
    proof, and uncommitted changes count. A line that was written with the change or after it, or that tells of the
    past, is left to `memls audit`. One that names both the old and the new, or says that the thing is gone, is right.

        Call `mix_glaze` before each firing.    (a commit renamed it to `blend`)

    Safe fix: follow a file's rename, if that is committed and beyond doubt. Others: take the new path, name or value;
    remove the sentence; let the claim stand until the code changes again; archive the note.
    """

    name = "code-drift"
    level = "warning"
    roles = ("entry", "index", "instruction")
    is_store_wide = True

    def check(self, context: Context) -> Iterator[Finding]:
        for drift in _proven(context).values():
            help = "Check that the note still holds, and correct or retire it"
            finding = self.finding(context, (drift.cited.start, drift.cited.end), drift.message, help)
            yield finding._replace(subject=drift.cited.subject)

    def safe_fix(self, context: Context, finding: Finding) -> Fix | None:
        drift = _proven(context).get(finding.start)
        return _correction(context, drift, safe=True) if drift and _is_safe(context, drift) else None

    def other_fixes(self, context: Context, finding: Finding) -> Iterator[Fix]:
        if (drift := _proven(context).get(finding.start)) is None:
            return
        if not _is_safe(context, drift) and (fix := _correction(context, drift, safe=False)):
            yield fix
        if removal := _removal(context.entry, drift):
            yield removal._replace(needs_choice=True)
        line = standing_line(context.store, context.entry, drift)
        title = "Let it stand until the code changes again"
        yield Fix(title, lambda draft: record_verdicts(draft, [line]), needs_choice=True)
        if context.entry.role == "entry":
            reason = "the code that it cites is gone"
            yield Fix("Archive this entry", lambda draft: retire(draft, finding.path, None, reason), needs_choice=True)


@lru_cache(maxsize=1)  # The fixes of each finding ask again.
def _proven(context: Context) -> dict[int, Drift]:
    return {drift.cited.start: drift for drift in proven_drift_in(context.store, context.entry)}


def _correction(context: Context, drift: Drift, safe: bool) -> Fix | None:
    kind = KINDS[drift.cited.kind]
    if (edit := kind.correction(drift.cited, drift.loss)) is None:
        return None
    fix = Fix.editing(drift.title_of(edit), context.entry.path, [edit], safe)
    return fix._replace(needs_choice=not kind.is_correction_likely)


def _is_safe(context: Context, drift: Drift) -> bool:
    """Only a file that git follows is sure to be the same thing under another name."""
    cited, loss, history = drift.cited, drift.loss, history_of(context.store)
    if not (history and cited.kind == "path" and loss.new and history.may_have_lost(loss.old_path)):
        return False
    old, new = (paths.join(history.repository, path) for path in (loss.old_path, loss.new))
    return is_safe_to_follow(context.store, context.entry, (cited.start, cited.end), [old], new)


def _removal(entry: Entry, drift: Drift) -> Fix | None:
    """A heading and a description are not offered, since the note needs them."""
    text, block = entry.text, entry.document.block_at(drift.cited.start)
    if block is None or block.kind == "columns":
        return None
    sentence = note_text(entry).sentence_at(drift.cited.start)
    if block.kind in ("code", "row"):
        edit = Edit(line_start(text, sentence.start), next_line(text, sentence.end), "")
        return Fix.editing("Remove this line", entry.path, [edit])
    if sentence.start > block.content_start or text[sentence.end : block.end].strip():
        return Fix.editing("Remove this sentence", entry.path, [order_removal(entry, sentence)])
    end = next_line(text, sentence.end)
    # A paragraph takes one of the blank lines around it along.
    is_between_blanks = not text[end : next_line(text, end)].strip() and text[: block.start].rstrip(" \t").endswith(
        entry.document.newline * 2
    )
    edit = Edit(block.start, next_line(text, end) if is_between_blanks else end, "")
    return Fix.editing("Remove this sentence", entry.path, [edit])
