"""The prose of a new article, where a person or a writer has supplied it."""

import re
from collections.abc import Callable

from memls.changes.draft import Draft
from memls.changes.links import ResolvedLink
from memls.model.errors import Refusal
from memls.model.remedy import Remedy
from memls.model.source import Prose
from memls.operations.base.operation import refuse_unsafe
from memls.store.entries import read_entry
from memls.store.links.resolution import Resolution
from memls.store.links.resolve import resolve
from memls.syntax.document import Link
from memls.syntax.markdown import parse, with_blocks_closed
from memls.text import paths
from memls.text.edits import Edit, apply_edits
from memls.text.lines import BOM, next_line, to_lf
from memls.text.patterns import regex
from memls.text.prose import count_with_noun

_ADDRESS = regex(r"<https?://[^\s<>]+>|https?://[^\s<>\[\]()\"'`]*[\w/]", re.IGNORECASE)
_REFERENCE = regex(r"!?\[([^^\]][^\]]*)\]\[")


def split_title(markdown: str) -> tuple[str, str]:
    """The text of an opening H1, and the rest with LF line ends. Frontmatter stays with the rest."""
    document = parse(to_lf(markdown.removeprefix(BOM)))
    text, heading = document.text, document.headings[0] if document.headings else None
    if heading is None or heading.level != 1 or text[document.content_start : heading.start].strip():
        return "", text.strip("\n")
    return heading.text, (text[: heading.start] + text[heading.end :].lstrip("\n")).strip("\n")


def supplied_prose(draft: Draft, markdown: str, path: str, folder: str) -> tuple[str, str]:
    """The title and body of supplied prose, without metadata of its own, and with links that work from `path`.

    Its links may start from `folder`, where the user is, or from the project's root.
    """
    store = draft.store
    entry = read_entry(store.layout, path, _without_stray_rule(to_lf(markdown.removeprefix(BOM))))
    edits = [Edit(0, entry.prose_start, "")]
    # A link that the page has already stays as it is spelled.
    known = {link.target for link in store.entry(path).links} if path in store.files else set()
    for link in entry.links:
        if link.kind == "wiki" or link.start < entry.prose_start or not link.target or link.target in known:
            continue
        for base in filter(None, (paths.parent(path), folder, store.root, store.layout.pages)):
            if target := resolve(store, paths.join(base, "_"), link).path:
                edits += ResolvedLink(store, entry, link, Resolution((target,), "path", paths.parent(path))).retarget(
                    target
                )
                break
    return entry.facts.title, with_blocks_closed(apply_edits(entry.text, edits).strip("\n"))


def _without_stray_rule(markdown: str) -> str:
    """Remove a first `---` that opens no readable frontmatter. The text up to the next one would be lost with it."""
    block = parse(markdown).frontmatter
    return markdown[next_line(markdown, block.start) :] if block and not (block.readable or block.fields) else markdown


def section_prose(draft: Draft, markdown: str, path: str, folder: str) -> str:
    """Supplied prose for one section. It has no title or fields, whatever its first lines look like."""
    heading = "## Section\n\n"
    return supplied_prose(draft, heading + markdown.removeprefix(BOM), path, folder)[1][len(heading) :].strip("\n")


def checked_writer_prose(
    draft: Draft, raw: str, prose: Prose | None, page: str = "", outcome: str = "The source is kept with a draft."
) -> str:
    """A writer's prose without a title, metadata or invented links. Empty if it is unfit, so that a draft is kept.

    The links that `page` has already are not invented.
    """
    if prose is None:
        return ""
    store, source = draft.store, draft.text(raw)
    origin = paths.join(store.layout.pages, "_.md")
    known = {(link.target, link.fragment) for link in draft.entry(page).links} if page else set()
    source += f"\n{draft.text(page)}" if page else ""

    def is_sound(link: Link) -> bool:
        if (link.target, link.fragment) in known:
            return True
        found = resolve(store, origin, link)
        if found.by == "external":
            return not link.embed and _has_address(source, link.target)
        return bool(found.path) and not link.fragment

    written = read_entry(store.layout, origin, _without_stray_rule(prose.text))
    own = written.text[written.prose_start :]
    text, invented = without_links(_without_html_paragraphs(own), source, is_sound)
    # The text is checked last, because taking out a link joins the words around it.
    if failure := _rejection_reason(text) if prose.text else prose.remark:
        about = (("raw", raw), ("into", page), ("body", "")) if page else (("raw", raw), ("body", ""))
        draft.note(f"{failure}. {outcome}", Remedy("try again", command="compile", about=about))
        return ""
    draft.note(f"{prose.remark}.")
    if invented:
        draft.note(f"Removed {count_with_noun(invented, 'link')} that the writer made up.")
    return text


def _without_html_paragraphs(text: str) -> str:
    """Remove `<p>` tags.

    Markdown inside them is not read, so its links would go unchecked and the index would get no summary.
    """
    document = parse(text)
    tags = (found for found in re.finditer(r"</?p>", text) if not document.in_code(found.start()))
    return apply_edits(text, (Edit(*found.span(), "") for found in tags))


def _rejection_reason(text: str) -> str:
    try:
        refuse_unsafe(text, "its text")
    except Refusal as refusal:
        return f"The writer failed: {str(refusal).partition('. ')[0]}"
    if any(heading.text.lower() == "manual notes" for heading in parse(text).headings):
        return "The writer failed: it wrote a Manual Notes section, which belongs to the user"
    return "" if text.strip() else "The writer failed: it wrote no prose"


def without_links(
    text: str, material: str, keeps: Callable[[Link], bool] = lambda link: False, label: Callable[[str], str] = str
) -> tuple[str, int]:
    """Replace each link with its words, and remove each bare address that `material` lacks.

    Returns the text and the number of removals.
    """
    document = parse(text)
    edits: list[Edit] = []
    for link in document.links:
        if not keeps(link) and not any(start < link.end and link.start < end for start, end, _ in edits):
            words = "" if link.kind == "definition" or _ADDRESS.fullmatch(link.label) else link.label or link.target
            edits.append(Edit(link.start, link.end, label(words)))
    text = apply_edits(text, edits)
    # Removing a definition leaves its uses undefined, so these are found in a second reading.
    unresolved = [
        Edit(start, end, found[1] if (found := _REFERENCE.match(text, start)) else "")
        for start, end, name, _ in parse(text).undefined
        if not name.isdigit()
    ]
    document = parse(text := apply_edits(text, unresolved))
    bare = [
        Edit(*found.span(), "")
        for found in _ADDRESS.finditer(text)
        if not document.in_code(found.start()) and not _has_address(material, found[0].strip("<>"))
    ]
    return apply_edits(text, bare), len(edits) + len(unresolved) + len(bare)


def _has_address(text: str, address: str) -> bool:
    """Whether `text` holds the whole address, and not just a longer one that starts with it."""
    return bool(re.search(re.escape(address) + r"(?![.?/]?[\w%-])", text))
