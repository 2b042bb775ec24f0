"""Pages that may look alike: one paginated series, or one page's translations."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from orbit.core.urls import without_index_file
from orbit.core.words import some_of
from orbit.detectors.check import RELATED_SHOWN
from orbit.sources.crawl.pages import Page

# Not "p": WordPress and others name different posts with it.
_PAGE_NUMBER = re.compile(
    r"/(page|seite|pagina)[/_-]?\d+(\.html?)?(?=/|\?|$)"
    r"|(?<=[?&])(page|paged|pg|pagenum|page_num|start|offset|[\w-]+-page)=\d+(&|$)",
    re.IGNORECASE,
)
_ANY_LAST_NUMBER = re.compile(r"(/[a-z]*|(?<=[?&])[\w-]+=)(?P<number>\d{1,4})/?$", re.IGNORECASE)


class Twins(NamedTuple):
    page: Page
    others: list[str]
    """The first few."""
    named: str


def families_of(pages: list[Page]) -> list[list[str]]:
    """Group the pages that may share a title: one paginated series, or one page's translations."""
    leader: dict[str, str] = {}

    def leader_of(name: str) -> str:
        while (above := leader.get(name, name)) != name:
            leader[name] = leader.get(above, above)
            name = above
        return name

    # Two spellings of an address are one series only by way of a numbered page.
    numbered = {series_of(page.url) for page in pages if _PAGE_NUMBER.search(page.url)}
    series = {
        page.url: first
        if (first := series_of(page.url)) in numbered
        else without_index_file(page.url)
        for page in pages
    }
    series |= _counted_on(pages, series)
    for page in pages:
        for kin in (*page.neighbours, *(alternate.url for alternate in page.alternates)):
            if kin in series:
                leader[leader_of(series[kin])] = leader_of(series[page.url])
    families = defaultdict(list)
    for url, name in series.items():
        families[leader_of(name)].append(url)
    return list(families.values())


def is_later_page(url: str) -> bool:
    """Whether an address names a page of a series, other than its first."""
    match = _PAGE_NUMBER.search(url)
    return bool(match) and not re.search(r"(?<!\d)[01](\.html?|&)?$", match[0] if match else "")


def series_of(url: str) -> str:
    """The URL of a series' first page, however its page numbers are spelled."""
    path, _, query = _PAGE_NUMBER.sub("", without_index_file(url)).partition("?")
    return f"{path.rstrip('/').removesuffix('.html')}?{query.rstrip('&')}"


def _counted_on(pages: list[Page], series: dict[str, str]) -> dict[str, str]:
    """Find series under any other spelling: a first page that links to a 2, but not to a 1."""
    numbered = {
        url: (series_of(url[: match.start()]), int(match["number"]))
        for url in series
        if (match := _ANY_LAST_NUMBER.search(url))
    }
    firsts = set()
    for page in pages:
        first = series_of(page.url)
        linked = {numbered[url] for url in page.links if url in numbered}
        if (first, 2) in linked and (first, 1) not in linked:
            firsts.add(first)
    members = {url: series_of(url) for url in series} | {
        u: first for u, (first, _) in numbered.items()
    }
    return {url: first for url, first in members.items() if first in firsts}


def twins_by(pages: Iterable[Page], key: Callable[[Page], Hashable]) -> Iterator[Twins]:
    """Each page that shares a key with a page of another family. An empty key is shared by none."""
    groups = defaultdict(list)
    for page in pages:
        groups[key(page)].append(page)
    for group in (group for shared, group in groups.items() if shared and len(group) > 1):
        families = families_of(group)
        by_url = {page.url: page for page in group}
        for family in families if len(families) > 1 else []:
            strangers = (url for other in families if other is not family for url in other)
            others = list(islice(strangers, RELATED_SHOWN))
            named = some_of(others, len(group) - len(family))
            yield from (Twins(by_url[url], others, named) for url in family)
