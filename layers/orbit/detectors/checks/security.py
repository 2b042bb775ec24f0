"""HTTPS, and what a site gives away."""

from collections.abc import Iterator
from datetime import UTC, datetime

from orbit.board.faults import Effort, Fault, Severity
from orbit.core.answers import Failure
from orbit.core.guard import sounds_public
from orbit.core.urls import host_of
from orbit.core.words import some_of
from orbit.detectors.causes import Cause
from orbit.detectors.check import About, check, page_check, seen
from orbit.sources.crawl.crawl import Crawl
from orbit.sources.crawl.pages import Page
from orbit.sources.crawl.signs import Sign

EXPIRY_WARNING_DAYS = 14
# Certificates renew themselves with a third of their life left, and some live only for days.
_LAST_SHARE_OF_LIFE = 1 / 6


def _is_public(crawl: Crawl) -> bool:
    return sounds_public(host_of(crawl.home_url))


@check(
    about=About.SITE,
    severity=Severity.WARNING,
    effort=Effort.MEDIUM,
    cause=Cause.HTTPS,
    titles=("The site is served without HTTPS",) * 2,
    why="Browsers mark such pages “Not secure”, and anyone on the way can read and change them.",
    plan=("Get a certificate, then redirect every http address to https with a 301.",),
)
def no_https(crawl: Crawl) -> Iterator[Fault]:
    for page in (crawl.home, *crawl.twins) if _is_public(crawl) else ():
        is_open = page.url.startswith("http://") and page.is_live and not page.refreshes
        if is_open and host_of(page.url) == host_of(crawl.home_url):
            yield Fault(page.url, "It answers 200 over plain http, with no redirect to https.")


@check(
    about=About.SITE,
    severity=Severity.CRITICAL,
    sees_from_the_door=True,
    titles=("The site's certificate needs renewing or mending",) * 2,
    why="Browsers put a full-page warning before a site whose certificate is not valid.",
    unknown="Some browsers make up for a missing intermediate certificate, which crawlers do not.",
    plan=(
        "Renew the certificate for all the site's host names, and serve its whole chain.",
        "Find out why it did not renew itself, and allow TLS 1.2 or later.",
    ),
)
def certificate_problem(crawl: Crawl) -> Iterator[Fault]:
    home = crawl.home
    for page in (home, *crawl.twins):
        # Nobody types www before a name that does without, and a site without TLS is `no_https`.
        is_used = host_of(page.url) in host_of(home.url) or crawl.is_named(page.url)
        if page.failure is Failure.CERTIFICATE and is_used and home.url.startswith("https://"):
            yield Fault(page.url, f"It {page.problem}.")
    if valid := crawl.survey.certificate:
        warning = min(
            EXPIRY_WARNING_DAYS * 86_400, _LAST_SHARE_OF_LIFE * (valid.ends - valid.starts)
        )
        if valid.ends - crawl.survey.started_at < warning:
            yield Fault(
                home.url, f"Its certificate ends on {datetime.fromtimestamp(valid.ends, UTC):%F}."
            )


@page_check(
    severity=Severity.WARNING,
    cause=Cause.HTTPS,
    titles=(
        "1 secure page loads files over plain http",
        "{n} secure pages load files over plain http",
    ),
    why="Browsers block such scripts, styles and frames, and drop images that have no https.",
    plan=("Change each file's address to https.",),
)
def mixed_content(page: Page) -> str | None:
    return seen(page, Sign.INSECURE_RESOURCE, "It loads {}.")


@page_check(
    severity=Severity.WARNING,
    cause=Cause.HTTPS,
    titles=(
        "1 page has a form that sends over plain http",
        "{n} pages have a form that sends over plain http",
    ),
    why="What visitors type can be read on the way, and browsers warn them before it is sent.",
    plan=("Change each form's action to an https address.",),
)
def insecure_form(page: Page) -> str | None:
    return seen(page, Sign.INSECURE_FORM, "A form sends to {}.")


@check(
    severity=Severity.OPPORTUNITY,
    cause=Cause.HTTPS,
    titles=(
        "1 secure page links to the site over plain http",
        "{n} secure pages link to the site over plain http",
    ),
    why="Each such click starts unencrypted, and then waits for a redirect.",
    plan=("Change the links within the site to https.",),
)
def link_to_http(crawl: Crawl) -> Iterator[Fault]:
    plain = {url for url in crawl.linked_from if url.startswith("http://") and crawl.hosts(url)}
    for page in crawl.documents if plain and crawl.home_url.startswith("https://") else ():
        if links := [url for url in page.links if url in plain]:
            yield Fault(page.url, f"It links to {some_of(links)}.")


@check(
    about=About.TARGET,
    severity=Severity.CRITICAL,
    titles=("1 address gives away a secret key", "{n} addresses give away a secret key"),
    why="Anyone can read the key, and use the account that it belongs to.",
    unknown="Orbit does not try the key, so it may have been revoked already.",
    plan=(
        "Revoke the key at its vendor now. Removing it from the site is not enough.",
        "Keep the new one on the server, and look through the account for misuse.",
    ),
)
def exposed_secret(crawl: Crawl) -> Iterator[Fault]:
    for page in crawl.pages.values():
        if evidence := seen(page, Sign.SECRET, "Its source holds {}."):
            yield Fault(page.url, evidence)


@check(
    about=About.SITE,
    severity=Severity.INFO,
    cause=Cause.HTTPS,
    titles=("The site does not send the usual security headers",) * 2,
    why="They keep browsers on https, and others from framing the site. Search is not affected.",
    plan=("Add the missing security headers in the server's or the CDN's settings.",),
)
def security_headers(crawl: Crawl) -> Iterator[Fault]:
    home = crawl.home
    evidence = seen(home, Sign.UNSENT_SECURITY_HEADER, "The home page is sent without {}.")
    if evidence and _is_public(crawl):
        yield Fault(home.url, evidence)
