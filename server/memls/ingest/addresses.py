"""Keeping an agent's fetches on the public internet. A page could otherwise send it to the intranet."""

import ipaddress
import socket
from collections.abc import Callable

import httpx

from memls.ingest.certificates import trusted_certificates

Resolver = Callable[[str], list[str]]

_NAT64 = ipaddress.ip_network("64:ff9b::/96")


def addresses_of(host: str) -> list[str]:
    return [str(info[4][0]) for info in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


def is_public(text: str) -> bool:
    address = ipaddress.ip_address(text.partition("%")[0])
    if isinstance(address, ipaddress.IPv6Address):
        # These forms carry an IPv4 address, which is the one that is reached.
        translated = (
            ipaddress.IPv4Address(int(address) & 0xFFFFFFFF) if address in _NAT64 or int(address) >> 32 == 0 else None
        )
        if address.is_site_local:
            return False
        address = address.ipv4_mapped or address.sixtofour or translated or address
    return address.is_global and not address.is_multicast


class PublicOnly(httpx.BaseTransport):
    """A transport that refuses private addresses.

    Every request, a redirect included, goes to the address that was checked, so that a second look-up cannot differ.
    """

    def __init__(self, resolver: Resolver = addresses_of, transport: httpx.BaseTransport | None = None) -> None:
        self._resolve = resolver
        # A kept connection could serve a second host that its certificate was never checked for.
        limits = httpx.Limits(max_keepalive_connections=0)
        self._transport = transport or httpx.HTTPTransport(trusted_certificates(), limits=limits)

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        host = request.url.raw_host.decode("ascii")
        addresses = self._resolve(host)
        if not addresses or not all(map(is_public, addresses)):
            raise httpx.ConnectError(
                f"{host} is a private or loopback address, which only the user's configuration can allow"
            )
        pinned = request.url.copy_with(host=min(addresses, key=lambda address: ":" in address))
        extensions = {**request.extensions, "sni_hostname": host}
        return self._transport.handle_request(
            httpx.Request(request.method, pinned, headers=request.headers, extensions=extensions)
        )

    def close(self) -> None:
        self._transport.close()
