"""Which certificates a download trusts."""

import os
import ssl

import certifi
import truststore


def trusted_certificates() -> ssl.SSLContext | bool:
    """The system's, where a company puts its own, and the public ones too, since a bare container has none.

    True leaves it to httpx, which then trusts only those that the user's variable names.
    """
    if os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR"):
        return True
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(certifi.where())
    return context
