from collections.abc import Iterator

from memls.changes.retiring import retire
from memls.drift.citations import Cited, current_citations
from memls.model.finding import Finding
from memls.model.history import Loss
from memls.rules.rule import Context, Fix, Rule
from memls.store.repository import history_of, is_safe_to_follow
from memls.text import paths
from memls.text.edits import Edit


class CodeDrift(Rule):
    """A note cites a file, a name or a script that the repository had and no longer has.

    The code has moved on, and the note may have stopped being true with it. Git's history is the proof, and
    uncommitted changes count. A name that the repository never had, or that only moved to another file, is not
    reported. Nor is one on a line that speaks of its removal, of the past or of a plan, or in a note whose
    type or status says so, such as `episodic` or `draft`.

        Call `mix_glaze` before each firing.    (a commit renamed it to `blend`)

    Safe fix: follow a file's rename, if that is committed and beyond doubt, the line is older than it, and the line
    does not name the new path too. Others: follow any other rename that git saw; archive the note.
    """

    name = "code-drift"
    level = "warning"
    roles = ("entry", "index", "instruction")
    is_store_wide = True

    def check(self, context: Context) -> Iterator[Finding]:
        named = set()
        for cited, loss in _lost(context):
            if cited.name not in named:
                named.add(cited.name)
                part = (cited.name, cited.start, cited.end, _what_happened(loss))
                help = "Check that the note still holds, and correct or retire it"
                yield self.finding(context, (cited.start, cited.end), "", help)._replace(parts=(part,))

    def merge(self, findings: list[Finding]) -> list[Finding]:
        parts = tuple(part for finding in findings for part in finding.parts)
        by_event: dict[str, list[str]] = {}
        for name, _, _, event in parts:
            by_event.setdefault(event, []).append(f"`{name}`")
        lost = "; ".join(f"{', '.join(names)} ({event})" for event, names in by_event.items())
        return [findings[0]._replace(message=f"The code no longer has {lost}", parts=parts)]

    def safe_fix(self, context: Context, finding: Finding) -> Fix | None:
        return _following(context, finding, safe=True)

    def other_fixes(self, context: Context, finding: Finding) -> Iterator[Fix]:
        if fix := _following(context, finding, safe=False):
            yield fix
        if context.entry.role == "entry":
            reason = "the code that it cites is gone"
            yield Fix("Archive this entry", lambda draft: retire(draft, finding.path, None, reason), needs_choice=True)


def _following(context: Context, finding: Finding, safe: bool) -> Fix | None:
    """The fix that follows the renames that are safe to follow, or else the others."""
    names = {part[0] for part in finding.parts}
    edits = [
        Edit(cited.start, cited.end, _respelled(cited, loss))
        for cited, loss in _lost(context)
        if cited.name in names and _is_plain_path(loss.new_path) and _is_safe(context, cited, loss) == safe
    ]
    new = {edit.text for edit in edits}
    title = f"Follow the rename to `{edits[0].text}`" if len(new) == 1 else f"Follow {len(new)} renames"
    return Fix.editing(title, finding.path, edits, safe=safe) if edits else None


def _is_safe(context: Context, cited: Cited, loss: Loss) -> bool:
    history = history_of(context.store)
    assert history
    old, new = (paths.join(history.repository, path) for path in (loss.old_path, loss.new_path))
    return is_safe_to_follow(context.store, context.entry, (cited.start, cited.end), [old], new)


def _lost(context: Context) -> list[tuple[Cited, Loss]]:
    """What the note cites as current, and the repository has lost."""
    losses: dict[Cited, Loss] = {}

    def is_lost(cited: Cited) -> bool:
        history = history_of(context.store)
        if history and (loss := history.loss_of(cited.kind, cited.name)):
            losses[cited] = loss
        return cited in losses

    return [(cited, losses[cited]) for cited in current_citations(context.entry, is_lost)]


def _what_happened(loss: Loss) -> str:
    renamed = "removed or renamed" if loss.is_doubtful else "renamed"
    verb = f"{renamed} to `{loss.new_path}`" if _is_plain_path(loss.new_path) else "removed"
    return f"{verb} in {loss.commit} on {loss.day}" if loss.commit else f"{verb}, not yet committed"


def _is_plain_path(path: str) -> bool:
    """Whether a file's name can go into a note without becoming markup."""
    return bool(path) and all(character.isalnum() or character in "_-./@+" for character in path)


def _respelled(cited: Cited, loss: Loss) -> str:
    """The new path, without the folders that the note left out of the old one."""
    return loss.new_path.removeprefix(loss.old_path.removesuffix(cited.name))
