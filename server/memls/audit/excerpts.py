"""An item's evidence in rows: two quotes side by side, or each claim beside its code, with the words marked."""

import re
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby

from memls.audit.code_files import CodeFiles
from memls.audit.notes import Quote, Suspicion
from memls.model.answers import CodeChange
from memls.model.excerpts import Excerpt, ExcerptLine, Mark, Run
from memls.safety.hidden import find_hidden
from memls.safety.screen import ordering_markers, visible_text
from memls.safety.secrets import mask_secrets
from memls.text.edits import Span
from memls.text.lines import line_end
from memls.text.patterns import regex
from memls.text.prose import with_visible_controls

_CONTEXT = 80
"""The most characters on each side of a quote."""
_LONGEST_QUOTE = 700
_ALIKE = 0.5
_CUT: Run = {"text": "…", "mark": ""}
_WORD = regex(r"\w+(?:[.,]\d+)*")
_LOST = regex(r"“([^”]+)”")

Namer = Callable[[str], str]


def excerpts_of(item: Suspicion, name: Namer, may_show: Callable[[str], bool]) -> list[list[Excerpt]]:
    quotes = item.quotes
    if item.code:
        lost = _LOST.findall(item.reason)
        claim = _of_note(quotes[0], _places(lost, quotes[0].note.text, _span(quotes[0])), name)
        return [[claim, _of_code(item.code(), lost, "", name)]]
    if len(quotes) == 2 and not (item.kind == "outside-text" or quotes[0].now):
        return [[_of_note(quote, keys, name) for quote, keys in zip(quotes, _differences(*quotes), strict=True)]]
    return [_claim_and_code(quote, name, may_show) for quote in quotes]


def _claim_and_code(quote: Quote, name: Namer, may_show: Callable[[str], bool]) -> list[Excerpt]:
    if quote.drift is None:
        return [_of_note(quote, [], name)]
    cited, loss, _ = quote.drift
    value = Span(cited.value_start, cited.value_start + len(cited.value))
    claim = _of_note(quote, [value if cited.value_start else Span(cited.start, cited.end)], name)
    remark = "" if ordering_markers(quote.now) else visible_text(quote.now)
    history = quote.note.store.history
    if history and (change := CodeFiles(history, may_show).lines_behind(cited, loss)):
        return [claim, _of_code(change, [cited.value or cited.name, loss.new], remark, name)]
    return [{**claim, "remark": remark}]


def _span(quote: Quote) -> Span:
    start, end = quote.span or (quote.start, line_end(quote.note.text, quote.start))
    # A long quote is cut around the place that the item is about.
    start = max(start, quote.start - _LONGEST_QUOTE // 2)
    written = quote.note.text[start : min(end, start + _LONGEST_QUOTE)]
    return Span(start + len(written) - len(written.lstrip()), start + len(written.rstrip()))


def _differences(one: Quote, other: Quote) -> tuple[list[Span], list[Span]]:
    """The words in which two quotes differ. There are none if they have little in common."""
    mine, theirs = (list(_WORD.finditer(quote.note.text, *_span(quote))) for quote in (one, other))
    matcher = SequenceMatcher(None, [word[0].lower() for word in mine], [word[0].lower() for word in theirs])
    changes = [change for change in matcher.get_opcodes() if change[0] != "equal"] if matcher.ratio() >= _ALIKE else []
    return (
        [Span(mine[first].start(), mine[end - 1].end()) for _, first, end, _, _ in changes if end > first],
        [Span(theirs[first].start(), theirs[end - 1].end()) for _, _, _, first, end in changes if end > first],
    )


def _places(words: Sequence[str], text: str, within: Span) -> list[Span]:
    patterns = (re.compile(rf"(?<!\w){re.escape(word)}(?!\w)") for word in words if word)
    return [Span(*found.span()) for pattern in patterns for found in pattern.finditer(text, *within)]


def _of_note(quote: Quote, keys: list[Span], name: Namer) -> Excerpt:
    """The note's text has no secrets or orders."""
    text, index, span = quote.note.text, quote.note.entry.document.lines, _span(quote)
    # The next item of a list is another matter.
    block = quote.note.entry.document.block_at(quote.start) or span
    around = Span(min(block.start, span.start), max(block.end - 1, *span))
    first = max(index.line(span.start) - 1, index.line(around.start))
    last = min(index.line(max(span)) + 1, index.line(around.end))
    lines: list[ExcerptLine] = []
    for number in range(first, last + 1):
        whole = Span(index.starts[number], line_end(text, index.starts[number]))
        start, end = max(whole.start, span.start - _CONTEXT), min(whole.end, span.end + _CONTEXT)
        if text[start:end].strip(" \t-"):
            before, after = [_CUT] if start > whole.start else [], [_CUT] if end < whole.end else []
            runs = [*before, *_runs(text, Span(start, end), span, keys), *after]
            lines.append({"label": str(number + 1), "runs": runs})
    remark = "" if lines and span.start < span.end else "The text is not shown here. Open the file to read it."
    path = quote.note.path
    return {"path": path, "name": name(path), "line": index.line(quote.start) + 1, "lines": lines, "remark": remark}


def _of_code(change: CodeChange, keys: Sequence[str], remark: str, name: Namer) -> Excerpt:
    def marked(label: str, line: str) -> ExcerptLine:
        whole = Span(0, len(line))
        return {"label": label, "runs": list(_runs(line, whole, Span(0, 0), _places(keys, line, whole)))}

    lines = [*(marked("was", line) for line in change["before"]), *(marked("now", line) for line in change["after"])]
    path = change["path"]
    return {"path": path, "name": name(path), "line": change["line"], "lines": lines, "remark": remark}


def _runs(text: str, shown: Span, quoted: Span, keys: list[Span]) -> Iterator[Run]:
    def mark_at(offset: int) -> Mark:
        if any(start <= offset < end for start, end in keys):
            return "key"
        return "quote" if quoted.start <= offset < quoted.end else ""

    found = find_hidden(text[shown.start : shown.end])
    hidden = {shown.start + offset for start, end, _ in found for offset in range(start, end)}
    offsets = [offset for offset in range(*shown) if offset not in hidden]
    # A hidden character may have kept a secret from being seen as one.
    visible = mask_secrets("".join(text[offset] for offset in offsets))
    for mark, run in groupby(zip(offsets, visible, strict=True), lambda each: mark_at(each[0])):
        yield {"text": with_visible_controls("".join(character for _, character in run)), "mark": mark}
