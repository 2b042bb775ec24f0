"""The ways by which one address sends visitors to another."""

from collections.abc import Iterator

from orbit.board.faults import Fault, Severity
from orbit.detectors.causes import Cause
from orbit.detectors.check import About, check
from orbit.detectors.targets import named_journeys, target_fault
from orbit.sources.crawl.crawl import Crawl, Journey
from orbit.sources.crawl.pages import MAX_HOPS, Role
from orbit.sources.crawl.purposes import is_utility
from orbit.sources.crawl.signs import Sign

TEMPORARY_FOR_DAYS = 7


@check(
    about=About.TARGET,
    severity=Severity.CRITICAL,
    titles=("1 address redirects without end", "{n} addresses redirect without end"),
    why="Neither a browser nor a search engine ever arrives at a page.",
    plan=(
        "Decide which address should show the page.",
        "Remove the rule that redirects that address, and point the others straight to it.",
    ),
)
def redirect_loop(crawl: Crawl) -> Iterator[Fault]:
    for journey in named_journeys(crawl):
        if journey.loops and all(map(crawl.hosts, journey.urls)):
            how = f"more than {MAX_HOPS} times" if journey.hops > MAX_HOPS else "in a loop"
            yield target_fault(crawl, journey, f"redirects {how}: {' → '.join(journey.urls)}")


@check(
    about=About.TARGET,
    severity=Severity.OPPORTUNITY,
    titles=(
        "1 address redirects more than once before it arrives",
        "{n} addresses redirect more than once before they arrive",
    ),
    why="Each extra redirect slows visitors down, and is one more rule that can break.",
    plan=(
        "Change the links and sitemap entries to the final address.",
        "Redirect the first address straight to the final one.",
    ),
)
def redirect_chain(crawl: Crawl) -> Iterator[Fault]:
    for journey in named_journeys(crawl):
        first = crawl.pages[journey.urls[0]]
        # The address that a person typed is not one that the site links to.
        if (
            sum(map(crawl.hosts, journey.urls[:-1])) >= 2
            and not journey.loops
            and (first.in_sitemap or first.is_asked_for or crawl.sources(first.url))
        ):
            way = " → ".join(journey.urls)
            yield target_fault(crawl, journey, f"redirects {journey.hops} times: {way}")


def _is_a_move(crawl: Crawl, journey: Journey) -> bool:
    """To a page of the site. Not to a sign-in form, nor from the root to a language's home."""
    first, end = journey.urls[0], journey.end
    if end is None or not end.is_live or end.role is Role.EXTERNAL:
        return False
    is_the_way_in = first == f"{crawl.origin}/" and end is crawl.home
    return not (is_the_way_in or is_utility(first) or is_utility(end.url.partition("?")[0]))


@check(
    about=About.TARGET,
    severity=Severity.INFO,
    cause=Cause.REDIRECTS,
    covered_by=("redirect_chain",),
    titles=(
        "The site links to 1 address that has moved",
        "The site links to {n} addresses that have moved",
    ),
    why="Each click waits for a redirect, and the link breaks once that redirect is removed.",
    plan=("Change each link to the address that it redirects to.",),
)
def internal_link_redirects(crawl: Crawl) -> Iterator[Fault]:
    for journey in named_journeys(crawl):
        if (
            journey.urls[0] in crawl.linked_from
            and _is_a_move(crawl, journey)
            and not journey.is_temporary
        ):
            yield target_fault(crawl, journey, f"redirects to {journey.urls[-1]}")


@check(
    about=About.TARGET,
    severity=Severity.OPPORTUNITY,
    cause=Cause.REDIRECTS,
    titles=("1 temporary redirect has lasted", "{n} temporary redirects have lasted"),
    why="A 302 or 307 tells search engines to keep listing the old address.",
    unknown="A redirect that chooses a visitor's language or country is rightly temporary.",
    plan=("Where the move is for good, redirect with a 301 or 308.",),
)
def temporary_redirect(crawl: Crawl) -> Iterator[Fault]:
    for journey in named_journeys(crawl):
        first = crawl.pages[journey.urls[0]]
        days = (first.fetched_at - (first.redirects_since or first.fetched_at)) // 86_400
        if journey.is_temporary and days >= TEMPORARY_FOR_DAYS and _is_a_move(crawl, journey):
            what = f"has redirected to {first.redirect} with a {first.status} for {days} days"
            yield target_fault(crawl, journey, what)


@check(
    about=About.TARGET,
    severity=Severity.OPPORTUNITY,
    cause=Cause.REDIRECTS,
    titles=("1 page redirects in the browser", "{n} pages redirect in the browser"),
    why="Visitors load a page only to be sent on, and not every crawler follows.",
    plan=("Have the server redirect with a 301, or link straight to the final address.",),
)
def client_side_redirect(crawl: Crawl) -> Iterator[Fault]:
    for page in crawl.fetched:
        if Sign.SENDS_ON in page.signs and crawl.is_named(page.url) and not page.noindex:
            what = f"sends visitors on to {page.signs[Sign.SENDS_ON]}"
            yield target_fault(crawl, crawl.journey(page.url), what)
