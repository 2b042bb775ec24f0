"""Tells a site from a page that stands in for it: maintenance, a password, a server's default.

Such a page answers 200, and would otherwise pass for a site whose every fault has gone.
"""

from dataclasses import dataclass

from orbit.core.words import counted, quoted
from orbit.sources.crawl.crawl import Crawl

# A stand-in may link to one more page, such as a sign-in form.
_MOST_PAGES_OF_A_STAND_IN = 2


@dataclass
class Look:
    """Enough of a crawl to know the site again."""

    home_url: str
    home_title: str
    pages: int


def look_of(crawl: Crawl) -> Look:
    pages = sum(page.is_html for page in crawl.pages.values())
    return Look(crawl.home_url, crawl.home.title, pages)


def stand_in_message(crawl: Crawl, before: Look | None) -> str | None:
    """Say so if a crawl saw a stand-in for the site that looked like this before."""
    now = look_of(crawl)
    if before is None or now.pages > _MOST_PAGES_OF_A_STAND_IN or crawl.doubt:
        return None
    has_shrunk = 2 * now.pages <= before.pages
    is_retitled = bool(before.home_title) and now.home_title != before.home_title
    echoes = any(page.echoes_home for page in crawl.pages.values())
    is_diverted = now.home_url != before.home_url and crawl.journey(before.home_url).is_temporary
    if not (is_diverted or (has_shrunk and (is_retitled or echoes))):
        return None
    return (
        f"Orbit could not read the site: where it had {counted(before.pages, 'page')}, it now "
        f"shows only {now.home_url} ({quoted(now.home_title)}), as during maintenance. "
        "Try again when it is back."
    )
