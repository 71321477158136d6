import re
from collections.abc import Iterator

from memls.changes.content import add_notice
from memls.changes.draft import Draft
from memls.changes.retiring import retire
from memls.compare.conflict import Strength, conflict
from memls.compare.fingerprints import Claim, claims, shared_claims
from memls.compare.records import is_record
from memls.compare.similarity import terms
from memls.compare.statements import Sentence, Statement, statement_in
from memls.model.entry import Entry
from memls.model.finding import Finding, Related
from memls.rules.rule import Context, Fix, Rule
from memls.safety.secrets import mask_secrets
from memls.store.links.resolve import resolved_links
from memls.text import paths
from memls.text.links import markdown_link
from memls.text.patterns import regex
from memls.text.prose import plain, shorten

_NOTED = "**Conflict:**"
_MOST_HOLDERS = 3
_DAY = regex(r"\d{4}-\d\d(?:-\d\d)?")
_SERIAL_NUMBER = regex(r"(?<![^\W_])\d{3,}(?![^\W_])")


class Contradiction(Rule):
    """Two live entries give one subject another number, version or negation.

    An agent acts on whichever it reads. memls compares titles, descriptions and the first ten statements.
    Two statements with different dates, and records of events, are no contradiction. Both entries are reported.

        "Postgres 14 is the primary store" in one note, and "Postgres 16 is the primary store" in another.

    Fixes, none of them safe: note the conflict in both; supersede this entry with the other.
    """

    name = "contradiction"
    level = "info"
    roles = ("entry",)
    conventional = True
    is_store_wide = True
    needs = ("peers",)

    def check(self, context: Context) -> Iterator[Finding]:
        store = context.store
        for other in context.similar_entries:
            own, theirs = next(_contradictions(context, other), (None, None))
            if own and theirs and not (_NOTED in context.entry.text and _are_linked(context, other)):
                words = shorten(plain(store.entry(other).text[theirs.start : theirs.end]), 120)
                message = f"`{store.display(other)}` says otherwise: “{mask_secrets(words)}”"
                help = "Supersede the one that is out of date, or date both"
                yield self.finding(context, own[:2], message, help, Related(other, "The other entry"))

    def other_fixes(self, context: Context, finding: Finding) -> Iterator[Fix]:
        path, other = finding.path, finding.related[0].path

        def note(draft: Draft) -> None:
            for here, there in ((path, other), (other, path)):
                link = markdown_link(draft.entry(there).title, there, paths.parent(here))
                add_notice(draft, here, f"> {_NOTED} {link} says otherwise.")

        title = f"Supersede with `{context.store.display(other)}`"
        yield Fix(title, lambda draft: retire(draft, path, other, "contradicted by it"), needs_choice=True)
        yield Fix("Note the conflict in both entries", note)


def _are_linked(context: Context, other: str) -> bool:
    """Whether either of the two entries links the other."""
    store, path = context.store, context.entry.path
    return any(found.path == other for _, found in context.links) or any(
        found.path == path for _, found in resolved_links(store, store.entry(other))
    )


def _contradictions(context: Context, other: str) -> Iterator[tuple[Sentence, Sentence]]:
    """Each sentence of this entry that the entry `other` contradicts, paired with the contradicting one."""
    if not (shared := _claims_shared_with(context, other)):
        return
    entry, rival = context.entry, context.store.entry(other)
    if any(is_record(note) or _is_in_series(note) for note in (entry, rival)):
        return
    keys = {claim.key for claim in shared}
    mine = {claim: statement_in(entry.text, claim.sentence) for claim in shared}
    theirs = {claim: statement_in(rival.text, claim.sentence) for claim in claims(rival) if claim.key in keys}
    for claim, said in mine.items():
        rivals = [rival_claim for rival_claim, stated in theirs.items() if stated.subject == said.subject]
        # Where either entry gives the subject several values, it is a list and not a statement.
        is_opposed = rivals and all(_contradicts(said, theirs[rival_claim]) for rival_claim in rivals)
        if (
            is_opposed
            and not _names_its_note(entry, said)
            and not any(_contradicts(said, own) for own in mine.values())
        ):
            if _same_topic(entry, rival, said, are_headlines=claim.is_headline and rivals[0].is_headline):
                yield claim.sentence, rivals[0].sentence


def _contradicts(one: Statement, other: Statement) -> bool:
    return conflict(one, other).strength == Strength.CERTAIN


def _claims_shared_with(context: Context, other: str) -> list[Claim]:
    """This entry's claims about a subject on which the entry `other` makes a claim too."""
    entry, peers = context.entry, context.peers
    own = peers.fingerprints.get(entry.path)
    if own is None or not (shared := shared_claims(own, peers.fingerprints[other])):
        return []
    # A sentence that many entries have, each with its own figure, comes from a template.
    shared = {key for key in shared if len(peers.entries_with(key)) <= _MOST_HOLDERS}
    return [claim for claim in context.claims if claim.key in shared]


def _is_in_series(entry: Entry) -> bool:
    """Whether the entry is one of a numbered series, such as `scene-012.md` or `pr-722-fix-login.md`."""
    return bool(_SERIAL_NUMBER.search(_DAY.sub("", entry.stem)))


def _names_its_note(entry: Entry, said: Statement) -> bool:
    """Whether its figures only identify the note, like the 12 of "Scene 12" in `scene-012.md`."""
    in_name = {number.lstrip("0") for number in re.findall(r"\d+", entry.stem)}
    return bool(said.figures) and all(figure.lstrip("0") in in_name for figure in said.figures)


def _same_topic(entry: Entry, rival: Entry, said: Statement, are_headlines: bool) -> bool:
    """A short claim takes its topic from its note, so "The port is 80" in notes on two services is no conflict."""
    if are_headlines and len(said.subject) >= 3:
        return True
    mine, theirs = (set(terms(f"{note.title} {note.value('description')}")) for note in (entry, rival))
    return bool(mine & theirs or (mine & said.subject and theirs & said.subject))
