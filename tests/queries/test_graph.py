import base64
import hashlib
import json
import os
import re
import shutil
import subprocess
from html.parser import HTMLParser

import pytest

from memls.engine.workspace import Workspace
from memls.model.errors import Refusal
from memls.queries.graph import FORMATS, library, render_graph
from support.stores import AGENT, STORES, WIKI, note

ODD_TITLE = '</script><img src=x onerror=alert(1)> "]; x --> y %%{init: {}}%% `a` \\N &lt; $data'


def drawn(project, format):
    return render_graph(Workspace.around(project.root.as_posix(), None).stores, format)


def graph(project):
    data = json.loads(drawn(project, "json"))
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
    assert set(re.findall(r"'sha256-(\S+?)'", policy)) == hashes and len(hashes) == 3
    assert policy.startswith("default-src 'none';") and "unsafe" not in policy


def test_a_browser_draws_the_page(project, tmp_path):
    if not (browser := shutil.which("chromium")):
        stop = pytest.fail if os.environ.get("MEMLS_REQUIRE_EDITORS") == "1" else pytest.skip
        stop("Chromium is not on PATH as `chromium`")
    titled(project, ODD_TITLE).write({"memory/50% #1.md": note("half", "Half")})
    (path := tmp_path / "graph.html").write_text(drawn(project, "html"), encoding="utf-8")
    options = ["--headless", "--no-sandbox", "--disable-background-networking", f"--user-data-dir={tmp_path}/profile"]
    command = [browser, *options, "--dump-dom", path.as_uri()]
    page = Page(subprocess.run(command, capture_output=True, encoding="utf-8", check=True, timeout=120).stdout)
    links = {link["aria-label"]: link["href"] for link, _ in page.find("a")}
    assert links[ODD_TITLE] == (project.root / "memory/odd.md").as_uri()
    assert links["half"] == (project.root / "memory/50% #1.md").as_uri()
    assert "release" in [text for _, text in page.find("text")] and not page.find("img")


def test_no_store_gives_an_empty_graph():
    assert json.loads(render_graph([], "json")) == {"nodes": [], "edges": []}
    assert render_graph([], "mermaid") == "flowchart LR\n"


def test_a_missing_library_is_refused(monkeypatch):
    monkeypatch.setattr(library, "_FOLDER", "elsewhere/")
    with pytest.raises(Refusal, match="needs gravis"):
        render_graph([], "html")
