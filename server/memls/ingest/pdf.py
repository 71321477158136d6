"""The text of a PDF, through the optional `pdf` extra."""

import io
import logging

from memls.model.errors import Refusal
from memls.model.source import Source

MAX_PAGES = 2000


def read_pdf(data: bytes, uri: str) -> Source:
    try:
        from pypdf import PdfReader
    except ImportError:
        raise Refusal("io", f"{uri} is a PDF. Install memls with its `pdf` extra to read it.") from None
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        reader = PdfReader(io.BytesIO(data))
        pages = [page.extract_text().strip() for page in reader.pages] if len(reader.pages) <= MAX_PAGES else None
        title, author = (reader.metadata.title, reader.metadata.author) if reader.metadata else (None, None)
    except Exception as error:  # pypdf raises many kinds on a damaged file.
        raise Refusal("unreadable", f"{uri} is not a readable PDF ({error}). Export its text, then retry.") from None
    if pages is None:
        raise Refusal("unreadable", f"{uri} has more than {MAX_PAGES:,} pages. Split it, then retry.")
    if not any(pages):
        raise Refusal("unreadable", f"{uri} has no text; it may be a scan. Run OCR on it, then retry.")
    text = "\n\n".join(filter(None, pages)).replace("\0", "").encode(errors="replace").decode()
    return Source(text + "\n", uri, str(title) if title else None, str(author) if author else None)
