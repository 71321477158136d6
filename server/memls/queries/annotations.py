"""The short notes that an editor shows inside a file: lenses above it, and hints after its links."""

from collections.abc import Iterator
from typing import NamedTuple

from memls.checking.checker import Checker
from memls.model.entry import Entry
from memls.queries.references import links_into
from memls.rules.rule import LINKING_ROLES
from memls.store.index.budget import usage
from memls.store.links.resolve import resolve, sources_of
from memls.store.store import Store
from memls.text.prose import count_with_noun
from memls.trust.lineage import trust_of


class Annotation(NamedTuple):
    offset: int
    text: str
    shows_references: bool = False


def lenses(checkers: list[Checker], store: Store, entry: Entry) -> Iterator[Annotation]:
    if used := usage(store, entry):
        limits, budget = store.settings.limits, store.layout.budget
        shares = [(used.lines / limits.index_lines, f"{used.lines:,} of {limits.index_lines:,} lines")]
        if budget and budget.truncates:
            shares.append((used.units / limits.index_units, f"{used.units:,} of {limits.index_units:,} characters"))
        yield Annotation(0, f"Index budget: {max(shares)[0]:.0%} used ({', '.join(words for _, words in shares)})")
    if entry.role not in ("entry", "source", "archived"):
        return
    start = entry.span().start
    count = sum(found.entry.path != entry.path for found in links_into(checkers, entry.path))
    yield Annotation(start, count_with_noun(count, "backlink"), shows_references=True)
    if entry.facts.trust:
        states = [trust_of(store, path) for _, path in sources_of(store, entry)]
        sources = (
            f" · {states.count('verified')} of {count_with_noun(len(states), 'source')} verified" if states else ""
        )
        yield Annotation(start, entry.facts.trust + sources)


def hints(store: Store, entry: Entry, start: int, end: int) -> Iterator[Annotation]:
    if entry.role not in LINKING_ROLES:
        return
    for link in entry.links:
        if start <= link.end <= end and link.target and (path := resolve(store, entry.path, link).path):
            facts = store.facts(path)
            if state := facts and (facts.retired or (facts.trust != "verified" and facts.trust)):
                yield Annotation(link.end, state)
