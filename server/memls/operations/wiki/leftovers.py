"""Finding the figures that a correction took out of one section, and that the page still states elsewhere."""

from memls.changes.draft import Draft
from memls.changes.index.listing import rows_for
from memls.changes.wiki.sections import section_named, sections_of
from memls.model.entry import Entry
from memls.model.remedy import Remedy
from memls.text.patterns import regex
from memls.text.prose import list_first_few, one_line, plain

_FIGURE = regex(r"(?<![\w.,])\d[\d,.]*\d ?(?:%|°?[^\W\d_]+)")
"""A number counts with its unit or its next word, since the same number alone may be about something else."""


def note_leftovers(draft: Draft, before: Entry, name: str, raw: str) -> None:
    page = draft.entry(before.path)
    old, new = section_named(before, name), section_named(page, name)
    if old is None or new is None:
        return
    gone = _figures(old.text_in(before)) - _figures(new.text_in(page))
    shown = draft.original.display(page.path)
    for section in sections_of(page):
        own = page.text[section.span.start : _next_heading(page, section.span.start)]
        if left := _quoted(gone & _figures(own)):
            about = (("raw", raw), ("into", page.path), ("section", section.name))
            remedy = Remedy(f"correct “{section.name}” too", command="compile", about=about)
            draft.note(f"The section “{section.name}” of {shown} still says {left}.", remedy)
    if left := _quoted(gone & _figures(page.value("description", "summary"))):
        draft.note(f"The summary of {shown} still says {left}.")
    for index, row in rows_for(draft.store, page.path):
        if left := _quoted(gone & _figures(index.text[row.link.end : row.end])):
            draft.note(f"The row of {shown} in {draft.original.display(index.path)} still says {left}.")


def _next_heading(page: Entry, offset: int) -> int:
    return next((heading.start for heading in page.document.headings if heading.start >= offset), len(page.text))


def _figures(text: str) -> set[str]:
    return set(_FIGURE.findall(one_line(plain(text))))


def _quoted(figures: set[str]) -> str:
    return list_first_few([f"“{figure}”" for figure in sorted(figures)]) if figures else ""
