"""A claim beside the lines of code that had its words, and that have changed since it was written.

No rule can tell whether a statement on behaviour is still true. This finds the few for which a reader should look.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date
from functools import partial
from typing import NamedTuple

from memls.audit.code_files import CodeFiles, CodeVersion, shown_change, tokens_of
from memls.audit.notes import AuditedNote, Quote, Suspicion, claim_id, quote
from memls.compare.statements import Statement
from memls.drift.citations import note_text
from memls.drift.claims import Cited
from memls.drift.second_opinion import opinion_on, tells_of_other_times
from memls.language.words import spaced
from memls.model.history import LineAge
from memls.text import paths
from memls.text.patterns import regex
from memls.text.prose import list_first_few

_NOT_STATED = regex(
    r"(?<![\w./-])[\w./-]*\.[a-z]{1,4}\b(?::[\d,–-]+)?(?![(.\w])"
    rf"|(?i:\b(?:{spaced('parts', 'tickets')} #?|L)~?\d[\d–-]*)|#\d+"
)
"""A path, a line's number and a ticket say where something is, and not how it behaves."""
_PIECE = regex(r"\d[\d_.,]*\d|\w+(?:-\w+)*")
_MOST_CITED_AROUND = 8
_IN_SENTENCE, _IN_PASSAGE, _IN_SECTION = 1.0, 0.85, 0.7
"""How surely a sentence is about a file, by how near to it the file is cited."""
_FOR_A_NUMBER, _FOR_A_NAME, _FOR_A_WORD = 1.0, 1.0, 0.55
_FOR_A_MOVE = 0.5
"""The share that counts for a name that has left the definition, but not its file."""
_FOR_A_DEFINITION = 1.0
_FULL_LOSS, _FULL_TIE = 1.2, 2.5
_LEAST_TIE = 0.6
_FOR_LOST_WORDS, _FOR_A_REWRITE = 0.7, 0.2
_REWRITTEN = 0.5
_MOST_ALIKE = 3
"""A file of data has thousands of lines that share the same words with a sentence."""


class CitedPart(NamedTuple):
    """What a sentence is about: a file, or one definition in it."""

    path: str
    name: str
    certainty: float


class Change(NamedTuple):
    score: float
    lost: frozenset[str]
    """The sentence's tokens that the code has lost."""
    removed: list[int]
    """The lines that had them, the most telling first."""


def names_cited(notes: Iterable[AuditedNote]) -> Iterator[str]:
    return (cited.name for note in notes for cited in note.citations if cited.kind == "name")


def changed_code(note: AuditedNote, code: CodeFiles, written: date | None, drifted: list[int]) -> Iterator[Suspicion]:
    """`written` dates a note that git does not hold. The claims at the offsets `drifted` have an item already."""
    if not note.citations or tells_of_other_times(note.entry):
        return
    # Whoever corrects one sentence of a paragraph reads the others.
    by_passage: dict[object, Suspicion] = {}
    for item in sorted(_items(note, code, written, drifted), key=lambda item: -item.score):
        by_passage.setdefault(note.entry.document.block_at(item.quotes[0].start), item)
    yield from by_passage.values()


def _items(note: AuditedNote, code: CodeFiles, written: date | None, drifted: list[int]) -> Iterator[Suspicion]:
    settled = [note.statement_at(offset) for offset in drifted]
    for said, subjects in _subjects(note, code):
        tokens = _stated(said.words)
        subjects = [subject for subject in subjects if _may_have_changed(tokens, subject, code)]
        if not subjects or said in settled or _tells_of_the_past(note, said):
            continue
        age = code.history.age_of(note.path, note.entry.text, said.start) or LineAge()
        commits = {subject: age.commit or _commit_by(written, subject.path, code) for subject in subjects}
        items = (_item(quote(note, said), subject, code, commit) for subject, commit in commits.items() if commit)
        yield from () if age.is_uncommitted else filter(None, items)


def _tells_of_the_past(note: AuditedNote, said: Statement) -> bool:
    return bool(opinion_on(note_text(note.entry), Cited("name", "", said.start, said.start)))


def _subjects(note: AuditedNote, code: CodeFiles) -> Iterator[tuple[Statement, list[CitedPart]]]:
    """Each statement with the code that it, its passage or its section cites."""
    document = note.entry.document
    places = (
        (note.statement_at, _IN_SENTENCE),
        (document.block_at, _IN_PASSAGE),
        (document.heading_above, _IN_SECTION),
    )
    cited_in: dict[tuple[float, int], dict[tuple[str, str], None]] = {}
    for cited in note.citations:
        meant = [(path, cited.name) for path in code.definers(cited.name)] if cited.kind == "name" else []
        meant += [(path, "")] if cited.kind == "path" and (path := code.file_meant(cited.name)) else []
        for find, certainty in places if cited.setting in ("prose", "span") else ():
            place = find(cited.start)
            cited_in.setdefault((certainty, place.start if place else -1), {}).update(dict.fromkeys(meant))
    for said in (said for said in note.statements if said.place != "heading"):
        subjects: dict[tuple[str, str], CitedPart] = {}
        for find, certainty in places:
            near = cited_in.get((certainty, place.start if (place := find(said.start)) else -1), {})
            if certainty == _IN_SENTENCE or len(near) <= _MOST_CITED_AROUND:
                subjects = {key: CitedPart(*key, certainty) for key in near} | subjects
        yield said, list(subjects.values())


def _may_have_changed(tokens: frozenset[str], subject: CitedPart, code: CodeFiles) -> bool:
    once = tokens & code.once_had(subject.path)
    kept = code.source(subject.path).holders
    return bool(once) and (bool(subject.name) or any(token not in kept or token[0].isdigit() for token in once))


def _stated(words: str) -> frozenset[str]:
    return tokens_of(_NOT_STATED.sub(" ", words))


def _commit_by(day: date | None, path: str, code: CodeFiles) -> str:
    """The last commit that had changed the file by the end of that day."""
    versions = code.history.versions(path) if day else ()
    return next((version.commit for version in versions if version.commit and version.day <= str(day)), "")


def _item(said: Quote, subject: CitedPart, code: CodeFiles, commit: str) -> Suspicion | None:
    tokens = _stated(said.words)
    then, now = code.source(subject.path, commit), code.source(subject.path)
    if not (then.text and now.text and (change := _change(tokens, subject, then, now))):
        return None
    where = f"`{subject.name}` in {paths.name(subject.path)}" if subject.name else paths.name(subject.path)
    lost = list_first_few(_as_written(change.lost, said.words))
    what = f"has lost {lost}" if lost else "has been rewritten"
    reason = f"Since this was written, {where} {what}."
    whole = paths.join(code.history.repository, subject.path)
    shown = partial(shown_change, whole, then, now, change.removed, tokens)
    claim = claim_id(said.words, " ".join(sorted(change.lost)) or now.text)
    return Suspicion("changed-code", change.score * subject.certainty, reason, (said,), claim, shown)


def _change(tokens: frozenset[str], subject: CitedPart, then: CodeVersion, now: CodeVersion) -> Change | None:
    """The removed lines that had something of the sentence which the code now lacks, and more of it besides."""
    before = then.definition(subject.name) if subject.name else range(len(then.lines))
    after = now.definition(subject.name) if subject.name else range(len(now.lines))
    if not before or not after:
        return None
    removed = [at for at in before if then.bare[at] and then.bare[at] not in now.distinct]
    own = tokens - tokens_of(subject.name) - tokens_of(paths.stem(subject.path))
    found, seen = [], Counter[frozenset[str]]()
    for at in removed:
        shared = own & tokens_of(then.bare[at])
        seen[shared] += 1
        if seen[shared] > _MOST_ALIKE:
            continue
        shares = {token: _share_lost(token, shared, now, after) for token in shared}
        lost = frozenset(token for token in shared if shares[token])
        tie = sum(1 / math.sqrt(len(then.holders[token])) for token in shared - _with_parts(lost))
        tie += _FOR_A_DEFINITION if subject.name else 0
        # Plain words come and go in a file, so they count only in a definition that the note names.
        if lost and tie >= _LEAST_TIE and (subject.name or max(map(_weight, lost)) > _FOR_A_WORD):
            loss = sum(_weight(token) * shares[token] for token in _without_parts(lost))
            found.append((_FOR_LOST_WORDS * min(loss / _FULL_LOSS, 1) * math.sqrt(min(tie / _FULL_TIE, 1)), at, lost))
    found.sort(key=lambda each: (-each[0], each[1]))
    if found:
        return Change(found[0][0], found[0][2], [at for _, at, _ in found])
    is_rewritten = subject.name and subject.certainty == _IN_SENTENCE and len(removed) > _REWRITTEN * len(before)
    telling = sorted(removed, key=lambda at: -len(own & tokens_of(then.bare[at])))
    return Change(_FOR_A_REWRITE, frozenset(), telling) if is_rewritten and len(before) > 1 else None


def _share_lost(token: str, shared: frozenset[str], now: CodeVersion, region: range) -> float:
    """A number is common, so it counts as kept only in its definition or beside its words."""
    holders = now.holders.get(token, ())
    if not token[0].isdigit():
        is_moved = "`" in token and not any(at in region for at in holders)
        return 1 if not holders else _FOR_A_MOVE if is_moved else 0
    words = {word for word in shared if not word[0].isdigit()}
    is_whole_file = len(region) == len(now.lines)
    return not any(words & tokens_of(now.bare[at]) or (at in region and not is_whole_file) for at in holders)


def _weight(token: str) -> float:
    return _FOR_A_NUMBER if token[0].isdigit() and token not in "01" else _FOR_A_NAME if "`" in token else _FOR_A_WORD


def _with_parts(tokens: frozenset[str]) -> frozenset[str]:
    return tokens.union(*(tokens_of(token) for token in tokens if "`" in token))


def _without_parts(tokens: frozenset[str]) -> frozenset[str]:
    names = frozenset(token for token in tokens if "`" in token)
    return names | (tokens - _with_parts(names))


def _as_written(lost: frozenset[str], words: str) -> list[str]:
    pieces = dict.fromkeys(_PIECE.findall(_NOT_STATED.sub(" ", words)))
    return [f"“{piece}”" for piece in pieces if tokens_of(piece) & _without_parts(lost)]
