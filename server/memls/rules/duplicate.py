import re
from collections.abc import Iterator
from itertools import islice

from memls.changes.merging import merge
from memls.changes.retiring import retire
from memls.compare.conflict import are_reversed
from memls.compare.fingerprints import overlap, sketched_words, stated_text
from memls.compare.similarity import figures_and_signs, term_hashes
from memls.model.entry import Entry
from memls.model.finding import Finding, Related
from memls.rules.rule import Context, Fix, Rule
from memls.safety.screen import may_be_repeated
from memls.text import paths
from memls.text.patterns import regex

_MOST_WORDS = 0.6
_NEARLY_ALL_WORDS = 0.85
_FEWEST_WORDS = 3
_MOST_REPORTED = 3
_SHORT = 12
"""An entry with fewer different words is understood through its title."""
_LONG = 50
"""In an entry with fewer different words, one changed word can change the fact."""
_TEMPLATE = regex(r"_?templates?\.", re.IGNORECASE)
"""The start of a template's file name where dots stand for folders, as in Dendron."""


class Duplicate(Rule):
    """Two live entries say the same thing, or one raw source was saved twice.

    Two copies drift apart, and the agent then believes whichever it reads. Only a sure copy is reported, on both
    sides: one entry holds every word of a short one, or two long ones share nearly all words. Headings, comments and
    wikilinks do not count, and entries that differ in a figure, a sign or an operator are no duplicates.
    Nor are a template and its unfilled copies.

        "Releases go out on Tuesdays" in one note, and "On Tuesdays, releases go out" in another.

    Fixes, for a person to choose: merge this entry into the other; supersede it with the other.

    Two sources of a wiki are copies if they have the same text below their metadata. One source then looks like two
    that agree. The copy with the longer name is reported, and has no fix, because memls does not change sources.
    """

    name = "duplicate"
    level = "info"
    roles = ("entry", "source")
    conventional = True
    about_file = True
    is_store_wide = True
    needs = ("peers",)

    def check(self, context: Context) -> Iterator[Finding]:
        return self._source_copy(context) if context.entry.role == "source" else self._entry_copies(context)

    def _source_copy(self, context: Context) -> Iterator[Finding]:
        store, entry = context.store, context.entry
        copies = store.sources_with(entry.facts.digests[-2]) if entry.facts.digests else ()
        kept = (path for path in copies if not store.is_excluded(path))
        first = min(kept, key=lambda path: (len(paths.name(path)), path), default=entry.path)
        # Two empty downloads, or two that only say "Not found", are not one source.
        if first != entry.path and len(term_hashes(stated_text(entry))) >= _SHORT:
            message = f"This source has the same text as `{store.display(first)}`"
            help, related = "Cite that one, and remove this copy", Related(first, "The other copy")
            yield self.finding(context, entry.span(), message, help, related).caused_by(paths.parent(entry.path))

    def _entry_copies(self, context: Context) -> Iterator[Finding]:
        store, entry, shares = context.store, context.entry, _shares_with_likely_copies(context)

        def is_copy(other: str) -> bool:
            return _is_copy(entry, store.entry(other), shares[other])

        if _is_template(entry.path) or any(map(is_copy, filter(_is_template, shares))):
            return
        for other in islice(filter(is_copy, sorted(shares, key=lambda path: (-shares[path], path))), _MOST_REPORTED):
            message = f"This entry shares {shares[other]:.0%} of its words with `{store.display(other)}`"
            help, related = "Merge them, or supersede one", Related(other, "The other entry")
            yield self.finding(context, entry.span(), message, help, related).caused_by(paths.parent(entry.path))

    def other_fixes(self, context: Context, finding: Finding) -> Iterator[Fix]:
        if context.entry.role == "source":
            return
        path, other = finding.path, finding.related[0].path
        name = context.store.display(other)
        # A merge copies the text, and must not spread a secret or an injected order.
        if may_be_repeated(context.entry.text):
            yield Fix(f"Merge into `{name}`", lambda draft: merge(draft, path, other), needs_choice=True)
        yield Fix(
            f"Supersede with `{name}`", lambda draft: retire(draft, path, other, "a duplicate"), needs_choice=True
        )


def _shares_with_likely_copies(context: Context) -> dict[str, float]:
    """The share of words in common with each entry that its fingerprint does not rule out. No file is read."""
    shares = {}
    for other in context.similar_entries:
        pair = [context.peers.fingerprints[path] for path in (context.entry.path, other)]
        are_long = min(map(sketched_words, pair)) >= _LONG
        if (share := overlap(*pair)) >= (_NEARLY_ALL_WORDS if are_long else _MOST_WORDS):
            shares[other] = share
    return shares


def _is_copy(entry: Entry, other: Entry, share: float) -> bool:
    # A saved answer repeats its articles on purpose.
    if entry.is_saved_answer or other.is_saved_answer:
        return False
    texts = [stated_text(entry), stated_text(other)]
    fewer, more = sorted(map(term_hashes, texts), key=len)
    signs, other_signs = map(figures_and_signs, texts)
    if len(fewer) >= _LONG:
        return share >= _NEARLY_ALL_WORDS and (signs <= other_signs or other_signs <= signs)
    if _is_outline(entry) or _is_outline(other):
        return False
    if len(fewer) < _SHORT and _has_own_subject(entry, other) and _has_own_subject(other, entry):
        return False
    return len(fewer) >= _FEWEST_WORDS and fewer <= more and signs == other_signs and not are_reversed(*texts)


def _is_template(path: str) -> bool:
    return bool(_TEMPLATE.match(paths.stem(path)))


def _is_outline(entry: Entry) -> bool:
    """Whether most of its sections are empty, so that its few words came with a template."""
    document = entry.document
    sections = (entry.text[heading.end : document.section(heading).end] for heading in document.headings)
    bodies = [section for section in sections if not section.lstrip().startswith("#")]
    empty = sum(not body.strip() for body in bodies)
    return empty > 1 and 2 * empty > len(bodies)


def _has_own_subject(entry: Entry, other: Entry) -> bool:
    return not term_hashes(entry.title) <= term_hashes(f"{other.title}\n{other.text}")
