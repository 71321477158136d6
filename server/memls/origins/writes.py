"""The origins that one write of an agent brings into a file."""

import time
from typing import NamedTuple

from memls.origins.heard import Piece
from memls.origins.ledger import Found, Ledger, Origin, project_of_file
from memls.origins.passages import Passage, new_passages
from memls.origins.tracing import trace
from memls.origins.words import pair_digests, words_of
from memls.safety.secrets import mask_secrets
from memls.system.folders import resolved


class Writer(NamedTuple):
    agent: str
    session: str
    folder: str
    heard: list[Piece]
    may_be_another: bool = False
    """Somebody else may have changed the file, so only words that the agent is seen to have written are traced."""

    @property
    def has_heard_outside_text(self) -> bool:
        return any(piece.source for piece in self.heard)


class Brought(NamedTuple):
    found: Found
    """Its one origin is not in the record yet."""
    is_news: bool
    """Whether the passage is new to memory, and was not only moved or edited."""
    is_edited: bool
    """Whether this file had it before, in nearly the same words."""


def brought_by(writer: Writer, path: str, before: str, after: str, ledger: Ledger) -> list[Brought]:
    if not (ledger.origins or writer.has_heard_outside_text):
        return []
    new = new_passages(before, after)
    traced = dict(trace(new, writer.heard, before, writer.may_be_another))
    path, now, brought = resolved(path), time.time(), []
    may_be_known = ledger.may_know("\n".join(passage.text for passage in new))
    recorded = dict(ledger.found_in(path, after)) if may_be_known else {}
    for passage in new:
        known = recorded.get(passage, [])
        if not (known or passage in traced):
            continue
        pairs = _pairs(passage)
        if not pairs or any(origin.path == path and origin.pairs == pairs for origin in known):
            continue
        is_news = passage in traced and not any(pairs <= origin.pairs or not origin.review for origin in known)
        project = project_of_file(resolved(writer.folder))
        if is_news:
            source = mask_secrets(traced[passage])
            origin = Origin(None, path, project, source, writer.agent, writer.session, now, "", pairs)
        else:
            origin = known[0]._replace(id=None, path=path, project=project, pairs=pairs)
        is_edited = passage not in traced and any(origin.path == path for origin in known)
        brought.append(Brought(Found(passage, [origin]), is_news, is_edited))
    return brought


def _pairs(passage: Passage) -> frozenset[int]:
    """The digest of a short secret could be guessed."""
    return pair_digests(words_of(mask_secrets(passage.text)))
