"""Reads what is to be ingested from a URL or a file."""

import os
import re
import threading
import time
from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import urlsplit

from memls.ingest.decoding import decode
from memls.ingest.pdf import read_pdf
from memls.model.errors import Refusal
from memls.model.source import Source
from memls.syntax.markdown import parse
from memls.system.folders import absolute
from memls.text import paths
from memls.text.patterns import regex
from memls.text.prose import count_with_noun

if TYPE_CHECKING:
    from httpx import BaseTransport

MAX_SOURCE_BYTES = 32 * 1024 * 1024
MAX_REDIRECTS = 5
DOWNLOAD_SECONDS = 30.0

_PDF = b"%PDF-"
_HTML_SUFFIXES = (".html", ".htm", ".xhtml")
_HTML_TYPES = ("text/html", "application/xhtml+xml")
_SCHEME = regex(r"([a-z][a-z0-9+.-]+)://|(file):", re.IGNORECASE)
_ABSOLUTE = regex(r"[a-z][a-z0-9+.-]+:|//", re.IGNORECASE)
_USER = regex(r"(?<=://)[^/?#]*@")
_CREDENTIAL = regex(
    r"(?:(?:[\w-]*[_-])?(?:token|api[_-]?key|secret|password|signature|credential)|sig|auth)=", re.IGNORECASE
)


class _Download(NamedTuple):
    data: bytes
    charset: str | None
    content_type: str
    url: str


class _Unusable(Exception):
    """A source cannot be used. The message is only the reason."""


def read_source(spec: str, folder: str, transport: "BaseTransport | None" = None) -> Source:
    """`spec` is an http(s) URL, a file: URL or a path relative to `folder`."""
    found = _SCHEME.match(spec)
    scheme = (found[1] or found[2]).lower() if found else None
    if scheme in ("http", "https"):
        return _with_note_on_images(_read_url(spec, transport))
    if scheme not in (None, "file"):
        raise Refusal(
            "unsupported", f"Cannot read {scheme}: URLs. Give an http(s) URL or a local file, or paste the text."
        )
    name = _path_of(spec) if scheme else os.path.expanduser(spec)
    path = absolute(os.path.join(folder, name))
    return _with_note_on_images(replace(_read_file(path, folder), file=path))


def _path_of(url: str) -> str:
    from urllib.request import url2pathname

    found = re.fullmatch(r"file:(?://(?:localhost)?(?=/)|(?!//))([^?#]*).*", url, re.IGNORECASE | re.DOTALL)
    if not found:
        raise Refusal(
            "unsupported", f"{_without_credentials(url)} names another host. Give a local file, as file:///path."
        )
    return url2pathname(found[1])


def _read_file(path: str, folder: str) -> Source:
    try:
        if os.path.isdir(path):
            raise _Unusable("it is a folder")
        with open(path, "rb") as file:
            data = _limited([file.read(MAX_SOURCE_BYTES + 1)])
    except (OSError, ValueError, _Unusable) as error:
        reason = getattr(error, "strerror", None) or error
        raise Refusal(
            "unreadable", f"Could not read {path}: {reason}. Give a readable text file, then retry."
        ) from error
    uri = paths.relative(path, folder) if paths.within(path, folder) else paths.name(path)
    if data.startswith(_PDF):
        return read_pdf(data, uri)
    if path.lower().endswith(_HTML_SUFFIXES):
        return _read_page(data, None, uri)
    return _read_text(data, "utf-8", uri)


def _read_url(url: str, transport: "BaseTransport | None") -> Source:
    uri = _without_credentials(url)
    try:
        download = _download_in_time(url, transport)
    except _Unusable as error:
        raise Refusal(
            "io", f"Could not retrieve {uri}: {error}. Paste the text or give a local file, then retry."
        ) from None
    if download.data.startswith(_PDF):
        return read_pdf(download.data, uri)
    if download.content_type in _HTML_TYPES or urlsplit(download.url).path.lower().endswith(_HTML_SUFFIXES):
        return _read_page(download.data, download.charset, uri, _without_credentials(download.url))
    return _read_text(download.data, download.charset, uri)


def _read_page(data: bytes, charset: str | None, uri: str, base_url: str = "") -> Source:
    from memls.ingest.html import read_article  # Its libraries would slow the start of every command.

    return read_article(data, charset, uri, base_url)


def _with_note_on_images(source: Source) -> Source:
    """Say so if the text shows images by a relative path, since they do not come along."""
    embeds = (
        (link for link in parse(source.text).links if link.embed)
        if "![" in source.text or "<img" in source.text
        else ()
    )
    if not (images := {link.target for link in embeds if link.target and not _ABSOLUTE.match(link.target)}):
        return source
    note = (
        f"{source.uri} shows {count_with_noun(len(images), 'image')} by a relative path, "
        "which will lead nowhere from the "
        "kept copy. Images are not copied."
    )
    return replace(source, notes=(*source.notes, note))


def _without_credentials(url: str) -> str:
    rest, mark, fragment = _USER.sub("", url, count=1).partition("#")
    address, _, query = rest.partition("?")
    query = "&".join(part for part in query.split("&") if not _CREDENTIAL.match(part))
    return address + (f"?{query}" if query else "") + ("" if _CREDENTIAL.search(fragment) else mark + fragment)


def _download_in_time(url: str, transport: "BaseTransport | None") -> _Download:
    """Download within the time limit.

    httpx times each read alone, so only a thread can bound a slow name look-up or a trickle of headers.
    """
    import httpx

    outcome: list[_Download | str] = []
    too_slow = f"no complete answer within {DOWNLOAD_SECONDS:g} s"

    def work() -> None:
        try:
            outcome.append(_download(url, transport))
        except (httpx.TimeoutException, TimeoutError):
            outcome.append(too_slow)
        except Exception as error:  # Bad URLs, proxies and certificates raise types with no common base.
            outcome.append(" ".join(str(error).split()).rstrip(".") or type(error).__name__)

    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    thread.join(DOWNLOAD_SECONDS)
    result = outcome[0] if outcome else too_slow
    if isinstance(result, str):
        raise _Unusable(result)
    return result


def _download(url: str, transport: "BaseTransport | None") -> _Download:
    import httpx

    from memls.ingest.certificates import trusted_certificates

    deadline = time.monotonic() + DOWNLOAD_SECONDS
    verify = transport is not None or trusted_certificates()
    headers = {"User-Agent": "memls", "Accept-Encoding": "gzip, deflate"}
    with httpx.Client(transport=transport, verify=verify, timeout=DOWNLOAD_SECONDS, headers=headers) as client:
        request = client.build_request("GET", url)
        # Followed here because httpx would read the body of each redirect without a limit.
        for _ in range(MAX_REDIRECTS + 1):
            with closing(client.send(request, stream=True)) as response:
                if response.next_request:
                    request = response.next_request
                    continue
                if not response.is_success:
                    raise _Unusable(
                        f"HTTP {response.status_code} {httpx.codes.get_reason_phrase(response.status_code)}"
                    )
                _check_compression(response.headers.get_list("content-encoding", split_commas=True))
                data = _limited(response.iter_bytes(), deadline)
                content_type = response.headers.get("content-type", "").partition(";")[0].strip().lower()
                return _Download(data, response.charset_encoding, content_type, str(response.url))
    raise _Unusable(f"more than {MAX_REDIRECTS} redirects")


def _check_compression(codings: list[str]) -> None:
    """Refuse any compression but one layer of zlib, which inflates at most 1,000 times.

    httpx inflates each chunk whole, before any limit of ours applies.
    """
    layers = [name for coding in codings if (name := coding.strip().lower()) in ("gzip", "deflate", "br", "zstd")]
    if layers not in ([], ["gzip"], ["deflate"]):
        raise _Unusable(f"it is compressed as {', '.join(layers)}, which was not asked for")


def _limited(chunks: Iterable[bytes], deadline: float = float("inf")) -> bytes:
    data = bytearray()
    for chunk in chunks:
        data += chunk
        if len(data) > MAX_SOURCE_BYTES:
            raise _Unusable(f"it is larger than {MAX_SOURCE_BYTES // 2**20} MB")
        if time.monotonic() > deadline:
            raise TimeoutError
    return bytes(data)


def _read_text(data: bytes, charset: str | None, uri: str) -> Source:
    text, fault = decode(data, charset, uri)
    if fault:
        raise Refusal("unreadable", f"{fault}. Convert it to UTF-8 text, then retry.")
    if not text.strip():
        raise Refusal("unreadable", f"{uri} is empty. Give a source that has text.")
    return Source(text, uri)
