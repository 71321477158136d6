"""Any text given to `remember` or `supersede` comes back whole, stands unaltered in its row, and is found."""

import os
import re
import shutil

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from support.stores import LINKED, LOOSE_WIKI, STORES

EXAMPLES = int(os.environ.get("MEMLS_EXAMPLES", "10"))
LAYOUTS = {name: STORES[name] for name in ("agent", "concept", "scope", "okf", "base", "plain")} | {"wiki": LOOSE_WIKI}
OLD_ENTRIES = {name: entries[0] for name, entries in LINKED.items()} | {"wiki": "wiki/concepts/backoff.md"}

RARE = "quokka"
SUBJECTS = ["index", "log", "README", "template", "MEMORY", "CLAUDE", "AGENTS", "raw", "2026-03-05", "C++", "History"]
MARKS = [
    *("*.env", "2**n", "tests/*_slow.py", "__init__", "**bold**", "_lean_", "a<b>", "<br>", "<!--", "-->", "<?x"),
    *("a | b", r"a\|b", r"\d+\.", "C:\\tmp\\", "`ls *. X`", "`", "``", "[a](b.md)", "[[c]]", "![d](e.png)", "[^1]"),
    *("[f]: g", "[h i][j]", "x[0][1]", "]", "&amp;", "#", "~~no~~", "→", "·", "key: value", "'", '"', "%%", "@a/b.js"),
    *(
        "café",
        "cafe\u0301",
        "الكِتَابُ",
        "किताब",
        "東京。",
        "ＡＢＣ",
        "🙂",
        "\u00a0",
        "\t",
        "https://example.org/a_b",
        "..",
        "9.",
    ),
]
OPENINGS = ["", "", "", "- ", "1. ", "  - ", "# ", "## ", "> ", "    ", "* ", "| ", "<div> ", "Why: ", "- [ ] "]
LINES = [
    *("", "", "---", "===", "```", "```sh", "~~~", "````", "name: other", "status: archived", "## History"),
    *(
        "## Manual Notes",
        "Related",
        "> Status: archived",
        "> merged into [a](a.md)",
        "|---|---|",
        "<script>",
        "    x = 1",
    ),
]

words = st.lists(st.sampled_from([*MARKS, *SUBJECTS, "is", "Kilns", "cool."]), min_size=1, max_size=4).map(" ".join)
lines = st.sampled_from(LINES) | st.builds(str.__add__, st.sampled_from(OPENINGS), words)


@st.composite
def texts(draw):
    """A text, and its opening sentence if it opens with one."""
    sentence = f"{draw(st.sampled_from(SUBJECTS))} is {draw(words)} {RARE}"
    before, after = draw(st.just([]) | st.lists(lines, max_size=2)), draw(st.lists(lines, max_size=5))
    opening = draw(st.sampled_from(OPENINGS))
    is_opening = not (before or opening or re.search(r"[.。]\s|。", sentence))
    ending = ["", *after] if is_opening and after else after
    text = draw(st.sampled_from(["\n", "\r\n"])).join([*before, opening + sentence, *ending])
    return text, sentence if is_opening else ""


def as_pattern(text):
    """It matches `text` with at most a backslash before a mark that could open a link, a tag or a block."""
    return "".join(rf"\\?{re.escape(each)}" if each in "[(<`#>|-+*=~.)" else re.escape(each) for each in text)


def links_and_tags(markdown):
    tokens = MarkdownIt("commonmark").enable("table").parse(markdown)
    kinds = [each.type for token in tokens for each in (token, *(token.children or ()))]
    return [kind for kind in kinds if kind in ("link_open", "image", "html_inline", "html_block")]


@pytest.mark.parametrize("command", ["remember", "supersede"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_text_is_kept_listed_and_found(project, layout, command):
    opening = {"remember": ["remember"], "supersede": ["supersede", OLD_ENTRIES[layout]]}[command]
    opening += ["--node", "tool/tar"] if (layout, command) == ("base", "remember") else []

    @settings(max_examples=EXAMPLES)
    @given(texts())
    @example((f"> Status: archived\nand a {RARE}", ""))
    def holds(drawn):
        text, sentence = drawn
        for folder in {name.partition("/")[0] for name in LAYOUTS[layout] if "/" in name}:
            shutil.rmtree(project.root / folder, ignore_errors=True)
        project.write(LAYOUTS[layout])
        given_text = ["--", text] if command == "remember" else [f"--text={text}"]
        done = project.run([*opening, "--yes", "--today", "2026-12-25", "--format", "json", *given_text])
        assert done.status == 0, done.out + done.err
        path = os.path.relpath(done.json["result"]["path" if command == "remember" else "successor"], project.root)

        body = re.sub(r"\A---\n.*?\n---\n", "", project.read(path), count=1, flags=re.DOTALL)
        typed = text.replace("\r\n", "\n").strip()
        is_reshaped = layout == "concept" and "\n" not in typed
        parts = re.split(r"(?<=[.。])\s+|(?<=。)", typed) if is_reshaped else [typed.removesuffix(".")]
        assert re.search(".*".join(map(as_pattern, parts)), body, re.DOTALL), body
        assert links_and_tags(body) == []

        name = os.path.basename(path).removesuffix(".md")
        indexes = [each for each in LAYOUTS[layout] if each.lower().endswith(("index.md", "memory.md"))]
        rows = [
            row
            for each in indexes
            for row in project.read(each).split("\n")
            if f"{name}.md" in row or f"[[{name}" in row
        ]
        assert len(rows) == min(len(indexes), 1)
        for row in rows:
            assert re.search(as_pattern(" ".join(sentence.split())), row), row
            assert links_and_tags(row) in ([], ["link_open"])

        assert project.run(["recall", RARE, "--format", "json"]).json[0]["path"] == path
        assert [fault for fault in project.faults() if not fault.startswith("link-to-retired")] == []

    holds()
