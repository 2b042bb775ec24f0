"""Each page's place among the site's links."""

from collections import defaultdict
from collections.abc import Iterator

from orbit.board.faults import Effort, Fault, Severity
from orbit.core.urls import without_index_file
from orbit.core.words import quoted, some_of
from orbit.detectors.causes import Cause
from orbit.detectors.check import check, is_no_shell, page_check, seen
from orbit.detectors.families import is_later_page, series_of
from orbit.sources.crawl.crawl import Crawl
from orbit.sources.crawl.pages import Page, Role
from orbit.sources.crawl.purposes import is_utility
from orbit.sources.crawl.signs import Sign
from orbit.sources.crawl.traps import TrapKind

MOST_CLICKS = 4
FEWEST_PAGES_TO_SPREAD_LINKS = 15
MOST_VARIANTS = 20


def _misses_links(crawl: Crawl) -> bool:
    """A calendar's further months hold no new links. Any other page that went unread may."""
    return bool(
        crawl.doubt
        or crawl.unchecked
        or any(page.script_only or page.is_left_out for page in crawl.pages.values())
        or any(trap.kind is TrapKind.FACETS for trap in crawl.survey.traps)
    )


def _unread_links(crawl: Crawl) -> str | None:
    has_suspects = any(page.in_sitemap and not _is_reached(crawl, page) for page in crawl.fetched)
    if has_suspects and _misses_links(crawl):
        return (
            "Orbit did not judge which pages have no link to them, as it could not see every link."
        )
    return None


def _needs_every_link(crawl: Crawl) -> str | None:
    return "It needs a crawl that has read every page." if _misses_links(crawl) else None


def _own_pages(crawl: Crawl) -> Iterator[Page]:
    """Those that are meant to be found for themselves."""
    for page in crawl.listable:
        is_minor = (
            is_utility(page.url) or is_later_page(page.url) or Sign.NOTHING_HERE in page.signs
        )
        if page.role is Role.PAGE and not is_minor:
            yield page


@check(
    severity=Severity.OPPORTUNITY,
    titles=(
        "1 page in the sitemap has no link to it",
        "{n} pages in the sitemap have no link to them",
    ),
    why="Visitors cannot find these pages, and search engines take them for unimportant.",
    unknown="Orbit does not see links that scripts add, nor links on pages that robots.txt bars.",
    plan=(
        "Link to each page from a related page or a menu.",
        "If a page is no longer wanted, take it out of the sitemap.",
    ),
    abstains=_unread_links,
    can_tell=lambda crawl, page: (
        _is_reached(crawl, page)
        or not page.is_indexable
        or (crawl.survey.saw_all_sitemaps and not page.in_sitemap)
    ),
)
def orphan_page(crawl: Crawl) -> Iterator[Fault]:
    # A page that is failing today may be the one that lists its section.
    failing = {_section(crawl, page.url) for page in crawl.fetched if page.is_server_error}
    for page in crawl.fetched:
        is_unlinked = page.in_sitemap and not _is_reached(crawl, page)
        if is_unlinked and page.is_indexable and _section(crawl, page.url) not in failing:
            yield Fault(page.url, "The sitemap lists it, but no other page links to it.")


@check(
    severity=Severity.INFO,
    cause=Cause.STRUCTURE,
    titles=("1 page links to no other", "{n} pages link to no other"),
    why="Visitors who land there can only leave.",
    unknown="Unless it renders, Orbit does not see a menu that a script adds.",
    plan=("Give each dead end the site's menu, or a link to a related page.",),
    can_tell=is_no_shell,
)
def dead_end_page(crawl: Crawl) -> Iterator[Fault]:
    for page in _own_pages(crawl):
        if page.url != crawl.home_url and not any(map(crawl.hosts, page.links)):
            yield Fault(page.url, "It has no link to another page of the site.")


@check(
    severity=Severity.INFO,
    effort=Effort.MEDIUM,
    cause=Cause.STRUCTURE,
    titles=(
        "1 page is over 4 clicks from the home page",
        "{n} pages are over 4 clicks from the home page",
    ),
    why="Few visitors get that far, and search engines fetch such pages less often.",
    plan=("Link to the deep pages that matter from a menu, a category or a related page.",),
    needs=_needs_every_link,
)
def deep_page(crawl: Crawl) -> Iterator[Fault]:
    for page in _own_pages(crawl):
        if (clicks := crawl.clicks_to(page.url) or 0) > MOST_CLICKS:
            before = crawl.page_before(page.url)
            yield Fault(
                page.url, f"It takes {clicks} clicks from the home page, the last on {before}."
            )


@check(
    severity=Severity.INFO,
    effort=Effort.MEDIUM,
    cause=Cause.STRUCTURE,
    titles=(
        "1 page has only one page linking to it",
        "{n} pages have only one page linking to them",
    ),
    why="Search engines judge a page's importance by the links to it.",
    plan=("Link to the thinly linked pages that matter from related ones.",),
    needs=_needs_every_link,
)
def few_inlinks(crawl: Crawl) -> Iterator[Fault]:
    for page in _own_pages(crawl) if len(crawl.listable) >= FEWEST_PAGES_TO_SPREAD_LINKS else ():
        linkers = crawl.linkers(page.url)
        if len(linkers) == 1 and without_index_file(page.url) != without_index_file(crawl.home_url):
            yield Fault(page.url, f"Only {min(linkers)} links to it.")


@page_check(
    severity=Severity.OPPORTUNITY,
    cause=Cause.STRUCTURE,
    titles=(
        "1 page of a series has no link to the next",
        "{n} pages of a series have no link to the next",
    ),
    why="Google ignores rel=next and presses no button, so it may never find the later items.",
    plan=("Add an `<a href>` to the next page, beside any button or endless scrolling.",),
    can_tell=is_no_shell,
)
def pagination_unlinked(page: Page) -> str | None:
    sentence = "Its head names {} as the next page, and no link leads there."
    return seen(page, Sign.UNLINKED_NEXT_PAGE, sentence, if_listable=True)


@check(
    severity=Severity.OPPORTUNITY,
    effort=Effort.MEDIUM,
    cause=Cause.STRUCTURE,
    covered_by=("crawl_trap",),
    titles=(
        "1 page is indexable under many parameters",
        "{n} pages are indexable under many parameters",
    ),
    why="Sorting and filtering make copies that compete with the page, and use up Google's visits.",
    plan=(
        "Point the variants' canonical to the plain page, or bar their parameters in robots.txt.",
    ),
)
def parameter_sprawl(crawl: Crawl) -> Iterator[Fault]:
    variants: defaultdict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for page in (page for page in crawl.listable if "?" in page.url and not page.google_rule):
        variants[page.url.partition("?")[0], page.title].setdefault(series_of(page.url), page.url)
    for (path, title), by_series in variants.items():
        if len(urls := [*by_series.values()]) > MOST_VARIANTS:
            evidence = f"{len(urls):,} variants have the title {quoted(title)}: {some_of(urls)}."
            is_a_page = path in crawl.pages and crawl.pages[path].is_document
            yield Fault(path if is_a_page else urls[0], evidence)


def _is_reached(crawl: Crawl, page: Page) -> bool:
    is_home = without_index_file(page.url) == without_index_file(crawl.home_url)
    return is_home or bool(crawl.linkers(page.url))


def _section(crawl: Crawl, url: str) -> str:
    return url.removeprefix(crawl.folder).partition("?")[0].partition("/")[0]
