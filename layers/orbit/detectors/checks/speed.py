"""How soon a page is there."""

import re
from collections.abc import Iterator

from orbit.board.faults import Effort, Fault, Severity
from orbit.core.answers import MEGABYTE
from orbit.core.words import file_size
from orbit.detectors.causes import Cause
from orbit.detectors.check import About, check, page_check, seen
from orbit.detectors.targets import live_files, target_fault
from orbit.sources.crawl.crawl import Crawl
from orbit.sources.crawl.pages import SLOW_SECONDS, Page
from orbit.sources.crawl.signs import Sign

HEAVY_HTML_BYTES = MEGABYTE

_FIGURES = {
    "lcp_ms": "the main content shows after {:,.0f} ms (LCP; poor above 4,000)",
    "inp_ms": "a tap is answered after {:,.0f} ms (INP; poor above 500)",
    "cls": "the layout shifts by {:.2f} (CLS; poor above 0.25)",
}


def _needs_vitals(crawl: Crawl) -> str | None:
    if crawl.survey.vitals is not None:
        return None
    return (
        crawl.survey.vitals_trouble or "It needs a public site, and a key: `orbit connect vitals`."
    )


def _has_field_data(crawl: Crawl, page: Page) -> bool:
    return any(each.url == page.url and each.lcp_ms for each in crawl.survey.vitals or ())


@check(
    severity=Severity.WARNING,
    effort=Effort.LARGE,
    titles=(
        "Visitors on phones find 1 key page slow or unsteady",
        "Visitors on phones find {n} key pages slow or unsteady",
    ),
    why="These are Core Web Vitals, from real visits in Chrome. Poor ones cost visitors and rank.",
    unknown="The figures cover 28 days, so a fix takes as long to show in full.",
    plan=("Start with what the lab test names, then open the page in PageSpeed Insights.",),
    needs=_needs_vitals,
    can_tell=_has_field_data,
)
def poor_web_vitals(crawl: Crawl) -> Iterator[Fault]:
    # A page's own figures come later, and so replace the whole site's.
    for vitals in (each for each in crawl.survey.vitals or () if each.poor):
        figures = "; ".join(_FIGURES[name].format(figure) for name, figure in vitals.poor.items())
        where = "across the site" if vitals.is_whole_site else "to it"
        lab = f" A lab test names: {'; '.join(vitals.remedies)}." if vitals.remedies else ""
        yield Fault(vitals.url, f"In a quarter of phone visits {where}, at best {figures}.{lab}")


@check(
    severity=Severity.OPPORTUNITY,
    effort=Effort.MEDIUM,
    cause=Cause.DELIVERY,
    titles=("1 page is slow to answer", "{n} pages are slow to answer"),
    why="Nothing shows until the server answers, and Google crawls a slow site less.",
    unknown="Orbit times at most five slow pages a second time, so there may be more.",
    plan=("Cache the slow pages on the server, or find the query that they wait for.",),
    can_tell=lambda crawl, page: (
        page.seconds <= SLOW_SECONDS or page.url in crawl.survey.seconds_alone
    ),
)
def slow_response(crawl: Crawl) -> Iterator[Fault]:
    for url, seconds in crawl.survey.seconds_alone.items():
        if seconds > SLOW_SECONDS:
            yield Fault(
                url, f"It took {seconds} seconds to answer, when Orbit asked for nothing else."
            )


@check(
    about=About.TARGET,
    severity=Severity.OPPORTUNITY,
    cause=Cause.DELIVERY,
    titles=("1 file is sent uncompressed", "{n} files are sent uncompressed"),
    why="Compression makes pages, styles and scripts about a quarter of their size.",
    unknown="Of the pages, Orbit names only the home page. The others are likely served alike.",
    plan=("Turn on gzip for HTML, CSS and JavaScript, in the server or the CDN.",),
)
def no_compression(crawl: Crawl) -> Iterator[Fault]:
    for journey, file in live_files(crawl, (crawl.home_url, *crawl.loaded_by)):
        if evidence := seen(
            file, Sign.UNCOMPRESSED, "It is sent as {}, though Orbit accepts gzip."
        ):
            yield Fault(journey.urls[0], evidence)


@check(
    about=About.TARGET,
    severity=Severity.INFO,
    cause=Cause.DELIVERY,
    titles=("1 file cannot be kept by browsers", "{n} files cannot be kept by browsers"),
    why="Visitors download these images, styles and scripts again on every page.",
    plan=(
        "Send static files with a long `Cache-Control: max-age`, and rename them when they change.",
    ),
)
def weak_caching(crawl: Crawl) -> Iterator[Fault]:
    for journey, file in live_files(crawl, (*crawl.loaded_by, *crawl.shown_on)):
        # A captcha or a counter must not be kept.
        if Sign.UNCACHED in file.signs and _STATIC.search(file.url.partition("?")[0]):
            yield target_fault(crawl, journey, f"is sent with {file.signs[Sign.UNCACHED]}")


_STATIC = re.compile(r"\.(?:css|m?js|png|jpe?g|webp|avif|svg)$", re.IGNORECASE)


@page_check(
    severity=Severity.INFO,
    effort=Effort.LARGE,
    cause=Cause.DELIVERY,
    covered_by=("file_too_large",),
    titles=("1 page is very heavy", "{n} pages are very heavy"),
    why="A phone is slow to load and lay out so much, and slow to answer a tap afterwards.",
    plan=("Split each heavy page, or load its long lists and inline data only when needed.",),
)
def heavy_page(page: Page) -> str | None:
    if page.is_listable and page.size_bytes > HEAVY_HTML_BYTES:
        return f"Its HTML alone is {file_size(page.size_bytes)}."
    return seen(page, Sign.MANY_ELEMENTS, "It has {} elements.", if_listable=True)


@page_check(
    severity=Severity.INFO,
    effort=Effort.MEDIUM,
    cause=Cause.DELIVERY,
    titles=(
        "1 page waits for several scripts before it shows",
        "{n} pages wait for several scripts before they show",
    ),
    why="The browser draws nothing until each plain script in the head has loaded and run.",
    plan=("Add `defer` to the scripts in the head that the first view does not need.",),
)
def render_blocking(page: Page) -> str | None:
    sentence = "Its head loads {} with neither defer nor async."
    return seen(page, Sign.BLOCKING_SCRIPTS, sentence, if_listable=True)
