"""Counts that go out of date by themselves, such as the total of tests. All of them are one item."""

from collections.abc import Iterator

from memls.audit.notes import AuditedNote, Quote, Suspicion, claim_id, quote
from memls.compare.statements import Statement
from memls.drift.second_opinion import tells_of_other_times
from memls.store.repository import history_of
from memls.text import paths

_FOR_LOADED, _FOR_DIFFERENT, _FOR_ONE = 0.45, 0.33, 0.1
_MOST_QUOTED = 6


def running_totals(notes: list[AuditedNote]) -> Iterator[Suspicion]:
    """A count with a date, or in a record, says how things were. One beside a file's name is seldom relied on."""
    counted = [
        (note, said)
        for note in notes
        for said in note.statements
        if said.totals and not _is_dated(note, said) and not (note.is_record or tells_of_other_times(note.entry))
    ]
    counted = [(note, said) for note, said in counted if not (_cites_a_file(note, said) or _is_lower_bound(said))]
    if not counted:
        return
    by_count: dict[tuple[str, ...], Quote] = {}
    for note, said in sorted(counted, key=lambda pair: not pair[0].is_always_read):
        by_count.setdefault(said.totals, quote(note, said))
    quotes = tuple(by_count.values())[:_MOST_QUOTED]
    first, history = quotes[0], history_of(quotes[0].note.store)
    age = history.age_of(first.note.path, first.note.entry.text, first.start) if history else None
    is_old = history is not None and age is not None and age.commit not in ("", history.head)
    score = _FOR_LOADED if first.note.is_always_read and is_old else _FOR_DIFFERENT if quotes[1:] else _FOR_ONE
    reason = "Such counts go out of date by themselves. Leave them out, date them, or name the command that counts."
    yield Suspicion("running-total", score, reason, quotes, claim_id("", " ".join(said.words for said in quotes)))


def _is_lower_bound(said: Statement) -> bool:
    """A count such as 1,400+ stays true as the number grows."""
    return all(f"{total}+" in said.words.replace(",", "") for total in said.totals)


def _cites_a_file(note: AuditedNote, said: Statement) -> bool:
    files = (cited for cited in note.citations if cited.kind == "path" and "." in paths.name(cited.name))
    return any(cited.name in said.words for cited in files)


def _is_dated(note: AuditedNote, said: Statement) -> bool:
    document = note.entry.document
    places = (document.heading_above(said.start), document.block_at(said.start))
    around = (
        other for other in note.dated if any(place and place.start <= other.start < place.end for place in places)
    )
    return bool(said.dates) or any(around)
