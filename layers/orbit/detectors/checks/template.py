"""The basic tags that a site's template should give every page."""

from collections.abc import Iterator

from orbit.board.faults import Fault, Severity
from orbit.detectors.causes import Cause
from orbit.detectors.check import About, check, is_no_shell, page_check, seen
from orbit.sources.crawl.crawl import Crawl
from orbit.sources.crawl.pages import Page
from orbit.sources.crawl.purposes import is_utility
from orbit.sources.crawl.signs import Sign

_USUAL_SHARE = 0.8
_FEWEST_FOR_A_SHARE = 5


@page_check(
    severity=Severity.WARNING,
    cause=Cause.TEMPLATE,
    titles=("1 page is not set up for phones", "{n} pages are not set up for phones"),
    why="Phones draw such a page at desktop width, too small to read. Google indexes as a phone.",
    plan=(
        'Add `<meta name="viewport" content="width=device-width, initial-scale=1">` to the head.',
    ),
    can_tell=is_no_shell,
)
def viewport_missing(page: Page) -> str | None:
    return seen(page, Sign.NO_VIEWPORT, 'It has no <meta name="viewport">.', if_listable=True)


@page_check(
    severity=Severity.INFO,
    cause=Cause.TEMPLATE,
    titles=(
        "1 page cannot be zoomed, or is fixed wider than a phone",
        "{n} pages cannot be zoomed, or are fixed wider than a phone",
    ),
    why="People with weak sight need to zoom, and a fixed width makes everyone scroll sideways.",
    unknown="Orbit does not measure text sizes, tap targets or overlays.",
    plan=("Set the viewport to `width=device-width, initial-scale=1`, with no limit on zooming.",),
)
def mobile_usability(page: Page) -> str | None:
    return seen(page, Sign.RIGID_VIEWPORT, "Its viewport is {}.", if_listable=True)


@page_check(
    severity=Severity.INFO,
    cause=Cause.TEMPLATE,
    titles=("1 page does not name its encoding", "{n} pages do not name their encoding"),
    why="Browsers then guess, and may garble accents and symbols.",
    plan=('Put `<meta charset="utf-8">` first in the head, if the page is saved as UTF-8.',),
)
def charset_missing(page: Page) -> str | None:
    return seen(page, Sign.NO_CHARSET, "Neither its header nor a meta tag names a charset.")


@page_check(
    severity=Severity.INFO,
    cause=Cause.TEMPLATE,
    titles=("1 page has incomplete Open Graph tags", "{n} pages have incomplete Open Graph tags"),
    why="A link that is shared in a chat or a feed then shows no picture or no headline.",
    plan=("Give each page an `og:title` and an `og:image`, with a default picture for the site.",),
    can_tell=is_no_shell,
)
def open_graph_incomplete(page: Page) -> str | None:
    return seen(page, Sign.UNSET_OPEN_GRAPH, "It has Open Graph tags, but no {}.", if_listable=True)


@check(
    about=About.SITE,
    severity=Severity.INFO,
    cause=Cause.TEMPLATE,
    titles=("The site has no icon",) * 2,
    why="Google shows a site's icon beside each of its results, and a blank globe for want of one.",
    plan=('Name a square image of 48 pixels or more in `<link rel="icon">` on the home page.',),
    can_tell=lambda crawl, home: home.icon not in crawl.pages or crawl.was_seen(home.icon or ""),
)
def favicon_missing(crawl: Crawl) -> Iterator[Fault]:
    icon = crawl.home.icon
    end = crawl.journey(icon).end if icon else None
    if end and (end.is_dead or (end.is_live and end.media_type == "text/html")):
        answer = end.answer() if end.is_dead else "is an HTML page"
        yield Fault(crawl.home_url, f"Its icon would be {icon}, which {answer}.")


@check(
    severity=Severity.INFO,
    cause=Cause.TEMPLATE,
    titles=(
        "1 page lacks the analytics that the rest of the site has",
        "{n} pages lack the analytics that the rest of the site has",
    ),
    why="Visits to these pages are not counted, and visitors seem to come from nowhere after them.",
    plan=("Add the site's analytics tag to the template of the pages that lack it.",),
    can_tell=is_no_shell,
)
def analytics_missing(crawl: Crawl) -> Iterator[Fault]:
    tagged = [page for page in crawl.listable if Sign.ANALYTICS in page.signs]
    if len(tagged) < max(_USUAL_SHARE * len(crawl.listable), _FEWEST_FOR_A_SHARE):
        return
    evidence = (
        f"It lacks {tagged[0].signs[Sign.ANALYTICS]}, while {len(tagged):,} pages have analytics."
    )
    for page in crawl.listable:
        if Sign.ANALYTICS not in page.signs and not is_utility(page.url):
            yield Fault(page.url, evidence)
