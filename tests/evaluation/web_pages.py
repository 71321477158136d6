"""How much of a manual's page survives `memls ingest`.

usage: python tests/evaluation/web_pages.py [--memls COMMAND] [--verbose] PAGE_OR_FOLDER_OR_LIST...

A list is a `.txt` file with one path on each line. Each page is ingested into an empty folder, and the kept copy is
compared with the page's main element. Where that element and the title are is written below for each generator, and
nothing here comes from memls. `--verbose` lists what was lost.
"""

import argparse
import os
import re
import subprocess
import tempfile
import unicodedata
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from lxml import html
from markdown_it import MarkdownIt


class Generator(NamedTuple):
    """XPath expressions. `main` also recognises the generator, and `furniture` is what it adds to the author's text."""

    name: str
    main: str
    title: str
    furniture: str


def of_class(*names):
    return "//*[" + " or ".join(f"contains(concat(' ', @class, ' '), ' {name} ')" for name in names) + "]"


GENERATORS = (
    Generator("Sphinx", "//div[@class='body' or @id='yui-main']", ".//h1", of_class("headerlink", "linenos")),
    Generator("MkDocs", "//div[@class='col-md-9'][@role='main']", ".//h1", of_class("headerlink", "linenos")),
    Generator("mdBook", "//div[@id='content']/main", ".//h1|.//h2|.//h3", "//button"),
    Generator("Node.js", "//div[@id='apicontent']", ".//h2", f"{of_class('mark')}|//button"),
    Generator(
        "DocBook",
        "//body[div[@class='navheader']]/div[not(starts-with(@class, 'nav'))]",
        ".//*[@class='refentrytitle'][parent::h2]|.//h1|.//h2[not(span[@class='refentrytitle'])]",
        of_class("toc"),
    ),
    Generator("gtk-doc", "//body[table[@id='top']]/div[1]", ".//h2|.//h1", of_class("listing_lines")),
    Generator(
        "Doxygen", "//div[@class='contents']", "//div[@class='title']", of_class("toc", "ingroups", "ttc", "permalink")
    ),
    Generator("AsciiDoc", "//body[div[@id='footnotes']]/div[@id='content']", "//h1", "//script"),
    Generator(
        "Apache", "//div[@id='page-content']", ".//h1", f"//*[@id='quickview']|{of_class('toplang', 'permalink')}"
    ),
    Generator("Javadoc", "//main[div[@class='header']]", ".//h1|.//h2", "//button"),
    Generator(
        "Texinfo",
        "//body/div[contains(@class, 'section') or @class='chapter']",
        ".//h2|.//h3|.//h4",
        of_class("header", "copiable-anchor"),
    ),
    Generator("SQLite", "//div[@class='fancy']", ".//div[@class='fancy_title']", f"{of_class('fancy_toc')}|//svg"),
    Generator("rustdoc", "//section[@id='main-content']", ".//h1/span[1]", f"//button|{of_class('anchor', 'srclink')}"),
    Generator("ErlDoc", "//div[@id='content'][div[@class='innertube']]", ".//h1", of_class("footer")),
)
CODE = "descendant::pre[not(ancestor::pre)]|descendant::div[@class='fragment'][div[@class='line']]"
KINDS = ("code blocks", "table cells", "list items", "headings")
MARKDOWN = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table")


def letters(text):
    """Text without its spacing, in which Markdown and HTML differ. Signs count."""
    return "".join(unicodedata.normalize("NFKC", text).replace("\u200b", "").split())


def code_lines(element):
    for each in element.iter("br", "div"):
        if each is not element and (each.tag == "br" or each.get("class") == "line"):
            each.tail = "\n" + (each.tail or "") if each.tag == "br" else "\n"
    if element.tag == "div":
        element.text = ""
    # Ingest removes zero-width spaces on purpose.
    lines = element.text_content().replace("\xa0", " ").replace("\u200b", "").split("\n")
    return "\n".join(line.rstrip() for line in lines).strip("\n")


def pieces(element):
    """The runs of text in an element. A converter may put signs between them, but must keep them in order."""
    return [piece for text in element.itertext() if (piece := letters(text))]


def parts(root):
    code = [lines for element in root.xpath(CODE) if (lines := code_lines(element))]
    paths = (".//td|.//th", ".//li|.//dt", ".//h1|.//h2|.//h3|.//h4|.//h5|.//h6")
    return code, *([found for element in root.xpath(path) if (found := pieces(element))] for path in paths)


def truth(page):
    tree = html.fromstring(page.read_text(encoding="utf-8", errors="replace").encode(), parser=_utf8())
    generator = next((each for each in GENERATORS if tree.xpath(each.main)), None)
    if generator is None:
        raise SystemExit(f"{page} is from an unknown generator. Add it to GENERATORS.")
    for element in tree.xpath(f"{generator.furniture}|//script|//style"):
        element.drop_tree()
    main = tree.xpath(generator.main)[0]
    return generator.name, main.xpath(generator.title)[0].text_content(), parts(main), letters(main.text_content())


def _utf8():
    return html.HTMLParser(encoding="utf-8", remove_comments=True)


def holds(text, wanted):
    """Whether `text` has the pieces in order, with little between them."""
    start = text.find(wanted[0])
    while start >= 0:
        position = start + len(wanted[0])
        for piece in wanted[1:]:
            if (found := text.find(piece, position, position + len(piece) + 12)) < 0:
                break
            position = found + len(piece)
        else:
            return True
        start = text.find(wanted[0], start + 1)
    return False


def losses(expected, markdown):
    """What is missing of each kind, and the length of the kept text.

    Code must be a code block with the same lines, and a heading must be a heading. A cell or an item must keep all its
    text in order, in whatever form, since a Markdown table cannot hold a list or a code block.
    """
    kept = html.fromstring(f"<div>{MARKDOWN.render(markdown)}</div>".encode(), parser=_utf8())
    text = letters(kept.text_content())
    code, _, _, headings = parts(kept)
    headings = "\n".join("".join(each) for each in headings)
    return (
        list((Counter(expected[0]) - Counter(code)).elements()),
        [each for each in expected[1] if not holds(text, each)],
        [each for each in expected[2] if not holds(text, each)],
        [each for each in expected[3] if not holds(headings, each)],
    ), len(text)


def ingest(command, page):
    """The title and the text of the kept copy. Both are empty if the page is refused."""
    with tempfile.TemporaryDirectory() as folder:
        arguments = [command, "ingest", str(page.resolve()), "--topic", "pages", "--redact", "--yes"]
        subprocess.run(arguments, cwd=folder, env=os.environ | {"HOME": folder}, capture_output=True, check=False)
        text = "".join(path.read_text(encoding="utf-8") for path in Path(folder).glob("*/raw/pages/*.md"))
    return html.fromstring(f"<div>{MARKDOWN.render(text.partition(chr(10))[0])}</div>").text_content(), text


def bare_title(title):
    """A title without its section number, which is right either way."""
    return letters(re.sub(r"^\s*(Chapter\s)?[A-Z]?[\d.]+\s", "", title))


def report(pages, convert, verbose=False):
    total, lost, generators, titles, size, kept_size = Counter(), Counter(), set(), 0, 0, 0
    for page in pages:
        generator, title, expected, text = truth(page)
        found_title, markdown = convert(page)
        missing, length = losses(expected, markdown)
        generators.add(generator)
        titles += (is_right := bare_title(found_title) == bare_title(title))
        size, kept_size = size + len(text), kept_size + length
        total.update(dict(zip(KINDS, map(len, expected), strict=True)))
        lost.update(dict(zip(KINDS, map(len, missing), strict=True)))
        if verbose:
            print(generator, page.name, f"{length / len(text):.2f}", "" if is_right else (found_title, title))
            for kind, each in zip(KINDS, missing, strict=True):
                if each:
                    print(f"    {len(each)} {kind}, such as {each[0]!r:.200}")
    print(f"{len(pages)} pages from {len(generators)} generators, {titles} right titles")
    for kind in KINDS:
        print(f"  {kind}: {total[kind] - lost[kind]} of {total[kind]} ({1 - lost[kind] / max(total[kind], 1):.1%})")
    print(f"  length of the kept text: {kept_size / size:.0%} of the main text")


def pages_in(path):
    if path.suffix == ".txt":
        return [path.parent / line for line in path.read_text(encoding="utf-8").splitlines() if line]
    return sorted(path.rglob("*.html")) if path.is_dir() else [path]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--memls", default="memls")
    parser.add_argument("--verbose", action="store_true")
    options = parser.parse_args()
    pages = [page for path in options.paths for page in pages_in(path)]
    report(pages, lambda page: ingest(options.memls, page), options.verbose)
