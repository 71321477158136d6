"""What a web page says with boxes, styles and position."""

import pytest

from memls.ingest.html import read_article

SENTENCE = "The bakery writes down every batch of dough, and weighs each loaf before it goes to the shop."
PROSE = f"<p>{SENTENCE}</p>"
LINKS = "".join(f'<li><a href="/{number}">Another recipe {number}</a></li>' for number in range(5))


def read(page):
    return read_article(f"<title>Bread</title>{page}".encode(), None, "in.html")


def converted(markup, sheet=""):
    page = f"<style>{sheet}</style><main><h1>Bread</h1>{PROSE}{markup}{PROSE}</main>"
    return read(page).text.split(SENTENCE)[1].strip("\n")


@pytest.mark.parametrize(
    ("markup", "markdown"),
    [
        ("<ul><li><input type=checkbox checked> Rye<li><input type=CHECKBOX>Oats</ul>", "- [x] Rye\n- [ ] Oats"),
        ('<ol><li><label><input type=checkbox checked style="display:none"></label><p>Rye</p></ol>', "1. [x] Rye"),
        ("<ul><li aria-checked=true>Rye<li aria-checked=false>Oats</ul>", "- [x] Rye\n- [ ] Oats"),
        ("<ul><li><button role=checkbox aria-checked=mixed></button>Rye</ul>", "- ▣ Rye"),
        ("<p><span aria-checked=true></span><input type=checkbox aria-hidden=true>Rye</p>", "☑ Rye"),
        ("<form><ul><li><input type=checkbox checked>Rye</ul><input type=submit></form>", "- [x] Rye"),
        (
            "<table><tr><th>Rye<th>Oats<tr><td><input type=checkbox checked><td><input type=checkbox></table>",
            "| ☑ | ☐ |",
        ),
    ],
)
def test_a_box_says_whether_it_is_ticked(markup, markdown):
    assert converted(markup).endswith(markdown)


@pytest.mark.parametrize(
    ("markup", "markdown"),
    [
        ("<p><s>9</s> <del>8</del> <strike>7</strike> 6</p>", "~~9~~ ~~8~~ ~~7~~ 6"),
        ('<p><b style="TEXT-DECORATION: red Line-Through">9</b> 6</p>', "**~~9~~** 6"),
        ("<p><span class=old>9</span> <span class='old new'>6</span></p>", "~~9~~ 6"),
        ("<p><s>9</s><del><span class=old>8</span></del></p>", "~~9~~ ~~8~~"),
        ("<ul><li class=old>Rye <i>flour</i><ul><li>Dark</ul></ul>", "- ~~Rye *flour*~~\n  - ~~Dark~~"),
        ("<del><p>Rye<br>Oats</p><p>Spelt</p></del>", "~~Rye~~  \n~~Oats~~\n\n~~Spelt~~"),
        ("<table><tr><th>Flour<tr class=old><td>Rye<td>9</table>", "| ~~Rye~~ | ~~9~~ |"),
        ("<p><code class=old>bake</code></p>", "~~`bake`~~"),
        ("<pre>bake <del>9</del> 6</pre>", "```\nbake ~~9~~ 6\n```"),
    ],
)
def test_struck_text_stays_struck(markup, markdown):
    sheet = ".old { text-decoration-line: line-through } .old.new { text-decoration: none }"
    assert converted(markup, sheet).endswith(markdown)


@pytest.mark.parametrize(
    "sheet",
    [
        ".tip { display: none }",
        "h2, main > P.tip { VISIBILITY: hidden }",
        "/* A */ @import 'other.css'; @media screen { #tip { display: none } }",
        "@layer base { [id=tip] { display: none } }",
        ".tip { display: none } p { display: block }",
        ".tip { display: block } .tip { display: none }",
        ".tip { display: none !important } #tip.tip { display: block }",
        ".tip { display: none } @media print { .tip { display: block } }",
        "p::first-line, p:-odd-name, { display: none } .tip { display: none",
    ],
)
def test_text_that_the_pages_style_sheet_hides_is_left_out(sheet):
    assert converted("<p class=tip id=tip>Add salt.</p>", sheet) == ""


@pytest.mark.parametrize(
    "sheet",
    [
        "/* .tip { display: none } */",
        ".tip::before { display: none }",
        "nav .tip { display: none }",
        ".tip { display: none } .tip { display: block }",
        "#tip { display: block } .tip { display: none }",
        "@media print { .tip { display: none } }",
        "@media (max-width: 30em) { .tip { display: none } }",
        ".tip { display: none } @media (min-width: 30em) { .tip { display: block } }",
        ".tip { display: none } .open .tip { display: block }",
        "body { visibility: hidden } main { display: none }",
    ],
)
def test_text_that_a_reader_can_see_is_kept(sheet):
    assert converted("<p class=tip id=tip>Add salt.</p>", sheet) == "Add salt."


def test_an_elements_own_style_counts_more_than_the_sheet():
    assert converted('<p id=tip style="display: block">Add salt.</p>', "#tip { display: none }") == "Add salt."


@pytest.mark.parametrize(
    ("before", "row", "after"),
    [
        ("<pre>", "<div><span>{}</span><span>{}</span></div>", "</pre>"),
        ("<pre>", "<div><div> {} </div><div>{}</div></div>", "</pre>"),
        ("<pre><code>", "<span class=row><span>{}</span><span>{}</span></span>", "</code></pre>"),
        ("<pre>", "<i>{}</i>{}\n", "</pre>"),
        ("<div class=code-block>", "\n<div><span>{}</span><span>{}</span></div>", "</div>"),
        ("<div><code>", "<div><span>{}</span><span>{}</span></div>", "</code></div>"),
        ("<table class=highlight>", "<tr><td>{}<td>{}", "</table>"),
        ("<table>", "<tr><td>{}<td><pre>{}</pre>", "</table>"),
    ],
)
def test_numbered_rows_of_code_lose_their_numbers(before, row, after):
    rows = "".join(row.format(number, line) for number, line in enumerate(["knead:", "  rest", "", "bake"], 9))
    assert converted(before + rows + after) == "```\nknead:\n  rest\n\nbake\n```"


@pytest.mark.parametrize(
    ("markup", "code"),
    [
        ("<span>1</span> rye\n<span>2</span> oats", "1 rye\n2 oats"),
        ("<div><span>1</span><span>,rye</span></div><div><span>2</span><span>,oats</span></div>", "1,rye\n2,oats"),
        ("<span>5</span>kg\n<span>9</span>kg", "5kg\n9kg"),
        ("<div>1</div>\n<div>2</div>\n<div>3</div>", "1\n2\n3"),
    ],
)
def test_numbers_that_belong_to_the_code_stay(markup, code):
    assert converted(f"<pre>{markup}</pre>") == f"```\n{code}\n```"


@pytest.mark.parametrize("name", ["related-work", "comments", "cookies", "social", "sidebar"])
@pytest.mark.parametrize(
    "page",
    ["<main><h1>Bread</h1><div>{}</div>{}</main>", "<main><div><h1>Bread</h1>{}</div>{}</main>", "<h1>Bread</h1>{}{}"],
)
def test_prose_in_the_article_is_kept_whatever_its_name(name, page):
    part = f'<div class="{name}"><p>Others <a href="/rye">prove</a> it overnight.</p></div>'
    assert "it overnight." in read(page.format(PROSE * 12, part)).text


def test_the_replies_to_a_short_question_are_kept():
    page = (
        f"<div><h1>Bread</h1>{PROSE * 3}</div><div id=comments><div><p>Prove it overnight, in the cold.</p></div></div>"
    )
    assert "Prove it overnight" in read(page).text


@pytest.mark.parametrize(
    "markup",
    [
        f"<div class=related><h2>More</h2><ul>{LINKS}</ul></div>",
        "<div class=ad>Advertisement</div>",
        "<div class=newsletter><p>Get a recipe by mail on each Friday.</p><button>Join</button></div>",
    ],
)
def test_links_and_offers_under_such_a_name_are_left_out(markup):
    assert converted(markup) == ""
