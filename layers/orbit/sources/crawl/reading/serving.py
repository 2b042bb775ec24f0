"""What a response's headers say of how it is served."""

import re
import sys

from orbit.core.answers import Response, as_text
from orbit.core.words import file_size
from orbit.sources.crawl.copies import validators_of
from orbit.sources.crawl.pages import Page
from orbit.sources.crawl.reading.secrets import secrets_in
from orbit.sources.crawl.signs import Sign

HTML_TYPES = ("text/html", "application/xhtml+xml")
WORTH_COMPRESSING_BYTES = 10 * 1024
SHORTEST_GOOD_CACHE_SECONDS = 600

_MAX_AGE = re.compile(r"(?<![\w-])max-age=(\d{1,12})")
_OPENS_AS_HTML = re.compile(rb"\s*<(?:!doctype html|html)\b", re.IGNORECASE)
_NAMED_AS_A_PAGE = re.compile(r"/(?:[^./]*|[^/]*\.(?:html?|php|aspx?))$", re.IGNORECASE)


def is_script(media_type: str) -> bool:
    return media_type.endswith(("javascript", "ecmascript"))


def may_be_mislabelled(url: str, response: Response) -> bool:
    """Whether it has a page's address and a file's type. With no type at all, browsers guess."""
    return (
        response.media_type in ("text/plain", "application/octet-stream")
        and "Content-Type" in response.headers
        and "Content-Disposition" not in response.headers
        and bool(_NAMED_AS_A_PAGE.search(url.partition("?")[0]))
    )


def steering_headers(response: Response) -> str:
    links = (link for link in response.header("Link") if re.search("(?i)canonical|hreflang", link))
    return "\n".join([*response.header("X-Robots-Tag"), *response.header("Refresh"), *links])


def read_serving(page: Page, response: Response) -> None:
    headers, kind = response.headers, response.media_type
    page.media_type = sys.intern(as_text(kind)[:100]) if "Content-Type" in headers else ""
    page.size_bytes = response.size_bytes
    page.etag, page.modified = validators_of(response)
    page.steering_headers = steering_headers(response)
    is_code = kind == "text/css" or is_script(kind)
    is_plain = headers.get("Content-Encoding", "identity") == "identity"
    if is_plain and (is_code or kind in HTML_TYPES) and page.size_bytes > WORTH_COMPRESSING_BYTES:
        page.signs[Sign.UNCOMPRESSED] = file_size(page.size_bytes)
    if (is_code or kind.startswith("image/")) and (rule := _short_cache(response)):
        page.signs[Sign.UNCACHED] = rule
    if kind in HTML_TYPES:
        if unsent := _unsent_security_headers(page.url, response):
            page.signs[Sign.UNSENT_SECURITY_HEADER] = sys.intern(", ".join(unsent))
    elif _OPENS_AS_HTML.match(response.body):
        page.signs[Sign.HTML_AS_FILE] = page.media_type
    elif secrets := ", ".join([*dict.fromkeys(secrets_in(response.body))][:3]):
        page.signs[Sign.SECRET] = secrets


def _short_cache(response: Response) -> str | None:
    """With only a Last-Modified, browsers choose a lifetime themselves, which does well enough."""
    rule = ", ".join(response.header("Cache-Control")).lower()
    ages = [int(age) for age in _MAX_AGE.findall(rule)]
    # A validator makes a short life cheap: the browser asks, but does not download again.
    can_ask = "ETag" in response.headers or "Last-Modified" in response.headers
    if "no-store" in rule:
        return f"Cache-Control: {rule[:100]}"
    if (
        can_ask
        or "Expires" in response.headers
        or max(ages, default=0) >= SHORTEST_GOOD_CACHE_SECONDS
    ):
        return None
    return f"Cache-Control: {rule[:100]}" if rule else "no Cache-Control, ETag or Last-Modified"


def _unsent_security_headers(url: str, response: Response) -> list[str]:
    headers = response.headers
    policy = " ".join(response.header("Content-Security-Policy"))
    sent = {
        "Strict-Transport-Security": "Strict-Transport-Security" in headers or url[4] != "s",
        "X-Content-Type-Options": "X-Content-Type-Options" in headers,
        "X-Frame-Options (or frame-ancestors)": "X-Frame-Options" in headers
        or "frame-ancestors" in policy,
    }
    return [name for name, is_sent in sent.items() if not is_sent]
