"""Whatever the text, parsing gives an answer, and every range slices to the text that it names."""

from hypothesis import given, settings
from hypothesis import strategies as st

from memls.layouts import LAYOUTS
from memls.store.entries import read_entry
from memls.store.index.rows import rows_of
from memls.syntax.document import Dialect
from memls.syntax.markdown import parse
from memls.text.edits import apply_edits, edits_between, invert
from memls.text.lines import LineIndex

PIECES = [
    *("\n", "\n\n", "\r\n", "\r", " ", "  ", "    ", "\t", "\f", "\u2028", "\ufeff", "\0", "é", "🙂", "日本"),
    *(
        "word",
        "Two words.",
        "a.md",
        "#",
        "# ",
        "## Top",
        "- ",
        "* ",
        "+ ",
        "1. ",
        "> ",
        "---",
        "===",
        "```",
        "`",
        "**b**",
    ),
    *("[", "]", "(", ")", "[[", "]]", "|", "\\", "\\|", "!", "<", ">", "<!--", "-->", "<div>", "→ ", "`entries/a.md`"),
    *(
        "[a](b.md#c)",
        "[[n#h|l]]",
        "[^f]",
        "[^f]: ",
        "[r]: x.md",
        "[t][r]",
        "| a | b |",
        "|---|---|",
        "key: ",
        "> Trust: ",
    ),
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)
LINES = st.sampled_from(
    [
        *(
            "",
            "",
            "",
            "word",
            "Text [a](b.md)",
            "**b** [[n]]",
            "`c` d",
            "[a](b.md) e",
            "[r]: x.md",
            "[r]",
            "[[n]]: x",
            "\fx",
        ),
        *(
            "- word",
            "- [a](b.md) | c",
            "* `c`",
            "+ **b**",
            "- [r]: x.md",
            "- ",
            "-",
            "- - a",
            "  more",
            "    code",
            "1. a",
        ),
        *(
            "| a | b |",
            "|---|---|",
            "| [[n|l]] | c |",
            "|",
            "a | b",
            "- | -",
            "# H",
            "## H | i",
            "#x",
            "===",
            "---",
            "> q",
        ),
        *("```", "<div>", "<!-- c", "-->", " ", "[a", "b](c.md)", "word  "),
    ]
)


@settings(max_examples=1500)
@given(st.lists(LINES, max_size=10), st.sampled_from(["\n", "\r\n"]), st.booleans())
def test_the_shortcuts_agree_with_the_library(lines, newline, is_terminated):
    text = newline.join(lines) + newline * is_terminated
    assert parse(text).structure == parse(text, shortcuts=False).structure


@settings(max_examples=1500)
@given(st.lists(LINES, max_size=10).map("\n".join) | TEXTS)
def test_the_title_is_the_same_without_parsing_the_whole_text(text):
    first = parse(text).headings[:1]
    assert parse(text).title == next((heading for heading in first if heading.level == 1), None)


INLINE = st.sampled_from(
    [
        *("[a](b.md)", "[](#c)", "[a b](c#d#e)", "[^a](b)", "[a]()", "[a](b#)", "[a](b c)", "[a](b&amp;c)", "[a](b>)"),
        *("[", "]", "(", ")", "](", "#", "!", "`", "``", "`c`", "<", "<b>", "\\", "$", "x", "é", "_", " ", "\n", "\0"),
    ]
)


@settings(max_examples=2000)
@given(st.lists(INLINE, max_size=7).map("".join))
def test_plain_links_agree_with_the_inline_parser(text):
    assert parse(text).structure == parse(text, shortcuts=False).structure


@settings(max_examples=1000)
@given(TEXTS, st.sampled_from([Dialect(), Dialect(label_first=True), Dialect(code_links=True)]))
def test_ranges_slice_to_what_they_name(text, dialect):
    document = parse(text, dialect)
    for link in document.links:
        assert 0 <= link.start <= link.target_start <= link.target_end <= link.destination_end <= link.end <= len(text)
        written = text[link.target_start : link.target_end]
        assert written == link.target or "\\" in written or not written.isprintable() or ">" in written
    for heading in document.headings:
        assert heading.start <= heading.text_start <= heading.text_end <= heading.end <= len(text)
    assert all(text[start] == "[" and text[end - 1] == "]" for start, end, *_ in document.undefined)
    assert [block.start for block in document.blocks] == sorted(block.start for block in document.blocks)


@settings(max_examples=500)
@given(
    st.sampled_from(["", "---\n", "# T\n\n> Raw: ", "---\nsuperseded_by: "]),
    TEXTS,
    st.sampled_from(list(LAYOUTS.values())),
)
def test_every_layout_reads_any_text(opening, rest, kind):
    text = opening + rest
    entry = read_entry(kind("/s", "/s", ("/s",), sources="/s/raw"), "/s/note.md", text)
    spans = [entry.span(), *map(entry.span, entry.fields), *((row.start, row.end) for row in rows_of(entry))]
    assert all(0 <= start <= end <= len(text) for start, end in spans)
    assert 0 <= entry.body_start <= entry.prose_start <= len(text)


@given(TEXTS, TEXTS)
def test_edits_between_two_texts_apply_and_invert(before, after):
    edits = edits_between(before, after)
    assert apply_edits(before, edits) == after
    assert apply_edits(after, invert(before, edits)) == before


@given(TEXTS, st.sampled_from(["utf-8", "utf-16", "utf-32"]))
def test_positions_and_offsets_agree(text, encoding):
    lines = LineIndex(text)
    for offset in range(lines.starts[0], len(text) + 1):
        if text[max(0, offset - 1) : offset + 1] != "\r\n" or offset == 0:
            assert lines.offset(*lines.position(offset, encoding), encoding) == offset


@given(st.lists(st.text("a\r\n\ufeff", max_size=8), min_size=4, max_size=4))
def test_the_lines_after_an_edit_are_those_of_the_new_text(parts):
    before, old, new, after = parts
    lines = LineIndex(before + old + after).edited(len(before), len(before + old), new)
    assert (lines.text, lines.starts) == (before + new + after, LineIndex(before + new + after).starts)
