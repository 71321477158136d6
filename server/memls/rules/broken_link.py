import re
from collections.abc import Iterator
from urllib.parse import unquote

from memls.changes.content import remove_lines
from memls.changes.index.listing import has_children
from memls.model.finding import Finding, Related, Severity
from memls.rules.rule import Context, Fix, Rule, as_written, target_span
from memls.rules.support.repairs import (
    creation,
    first_missing,
    fix_by_file_name,
    fix_by_rename,
    near_spellings,
    same_named_files,
    unlinking,
    wanted_path,
)
from memls.store.entries import is_in_archive
from memls.store.index.rows import Row
from memls.store.repository import history_of
from memls.store.store import Store
from memls.syntax.document import Link
from memls.text import paths
from memls.text.patterns import regex

_REMARK = regex(r"[*_.\s]*+(?:[-–—:(](?!.*://)[^\[]*)?", re.DOTALL)


class BrokenLink(Rule):
    """A path link, a source named in a field, or a `superseded_by` reference has no target.

    An agent that follows the link finds nothing, and carries on without what it needed.
    A path is tried from the linking file, then from the repository's root, and with `.md` added.
    Cursor's `[x](mdc:path)` starts from the folder that holds its `.cursor`.
    Letter case counts, because it does on Linux. Web addresses are never fetched. A path into another repository,
    or one that git ignores, cannot be judged and is left alone.

    It is only an info where git never had the target, and the link may be an example or lead to a repository beside
    this one: an `mdc:` link, a link in a skill, a subagent or a command, or `../NAME/…` out of the store. It is an
    info too in a wiki's archive or release notes, which are records.

        See [the schema](databse.md).

    Safe fixes: follow a committed rename; point to the only file of that name; in a wiki that tracks trust, drop a dead
    See Also row. Others: a near spelling; create the file; remove the link.
    """

    name = "broken-link"
    level = "error"

    def check(self, context: Context) -> Iterator[Finding]:
        for link in context.broken_links:
            if link.start in context.rows or (link.kind == "wiki" and link != context.entry.successor):
                continue
            message, help = f"`{as_written(context, link)}` does not exist", "Correct the path, or remove the link"
            alike = same_named_files(context, link)
            related = [Related(alike[0], "A file of that name")] if len(alike) == 1 else []
            if related:
                help = f"Point the link to `{paths.relative(related[0].path, paths.parent(context.entry.path))}`"
            cause = first_missing(context, link)
            severity: Severity | None = None
            if context.entry.facts.is_report and is_in_archive(context.store.display(context.entry.path)):
                severity = "info"
            elif not related and (reason := _reason_to_doubt(context, link)):
                help, severity = f"That may be meant, since {reason}. If not, correct the path", "info"
            yield self.finding(context, target_span(link), message, help, *related, severity=severity).caused_by(cause)

    def safe_fix(self, context: Context, finding: Finding) -> Fix | None:
        link, _ = context.link_at(finding)
        if renamed := fix_by_rename(context, link):
            return renamed if renamed.safe else None
        # Removing the row is llm-mem's own rule. In another wiki it may stand for a page that is still to be written.
        return fix_by_file_name(context, link) or (
            _dead_see_also(context, link) if context.store.tracks_trust else None
        )

    def other_fixes(self, context: Context, finding: Finding) -> Iterator[Fix]:
        link, _ = context.link_at(finding)
        if (renamed := fix_by_rename(context, link)) and not renamed.safe:
            yield renamed
        yield from near_spellings(context, link)
        yield from creation(context, link)
        yield from unlinking(context, link)
        if not context.store.tracks_trust and (removal := _dead_see_also(context, link)):
            yield removal._replace(safe=False)


def _reason_to_doubt(context: Context, link: Link) -> str:
    """The sign that the link was never meant to lead to a file of this project, if there is one."""
    store, entry, wanted = context.store, context.entry, wanted_path(context, link)
    known = store.settings.instructions.get(entry.path)
    if known and known.skill and paths.within(paths.parent(paths.parent(wanted)), known.skill):
        if not store.locate(paths.join(store.project or store.root, link.target.lstrip("/").partition("/")[0])):
            return ""  # A part of the skill is missing.
    if link.is_mdc or entry.facts.is_on_demand:
        return "the project never had it, and it may be an example" if _never_had(store, wanted) else ""
    top, _, below = unquote(link.target).lstrip("./").partition("/")
    if not (link.target.startswith("../") and below and store.project) or store.owns(wanted):
        return ""
    # With too many or too few `../`, the path still starts with a folder that lies on the way up.
    places = [paths.join(above, top) for above in paths.ancestors(entry.path) if paths.within(above, store.project)]
    is_foreign = not any(map(store.locate, places)) and all(_never_had(store, place) for place in places)
    return f"the project never had a folder `{top}`, which may be another repository" if is_foreign else ""


def _never_had(store: Store, path: str) -> bool:
    """Where there is a history that has not been read yet, the link gets the benefit of the doubt."""
    if (history := history_of(store)) is None:
        return store.repository is not None
    return bool(history.head) and not history.has_had_path(paths.relative(path, history.repository))


def _dead_see_also(context: Context, link: Link) -> Fix | None:
    """The fix that removes a dead See Also row.

    None if the row holds more than this link, or the link may be a typo.
    """
    entry = context.entry
    block, heading = entry.document.block_at(link.start), entry.document.heading_above(link.start)
    if not block or block.kind != "item" or not heading or heading.text.lower() != "see also":
        return None
    remark = entry.text[link.end : block.end]
    if re.search(r"\w", entry.text[block.content_start : link.start]) or not _REMARK.fullmatch(remark):
        return None
    if has_children(entry, Row(block.start, block.end, block, link)):
        return None
    if not paths.is_markdown(link.target) or any(near_spellings(context, link)):
        return None
    return Fix.editing(
        "Remove the dead See Also row", entry.path, [remove_lines(entry.text, block.start, block.end)], safe=True
    )
