"""One sitemap file: XML, a feed or text, plain or gzip."""

import re
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

import webencodings

from orbit.core.answers import MEGABYTE
from orbit.core.clock import now
from orbit.core.urls import page_url
from orbit.core.words import quoted
from orbit.sources.crawl.pages import Alternate

MAX_SITEMAP_MEGABYTES = 50
MAX_ENTRIES = 50_000
"""These two are the protocol's own limits, after decompression."""
TOO_LARGE = f"is over the limit of {MAX_SITEMAP_MEGABYTES} MB"

_GZIP_MARK = b"\x1f\x8b"
_CHUNK_LENGTH = 64 * 1024
_ROOT = re.compile(r"<(?:\w+:)?(?:urlset|sitemapindex|rss|feed)[\s>/]")
_WEB_PAGE = re.compile(r"<(?:!doctype html|html|head|title|body)\b", re.IGNORECASE)
_YEAR_OR_MONTH = re.compile(r"\d{4}(?:-(?:0[1-9]|1[0-2]))?")
_FEWEST_STAMPED_ALIKE = 10
_JUST_NOW = timedelta(minutes=2)


@dataclass
class Listing:
    pages: dict[str, list[Alternate]] = field(default_factory=dict)
    sitemaps: list[str] = field(default_factory=list)
    dates: Counter[str] = field(default_factory=Counter)
    is_whole: bool = True
    """It lists no more than this."""
    is_a_sitemap: bool = False
    is_a_page: bool = False
    """It is HTML, as a site that answers every address gives."""
    flaw: str = ""
    """What keeps Google from reading it; it completes "the sitemap …"."""


def parse_sitemap(url: str, body: bytes) -> Listing:
    """Read all that can be read: the entries before a flaw in the file still count."""
    listing = Listing()
    try:
        unzipped = _unzipped(body)
        text = webencodings.decode(unzipped, "utf-8")[0].lstrip()
        (_read_xml if text.startswith("<") else _read_lines)(url, text, listing)
    except ParseError as error:
        is_cut = len(unzipped) > MAX_SITEMAP_MEGABYTES * MEGABYTE
        listing.flaw = TOO_LARGE if is_cut else f"is not well-formed XML ({error})"
    except zlib.error:
        listing.is_a_sitemap, listing.flaw = True, "is a damaged gzip file"
    if not listing.is_a_sitemap:
        listing.flaw = "is an HTML page" if listing.is_a_page else "holds no list of addresses"
    listing.is_whole = not listing.flaw
    if (count := len(listing.pages) + len(listing.sitemaps)) > MAX_ENTRIES:
        listing.flaw = f"lists {count:,} addresses, over the limit of {MAX_ENTRIES:,}"
    return listing


def doubt_about_dates(listing: Listing) -> str:
    """Why its lastmod dates cannot be true, if they cannot."""
    today = now()
    moments = {text: _moment(text) for text in listing.dates if not _YEAR_OR_MONTH.fullmatch(text)}
    for text, moment in moments.items():
        if moment is None:
            return f"has the lastmod {quoted(text, 40)}, which is no W3C date"
        if moment > today + timedelta(days=2):
            return f"has the lastmod {quoted(text, 40)}, which is in the future"
    is_now = (":" in text and at and abs(today - at) < _JUST_NOW for text, at in moments.items())
    if moments and listing.dates.total() >= _FEWEST_STAMPED_ALIKE and all(is_now):
        return f"gives all its {listing.dates.total():,} pages the time of the request as lastmod"
    return ""


def _moment(text: str) -> datetime | None:
    with suppress(ValueError):
        moment = datetime.fromisoformat(text)
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    return None


def _unzipped(body: bytes) -> bytes:
    if not body.startswith(_GZIP_MARK):
        return body
    return zlib.decompressobj(wbits=31).decompress(body, MAX_SITEMAP_MEGABYTES * MEGABYTE + 1)


def _read_lines(url: str, text: str, listing: Listing) -> None:
    for line in text.splitlines():
        if line.strip().startswith(("http://", "https://")) and (page := page_url(url, line)):
            listing.pages[page] = []
    listing.is_a_sitemap = bool(listing.pages)


def _read_xml(url: str, xml: str, listing: Listing) -> None:
    listing.is_a_sitemap = bool(_ROOT.search(xml, 0, _CHUNK_LENGTH))
    listing.is_a_page = bool(_WEB_PAGE.search(xml, 0, _CHUNK_LENGTH))
    for element in _closed_elements(xml) if listing.is_a_sitemap else ():
        name = element.tag.rpartition("}")[2]
        if name not in ("url", "sitemap", "item", "entry"):
            continue
        location = page_url(url, named) if (named := _location(element).strip()) else None
        if location and name == "sitemap":
            listing.sitemaps.append(location)
        elif location:
            listing.pages.setdefault(location, []).extend(_alternates(url, element))
            if modified := element.findtext("{*}lastmod", "").strip():
                listing.dates[modified] += 1
        element.clear()


def _location(entry: Element) -> str:
    # An image or a video has a <loc> too, but never as the entry's own child.
    if not entry.tag.endswith("entry"):
        return entry.findtext("{*}loc") or entry.findtext("link") or ""
    links = (link for link in entry.iterfind("{*}link") if link.get("rel") in (None, "alternate"))
    return next((link.get("href", "") for link in links), "")


def _closed_elements(xml: str) -> Iterator[Element]:
    parser: XMLPullParser[Element] = XMLPullParser(["end"])
    for start in range(0, len(xml), _CHUNK_LENGTH):
        parser.feed(xml[start : start + _CHUNK_LENGTH])
        yield from (element for *_, element in parser.read_events() if isinstance(element, Element))
    parser.close()


def _alternates(base: str, entry: Element) -> Iterator[Alternate]:
    for link in entry.iterfind("{*}link[@hreflang][@href]") if entry.tag.endswith("url") else ():
        if url := page_url(base, link.attrib["href"]):
            yield Alternate(link.attrib["hreflang"].strip()[:40], url, in_sitemap=True)
