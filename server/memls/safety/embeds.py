"""Parts of a page that look like secrets and give access to one file at most: its data, or its signed address."""

import base64
import json
import re
from collections.abc import Iterator

_INLINE_DATA = r";base64,[A-Za-z0-9+/=]++"
_JWT = r"eyJ(?<![\w-]eyJ)[\w-]++\.(eyJ[\w-]++)\.[\w-]++"
_ADDRESS_CLAIMS = {"url", "uri", "path"}
# None of these names a user or grants a role.
_SIGNING_CLAIMS = {"iss", "aud", "exp", "nbf", "iat", "jti", "key"}

_ADDRESS = r"://[^\s?\"'<>()]*+(\?[^\s\"'<>()]++)?"
_IMAGE = r"(?i)\.(?:png|jpe?g|gif|svg|webp|avif|mp4|mov)\Z"
_IMAGE_TOKEN = r"[?&;]token=[^&]*+"
_SIGNATURE = r"(?i)[?&;](?:x-\w++-)?signature="
_EXPIRY = r"(?i)[?&;](?:x-\w++-)?expires="
# They say whose key made the signature, and are of no use without that key.
_SIGNER = r"(?i)[?&;](?:x-\w++-credential|(?:x-\w++-)?security-token|(?:aws|oss)accesskeyid)=[^&]*+"


def find_embeds(text: str) -> list[tuple[int, int]]:
    """The spans of inline data and of the signing parts of addresses, sorted."""
    spans = [found.span() for found in re.compile(_INLINE_DATA).finditer(text)]
    spans += (found.span() for found in re.compile(_JWT).finditer(text) if _signs_an_address(found[1]))
    return sorted([*spans, *_signing_parameters(text)])


def _signs_an_address(payload: str) -> bool:
    try:
        claims = set(json.loads(base64.urlsafe_b64decode(payload + "==")))
    except (ValueError, RecursionError):
        return False
    return bool(claims & _ADDRESS_CLAIMS) and claims <= _ADDRESS_CLAIMS | _SIGNING_CLAIMS


def _signing_parameters(text: str) -> Iterator[tuple[int, int]]:
    for address in re.compile(_ADDRESS).finditer(text):
        if not (query := address[1]):
            continue
        if re.compile(_SIGNATURE).search(query) and re.compile(_EXPIRY).search(query):
            yield from (found.span() for found in re.compile(_SIGNER).finditer(text, *address.span(1)))
        elif re.compile(_IMAGE).search(text, address.start(), address.start(1)):
            yield from (found.span() for found in re.compile(_IMAGE_TOKEN).finditer(text, *address.span(1)))
