"""What a request comes back with. Apart from `http`, so that reading a crawl loads no client."""

from dataclasses import dataclass
from enum import StrEnum

from multidict import CIMultiDictProxy

MEGABYTE = 1024 * 1024


class Failure(StrEnum):
    """Why a request got no usable answer."""

    NO_HOST = "no host"
    """The name service says that there is no such name."""
    NO_CONNECTION = "no connection"
    NO_REPLY = "no reply"
    CERTIFICATE = "certificate"
    TOO_LARGE = "too large"
    WITHHELD = "withheld"
    """Orbit itself did not send it."""


class NoAnswer(Exception):
    """The request got no usable answer. The text completes "the address …"."""

    def __init__(self, failure: Failure, what_happened: str) -> None:
        super().__init__(what_happened)
        self.failure = failure

    @property
    def may_pass(self) -> bool:
        return self.failure in (Failure.NO_HOST, Failure.NO_CONNECTION, Failure.NO_REPLY)


@dataclass(slots=True)
class Validity:
    """When a certificate starts and ends, as Unix times."""

    starts: int
    ends: int


@dataclass(slots=True)
class Response:
    status: int
    headers: CIMultiDictProxy[str]
    media_type: str
    charset: str | None
    body: bytes = b""
    size_bytes: int = 0
    """Of the body if it was read, or else as the server states it."""
    seconds: float = 0
    """Until the headers came."""
    certificate: Validity | None = None

    def header(self, name: str) -> list[str]:
        return [as_text(value) for value in self.headers.getall(name, ())]


def as_text(header: str) -> str:
    """aiohttp keeps a header's invalid bytes as surrogates, which nothing can store or print."""
    return header if header.isascii() else header.encode(errors="replace").decode()
