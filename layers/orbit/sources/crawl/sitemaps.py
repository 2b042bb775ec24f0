"""A site's sitemaps: finding them, fetching them, and noting what is wrong with each."""

from collections import deque
from dataclasses import dataclass, field
from itertools import islice

from orbit.core.answers import Failure, NoAnswer
from orbit.core.scope import Scope
from orbit.core.words import counted, some_of
from orbit.sources.crawl.fetch import Fetcher, wall_of
from orbit.sources.crawl.pages import DEAD_STATUSES, Alternate
from orbit.sources.crawl.reading.sitemap import (
    MAX_SITEMAP_MEGABYTES,
    TOO_LARGE,
    Listing,
    doubt_about_dates,
    parse_sitemap,
)
from orbit.sources.crawl.robots import Robots
from orbit.sources.crawl.survey import MOST_FILES_NOTED, Survey

MAX_SITEMAPS = 2000


@dataclass
class Sitemaps:
    pages: dict[str, list[Alternate]] = field(default_factory=dict)
    """Each listed page of the site, with the hreflang alternates listed for it."""
    files: set[str] = field(default_factory=set)


async def read_sitemaps(
    fetcher: Fetcher, scope: Scope, robots: Robots, survey: Survey, max_pages: int
) -> Sitemaps:
    """Read those that robots.txt names, or else the first at a usual address."""
    reader = _Reader(fetcher, scope, survey)
    waiting = deque(dict.fromkeys(robots.sitemaps(scope.origin)))
    survey.has_sitemap = bool(waiting)
    survey.saw_all_sitemaps = not robots.is_walled
    root = scope.origin + "/"
    usual = dict.fromkeys([f"{scope.folder}sitemap.xml", f"{root}sitemap.xml"])
    for url in () if waiting else usual:
        waiting += await reader.guess(url, robots)
    if not survey.has_sitemap:
        waiting += await reader.guess(f"{scope.folder}sitemap_index.xml", robots)
    found = reader.found
    while waiting and len(found.files) < MAX_SITEMAPS and len(found.pages) <= max_pages:
        if (url := waiting.popleft()) not in found.files:
            waiting += reader.take_in(url, await reader.fetch(url))
    for url in islice(waiting, MOST_FILES_NOTED):
        reader.note_unread(url)
    return found


class _Reader:
    def __init__(self, fetcher: Fetcher, scope: Scope, survey: Survey) -> None:
        self.found = Sitemaps()
        self._fetcher = fetcher
        self._scope = scope
        self._survey = survey

    async def guess(self, url: str, robots: Robots) -> list[str]:
        """A made-up address may give anything, and that is nobody's fault."""
        if robots.rule_against(url):
            return []
        listing = await self.fetch(url)
        if listing.is_a_sitemap:
            self._survey.has_sitemap = True
            return self.take_in(url, listing)
        self._survey.saw_all_sitemaps &= listing.is_whole or listing.is_a_page
        return []

    async def fetch(self, url: str) -> Listing:
        self.found.files.add(url)
        if not self._scope.hosts(url):
            return Listing(is_whole=False)
        try:
            response = await self._fetcher.get_file(
                url, self._scope, max_megabytes=MAX_SITEMAP_MEGABYTES
            )
        except NoAnswer as failure:
            is_large = failure.failure is Failure.TOO_LARGE
            return Listing(is_whole=False, is_a_sitemap=is_large, flaw=TOO_LARGE * is_large)
        if wall_of(response) or response.status not in (200, *DEAD_STATUSES, *range(500, 600)):
            return Listing(is_whole=False)
        if response.status != 200:
            is_dead = response.status in DEAD_STATUSES
            return Listing(is_whole=is_dead, flaw=f"answers {response.status}")
        return parse_sitemap(url, response.body)

    def take_in(self, url: str, listing: Listing) -> list[str]:
        """Give the sitemaps that it names in turn."""
        survey = self._survey
        if not listing.is_whole:
            self.note_unread(url)
        for page, alternates in listing.pages.items():
            if self._scope.holds(page):
                self.found.pages.setdefault(page, []).extend(alternates)
        # A site's own robots.txt vouches for translations on other hosts.
        translations = {each.url for others in listing.pages.values() for each in others}
        foreign = [p for p in listing.pages if not self._scope.hosts(p) and p not in translations]
        listed = f"lists {counted(len(foreign), 'page')} of other hosts: {some_of(foreign)}"
        for notes, note in (
            (survey.sitemap_flaws, listing.flaw),
            (survey.foreign_entries, listed if foreign else ""),
            (survey.doubtful_dates, doubt_about_dates(listing)),
        ):
            if note and len(notes) < MOST_FILES_NOTED:
                notes[url] = note[:500]
        return listing.sitemaps

    def note_unread(self, url: str) -> None:
        self._survey.saw_all_sitemaps = False
        if len(self._survey.unread_sitemaps) < MOST_FILES_NOTED:
            self._survey.unread_sitemaps.append(url)
