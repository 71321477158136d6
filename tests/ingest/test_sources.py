import gzip
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from memls.ingest import sources
from memls.ingest.sources import read_source
from memls.model.errors import Refusal
from memls.model.source import Source

PROSE = "A cache keeps the answers that were costly to compute, and drops them when their inputs change. " * 4
DATE = '<meta property="article:published_time" content="2024-03-05T10:00:00Z">'
PAGE = f"""<!doctype html><html><head><title>On caches</title><meta name="author" content="Ada Quill">{DATE}</head>
<body><nav><a href="/">Home</a> <a href="/pricing">Pricing</a></nav><article><h1>On caches</h1><p>{PROSE}</p>
<h2>Eviction</h2><p>See <a href="next.html">the sequel</a> of 2019-07-08 for more. {PROSE}</p>
<ul><li>Least recently used</li><li>First in, first out</li></ul>
<pre><code>def get(key):
    return table[key]</code></pre>
<table><tr><th>Policy</th><th>Hits</th></tr><tr><td>LRU</td><td>91</td></tr></table>
</article><footer>© 2020 Example</footer></body></html>"""
ROUTES = {
    "/blog/post": ({"Content-Type": "text/html; charset=utf-8"}, PAGE.encode()),
    "/notes.md": ({"Content-Type": "text/markdown"}, "# Café\r\n<b>x</b>".encode()),
    "/latin": ({"Content-Type": "text/plain; charset=iso-8859-1"}, "café".encode("latin-1")),
    "/prices": ({"Content-Type": "text/html; charset=iso-8859-1"}, "<p>It’s 5 €.</p>".encode("cp1252")),
    "/unnamed": ({"Content-Type": "text/html"}, '<meta charset="koi8-r"><p>Цена</p>'.encode("koi8-r")),
    "/huge": ({"Content-Encoding": "gzip"}, gzip.compress(b"a" * (sources.MAX_SOURCE_BYTES + 1))),
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = self.path.partition("?")[0]
        if path == "/slow":
            with suppress(OSError):
                self.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
                while not self.server.closing.wait(0.02):
                    self.wfile.write(b"a")
            return
        status, (headers, body) = 200 if path in ROUTES else 404, ROUTES.get(path, ({}, b""))
        if path.startswith("/hops/"):
            left = int(path.removeprefix("/hops/")) - 1
            status, headers = 302, {"Location": f"/hops/{left}" if left else "/blog/post"}
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.closing = threading.Event()
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.closing.set()
        server.shutdown()
        thread.join()


def test_a_page_is_reduced_to_its_article(site, tmp_path):
    source = read_source(f"{site}/hops/5", str(tmp_path))
    assert (source.title, source.author, source.published) == ("On caches", "Ada Quill", "2024-03-05")
    for part in (
        "## Eviction",
        f"[the sequel]({site}/blog/next.html)",
        "- Least recently used",
        "```\ndef get(key):\n    return table[key]\n```",
        "| LRU | 91 |",
    ):
        assert part in source.text
    assert "Pricing" not in source.text


@pytest.mark.parametrize(
    ("markup", "published"),
    [("", None), ('<script type="application/ld+json">{"datePublished": "2023-01-02"}</script>', "2023-01-02")],
)
def test_only_a_declared_date_is_taken(tmp_path, markup, published):
    (tmp_path / "page.html").write_text(PAGE.replace(DATE, markup), encoding="utf-8")
    source = read_source("page.html", str(tmp_path))
    assert (source.title, source.published) == ("On caches", published)


def test_text_passes_unchanged_and_credentials_are_dropped(site, tmp_path):
    url = site.replace("//", "//ada:pw@") + "/notes.md?access_token=abc&page=2"
    assert read_source(url, str(tmp_path)) == Source("# Café\r\n<b>x</b>", f"{site}/notes.md?page=2")
    assert read_source(f"{site}/latin", str(tmp_path)).text == "café"


def test_a_token_in_a_urls_fragment_is_not_kept(site, tmp_path):
    assert read_source(f"{site}/notes.md#state=1&access_token=abc", str(tmp_path)).uri == f"{site}/notes.md"
    assert read_source(f"{site}/notes.md#eviction", str(tmp_path)).uri == f"{site}/notes.md#eviction"


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        ("/missing", "HTTP 404 Not Found"),
        ("/hops/6", "more than 5 redirects"),
        ("/huge", "it is larger than 32 MB"),
        ("/slow", "no complete answer within 0.2 s"),
    ],
)
def test_a_failed_fetch_names_cause_and_remedy(site, tmp_path, monkeypatch, path, reason):
    if path == "/slow":
        monkeypatch.setattr(sources, "DOWNLOAD_SECONDS", 0.2)
    with pytest.raises(Refusal) as refusal:
        read_source(site.replace("//", "//ada:pw@") + path, str(tmp_path))
    remedy = "Paste the text or give a local file, then retry."
    assert str(refusal.value) == f"Could not retrieve {site}{path}: {reason}. {remedy}"


def test_a_file_is_named_without_revealing_where_it_lives(tmp_path):
    file = tmp_path / "in" / "my notes.txt"
    file.parent.mkdir()
    file.write_bytes("\ufeffa\r\n".encode())
    assert read_source("in/my notes.txt", str(tmp_path)) == Source("a\r\n", "in/my notes.txt")
    assert read_source(file.as_uri(), str(tmp_path / "elsewhere")) == Source("a\r\n", "my notes.txt")


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.txt", b"caf\xe9", "not UTF-8"),
        ("a.bin", b"a\0b", "binary"),
        ("a.md", b"\xef\xbb\xbf \n", "empty"),
        ("a.html", b"<html><body><script>start()</script></body></html>", "no article"),
        ("missing.md", None, "No such file"),
        (".", None, "folder"),
        ("ftp://127.0.0.1/a", None, "Cannot read ftp"),
    ],
)
def test_unusable_sources_are_refused(tmp_path, name, data, cause):
    if data:
        (tmp_path / name).write_bytes(data)
    with pytest.raises(Refusal, match=cause):
        read_source(name, str(tmp_path))


@pytest.mark.parametrize(("path", "text"), [("/prices", "It’s 5 €.\n"), ("/unnamed", "Цена\n")])
def test_the_encoding_is_the_servers_or_else_the_pages_own(site, tmp_path, path, text):
    assert read_source(site + path, str(tmp_path)).text == text
