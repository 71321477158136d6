"""What a conversation's agent was shown and has written, as digests. Of its text, only outside addresses are kept.

A transcript is digested in stretches. Each is a file that is named after its first byte and is written at once, so
that hooks which run side by side need no lock.
"""

import html
import marshal
import os
import re
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from zlib import crc32

from memls.agents.transcripts import OUTSIDE, Event, Place, Transcript
from memls.origins.addresses import addresses_in
from memls.origins.commands import short_commands_in
from memls.origins.words import digest_of, one_spelling, run_digests
from memls.system.cache_files import read_checksummed, write_checksummed
from memls.text import paths
from memls.text.patterns import regex

_FORMAT = 2
_WORTH_KEEPING = 64 * 1024
"""In bytes of a transcript. Less is read again sooner than all of it is digested."""
_LONGEST_STRETCH = 4 * 1024 * 1024
_MOST_TRANSCRIPTS = 500
_COST_OF_A_SEARCH = 16
"""Looking for one digest among sorted ones takes as long as passing over this many."""
_TAG = regex(r"</?[a-zA-Z][a-zA-Z\d]*+(?:\s[^<>]{0,2000}+)?/?>")
_CODE_TAG = regex(r"</?(?:code|kbd|tt)\b[^<>]{0,200}+>")
_ESCAPE = regex(r"\\(?:u([\da-fA-F]{4})|[nrt]|(?=/))")


class Piece:
    """One prompt, result or write."""

    def __init__(self, kind: str, source: str, time: str, files: list[int], content: str | bytes) -> None:
        self.kind, self.source, self.time = kind, source, time
        self.files = files
        """The digests of the paths in which outside text was saved, or of those that local text lies within."""
        self._content = content

    @classmethod
    def of(cls, event: Event) -> "Piece":
        named = {os.path.normcase(path).replace(os.sep, "/") for path in event.files}
        within = named if event.kind in OUTSIDE else {above for path in named for above in paths.ancestors(path)}
        return cls(event.kind, event.source, event.time, [digest_of([path]) for path in within], event.text)

    @property
    def packed(self) -> bytes:
        """Most text is never compared with a line, so it is digested only on demand."""
        if isinstance(self._content, str):
            self._content = array("I", sorted(digests_of(self._content))).tobytes()
        return self._content

    def among(self, wanted: set[int]) -> set[int]:
        own = memoryview(self.packed).cast("I")
        if len(wanted) * _COST_OF_A_SEARCH >= len(own):
            return wanted.intersection(own)
        last = len(own) - 1
        return {digest for digest in wanted if own[bisect_left(own, digest, 0, last)] == digest}


def digests_of(text: str) -> set[int]:
    """JSON and HTML count as a reader would see them. What hides in a tag counts too, since a model sees that."""
    if "\\" in text:
        text = _ESCAPE.sub(_unescaped, text)
    text, tags = one_spelling(text.encode(errors="replace").decode()), ""
    if "</" in text:
        tags = html.unescape("\n".join(tag for tag in _TAG.findall(text) if " " in tag))
        text = one_spelling(html.unescape(_TAG.sub(" ", _CODE_TAG.sub("`", text))))
    text = f"{text}\n{tags}"
    addresses = (digest_of([address]) for address in addresses_in(text))
    return run_digests(text).union(addresses, map(digest_of, short_commands_in(text)))


def _unescaped(found: re.Match[str]) -> str:
    return chr(int(found[1], 16)) if found[1] else "\n" if found[0][1:] else ""


def heard_in(reader: type[Transcript], path: str, cache: str, keeps: bool = False) -> list[Piece]:
    """All of the conversation, with its subagents, in the order of time. `keeps` brings the cache up to date."""
    pieces: list[Piece] = []
    known = [path]
    for file in known:
        transcript, own = _read(reader, file, f"{cache}/{_FORMAT}_{digest_of([file]):x}", keeps)
        pieces += own
        known += [other for other in transcript.relatives() if other not in known][: _MOST_TRANSCRIPTS - len(known)]
    pieces.sort(key=lambda piece: piece.time)
    return list(_with_saved_files(pieces))


def _with_saved_files(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """What is read from a downloaded file is the download's text."""
    saved: dict[int, str] = {}
    for piece in pieces:
        if piece.kind in OUTSIDE:
            saved |= dict.fromkeys(piece.files, piece.source)
        elif saved and (source := next(filter(None, map(saved.get, piece.files)), "")):
            piece.kind, piece.source = "download", source
        yield piece


def _read(reader: type[Transcript], path: str, folder: str, keeps: bool) -> tuple[Transcript, list[Piece]]:
    place, pieces = _kept(path, folder)
    transcript, start, first = reader(path, place), place.offset, len(pieces)
    has_ended = False
    while not has_ended:
        for event in transcript.events(_LONGEST_STRETCH):
            pieces.append(piece := Piece.of(event))
            piece.time = piece.time or (pieces[-2].time if pieces[1:] else "")
        size = transcript.offset - start
        has_ended = size < _LONGEST_STRETCH
        if keeps and size >= _WORTH_KEEPING:
            rows = [(piece.kind, piece.source, piece.time, piece.files, piece.packed) for piece in pieces[first:]]
            stretch = (tuple(transcript.place), _seam(path, transcript.offset), rows)
            write_checksummed(f"{folder}/{start}", marshal.dumps(stretch))
        start, first = transcript.offset, len(pieces)
    return transcript, pieces


def _kept(path: str, folder: str) -> tuple[Place, list[Piece]]:
    place, pieces = Place(), list[Piece]()
    while data := read_checksummed(f"{folder}/{place.offset}"):
        end, seam, rows = marshal.loads(data)
        if seam != _seam(path, end[0]):
            break
        place = Place(*end)
        pieces += (Piece(*row) for row in rows)
    return place, pieces


def _seam(path: str, offset: int) -> int | None:
    """The digest of the bytes before `offset`, which shows whether the agent has rewritten the file."""
    try:
        with open(path, "rb") as file:
            file.seek(max(0, offset - 4096))
            return crc32(file.read(min(offset, 4096)))
    except OSError:
        return None
