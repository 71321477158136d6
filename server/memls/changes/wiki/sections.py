"""Working new prose into a page, section by section."""

import re
from collections import Counter
from typing import NamedTuple

from memls.changes.content import in_manual_notes, line_after, paragraph_at, writable_end
from memls.changes.draft import Draft
from memls.changes.wiki.citing import SOURCE_SECTIONS
from memls.model.entry import Entry
from memls.model.errors import Refusal
from memls.model.layout import heading_text
from memls.model.remedy import Remedy
from memls.store.entries import FURTHER_READING
from memls.syntax.document import Heading
from memls.syntax.markdown import parse
from memls.text.edits import Edit, Span
from memls.text.lines import to_lf
from memls.text.prose import list_first_few, plain

CLOSING_SECTIONS = (*FURTHER_READING, *SOURCE_SECTIONS)
OPENING = "(opening)"
"""The name of a page's text before its first heading."""

_CITATION_LINE = re.compile(r"\[[^\[\]]+\]:\s|[*_]*Sources?[*_]*:")


class ProseSection(NamedTuple):
    heading: Heading
    whole: str
    content: str


class PageSection(NamedTuple):
    name: str
    """Its heading in plain words. A heading that comes again has its number after it, as in "Example (2)"."""
    level: int
    span: Span
    """Its text and its subsections, without its heading."""

    def text_in(self, page: Entry) -> str:
        return to_lf(page.text[self.span.start : self.span.end]).strip("\n").rstrip()


def sections_of(page: Entry) -> list[PageSection]:
    """The sections that new text may replace. Manual Notes and a list of sources are none."""
    headings, opening = _own_headings(page), _opening(page)
    has_opening = opening.start < opening.end and all(opening.end <= heading.start for heading in headings)
    found = [PageSection(OPENING, 1, opening)] if has_opening else []
    seen: Counter[str] = Counter()
    for heading in headings:
        seen[name := _name(heading)] += 1
        if name and name not in SOURCE_SECTIONS and not in_manual_notes(page.text, heading.start):
            number = f" ({seen[name]})" if seen[name] > 1 else ""
            span = Span(heading.end, _end_of(page, heading))
            found.append(PageSection(plain(heading.text) + number, heading.level, span))
    return found


def section_named(page: Entry, name: str) -> PageSection | None:
    wanted = name.strip().casefold().rstrip(":")
    return next((section for section in sections_of(page) if section.name.casefold().rstrip(":") == wanted), None)


def replace_section(draft: Draft, path: str, name: str, text: str) -> None:
    """Make `text` all that one section says, or add that section. Its own headings become subsections."""
    page = draft.entry(path)
    section = section_named(page, name)
    first = next(iter(parse(text).headings), None)
    if first and not text[: first.start].strip() and _name(first) == name.casefold().rstrip(":"):
        text = text[first.end :].strip("\n")
    top = min((heading.level for heading in parse(text).headings), default=0)
    if section:
        _replace(draft, page, section.span, _shifted(text, max(0, section.level + 1 - top)))
    elif name == OPENING:
        _replace(draft, page, _opening(page), _shifted(text, max(0, 2 - top)))
    else:
        replace_sections(draft, path, f"## {heading_text(name)}\n\n{_shifted(text, 3 - top)}")


def split_sections(prose: str) -> tuple[str, list[ProseSection]]:
    """The prose before the first heading, and the outermost sections."""
    document = parse(prose)
    sections: list[ProseSection] = []
    end = 0
    for heading in document.headings:
        if heading.start >= end:
            end = document.section(heading).end
            sections.append(
                ProseSection(heading, prose[heading.start : end].strip(), prose[heading.end : end].strip("\n"))
            )
    return prose[: sections[0].heading.start if sections else None].strip("\n"), sections


def add_sections(draft: Draft, path: str, prose: str) -> None:
    """Add each section of `prose`. One whose heading the page has goes to the end of that section."""
    for section in split_sections(prose)[1]:
        page = draft.entry(path)
        if (heading := _same_heading(page, section.heading)) is None:
            _append(draft, page, section)
            continue
        _extend(draft, page, heading, _relevelled(section, heading))
        draft.note(
            f"“{heading.text}” in {draft.original.display(path)} keeps its old text, with the new text below it.",
            Remedy("replace the old text", argument="replace", is_switch=True),
        )


def replace_sections(draft: Draft, path: str, prose: str) -> None:
    """Put each section of `prose` in place of the page's section of that heading, or add it if there is none.

    Prose before the first heading takes the place of the page's opening. A list of sources only grows.
    """
    lead, sections = split_sections(prose)
    if lead.strip():
        _replace(draft, draft.entry(path), _opening(draft.entry(path)), lead)
    replaced: set[str] = set()
    for section in sections:
        page, name = draft.entry(path), _name(section.heading)
        if (heading := _same_heading(page, section.heading)) is None:
            _append(draft, page, section)
            draft.note(f"{draft.original.display(path)} had no section “{section.heading.text}”, so it is added.")
        elif name in SOURCE_SECTIONS or name in replaced:
            _extend(draft, page, heading, _relevelled(section, heading))
        else:
            _refuse_ambiguous(draft, page, heading)
            _replace(draft, page, Span(heading.end, _end_of(page, heading)), _relevelled(section, heading))
        replaced.add(name)


def replace_draft(draft: Draft, path: str, old: str, prose: str, *, replaces: bool) -> None:
    """Put `prose` in place of the draft `old`. What the page has another place for is added to it, or replaces it."""
    page = draft.entry(path)
    start = page.text.index(old := old.replace("\n", page.document.newline))
    end, opening = start + len(old), _opening(page)
    lead, sections = split_sections(prose)
    corrects_opening = replaces and not opening.start < end <= opening.end
    here, elsewhere = ([], [lead]) if corrects_opening else ([lead], [])
    above = page.document.heading_above(start)
    if above and above.start >= page.prose_start and not any(here) and not page.text[above.end : start].strip():
        if sections or not page.text[end : page.document.section(above).end].strip():
            start = above.start  # It headed the draft, which goes.
    for section in sections:
        same = _same_heading(page, section.heading)
        (elsewhere if same and same.start != start else here).append(section.whole)
    if not (text := "\n\n".join(filter(None, here))):
        start = len(page.text[:start].rstrip())
    draft.edit(path, [Edit(start, end, text.replace("\n", page.document.newline))])
    (replace_sections if replaces else add_sections)(draft, path, "\n\n".join(filter(None, elsewhere)))


def _name(heading: Heading) -> str:
    return plain(heading.text).casefold().rstrip(":")


def _own_headings(page: Entry) -> list[Heading]:
    return [heading for heading in page.document.headings if heading.start >= page.prose_start]


def _same_heading(page: Entry, wanted: Heading) -> Heading | None:
    same = [heading for heading in _own_headings(page) if _name(heading) == _name(wanted)]
    return min(same, key=lambda heading: heading.level != wanted.level, default=None)


def _refuse_ambiguous(draft: Draft, page: Entry, heading: Heading) -> None:
    if sum(_name(other) == _name(heading) and other.level == heading.level for other in _own_headings(page)) > 1:
        raise Refusal(
            "invalid-argument",
            f"{draft.original.display(page.path)} has several sections “{heading.text}”. "
            "Give the section above the one that you mean, or rename one.",
        )


def _end_of(page: Entry, heading: Heading) -> int:
    """Where a section ends. Manual Notes below it are no part of it."""
    end = page.document.section(heading).end
    later = (other.start for other in page.document.headings if heading.start < other.start < end)
    return next((start for start in later if in_manual_notes(page.text, start)), end)


def _opening(page: Entry) -> Span:
    """The paragraphs before the first heading, or else those under it. Notices above them stay."""
    starts = [heading.start for heading in _own_headings(page)] + [len(page.text)]
    prose = (block for block in page.document.blocks if block.start >= page.prose_start)
    blocks = [block for block in prose if not block.quoted and block.kind != "html"]
    if blocks and blocks[0].start < starts[0]:
        return Span(blocks[0].start, starts[0])
    first = next(iter(_own_headings(page)), None)
    if first and _name(first) not in CLOSING_SECTIONS and not in_manual_notes(page.text, first.start):
        return Span(first.end, starts[1])
    return Span(starts[0], starts[0])


def _relevelled(section: ProseSection, heading: Heading) -> str:
    """The section's content, with its own headings as far below `heading` as they were below theirs."""
    return _shifted(section.content, heading.level - section.heading.level)


def _shifted(content: str, levels: int) -> str:
    """`content` with each heading that many levels deeper."""
    for inner in reversed(parse(content).headings if levels else ()):
        level = min(6, inner.level + levels)
        words = content[inner.text_start : inner.text_end]
        content = f"{content[: inner.start]}{'#' * level} {words}\n{content[inner.end :]}"
    return content.rstrip()


def _append(draft: Draft, page: Entry, section: ProseSection) -> None:
    end = writable_end(page.document)
    for heading in reversed(_own_headings(page)):
        if heading.level <= 2 and heading.start < end:
            if _name(heading) not in CLOSING_SECTIONS:
                break
            end = heading.start
    draft.edit(
        page.path, [paragraph_at(page.document, min(end, writable_end(page.document, "see also")), section.whole)]
    )


def _extend(draft: Draft, page: Entry, heading: Heading, content: str) -> None:
    """Add to a section's own text, above its subsections. A list item that it has is not repeated."""
    document = page.document
    end = next((other.start for other in document.headings if other.start > heading.start), len(page.text))
    end = _end_of(page, heading) if parse(content).headings else end
    old = [block for block in document.blocks if heading.end <= block.start < end]
    if old and old[-1].kind == "item" and all(line.startswith(("- ", "* ")) for line in content.splitlines()):
        known = to_lf(page.text[heading.end : end]).splitlines()
        if new := [line for line in content.splitlines() if line not in known]:
            draft.edit(page.path, [line_after(document, old[-1].end, document.newline.join(new))])
    elif content not in to_lf(page.text[heading.end : end]):
        draft.edit(page.path, [paragraph_at(document, end, content)])


def _replace(draft: Draft, page: Entry, span: Span, content: str) -> None:
    """Replace the text in `span`, but keep the blank lines around it, its footnotes and its `Source:` lines."""
    document, old = page.document, page.text[span.start : span.end]
    if not old.strip():
        draft.edit(page.path, [paragraph_at(document, span.end, content)])
        return
    start, end = span.start + len(old) - len(old.lstrip("\r\n")), span.start + len(old.rstrip())
    text = "\n\n".join(filter(None, (content, "\n".join(_citation_lines(page, span, content)))))
    kept = {_name(heading) for heading in parse(content).headings}
    inner = (other for other in document.headings if span.start <= other.start < span.end)
    if gone := [f"“{other.text}”" for other in inner if _name(other) not in kept]:
        draft.note(f"The replaced text of {draft.original.display(page.path)} includes {list_first_few(gone)}.")
    draft.edit(page.path, [Edit(start, end, text.replace("\n", document.newline))])


def _citation_lines(page: Entry, span: Span, content: str) -> list[str]:
    """The definitions and `Source:` lines in `span` that `content` does not give again, with their continuations."""
    found = []
    for line in re.finditer(r"(?<![^\r\n])[^\r\n]+(?:(?:\r\n?|\n)[ \t]+\S[^\r\n]*)*", page.text[span.start : span.end]):
        if (opening := _CITATION_LINE.match(line[0])) and not page.document.in_code(span.start + line.start()):
            again = opening[0].strip() if line[0].startswith("[") else line[0]
            found += [] if again in content else [to_lf(line[0])]
    return found
