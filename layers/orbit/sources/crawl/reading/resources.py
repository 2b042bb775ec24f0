"""The style sheets, scripts, frames and media that a page loads."""

import re

from orbit.core.guard import sounds_public
from orbit.core.urls import host_of
from orbit.sources.crawl.reading.document import Attributes, Document, is_within
from orbit.sources.crawl.signs import Sign

FEWEST_BLOCKING_SCRIPTS = 3

_ANALYTICS = {
    "googletagmanager.com": "Google's tag",
    "google-analytics.com": "Google's tag",
    "plausible.io/js": "Plausible",
    "matomo.js": "Matomo",
    "usefathom.com": "Fathom",
    "cdn.segment.com": "Segment",
}
TRACKER = re.compile("|".join(map(re.escape, _ANALYTICS)))


def is_run(script: Attributes) -> bool:
    """Whether a browser runs a script, which may instead hold data or a template."""
    kind = (script.get("type") or "").strip().lower()
    return (kind in ("", "module") or kind.endswith("script")) and "nomodule" not in script


def read_resources(document: Document) -> None:
    page = document.page
    blocking = []
    for tag, script in document.scripts:
        source = (script.get("src") or "").strip()
        # Consent tools keep a tracker's address in any attribute, until the visitor agrees.
        if tracker := TRACKER.search(f"{script} {tag.text()}"):
            document.note(Sign.ANALYTICS, _ANALYTICS[tracker[0]])
        if source and is_run(script) and (url := document.resolve(source)):
            page.scripts.append(url)
            waits = "async" in script or "defer" in script or script.get("type") == "module"
            blocking += [url] if not waits and tag.parent and tag.parent.tag == "head" else []
    for url in blocking if len(blocking) >= FEWEST_BLOCKING_SCRIPTS else ():
        document.note(Sign.BLOCKING_SCRIPTS, url)
    for tag in document.tags["link"]:
        link = tag.attrs
        is_sheet = link.sget("rel").lower().split() == ["stylesheet"] and "disabled" not in link
        if is_sheet and link.sget("href").strip() and (url := document.resolve(link.sget("href"))):
            page.styles += [] if is_within(tag, "noscript") else [url]
    page.styles, page.scripts = [*dict.fromkeys(page.styles)], [*dict.fromkeys(page.scripts)]
    if page.url.startswith("https://") and not upgrades_requests(document):
        _read_insecure(document)


def upgrades_requests(document: Document) -> bool:
    name = "content-security-policy"
    policies = [*document.response.header(name), document.metas.get(name, "")]
    return any("upgrade-insecure-requests" in policy for policy in policies)


def is_insecure(url: str | None) -> bool:
    """Browsers trust plain http on the visitor's own machine."""
    return bool(url and url.startswith("http://") and sounds_public(host_of(url)))


def _read_insecure(document: Document) -> None:
    page = document.page
    embedded = (
        document.resolve(source)
        for name in ("iframe", "frame", "video", "audio", "source", "embed", "object")
        for tag in document.tags[name]
        if (source := tag.attrs.sget("src") or tag.attrs.sget("data"))
    )
    for url in (*page.scripts, *page.styles, *page.images, *embedded):
        if url and is_insecure(url):
            document.note(Sign.INSECURE_RESOURCE, url)
