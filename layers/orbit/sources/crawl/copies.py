"""What the last crawl learned, so that this one need not download what has not changed."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from orbit.core.answers import Response, as_text
from orbit.core.clock import unix_time
from orbit.core.guard import sounds_public
from orbit.core.urls import host_of
from orbit.sources.crawl.pages import Page
from orbit.sources.crawl.signs import Sign

HOUR = 3600
COPY_LASTS = 28 * 24 * HOUR
BADLY_SERVED_COPY_LASTS = 12 * HOUR
"""A 304 says nothing of most headers, so only a download shows that they have been mended."""

# Pages with these are few, and a header alone can mend them, so they are always downloaded.
_MENDED_BY_HEADERS = {Sign.GARBLED, Sign.INSECURE_RESOURCE, Sign.INSECURE_FORM}


def conditions(etag: str, modified: str) -> dict[str, str]:
    asked = {"If-None-Match": etag, "If-Modified-Since": modified}
    return {name: value for name, value in asked.items() if value and value.isprintable()}


def validators_of(response: Response) -> tuple[str, str]:
    """A date of this very second cannot tell this body from one that is saved a moment later."""
    etag, modified = (as_text(response.headers.get(name, "")) for name in ("ETag", "Last-Modified"))
    return etag, "" if modified == response.headers.get("Date") else modified


@dataclass
class KeptFile:
    etag: str
    modified: str
    packed: bytes


@dataclass
class Shelf:
    """robots.txt and the sitemaps, which each crawl needs whole."""

    earlier: dict[str, KeptFile] = field(default_factory=dict)
    kept: dict[str, KeptFile] | None = None
    """Those that this crawl has read, if there is to be a next one."""

    def conditions(self, url: str) -> dict[str, str]:
        file = self.earlier.get(url)
        return conditions(file.etag, file.modified) if file else {}

    def settle(self, url: str, response: Response) -> None:
        """Keep a new file, or turn a 304 into the file that it stands for."""
        if self.kept is None:
            return
        if response.status == 304 and (file := self.earlier.get(url)):
            self.kept[url] = file
            response.status, response.body = 200, zlib.decompress(file.packed)
        elif response.status == 200 and any(validators := validators_of(response)):
            self.kept[url] = KeptFile(*validators, zlib.compress(response.body, 1))


class Copies:
    def __init__(self, pages: Iterable[Page] = (), home_url: str = "") -> None:
        self._pages = {page.url: page for page in pages}
        self._home_url = home_url

    def get(self, url: str) -> Page | None:
        return self._pages.get(url)

    def take(self, url: str) -> Page | None:
        """Each is wanted once, so two crawls are never in memory whole."""
        return self._pages.pop(url, None)

    def may_stand(self, copy: Page) -> bool:
        """Whether a 304 would be enough to believe it."""
        lasts = BADLY_SERVED_COPY_LASTS if self._is_badly_served(copy) else COPY_LASTS
        is_plain = (
            copy.status == 200 and not copy.problem and _MENDED_BY_HEADERS.isdisjoint(copy.signs)
        )
        return is_plain and unix_time() - copy.fetched_at < lasts

    def _is_badly_served(self, copy: Page) -> bool:
        signs = {Sign.UNCACHED, Sign.NO_CHARSET}
        if copy.url == self._home_url or not copy.is_html:
            signs.add(Sign.UNCOMPRESSED)
        if copy.url == self._home_url and sounds_public(host_of(copy.url)):
            signs.add(Sign.UNSENT_SECURITY_HEADER)
        return copy.is_mistyped or not signs.isdisjoint(copy.signs)


def renewed(copy: Page) -> Page:
    """A copy, without what the rest of its crawl said about it."""
    alternates = [alternate for alternate in copy.alternates if not alternate.in_sitemap]
    return replace(copy, alternates=alternates)
