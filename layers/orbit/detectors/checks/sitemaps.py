"""Whether the sitemaps list what should be found, and nothing else."""

from collections.abc import Iterator

from orbit.board.faults import Fault, Severity
from orbit.core.urls import without_index_file
from orbit.core.words import quoted
from orbit.detectors.causes import Cause
from orbit.detectors.check import About, check
from orbit.detectors.families import is_later_page
from orbit.detectors.targets import outcome
from orbit.sources.crawl.crawl import Crawl, Journey
from orbit.sources.crawl.pages import Page, Role
from orbit.sources.crawl.purposes import is_utility
from orbit.sources.crawl.signs import Sign


def _read_sitemaps(crawl: Crawl, page: Page) -> bool:
    return crawl.survey.saw_all_sitemaps


def _noted(notes: dict[str, str]) -> Iterator[Fault]:
    return (Fault(url, f"It {note}.") for url, note in notes.items())


def _listed(crawl: Crawl) -> Iterator[tuple[Page, Journey]]:
    return ((page, crawl.journey(url)) for url, page in crawl.pages.items() if page.in_sitemap)


@check(
    about=About.SITE,
    severity=Severity.INFO,
    cause=Cause.SITEMAP,
    titles=("Orbit found no sitemap",) * 2,
    why="A sitemap tells search engines of new pages. A small, well-linked site can do without.",
    unknown="One may have been submitted to Google under another address.",
    plan=("Publish an XML sitemap, and name it in robots.txt on a `Sitemap:` line.",),
    can_tell=lambda crawl, page: bool(crawl.survey.has_sitemap),
)
def sitemap_missing(crawl: Crawl) -> Iterator[Fault]:
    if crawl.survey.has_sitemap is False and crawl.survey.saw_all_sitemaps:
        evidence = "robots.txt names no sitemap, and none is at sitemap.xml or sitemap_index.xml."
        yield Fault(crawl.home_url, evidence)


@check(
    about=About.SITE,
    severity=Severity.WARNING,
    cause=Cause.SITEMAP,
    titles=("1 sitemap cannot be read", "{n} sitemaps cannot be read"),
    why="Search engines skip a sitemap that they cannot read, and learn of its pages late.",
    plan=(
        "Build the sitemap again, or stop naming it if it is no longer made.",
        "Split one that is too large, under a sitemap index.",
    ),
    can_tell=_read_sitemaps,
)
def sitemap_invalid(crawl: Crawl) -> Iterator[Fault]:
    return _noted(crawl.survey.sitemap_flaws)


@check(
    severity=Severity.WARNING,
    titles=(
        "1 page in the sitemap is hidden from search",
        "{n} pages in the sitemap are hidden from search",
    ),
    covered_by=("site_noindex",),
    why="The sitemap invites search engines to pages that ask not to be listed.",
    unknown="Orbit cannot tell which is the mistake: the noindex rule or the sitemap entry.",
    plan=(
        "If a page should be found in search, remove its noindex rule.",
        "If not, take it out of the sitemap.",
    ),
    can_tell=lambda crawl, page: crawl.survey.saw_all_sitemaps or not page.noindex,
)
def noindex_in_sitemap(crawl: Crawl) -> Iterator[Fault]:
    for page in crawl.pages.values():
        if page.is_document and page.in_sitemap and page.noindex:
            yield Fault(page.url, f"The sitemap lists it, and it says {page.noindex}")


@check(
    about=About.TARGET,
    severity=Severity.WARNING,
    cause=Cause.SITEMAP,
    covered_by=("robots_blocks_site",),
    titles=(
        "1 page in the sitemap is barred by robots.txt",
        "{n} pages in the sitemap are barred by robots.txt",
    ),
    why="The sitemap invites Google to pages that robots.txt forbids it to read.",
    plan=("Allow each barred page in robots.txt, or take it out of the sitemap.",),
)
def blocked_in_sitemap(crawl: Crawl) -> Iterator[Fault]:
    for page in crawl.pages.values():
        if page.in_sitemap and page.google_rule:
            rule = quoted(page.google_rule)
            yield Fault(page.url, f"The sitemap lists it, and robots.txt says {rule} to Googlebot.")


@check(
    about=About.TARGET,
    severity=Severity.WARNING,
    cause=Cause.SITEMAP,
    covered_by=("broken_internal_link", "server_error", "redirect_loop"),
    titles=("1 page in the sitemap does not work", "{n} pages in the sitemap do not work"),
    why="Search engines waste visits on these addresses, and trust the sitemap less.",
    plan=("Take each dead address out of the sitemap, or bring its page back.",),
)
def error_in_sitemap(crawl: Crawl) -> Iterator[Fault]:
    for page, journey in _listed(crawl):
        if journey.fails:
            yield Fault(page.url, f"The sitemap lists it, and it {outcome(journey)}.")


@check(
    about=About.TARGET,
    severity=Severity.OPPORTUNITY,
    cause=Cause.SITEMAP,
    covered_by=("redirect_chain", "canonical_broken"),
    titles=(
        "1 address in the sitemap stands for another",
        "{n} addresses in the sitemap stand for others",
    ),
    why="The sitemap says that this is the address to list, and the page says that it is not.",
    plan=("List each page in the sitemap by its final, canonical address.",),
)
def noncanonical_in_sitemap(crawl: Crawl) -> Iterator[Fault]:
    for page, journey in _listed(crawl):
        if page.redirect and not journey.fails:
            yield Fault(page.url, f"The sitemap lists it, and it redirects to {journey.urls[-1]}.")
        elif other := page.canonical_elsewhere:
            yield Fault(page.url, f"The sitemap lists it, and its canonical is {other}.")


@check(
    about=About.SITE,
    severity=Severity.OPPORTUNITY,
    cause=Cause.SITEMAP,
    titles=("1 sitemap lists pages of other hosts", "{n} sitemaps list pages of other hosts"),
    why="Search engines ignore these entries, unless the other host vouches for this sitemap.",
    plan=("Correct the site's address where the sitemap is made. It is often left from staging.",),
    can_tell=_read_sitemaps,
)
def foreign_url_in_sitemap(crawl: Crawl) -> Iterator[Fault]:
    return _noted(crawl.survey.foreign_entries)


@check(
    severity=Severity.INFO,
    cause=Cause.SITEMAP,
    titles=("1 page is missing from the sitemap", "{n} pages are missing from the sitemap"),
    why="Search engines find these pages by links alone, and learn of their changes later.",
    plan=(
        "Add the missing pages to the sitemap, or mark them noindex if they are not for search.",
    ),
    can_tell=_read_sitemaps,
)
def missing_from_sitemap(crawl: Crawl) -> Iterator[Fault]:
    listed = {without_index_file(journey.urls[-1]).rstrip("/") for _, journey in _listed(crawl)}
    is_known = listed and crawl.survey.saw_all_sitemaps and not crawl.survey.cut_short
    for page in crawl.listable if is_known else ():
        is_minor = is_utility(page.url) or is_later_page(page.url) or page.role is not Role.PAGE
        is_unwanted = is_minor or page.google_rule or Sign.NOTHING_HERE in page.signs
        if not is_unwanted and without_index_file(page.url).rstrip("/") not in listed:
            yield Fault(page.url, "It is indexable, and no sitemap lists it.")


@check(
    about=About.SITE,
    severity=Severity.OPPORTUNITY,
    cause=Cause.SITEMAP,
    titles=(
        "1 sitemap has dates that cannot be true",
        "{n} sitemaps have dates that cannot be true",
    ),
    why="Google uses lastmod to choose what to fetch again, but only while it proves true.",
    plan=("Give each lastmod the date of the page's last real change, or leave it out.",),
    can_tell=_read_sitemaps,
)
def lastmod_unreliable(crawl: Crawl) -> Iterator[Fault]:
    return _noted(crawl.survey.doubtful_dates)
