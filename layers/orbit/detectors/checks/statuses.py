"""What the site's addresses answer."""

from collections.abc import Iterator

from orbit.board.faults import Effort, Fault, Severity
from orbit.core.answers import MEGABYTE, Failure
from orbit.core.words import file_size
from orbit.detectors.check import About, check, is_no_shell, page_check, seen
from orbit.detectors.targets import dead_journeys, live_files, named_journeys, outcome, target_fault
from orbit.sources.crawl.crawl import Crawl
from orbit.sources.crawl.pages import Page, Role
from orbit.sources.crawl.signs import Sign


@check(
    about=About.TARGET,
    severity=Severity.WARNING,
    titles=(
        "The site links to 1 page that does not exist",
        "The site links to {n} pages that do not exist",
    ),
    why="Visitors who follow these links land on an error, and search engines waste their visit.",
    plan=(
        "Open the pages that link to each address, and correct or remove the link.",
        "If the page has moved, also redirect its old address to the new one with a 301.",
    ),
)
def broken_internal_link(crawl: Crawl) -> Iterator[Fault]:
    journeys = dead_journeys(crawl, filter(crawl.holds, crawl.linked_from))
    return (target_fault(crawl, journey) for journey in journeys)


@check(
    about=About.TARGET,
    severity=Severity.WARNING,
    covered_by=("broken_internal_link",),
    titles=(
        "1 address that you listed or pinned does not exist",
        "{n} addresses that you listed or pinned do not exist",
    ),
    why="Visitors and links that still lead there are lost, as after a move without redirects.",
    plan=("Redirect each address to its successor with a 301, or take it off the list.",),
)
def listed_url_broken(crawl: Crawl) -> Iterator[Fault]:
    listed = (page.url for page in crawl.fetched if page.is_asked_for)
    for journey in dead_journeys(crawl, [*crawl.pinned, *listed]):
        yield Fault(journey.urls[0], f"You listed or pinned it, and it {outcome(journey)}.")


@check(
    about=About.TARGET,
    severity=Severity.CRITICAL,
    effort=Effort.MEDIUM,
    titles=("1 address fails with a server error", "{n} addresses fail with a server error"),
    why="Visitors get an error. Google crawls a failing site less, and drops pages that stay so.",
    unknown="Orbit sees that the server failed, twice in a row, but not why.",
    plan=(
        "Find the failed requests in the server's error log, and fix their cause.",
        "If a page is meant to be gone, answer 404 or 410 and remove the links to it.",
    ),
)
def server_error(crawl: Crawl) -> Iterator[Fault]:
    for journey in named_journeys(crawl):
        if journey.end and journey.end.is_server_error and journey.end.role is not Role.EXTERNAL:
            yield target_fault(crawl, journey, f"{outcome(journey)}, twice in a row")


@check(
    about=About.TARGET,
    severity=Severity.WARNING,
    effort=Effort.MEDIUM,
    titles=("1 address gave no answer", "{n} addresses gave no answer"),
    why="Twice in a row, no page came. If it is so for others, they see only a browser's error.",
    unknown="A firewall that drops Orbit's requests looks the same.",
    plan=(
        "Open each address in a browser.",
        "If it fails there too, mend the server or the host name, or remove the links to it.",
    ),
)
def fetch_failed(crawl: Crawl) -> Iterator[Fault]:
    # A site that stops answering altogether is a crawl cut short, and no fault of these pages.
    for journey in () if crawl.survey.cut_short else named_journeys(crawl):
        end = journey.end
        is_silent = end and end.failure in (
            Failure.NO_HOST,
            Failure.NO_CONNECTION,
            Failure.NO_REPLY,
        )
        if end and is_silent and end.role is not Role.EXTERNAL:
            yield target_fault(crawl, journey, f"{outcome(journey)}, twice in a row")


@page_check(
    severity=Severity.WARNING,
    titles=(
        "1 page answers 200 but has nothing to show",
        "{n} pages answer 200 but have nothing to show",
    ),
    why="Google calls this a soft 404. It drops such pages, yet keeps spending its visits on them.",
    plan=(
        "If a page is gone, answer 404 or 410, or redirect it to its successor.",
        "If it should exist, find out why its content is missing.",
    ),
    can_tell=is_no_shell,
)
def soft_404(page: Page) -> str | None:
    return seen(page, Sign.NOTHING_HERE, "It answers 200, but {}.", if_listable=True)


_MEANT_AS = {Role.STYLE: "a style sheet", Role.SCRIPT: "a script", Role.IMAGE: "an image"}


@check(
    about=About.TARGET,
    severity=Severity.WARNING,
    titles=("1 address is served as the wrong type", "{n} addresses are served as the wrong type"),
    why="Browsers and search engines go by the Content-Type, and refuse what does not fit.",
    plan=(
        "If an HTML page comes in place of a file, the file is missing: put it back.",
        "Otherwise, set the right Content-Type in the server's settings.",
    ),
)
def wrong_media_type(crawl: Crawl) -> Iterator[Fault]:
    for journey, end in live_files(crawl, filter(crawl.is_named, crawl.pages)):
        if end.is_mistyped:
            meant = _MEANT_AS.get(end.role, "an HTML page")
            yield target_fault(
                crawl, journey, f"is meant as {meant}, but served as {end.media_type}"
            )


_MOST_READ_BYTES = {"text/html": 2 * MEGABYTE, "application/pdf": 64 * MEGABYTE}


@check(
    about=About.TARGET,
    severity=Severity.WARNING,
    effort=Effort.MEDIUM,
    titles=("1 file is larger than Google reads", "{n} files are larger than Google reads"),
    why="Google reads the first 2 MB of HTML and 64 MB of a PDF. What follows is never indexed.",
    plan=("Move inline scripts, styles and images into files of their own, or split the content.",),
)
def file_too_large(crawl: Crawl) -> Iterator[Fault]:
    for page in (page for page in crawl.fetched if not page.noindex):
        most = _MOST_READ_BYTES.get(page.media_type, page.size_bytes)
        if page.size_bytes > most:
            yield Fault(
                page.url, f"It is {file_size(page.size_bytes)}; Google reads {file_size(most)}."
            )
        elif page.failure is Failure.TOO_LARGE:
            yield Fault(page.url, f"It {page.problem}.")
