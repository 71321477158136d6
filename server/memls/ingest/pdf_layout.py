"""Tells the headings, paragraphs, lists and code of a PDF from the size, the font and the place of its lines."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from memls.ingest.escaping import at_line_start, escaped, fenced
from memls.text.patterns import regex

_BOLD = regex(r"bold|black|demi|-medi|cmbx|sfbx", re.IGNORECASE)
_FIXED_WIDTH = regex(r"mono(?!type)|courier|consol|menlo|cm(?:sl|i)?tt|sftt|nimbusmon", re.IGNORECASE)
_BULLET = regex(r"[•◦▪‣●■\uf0b7\uf0a7]\s*|[-–*]\s+")
_NUMBER = regex(r"\d{1,3}[.)]\s")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_SENTENCE_ENDS = tuple('.:!?”"。')
_LONGEST_HEADING = 200
_LARGER = 1.12
"""How much larger than the running text a heading is, at least."""


class Piece(NamedTuple):
    text: str
    x: float
    y: float
    size: float
    font: str


class Line(NamedTuple):
    text: str
    x: float
    y: float
    size: float
    style: Literal["plain", "bold", "code"]


def lines_of(pieces: list[Piece]) -> list[Line]:
    rows: list[list[Piece]] = [[]]
    for piece in pieces:
        first, *later = re.split(r"\r\n?|\n", piece.text.translate(_LIGATURES))
        rows[-1].append(piece._replace(text=first))
        rows += ([piece._replace(text=text)] for text in later)
    return [_line(row) for row in rows if any(piece.text.strip() for piece in row)]


def _line(row: list[Piece]) -> Line:
    seen = [piece for piece in row if piece.text.strip()]
    text, size = "".join(piece.text for piece in row).rstrip(), max(seen, key=lambda piece: len(piece.text)).size
    if all(_FIXED_WIDTH.search(piece.font) for piece in seen):
        return Line(text, seen[0].x, seen[0].y, size, "code")
    is_bold = all(_BOLD.search(piece.font) for piece in seen)
    return Line(" ".join(text.split()), seen[0].x, seen[0].y, size, "bold" if is_bold else "plain")


def without_margins(pages: list[list[Line]]) -> list[list[Line]]:
    """Remove a page's top or bottom line if it stands apart, and other pages repeat it but for its page number."""

    def margins(number: int, page: list[Line]) -> Iterator[tuple[Line, tuple[object, ...]]]:
        if len(page) < 2:
            return
        ordered = sorted(page, key=lambda line: line.y)
        for line, neighbour in ((ordered[0], ordered[1]), (ordered[-1], ordered[-2])):
            if abs(line.y - neighbour.y) > 2 * line.size and line.size <= _LARGER * size:
                yield line, (round(line.y), line.text)
                for found in re.finditer(r"\b\d{1,4}\b", line.text):
                    yield line, (round(line.y), line.text[: found.start()], int(found[0]) - number)

    size = _usual_size(pages)
    found = [list(margins(number, page)) for number, page in enumerate(pages)]
    counts = Counter(key for of_page in found for key in {key for _, key in of_page})
    repeated = [{line for line, key in of_page if counts[key] >= 3} for of_page in found]
    return [[line for line in page if line not in furniture] for page, furniture in zip(pages, repeated, strict=True)]


def _usual_size(pages: list[list[Line]]) -> float:
    sizes: Counter[float] = Counter()
    for line in (line for page in pages for line in page):
        sizes[line.size] += len(line.text)
    return sizes.most_common(1)[0][0]


def as_markdown(pages: list[list[Line]]) -> str:
    lines, size = [line for page in pages for line in page], _usual_size(pages)
    blocks = _blocks(lines, size)
    words = set(re.findall(r"\w+", " ".join(line.text for line in lines).lower()))
    # A text set wholly in bold or on a typewriter says nothing by that.
    usual_style = Counter(line.style for line in lines).most_common(1)[0][0]
    has_prose = any(line.style != "code" for line in lines)
    texts = [_joined(block, words) for block in blocks]
    ranks = [_rank(block[0], text, size, usual_style) for block, text in zip(blocks, texts, strict=True)]
    order = sorted(set(filter(None, ranks)), reverse=True)
    # The largest heading is the title, if it is the only one of its size.
    top = 1 if order and ranks.count(order[0]) == 1 and order[0] in ranks[:3] else 2
    written = []
    for block, text, rank in zip(blocks, texts, ranks, strict=True):
        if rank:
            written.append(f"{'#' * min(top + order.index(rank), 6)} {escaped(text)}")
        else:
            written.append(_code(block) if block[0].style == "code" and has_prose else _paragraph(text))
    return "\n\n".join(written)


def _blocks(lines: list[Line], size: float) -> list[list[Line]]:
    gaps = Counter(round(above.y - below.y) for above, below in pairwise(lines) if above.size == below.size == size)
    spacing = next((gap / size for gap, _ in gaps.most_common() if 0 < gap <= 2.5 * size), 1.2)
    width = sorted(len(line.text) for line in lines)[len(lines) * 3 // 4]
    blocks = [[lines[0]]]
    for above, line in pairwise(lines):
        if _starts_block(above, line, spacing, width):
            blocks.append([])
        blocks[-1].append(line)
    return blocks


def _starts_block(above: Line, line: Line, spacing: float, width: int) -> bool:
    """`spacing` is the usual distance of lines, in font sizes, and `width` is the usual length of a full line."""
    gap, ends_sentence = above.y - line.y, above.text.endswith(_SENTENCE_ENDS)
    is_short = len(above.text) < 0.7 * width
    if above.style == line.style == "code":
        return gap > 3 * spacing * line.size
    if abs(above.size - line.size) > 0.08 * line.size or _BULLET.match(line.text):
        return True
    if above.style != line.style and (is_short or ends_sentence):
        return True
    if gap < -line.size:  # A new page or column.
        return ends_sentence or is_short
    is_indented = line.x > above.x + line.size / 2
    return gap > 1.15 * spacing * line.size or (
        ends_sentence and (is_short or is_indented or bool(_NUMBER.match(line.text)))
    )


def _joined(block: list[Line], words: set[str]) -> str:
    """The lines as one. A hyphen at the end of a line goes only if the text has the word without it elsewhere."""
    parts = []
    for line, below in pairwise(block):
        start, end = re.search(r"\b(\w+)-$", line.text), re.match(r"\w+", below.text)
        if start and end:
            parts.append(line.text[:-1] if (start[1] + end[0]).lower() in words else line.text)
        else:
            parts.append(line.text + " ")
    return " ".join("".join([*parts, block[-1].text]).split())


def _rank(first: Line, text: str, size: float, usual_style: str) -> int:
    """The font size of a heading, or 0 for another block."""
    is_bold = first.style == "bold" != usual_style and first.size >= size and not text.endswith((".", ",", ";"))
    is_heading = (first.size > _LARGER * size or is_bold) and len(text) <= _LONGEST_HEADING
    # Leader dots mark a line of the table of contents.
    is_wording = any(map(str.isalpha, text)) and ". . ." not in text and "...." not in text
    return round(first.size) if is_heading and is_wording and not _BULLET.match(text) else 0


def _paragraph(text: str) -> str:
    if bullet := _BULLET.match(text):
        return f"- {at_line_start(escaped(text[bullet.end() :]))}"
    number = found[0] if (found := _NUMBER.match(text)) else ""
    return number + at_line_start(escaped(text.removeprefix(number)))


def _code(block: list[Line]) -> str:
    left = min(line.x for line in block)
    # A typewriter's letter is a little more than half as wide as it is high.
    return fenced(
        "\n".join(" " * min(round((line.x - left) / (0.55 * line.size or 1)), 80) + line.text for line in block)
    )
