import pytest
from hypothesis import given
from hypothesis import strategies as st

from memls.syntax.document import Dialect
from memls.syntax.markdown import parse


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "written"),
    [
        ('[a](b.md "Title") ![c](<d e.png>) [f](g(1).md#h)', ["b.md", "d e.png", "g(1).md#h"]),
        ("> - one\n>   two [a\n>   b](c.md)", ["c.md"]),
        ("[![alt](i.png)](p.md)", ["p.md", "i.png"]),
        ("| a | b |\n|-|-|\n| [[x\\|y]] | [[z|w]] [q](r.md) |", ["x", "z", "r.md"]),
        ("[T]([[slug]]) [[other]](a remark) ![[i.png]] [[a#^b]]", ["slug", "other", "i.png", "a#^b"]),
        ("[a][b]\n\n[b]:\n  <c d.md>", ["c d.md"]),
        ("## See [a](b.md)\n\n[c](d.md)\n===", ["b.md", "d.md"]),
        ("".join(f"{'  ' * n}- x\n" for n in range(15)) + "\n[a](b.md)", ["b.md"]),
        ("`[a](b.md)` ``[[c]] ` d`` \\[e](f.md) <!-- [[g]] -->", []),
        ("<!--\n\n[a](b.md)\n\n-->\n\n    [[c]]\n\n- x\n  ```\n  [[d]]\n  ```", []),
        ("$$\nM = [[a, b]] + f[x](y)\n$$", []),
    ],
)
def test_destinations_are_located(text, written, newline):
    text = "\ufeff" + text.replace("\n", newline)
    assert [text[k.target_start : k.destination_end] for k in parse(text).links if not k.tentative] == written


def test_dendron_puts_the_label_first():
    (link,) = parse("[[The label|a.b#c]]", Dialect(label_first=True)).links
    assert (link.label, link.target, link.fragment) == ("The label", "a.b", "c")


@pytest.mark.parametrize(
    ("text", "anchors"),
    [
        ("# A\n# A\n# A-1\n", ["a", "a-1", "a-1-1"]),
        ("## `run()` & *more*: v1.2\n", ["run--more-v12"]),
        ("## Q &amp; A\n", ["q--a"]),
        ("## `__init__` and snake_case\n", ["__init__-and-snake_case"]),
        ("## 🚀 Über [uns](x.md)\n", ["-über-uns"]),
        ('Text <a id="Here"></a> ^b1\n\n```\n# no\n```\n', ["here", "^b1"]),
    ],
)
def test_anchors_follow_github(text, anchors):
    assert list(parse(text).anchors) == anchors


PIECES = [*"[]()<>`|#!\\\n\r\t ^:-\0", "[[", "]]", "a", "b.md", "---\n", "> ", "- ", "|-|\n", "<!--", "-->", "😀"]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_offsets_stay_in_order_for_any_text(text):
    for link in parse(text).links:
        assert 0 <= link.start <= link.target_start <= link.target_end <= link.destination_end <= link.end <= len(text)
