"""The text of a PDF, through the optional `pdf` extra."""

import io
import logging
import math
from typing import Any

from memls.ingest.pdf_layout import Line, Piece, as_markdown, lines_of, without_margins
from memls.model.errors import Refusal
from memls.model.source import Source
from memls.text.prose import count_with_noun

MAX_PAGES = 2000


def read_pdf(data: bytes, uri: str) -> Source:
    try:
        from pypdf import PdfReader
    except ImportError:
        raise Refusal("io", f"{uri} is a PDF. Install memls with its `pdf` extra to read it.") from None
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        reader = PdfReader(io.BytesIO(data))
        pages = [_read_page(page) for page in reader.pages] if len(reader.pages) <= MAX_PAGES else None
        illustrated = sum(map(_has_figure, reader.pages)) if pages else 0
        title, author = (reader.metadata.title, reader.metadata.author) if reader.metadata else (None, None)
    except Exception as error:  # pypdf raises many kinds on a damaged file.
        raise Refusal("unreadable", f"{uri} is not a readable PDF ({error}). Export its text, then retry.") from None
    if pages is None:
        raise Refusal("unreadable", f"{uri} has more than {MAX_PAGES:,} pages. Split it, then retry.")
    if not any(pages):
        raise Refusal("unreadable", f"{uri} has no text; it may be a scan. Run OCR on it, then retry.")
    kept = without_margins(pages)
    losses = (
        (illustrated, "the images on {}", "page"),
        (pages.count([]), "{} without text", "page"),
        (sum(map(len, pages)) - sum(map(len, kept)), "{} of running heads and page numbers", "line"),
    )
    notes = tuple(
        f"Left out {what.format(count_with_noun(count, noun))} of {uri}." for count, what, noun in losses if count
    )
    text = as_markdown(kept).replace("\0", "").encode(errors="replace").decode()
    return Source(text + "\n", uri, str(title) if title else None, str(author) if author else None, notes=notes)


def _read_page(page: Any) -> list[Line]:
    pieces: list[Piece] = []

    def collect(text: str, outer: list[float], inner: list[float], font: Any, size: float) -> None:
        """`inner` places the text in a frame, and `outer` places that frame on the page."""
        x = inner[4] * outer[0] + inner[5] * outer[2] + outer[4]
        y = inner[4] * outer[1] + inner[5] * outer[3] + outer[5]
        scale = math.hypot(*inner[2:4]) * math.hypot(*outer[2:4])
        pieces.append(Piece(text, x, y, round(abs(size * scale), 1), str(font.get("/BaseFont", "")) if font else ""))

    text = page.extract_text(visitor_text=collect)
    # pypdf reports the text of an embedded drawing twice. The words matter more than their layout.
    if "".join(text.split()) != "".join("".join(piece.text for piece in pieces).split()):
        pieces = _only_those_in(text, pieces)
    return lines_of(pieces)


def _only_those_in(text: str, pieces: list[Piece]) -> list[Piece]:
    """The pieces that spell `text`, and whatever is left of it as a last piece."""
    kept, position = [], 0
    for piece in pieces:
        while position < len(text) and text[position].isspace():
            position += 1
        if text.startswith(bare := piece.text.strip(), position):
            kept.append(piece)
            position += len(bare)
    return [*kept, Piece(text[position:], 0, 0, 0, "")]


def _has_figure(page: Any) -> bool:
    return "/Resources" in page and "/XObject" in page["/Resources"] and bool(page["/Resources"]["/XObject"])
