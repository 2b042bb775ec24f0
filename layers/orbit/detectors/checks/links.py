"""Links that fail, or say too little."""

from collections import defaultdict
from collections.abc import Iterator

from orbit.board.faults import Effort, Fault, Severity
from orbit.core.answers import Failure
from orbit.core.guard import sounds_public
from orbit.core.urls import has_place_for, host_of, path_of
from orbit.core.words import some_of
from orbit.detectors.causes import Cause
from orbit.detectors.check import About, check, page_check, seen
from orbit.detectors.targets import dead_journeys, target_fault
from orbit.sources.crawl.crawl import Crawl
from orbit.sources.crawl.pages import Page
from orbit.sources.crawl.signs import Sign


def _needs_outside(crawl: Crawl) -> str | None:
    is_on = crawl.survey.checked_outside
    return (
        None if is_on else "It needs external links turned on: `--external`, or the site's setting."
    )


@check(
    about=About.TARGET,
    severity=Severity.OPPORTUNITY,
    titles=(
        "The site links to 1 outside page that is gone",
        "The site links to {n} outside pages that are gone",
    ),
    why="Visitors land on an error, and the page that sent them looks neglected.",
    unknown="A few sites answer 404 to every crawler.",
    plan=("Open each address. Link to where its content is now, or remove the link.",),
    needs=_needs_outside,
)
def broken_external_link(crawl: Crawl) -> Iterator[Fault]:
    # With no network, every name is unknown.
    knows_names = any(
        page.status and host_of(url)[-1].isalpha() and host_of(url) != "localhost"
        for url, page in crawl.pages.items()
    )
    for url in (url for url in crawl.linked_from if not crawl.holds(url)):
        end = (journey := crawl.journey(url)).end
        if end and (end.is_dead or (end.failure is Failure.NO_HOST and knows_names)):
            what = "" if end.is_dead else "leads to a host name that does not exist"
            yield target_fault(crawl, journey, what)


@check(
    about=About.TARGET,
    severity=Severity.WARNING,
    titles=("1 style sheet or script does not load", "{n} style sheets or scripts do not load"),
    why="The pages that need them may look broken or not work, for visitors and for Google.",
    plan=("Put each file back, or remove the tag that asks for it.",),
)
def broken_resource(crawl: Crawl) -> Iterator[Fault]:
    return (target_fault(crawl, journey) for journey in dead_journeys(crawl, crawl.loaded_by))


@check(
    severity=Severity.OPPORTUNITY,
    cause=Cause.LINK_MARKUP,
    titles=(
        "1 page links to a section that is not there",
        "{n} pages link to sections that are not there",
    ),
    why="Visitors land at the top of the page, and must search for what they were promised.",
    unknown="Unless it renders, Orbit does not see ids that scripts add.",
    plan=("Correct the part of each link after the #, or give the section that id.",),
    can_tell=lambda crawl, page: all(map(crawl.was_seen, filter(crawl.holds, page.fragments))),
)
def broken_fragment(crawl: Crawl) -> Iterator[Fault]:
    asked = defaultdict(list)
    for page in crawl.documents:
        for url in page.fragments:
            asked[url].append(page)
    broken: defaultdict[str, list[str]] = defaultdict(list)
    for url, sources in asked.items():
        end = (journey := crawl.journey(url)).end
        if (
            end
            and end.is_document
            and end.ids is not None
            and not (end.script_only or journey.is_temporary)
        ):
            ids = set(end.ids.split("\n"))
            for page in sources:
                names = page.fragments[url].split("\n")
                broken[page.url] += [f"{url}#{n[:100]}" for n in names if not has_place_for(ids, n)]
    for url, links in broken.items():
        if links:
            yield Fault(url, f"It links to {some_of(links)}, where no element has that id.")


@page_check(
    severity=Severity.WARNING,
    cause=Cause.LINK_MARKUP,
    titles=(
        "1 page has a link that is no valid address",
        "{n} pages have links that are no valid address",
    ),
    why="No browser or search engine can follow such a link.",
    plan=("Correct the address in each malformed link.",),
)
def malformed_link(page: Page) -> str | None:
    return seen(page, Sign.MALFORMED_LINK, "No browser can read its link to {}.")


@page_check(
    severity=Severity.WARNING,
    cause=Cause.LINK_MARKUP,
    titles=("1 page links to localhost", "{n} pages link to localhost"),
    why="The link worked on its author's machine. For visitors it leads nowhere.",
    plan=("Replace localhost with the site's own address, in the content and in its settings.",),
)
def link_to_localhost(page: Page) -> str | None:
    evidence = seen(page, Sign.LOCAL_LINK, "It links to {}.")
    return evidence if evidence and sounds_public(host_of(page.url)) else None


@page_check(
    severity=Severity.OPPORTUNITY,
    cause=Cause.LINK_MARKUP,
    titles=(
        "1 page has links that only a script can follow",
        "{n} pages have links that only a script can follow",
    ),
    why="Search engines follow only an `<a>` with an href, and a keyboard reaches little else.",
    plan=("Make each scripted link an `<a href>`.",),
)
def uncrawlable_link(page: Page) -> str | None:
    return seen(page, Sign.SCRIPTED_LINK, "It leads to {} by a script, with no href.")


@page_check(
    severity=Severity.INFO,
    effort=Effort.MEDIUM,
    cause=Cause.LINK_MARKUP,
    titles=(
        "1 page has links that do not say where they lead",
        "{n} pages have links that do not say where they lead",
    ),
    why="A link's words tell search engines and screen readers what the other page is about.",
    plan=("Put a few words on each link that name its page, in place of “here” or “more”.",),
)
def weak_anchor_text(page: Page) -> str | None:
    return seen(page, Sign.VAGUE_LINK, "It links with {}.", if_listable=True)


@page_check(
    severity=Severity.INFO,
    cause=Cause.LINK_MARKUP,
    titles=(
        "1 page marks links within the site nofollow",
        "{n} pages mark links within the site nofollow",
    ),
    why="The linked pages gain nothing from these links, and no other page gains more.",
    plan=("Remove nofollow from links to pages that should be found.",),
)
def internal_nofollow(page: Page) -> str | None:
    return seen(page, Sign.NOFOLLOW_LINK, "It has a nofollow link to {}.", if_listable=True)


@page_check(
    severity=Severity.OPPORTUNITY,
    cause=Cause.LINK_MARKUP,
    titles=(
        "1 page has a mail or phone link that cannot work",
        "{n} pages have mail or phone links that cannot work",
    ),
    why="Someone who wanted to get in touch cannot.",
    plan=("Put a whole mail address after `mailto:`, and a number after `tel:`.",),
)
def bad_contact_link(page: Page) -> str | None:
    return seen(page, Sign.BAD_CONTACT_LINK, "Its link {} holds no usable address or number.")


@page_check(
    severity=Severity.INFO,
    cause=Cause.LINK_MARKUP,
    titles=(
        "1 page has a space or a doubled slash in its address",
        "{n} pages have a space or a doubled slash in their address",
    ),
    why="Such addresses break when pasted, and are often a link's typing error.",
    plan=("Correct the links. If you rename a page, redirect its old address.",),
)
def messy_url(page: Page) -> str | None:
    path = path_of(page.url).partition("?")[0] if page.is_listable else ""
    if "//" in path and "://" not in path:
        return "Its address has a doubled slash."
    return "Its address has a space." if "%20" in path else None
