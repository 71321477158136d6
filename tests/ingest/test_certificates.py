"""Downloads from a server on loopback, whose certificate only the system's store knows."""

import shutil
import ssl
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from memls.ingest.sources import read_source
from memls.model.errors import Refusal

pytestmark = pytest.mark.skipif(sys.platform != "linux" or not shutil.which("openssl"), reason="Needs Linux's store")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b"The kiln is hot.")

    def log_message(self, *_):
        """The tests' output stays clean."""


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.delenv(name, raising=False)
    making = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out own.pem"
    name = ("-subj", "/CN=kiln", "-addext", "subjectAltName=IP:127.0.0.1")
    subprocess.run([*making.split(), *name], cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "own.pem", tmp_path / "key.pem")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"https://127.0.0.1:{server.server_port}/kiln.txt"
        server.shutdown()


def test_a_certificate_counts_once_the_system_has_it(site, tmp_path, monkeypatch):
    with pytest.raises(Refusal, match="CERTIFICATE_VERIFY_FAILED"):
        read_source(site, str(tmp_path))
    # This stands in for installing it, which a test must not do.
    monkeypatch.setattr(ssl, "get_default_verify_paths", lambda: ssl.DefaultVerifyPaths(*[None] * 6))
    monkeypatch.setattr("truststore._openssl._CA_FILE_CANDIDATES", [str(tmp_path / "own.pem")])
    assert "The kiln is hot." in read_source(site, str(tmp_path)).text


def test_a_variable_can_name_the_certificates(site, tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "own.pem"))
    assert "The kiln is hot." in read_source(site, str(tmp_path)).text
