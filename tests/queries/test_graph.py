import base64
import hashlib
import json
import os
import re
import shutil
import subprocess
from html.parser import HTMLParser

import pytest

from memls.engine.workspace.workspace import Workspace
from memls.queries.graph import FORMATS
from memls.queries.graph.model import graph_of
from memls.queries.inventory import inventory
from support.stores import AGENT, STORES, WIKI, note

ODD_TITLE = '</script><img src=x onerror=alert(1)> "]; x --> y %%{init: {}}%% `a` \\N &lt; $data'
POTTERY = {
    "raw/handbook.md": "# Handbook\n\nFire slowly.\n",
    "wiki/index.md": "# Index\n\n- [Ash glaze](glazes/ash.md)\n",
    "wiki/log.md": "# Log\n",
    "wiki/glazes/ash.md": "---\ntags: [wood]\nsources: [handbook.md]\n---\n\n# Ash glaze\n\n[[wood]] and [[iron]].\n",
    "wiki/glazes/matte/iron.md": "# Iron red\n\nIt needs a slow cooling.\n",
    "wiki/kilns/wood.md": "# Wood kiln\n\nIt suits [[iron]].\n",
    "wiki/meta/lint-report-2026-03-01.md": "# Lint report\n\nAll is well in [[ash]].\n",
    "wiki/sources/handbook.md": "---\nsources: [handbook.md]\n---\n\n# The handbook\n\nIt says to fire slowly.\n",
}


def drawn(project, format, *options):
    ran = project.run(["graph", "--format", format, *options])
    assert ran.status == 0, ran.err
    return ran.out


def graph(project, *options):
    data = json.loads(drawn(project, "json", *options))
    names = {node["path"]: node["name"] for node in data["nodes"]}
    edges = {(names[edge["source"]], edge["kind"], names[edge["target"]]) for edge in data["edges"]}
    assert len(edges) == len(data["edges"])
    return {node["name"]: node for node in data["nodes"]}, edges


def titled(project, title):
    return project.write(AGENT | {"memory/odd.md": f"---\ntitle: {json.dumps(title)}\n---\n\nWords.\n"})


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.elements, self.texts = [], {}
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.texts.setdefault(len(self.elements) - 1, data)

    def find(self, wanted):
        found = ((number, attributes) for number, (tag, attributes) in enumerate(self.elements) if tag == wanted)
        return [(attributes, self.texts.get(number, "")) for number, attributes in found]


def test_a_wiki_has_articles_sources_and_no_index(project):
    nodes, edges = graph(project.write(WIKI))
    assert {name: (node["role"], node["trust"]) for name, node in nodes.items()} == {
        "mem/net/backoff.md": ("entry", "unverified"),
        "mem/net/deadlines.md": ("entry", "unverified"),
        "raw/net/retries.md": ("source", "unverified"),
        "raw/net/timeouts.md": ("source", "unverified"),
    }
    assert edges == {
        ("mem/net/backoff.md", "source", "raw/net/retries.md"),
        ("mem/net/deadlines.md", "source", "raw/net/timeouts.md"),
        ("mem/net/deadlines.md", "link", "mem/net/backoff.md"),
    }


def test_a_superseded_note_points_at_its_successor(project):
    project.write(AGENT).do("supersede memory/database.md --title Postgres")
    nodes, edges = graph(project)
    assert nodes["database.md"]["retired"] == "superseded"
    assert edges == {("database.md", "supersede", "postgres.md"), ("release.md", "link", "postgres.md")}
    assert ":::retired" in drawn(project, "mermaid") and "== superseded by ==>" in drawn(project, "mermaid")
    assert 'label="superseded by"' in drawn(project, "dot")


def test_only_links_between_notes_are_edges_and_each_counts_once(project):
    body = "[a](database.md) [[database]] [b](gone.md) [c](https://example.com) [d](#top) [e](MEMORY.md)"
    _, edges = graph(project.write(AGENT | {"memory/release.md": note("release", "Tags", body)}))
    assert edges == {("release.md", "link", "database.md")}


@pytest.mark.parametrize("layout", STORES)
def test_every_layout_is_drawn_in_every_format(project, layout):
    nodes, edges = graph(project.write(STORES[layout]))
    assert edges
    for format in FORMATS:
        assert all(node["title"] in drawn(project, format) for node in nodes.values())


@pytest.mark.parametrize("format", FORMATS)
def test_a_secret_in_a_title_is_masked(project, format):
    token = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"
    text = drawn(titled(project, f"Deploy with {token[:10]}\u200b{token[10:]}"), format)
    assert "Deploy with" in text and token[10:] not in text


def test_a_title_is_not_mermaid(project):
    (label,) = re.findall(
        r'^  n1\(\["([\w ,.\'()/?!…#;-]+)"\]\):::\w+$', drawn(titled(project, ODD_TITLE), "mermaid"), re.M
    )
    assert ODD_TITLE.startswith(re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label).rstrip("…"))


def test_a_title_is_not_dot(project):
    assert r'[label="a\" ]; b -> c \\N &amp;lt; \\", ' in drawn(titled(project, 'a" ]; b -> c \\N &lt; \\'), "dot")


def test_the_page_holds_a_title_as_data_and_allows_only_its_own_code(project):
    page = Page(drawn(titled(project, ODD_TITLE), "html"))
    assert not any(tag == "img" or {"src", "href"} & attributes.keys() for tag, attributes in page.elements)
    (_, data), *scripts = page.find("script")
    assert ODD_TITLE in [node["title"] for node in json.loads(data)["nodes"]]
    (policy,) = (meta["content"] for meta, _ in page.find("meta") if "http-equiv" in meta)
    hashes = {
        base64.b64encode(hashlib.sha256(text.encode()).digest()).decode() for _, text in scripts + page.find("style")
    }
    assert set(re.findall(r"'sha256-(\S+?)'", policy)) == hashes and len(hashes) == 2
    assert policy.startswith("default-src 'none';") and "unsafe" not in policy


def test_a_browser_opens_the_page_on_a_note(project, tmp_path):
    if not (browser := shutil.which("chromium")):
        stop = pytest.fail if os.environ.get("MEMLS_REQUIRE_EDITORS") == "1" else pytest.skip
        stop("Chromium is not on PATH as `chromium`")
    titled(project, ODD_TITLE).write({"memory/50% #1.md": note("half", "Half", "[[odd]] [[release]]")})
    (path := tmp_path / "graph.html").write_text(drawn(project, "html", "--around", "half"), encoding="utf-8")
    options = ["--headless", "--no-sandbox", "--disable-background-networking", f"--user-data-dir={tmp_path}/profile"]
    command = [browser, *options, "--dump-dom", path.as_uri()]
    page = Page(subprocess.run(command, capture_output=True, encoding="utf-8", check=True, timeout=120).stdout)
    titles = [text for span, text in page.find("span") if span.get("class") == "title"]
    links = {title: link["href"] for title, (link, _) in zip(titles, page.find("a"), strict=True)}
    assert links[ODD_TITLE] == (project.root / "memory/odd.md").as_uri()
    assert links["half"] == (project.root / "memory/50% #1.md").as_uri()
    assert "release" in links and not page.find("img")


def test_no_store_gives_an_empty_graph():
    assert json.loads(FORMATS["json"](graph_of([]))) == {"nodes": [], "edges": []}
    assert FORMATS["mermaid"](graph_of([])) == "flowchart LR\n"


def test_a_source_that_is_named_without_a_link_is_an_edge(project):
    _, edges = graph(project.write(POTTERY))
    assert {edge for edge in edges if edge[1] == "source"} == {
        ("wiki/glazes/ash.md", "source", "raw/handbook.md"),
        ("wiki/sources/handbook.md", "source", "raw/handbook.md"),
    }


def test_each_note_has_a_topic_and_a_category(project):
    nodes, _ = graph(project.write(POTTERY))
    assert {name: (node["topic"], node["category"]) for name, node in nodes.items()} == {
        "raw/handbook.md": ("raw", "source"),
        "wiki/glazes/ash.md": ("glazes", "note"),
        "wiki/glazes/matte/iron.md": ("glazes", "note"),
        "wiki/kilns/wood.md": ("kilns", "note"),
        "wiki/meta/lint-report-2026-03-01.md": ("meta", "report"),
        "wiki/sources/handbook.md": ("sources", "source"),
    }


def test_the_reports_are_those_of_an_editors_tree(project):
    retired = "---\nstatus: archived\n---\n\n# Lint report\n"
    more = {"wiki/meta/lint-report-2026-02-01.md": retired, "wiki/sources/lint-report-2026-04-01.md": "# Lint\n"}
    nodes, _ = graph(project.write(POTTERY | more))
    (store,) = Workspace.around(project.root.as_posix()).stores
    shelved = {entry["name"] for entry in inventory(store) if entry["shelf"] == "reports"}
    assert {name for name, node in nodes.items() if node["category"] == "report"} == shelved and len(shelved) == 2


def test_a_note_in_no_folder_has_its_type_for_a_topic(project):
    nodes, _ = graph(titled(project, "Odd"))
    assert nodes["release.md"]["topic"] == nodes["release.md"]["type"] and nodes["odd.md"]["topic"] == "other"


def test_health_is_the_most_pressing_state(project):
    project.write(WIKI).append("llmmem/mem/net/deadlines.md", "\nSee [gone](gone.md).\n")
    nodes, _ = graph(project)
    assert (nodes["mem/net/deadlines.md"]["health"], nodes["mem/net/deadlines.md"]["errors"]) == ("error", 1)
    assert nodes["raw/net/retries.md"]["health"] == "unverified"
    project.do("quarantine llmmem/raw/net/retries.md")
    assert graph(project)[0]["raw/net/retries.md"]["health"] == "quarantined"


def test_around_keeps_one_note_with_its_own_edges(project):
    nodes, edges = graph(project.write(POTTERY), "--around", "wood")
    assert edges == {
        ("wiki/glazes/ash.md", "link", "wiki/kilns/wood.md"),
        ("wiki/kilns/wood.md", "link", "wiki/glazes/matte/iron.md"),
    }
    assert len(nodes) == 3


def test_around_an_index_is_refused(project):
    ran = project.write(POTTERY).run(["graph", "--format", "json", "--around", "wiki/index.md"])
    assert ran.status != 0 and "leaves out indexes" in ran.err


@pytest.mark.parametrize(
    ("words", "titles"),
    [("GLAZE ash", ["Ash glaze"]), ("wood", ["Wood kiln", "Ash glaze"]), ("matte red", ["Iron red"]), ("tin", [])],
)
def test_find_takes_words_in_any_order_and_puts_titles_first(project, words, titles):
    nodes, _ = graph(project.write(POTTERY), "--find", words)
    assert [node["title"] for node in nodes.values()] == titles
