"""Evidence about an address that the site points to: what it answers, and who points to it."""

from collections.abc import Iterable, Iterator

from orbit.board.faults import Fault
from orbit.core.words import some_of
from orbit.detectors.check import RELATED_SHOWN
from orbit.sources.crawl.crawl import Crawl, Journey
from orbit.sources.crawl.pages import Page, Role


def named_journeys(crawl: Crawl) -> Iterator[Journey]:
    """Where the site's own links, files and listed URLs lead, unless they simply work."""
    return (
        crawl.journey(page.url)
        for page in crawl.pages.values()
        if not page.is_live and page.role is not Role.EXTERNAL and crawl.is_named(page.url)
    )


def dead_journeys(crawl: Crawl, urls: Iterable[str]) -> Iterator[Journey]:
    journeys = (crawl.journey(url) for url in urls)
    return (journey for journey in journeys if journey.end and journey.end.is_dead)


def outcome(journey: Journey) -> str:
    """Completes "the address …"."""
    if journey.end is None:
        return "redirects in a loop" if journey.loops else f"redirects to {journey.urls[-1]}"
    way = f"redirects to {journey.end.url}, which " if journey.hops else ""
    return way + journey.end.answer()


def live_files(crawl: Crawl, urls: Iterable[str]) -> Iterator[tuple[Journey, Page]]:
    """The site's own among these files, each with the answer that its redirects end in."""
    for journey in map(crawl.journey, filter(crawl.hosts, urls)):
        if journey.end and journey.end.is_live and journey.end.role is not Role.EXTERNAL:
            yield journey, journey.end


def target_fault(crawl: Crawl, journey: Journey, what: str = "") -> Fault:
    url = journey.urls[0]
    evidence = f"It {what or outcome(journey)}. {_named_where(crawl, url)}."
    return Fault(url, evidence, crawl.sources(url)[:RELATED_SHOWN])


def _named_where(crawl: Crawl, url: str) -> str:
    for how, sources in (
        ("Linked from", crawl.linked_from),
        ("Shown on", crawl.shown_on),
        ("Loaded by", crawl.loaded_by),
    ):
        if url in sources:
            return f"{how} {some_of(sources[url])}"
    if crawl.pages[url].in_sitemap:
        return "Listed in the sitemap"
    return "It is the site's address" if url == crawl.survey.address else "You listed or pinned it"
