"""Nothing here opens a socket: names are looked up in a table, and a mock transport answers."""

import httpx
import pytest

from memls.engine import agent as tools
from memls.ingest.addresses import PublicOnly
from memls.ingest.sources import read_source
from memls.model.errors import Refusal

PUBLIC = "93.184.216.34"


def guard(names, sent):
    def answer(request):
        sent.append((str(request.url), request.headers["host"], request.extensions["sni_hostname"]))
        target = request.url.params.get("to")
        return httpx.Response(302, headers={"location": target}) if target else httpx.Response(200, text="Tides.")

    return PublicOnly(lambda host: names.get(host, [host]), httpx.MockTransport(answer))


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.9", "192.168.1.1", "169.254.1.1", "100.64.0.1", "224.0.0.9"),
        *("::1", "::", "fe80::1%eth0", "fd00::1", "fec0::1", "::ffff:10.1.2.3", "64:ff9b::a01:203", "2002:a01:203::"),
    ],
)
def test_one_private_address_bars_the_host(address):
    sent = []
    with pytest.raises(Refusal, match=r"wiki\.test is a private or loopback address"):
        read_source("http://wiki.test/", "/", guard({"wiki.test": [PUBLIC, address]}, sent))
    assert sent == []


@pytest.mark.parametrize("target", ["http://inner.test/", "http://10.1.2.3/", "http://[fd00::1]/"])
def test_a_redirect_is_checked_too(target):
    sent, names = [], {"news.test": [PUBLIC], "inner.test": ["10.1.2.3"]}
    with pytest.raises(Refusal, match="private or loopback"):
        read_source(str(httpx.URL("http://news.test/", params={"to": target})), "/", guard(names, sent))
    assert [host for _, host, _ in sent] == ["news.test"]


def test_the_request_goes_to_the_address_that_was_checked():
    sent = []
    source = read_source("https://news.test:8443/?to=/b", "/", guard({"news.test": [PUBLIC]}, sent))
    assert (source.text, source.uri) == ("Tides.", "https://news.test:8443/?to=/b")
    assert sent[1] == (f"https://{PUBLIC}:8443/b", "news.test:8443", "news.test")


@pytest.mark.parametrize(("name", "is_guarded"), [(".memls.toml", True), ("{home}/.config/memls/config.toml", False)])
def test_only_the_user_lifts_the_guard(project, home, monkeypatch, name, is_guarded):
    project.write({name.format(home=home): "[agents]\nprivate-addresses = true\n"})
    monkeypatch.setattr(tools, "PublicOnly", lambda: "guard")
    monkeypatch.setattr(tools, "read_source", lambda url, folder, transport: transport)
    engine = tools.AgentEngine(project.root.as_posix())
    fetch = engine.fetcher(engine.parse("ingest", {"source": "HTTP://wiki.test/"}), "")
    assert fetch(None).fetched == ("guard" if is_guarded else None,)
