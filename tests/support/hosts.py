"""Public-sounding names for websites on loopback, with certificates that Orbit trusts."""

import socket
import ssl
from urllib.parse import urlsplit

import trustme
from aiohttp import connector

from tests.support.website import Website

_AUTHORITY = trustme.CA()
_AUTHORITY.configure_trust(connector._SSL_CONTEXT_VERIFIED)


class Hosts:
    """Any name that it was not given does not exist, and no lookup leaves this machine."""

    def __init__(self, monkeypatch):
        self.sites = {}
        self._monkeypatch = monkeypatch
        self._look_up = socket.getaddrinfo
        monkeypatch.setattr(socket, "getaddrinfo", self._resolve)

    def serve(self, origin, *, certified_as=None, **validity):
        address, tls = urlsplit(origin), None
        if address.scheme == "https":
            tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            _AUTHORITY.issue_cert(certified_as or address.hostname, **validity).configure_cert(tls)
        site = self.sites[address.hostname, 443 if tls else 80] = Website(tls)
        site.origin = origin
        origins = " ".join(site.origin for site in self.sites.values())
        self._monkeypatch.setenv("ORBIT_TRUSTED_ORIGINS", origins)
        return site

    def _resolve(self, host, port, *arguments, **options):
        if host == "127.0.0.1":
            return self._look_up(host, port, *arguments, **options)
        if (host, port) not in self.sites:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return self._look_up("127.0.0.1", self.sites[host, port].port, *arguments, **options)
