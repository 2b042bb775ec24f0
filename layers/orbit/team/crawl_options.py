"""Reads a crawl's options as people type them. It loads no store, so `orbit audit` stays light."""

import re
from base64 import b64encode
from collections.abc import Iterable

from orbit.core.errors import OrbitError
from orbit.core.words import quoted

MAX_PATTERNS = 100
MAX_HEADERS = 20

_HEADER = re.compile(r"([\w!#$%&'*+.^`|~-]+)\s*:\s*([ -~]{1,4000})", re.ASCII)
_ORBITS_OWN_HEADERS = re.compile(
    r"host|connection|range|te|upgrade|content-.*|transfer-encoding|accept-encoding|if-.*"
)


class BadOption(OrbitError, ValueError):
    """Also a ValueError, so that a form shows it beside its field."""


def read_pattern(typed: str) -> str:
    """A whole address stands for its path."""
    pattern = re.sub(r"(?i)^https?://[^/]*/?", "/", typed.strip())
    if not re.fullmatch(r"[/*][^\s#]{0,500}", pattern) or not pattern.isprintable():
        raise BadOption(
            f"{quoted(typed)} is no pattern. Write it as in robots.txt, such as /tags/ or *?sort=."
        )
    return pattern


def read_user_agent(typed: str) -> str:
    if not re.fullmatch(r"[ -~]{0,300}", typed):
        raise BadOption("A user agent is one line of up to 300 plain ASCII characters.")
    return typed.strip()


def read_login(user: str, password: str, header_lines: Iterable[str]) -> dict[str, str]:
    """The headers that let Orbit in. No error repeats what was typed, which is secret."""
    headers = {}
    for line in filter(None, map(str.strip, header_lines)):
        if not (match := _HEADER.fullmatch(line)):
            raise BadOption("Write each header as Name: value, in plain ASCII.")
        if _ORBITS_OWN_HEADERS.fullmatch(match[1].lower()):
            raise BadOption(f"Orbit sets the header {match[1]} itself. Leave it out.")
        headers[match[1].title()] = match[2]
    if ":" in user or (password and not user):
        raise BadOption("A password needs a user name, and that cannot hold a colon.")
    if user:
        headers["Authorization"] = "Basic " + b64encode(f"{user}:{password}".encode()).decode()
    if len(headers) > MAX_HEADERS:
        raise BadOption(f"Give at most {MAX_HEADERS} headers.")
    return headers
