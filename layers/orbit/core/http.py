"""Guarded HTTP: the one way out for addresses that come from users or pages.

It never follows a redirect, so each hop comes back through the guard.
"""

import asyncio
import errno
import socket
import ssl
import time
from collections.abc import AsyncIterator, Callable, Collection, Coroutine, Mapping
from contextlib import asynccontextmanager
from typing import Self, TypeVar

import aiohttp
from aiohttp.connector import Connection
from yarl import URL

from orbit import __version__
from orbit.core.answers import MEGABYTE, Failure, NoAnswer, Response, Validity
from orbit.core.guard import is_public
from orbit.core.urls import origin_of

AGENT_NAME = "OrbitBot"
USER_AGENT = f"Mozilla/5.0 (compatible; {AGENT_NAME}/{__version__})"
CONNECT_SECONDS = 10
RESPONSE_SECONDS = 20
# Reading a small unwanted body costs less than opening a new connection.
_WORTH_DRAINING_BYTES = 128 * 1024
_MAX_HEADER_BYTES = 64 * 1024
_OLD_TLS = ("UNSUPPORTED_PROTOCOL", "TLSV1_ALERT_PROTOCOL_VERSION")

T = TypeVar("T")


class _Reply(aiohttp.ClientResponse):
    """Notes the certificate while the connection is still at hand."""

    certificate: Validity | None = None

    async def start(self, connection: Connection) -> Self:
        if shown := connection.transport and connection.transport.get_extra_info("peercert"):
            times = (ssl.cert_time_to_seconds(shown[end]) for end in ("notBefore", "notAfter"))
            self.certificate = Validity(*times)
        await super().start(connection)
        return self


class Http:
    def __init__(self, session_for: Callable[[str], aiohttp.ClientSession]) -> None:
        self._session_for = session_for

    async def get(
        self,
        url: str,
        headers: Mapping[str, str],
        *,
        max_megabytes: int,
        wants_body: Callable[[Response], bool],
    ) -> Response:
        """Fetch a resolved URL, within bounds on time and on size after decompression."""
        started = time.monotonic()
        try:
            async with self._session_for(url).get(
                URL(url, encoded=True), headers=headers, allow_redirects=False
            ) as reply:
                assert isinstance(reply, _Reply)
                response = Response(reply.status, reply.headers, reply.content_type, reply.charset)
                response.seconds = time.monotonic() - started
                response.certificate = reply.certificate
                response.size_bytes = reply.content_length or 0
                if wants_body(response):
                    response.body = await _read(reply, max_megabytes)
                    response.size_bytes = len(response.body)
                elif 0 < response.size_bytes <= _WORTH_DRAINING_BYTES:
                    await _read(reply, max_megabytes)
                return response
        except (aiohttp.ClientError, TimeoutError, ValueError) as error:
            raise _explain(error) from error


@asynccontextmanager
async def open_http(trusted_origins: Collection[str]) -> AsyncIterator[Http]:
    """Only the origins that the machine's operator named may lead to a private address."""
    async with _session(None) as trusting, _session(_public_socket) as guarded:
        yield Http(lambda url: trusting if origin_of(url) in trusted_origins else guarded)


def run_to_end(requests: Coroutine[None, None, T]) -> T:
    """Run on a loop of its own, leaving the thread's current loop as it is."""
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        return runner.run(requests)


def _session(socket_factory: aiohttp.SocketFactoryType | None) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(socket_factory=socket_factory, ttl_dns_cache=300),
        headers={"User-Agent": USER_AGENT, "Accept": "text/html,*/*;q=0.8"},
        timeout=aiohttp.ClientTimeout(total=RESPONSE_SECONDS, connect=CONNECT_SECONDS),
        response_class=_Reply,
        cookie_jar=aiohttp.DummyCookieJar(),
        max_line_size=_MAX_HEADER_BYTES,
        max_field_size=_MAX_HEADER_BYTES,
    )


def _public_socket(target: aiohttp.AddrInfoType) -> socket.socket:
    """Judge the very address about to be dialled, so that DNS can't change its answer later."""
    family, kind, protocol, _, address = target
    if not is_public(str(address[0])):
        raise PermissionError(errno.EACCES, "not a public address")
    return socket.socket(family, kind, protocol)


async def _read(reply: aiohttp.ClientResponse, max_megabytes: int) -> bytes:
    chunks, size = [], 0
    while chunk := await reply.content.readany():
        size += len(chunk)
        if size > max_megabytes * MEGABYTE:
            raise NoAnswer(Failure.TOO_LARGE, f"sent more than the limit of {max_megabytes} MB")
        chunks.append(chunk)
    return b"".join(chunks)


def _explain(error: Exception) -> NoAnswer:
    match error:
        case aiohttp.ConnectionTimeoutError():
            return NoAnswer(
                Failure.NO_CONNECTION,
                f"did not accept a connection within {CONNECT_SECONDS} seconds",
            )
        case TimeoutError():
            return NoAnswer(
                Failure.NO_REPLY, f"did not finish answering within {RESPONSE_SECONDS} seconds"
            )
        case aiohttp.ClientConnectorCertificateError():
            cause = getattr(error.certificate_error, "verify_message", "it is not valid")
            return NoAnswer(Failure.CERTIFICATE, f"has a certificate that Orbit refused ({cause})")
        case aiohttp.ClientConnectorError():
            return _explain_unconnected(error)
        case _:
            return NoAnswer(
                Failure.NO_REPLY, "broke off its answer or sent one that is not valid HTTP"
            )


def _explain_unconnected(error: aiohttp.ClientConnectorError) -> NoAnswer:
    match error:
        case aiohttp.ClientSSLError() if getattr(error.os_error, "reason", "") in _OLD_TLS:
            return NoAnswer(Failure.CERTIFICATE, "speaks only a TLS older than 1.2")
        case aiohttp.ClientSSLError():
            return NoAnswer(Failure.NO_CONNECTION, "does not speak HTTPS (try http://)")
        case aiohttp.ClientConnectorDNSError():
            # Any other error is the name service's own trouble.
            is_sure = error.errno in (socket.EAI_NONAME, socket.EAI_NODATA)
            return NoAnswer(
                Failure.NO_HOST if is_sure else Failure.NO_CONNECTION,
                "has a host name that could not be found",
            )
        case aiohttp.ClientConnectorError(errno=errno.EACCES):
            return NoAnswer(
                Failure.WITHHELD,
                "leads to a private address, which only ORBIT_TRUSTED_ORIGINS can allow",
            )
        case aiohttp.ClientConnectorError(errno=errno.ECONNREFUSED):
            return NoAnswer(Failure.NO_CONNECTION, "refused the connection")
        case _:
            return NoAnswer(Failure.NO_CONNECTION, "could not be connected to")
