"""Finding the claims on which two entries contradict each other."""

import re
from collections.abc import Iterator

from memls.compare.claims import Claim, claims
from memls.compare.fingerprints import claim_key, shared_claims
from memls.compare.similarity import term_hashes
from memls.model.entry import Entry
from memls.rules.rule import Context
from memls.text.patterns import regex

_RECORDS_OF_A_MOMENT = ("event", "episodic")
_MOST_HOLDERS = 3
_DAY = regex(r"\d{4}-\d\d(?:-\d\d)?")
_SERIAL_NUMBER = regex(r"(?<![^\W_])\d{3,}(?![^\W_])")


def conflicts(context: Context, other: str) -> Iterator[tuple[Claim, Claim]]:
    """Each claim of this entry that the entry `other` contradicts, paired with the contradicting claim."""
    if not (mine := _claims_shared_with(context, other)):
        return
    entry, rival = context.entry, context.store.entry(other)
    if _records_a_moment(entry) or _records_a_moment(rival):
        return
    theirs = claims(rival)
    for claim in mine:
        same_subject = [each for each in theirs if each.subject == claim.subject]
        opposed = list(filter(claim.contradicts, same_subject))
        # Where either entry gives the subject several values, it is a list and not a statement.
        is_list = len(opposed) < len(same_subject) or any(map(claim.contradicts, mine))
        if opposed and not is_list and _same_topic(entry, claim, rival, opposed[0]):
            yield claim, opposed[0]


def _claims_shared_with(context: Context, other: str) -> list[Claim]:
    """This entry's claims about a subject on which the entry `other` makes a claim too."""
    entry, peers = context.entry, context.peers
    own = peers.fingerprints.get(entry.path)
    if own is None or not (shared := shared_claims(own, peers.fingerprints[other])):
        return []
    # A sentence that many entries have, each with its own figure, comes from a template.
    shared = {key for key in shared if len(peers.entries_with(key)) <= _MOST_HOLDERS}
    return [claim for claim in context.claims if claim_key(claim) in shared and not _names_its_note(entry, claim)]


def _records_a_moment(entry: Entry) -> bool:
    """Whether the entry is an event, or one of a numbered series such as `scene-012.md` or `pr-722-fix-login.md`."""
    return entry.facts.type in _RECORDS_OF_A_MOMENT or bool(_SERIAL_NUMBER.search(_DAY.sub("", entry.stem)))


def _names_its_note(entry: Entry, claim: Claim) -> bool:
    """Whether the claim's numbers only identify the note, like the 12 of "Scene 12" in `scene-012.md`."""
    in_name = {number.lstrip("0") for number in re.findall(r"\d+", entry.stem)}
    return bool(claim.numbers) and all(number.lstrip("0") in in_name for number in claim.numbers)


def _same_topic(entry: Entry, claim: Claim, rival: Entry, other: Claim) -> bool:
    """Whether two claims are about the same thing.

    A short one takes its topic from its note's title, so "The port is 80" in notes on two services is no conflict.
    """
    topics = [term_hashes(f"{each.title} {each.value('description')}") for each in (entry, rival)]
    if claim.is_headline and other.is_headline and len(claim.subject) >= 3:
        return True
    return all(topic & claim.subject for topic in topics) or bool(topics[0] & topics[1])
