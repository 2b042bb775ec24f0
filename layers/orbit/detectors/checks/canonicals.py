"""Which address each page asks search engines to list."""

from collections import defaultdict
from collections.abc import Iterator

from orbit.board.faults import Fault, Severity
from orbit.core.guard import sounds_public
from orbit.core.urls import host_of, path_of, without_index_file
from orbit.core.words import some_of
from orbit.detectors.causes import Cause
from orbit.detectors.check import RELATED_SHOWN, About, check, page_check, seen
from orbit.detectors.families import is_later_page, series_of
from orbit.detectors.targets import outcome
from orbit.sources.crawl.crawl import Crawl, Journey
from orbit.sources.crawl.pages import MAX_HOPS, Page
from orbit.sources.crawl.signs import Sign


def _saw_canonicals(crawl: Crawl, page: Page) -> bool:
    return all(map(crawl.was_seen, filter(crawl.holds, page.canonicals)))


def _pointing_away(crawl: Crawl) -> Iterator[tuple[Page, Journey]]:
    for page in crawl.documents:
        if (other := page.canonical_elsewhere) and not page.noindex:
            yield page, crawl.journey(other)


def _bare(url: str) -> str:
    """What the spellings of one page's address have in common."""
    return without_index_file(path_of(url).partition("?")[0]).rstrip("/").lower()


@check(
    severity=Severity.WARNING,
    titles=(
        "1 page names a canonical address that does not work",
        "{n} pages name a canonical address that does not work",
    ),
    why="The page asks search engines to list another address in its place, and that one fails.",
    plan=("Point the canonical to the page itself, or to the working page that replaces it.",),
    can_tell=_saw_canonicals,
)
def canonical_broken(crawl: Crawl) -> Iterator[Fault]:
    for page in crawl.documents:
        for canonical in page.canonicals:
            if (journey := crawl.journey(canonical)).fails:
                yield Fault(page.url, f"Its canonical {canonical} {outcome(journey)}.")
                break
        if way := _canonical_loop(crawl, page):
            yield Fault(page.url, f"Its canonicals lead in a loop: {' → '.join(way)}.")


def _canonical_loop(crawl: Crawl, page: Page) -> list[str]:
    way = [page.url]
    while len(way) <= MAX_HOPS and (step := crawl.pages.get(way[-1])) and step.canonical_elsewhere:
        way.append(step.canonical_elsewhere)
        if way[-1] == page.url:
            return way
    return []


@check(
    severity=Severity.CRITICAL,
    covered_by=("canonical_broken",),
    titles=(
        "1 key page asks for a different page to be listed",
        "{n} key pages ask for a different page to be listed",
    ),
    why="Search engines list the canonical address, so the key page itself leaves the results.",
    plan=(
        "Point the canonical to the page itself.",
        "If the other page is meant to replace it, dismiss this card.",
    ),
    can_tell=_saw_canonicals,
)
def key_page_canonicalised(crawl: Crawl) -> Iterator[Fault]:
    for page, journey in _pointing_away(crawl):
        other, end = journey.urls[-1], journey.end
        if page.url not in crawl.key_pages or is_later_page(page.url):
            continue
        is_own = crawl.hosts(other)
        if not (is_own or sounds_public(host_of(page.url))):
            continue  # A copy of the site on a private host is right to name the public one.
        is_a_copy = (
            end and end.is_html and (end.text_hash == page.text_hash or end.title == page.title)
        )
        if not (is_a_copy or (is_own and _bare(other) == _bare(page.url))):
            role = crawl.key_pages[page.url]
            yield Fault(page.url, f"It is {role}, and its canonical is {journey.urls[0]}.")


@page_check(
    severity=Severity.WARNING,
    cause=Cause.CANONICALS,
    titles=("1 page names two different canonicals", "{n} pages name two different canonicals"),
    why="When a page's canonicals disagree, Google ignores them all.",
    plan=("Keep one canonical for each page. Often a theme and a plugin each add one.",),
)
def canonical_conflict(page: Page) -> str | None:
    named = [*dict.fromkeys(page.canonicals)]
    return f"It names several canonicals: {some_of(named)}." if len(named) > 1 else None


@check(
    severity=Severity.WARNING,
    cause=Cause.CANONICALS,
    covered_by=("site_noindex",),
    titles=(
        "1 page names a canonical that is hidden from search",
        "{n} pages name a canonical that is hidden from search",
    ),
    why="The page gives way to one that asks not to be listed, so neither may be.",
    plan=("Point the canonical to an indexable page, or remove the noindex from its target.",),
    can_tell=_saw_canonicals,
)
def canonical_to_noindex(crawl: Crawl) -> Iterator[Fault]:
    for page, journey in _pointing_away(crawl):
        if journey.end and journey.end.noindex:
            yield Fault(page.url, f"Its canonical {journey.urls[0]} says {journey.end.noindex}")


@check(
    severity=Severity.OPPORTUNITY,
    cause=Cause.CANONICALS,
    titles=("1 page names a canonical that redirects", "{n} pages name a canonical that redirects"),
    why="The canonical and the redirect disagree about the address, so Google chooses for itself.",
    plan=("Point each canonical to the address at the end of its redirects.",),
    can_tell=_saw_canonicals,
)
def canonical_to_redirect(crawl: Crawl) -> Iterator[Fault]:
    for page, journey in _pointing_away(crawl):
        if journey.hops and not journey.fails and crawl.hosts(journey.urls[0]):
            yield Fault(
                page.url, f"Its canonical {journey.urls[0]} redirects to {journey.urls[-1]}."
            )


@check(
    severity=Severity.OPPORTUNITY,
    cause=Cause.CANONICALS,
    covered_by=("canonical_broken",),
    titles=(
        "1 page names a canonical that names another",
        "{n} pages name a canonical that names another",
    ),
    why="Search engines may not follow a canonical through a second one.",
    plan=("Point each canonical straight to the last address of its chain.",),
    can_tell=_saw_canonicals,
)
def canonical_chain(crawl: Crawl) -> Iterator[Fault]:
    for page, journey in _pointing_away(crawl):
        if not journey.hops and journey.end and (third := journey.end.canonical_elsewhere):
            yield Fault(page.url, f"Its canonical {journey.urls[0]} in turn names {third}.")


@page_check(
    severity=Severity.INFO,
    cause=Cause.CANONICALS,
    titles=("1 page has a relative canonical", "{n} pages have a relative canonical"),
    why="It works, but on any copy of the site, such as staging, it then names the copy.",
    plan=("Write each canonical as a full address, from https:// on.",),
)
def canonical_relative(page: Page) -> str | None:
    return seen(page, Sign.RELATIVE_CANONICAL, "Its canonical is relative: {}.")


@page_check(
    severity=Severity.OPPORTUNITY,
    cause=Cause.CANONICALS,
    titles=(
        "1 page has a canonical that is no web address",
        "{n} pages have a canonical that is no web address",
    ),
    why="Search engines ignore such a canonical, so it protects the page from no copy.",
    plan=("Correct the site's address in the settings that the canonical is built from.",),
)
def canonical_invalid(page: Page) -> str | None:
    return seen(page, Sign.UNUSABLE_CANONICAL, "Its canonical {} is no http or https address.")


@check(
    severity=Severity.OPPORTUNITY,
    cause=Cause.CANONICALS,
    is_between_pages=True,
    titles=(
        "1 page has several addresses and no canonical",
        "{n} pages have several addresses and no canonical",
    ),
    why="Search engines must guess which address to list, and links are split between them.",
    plan=("Give every spelling of the address one canonical, or redirect them to one.",),
)
def canonical_missing(crawl: Crawl) -> Iterator[Fault]:
    spellings = defaultdict(list)
    for page in (page for page in crawl.listable if page.words):
        spellings[_bare(page.url), page.text_hash, page.title].append(page)
    for pages in (pages for pages in spellings.values() if len(pages) > 1):
        for page in pages:
            if not page.canonicals and Sign.UNUSABLE_CANONICAL not in page.signs:
                others = [each.url for each in pages[: RELATED_SHOWN + 1] if each is not page]
                same = some_of(others, len(pages) - 1)
                yield Fault(
                    page.url, f"It has no canonical, and the same page is at {same}.", others
                )


@check(
    severity=Severity.OPPORTUNITY,
    cause=Cause.CANONICALS,
    titles=(
        "1 later page of a series names the first as its canonical",
        "{n} later pages of a series name the first as their canonical",
    ),
    why="Search engines then skip the later pages, and the items that only they link to.",
    plan=("Give each page of a series its own address as its canonical.",),
    can_tell=_saw_canonicals,
)
def canonical_to_first_page(crawl: Crawl) -> Iterator[Fault]:
    for page, journey in _pointing_away(crawl):
        first = journey.urls[0]
        is_its_first = series_of(first) == series_of(page.url) and not is_later_page(first)
        differs = journey.end and journey.end.is_html and journey.end.text_hash != page.text_hash
        if is_later_page(page.url) and is_its_first and differs:
            yield Fault(page.url, f"Its canonical is the first page of its series, {first}.")


@page_check(
    severity=Severity.WARNING,
    cause=Cause.CANONICALS,
    titles=(
        "1 page has a canonical or hreflang outside its head",
        "{n} pages have a canonical or hreflang outside their head",
    ),
    why="Google ignores these tags in the body. A `<div>` or `<img>` in the head ends it early.",
    plan=("Move the tags into the `<head>`, above anything that does not belong there.",),
)
def head_tags_in_body(page: Page) -> str | None:
    return seen(page, Sign.HEAD_TAG_IN_BODY, "A browser finds {} in the body, not the head.")


@check(
    about=About.SITE,
    severity=Severity.OPPORTUNITY,
    cause=Cause.CANONICALS,
    titles=("The site answers both with and without www",) * 2,
    why="Search engines see two copies of the site, and links are split between them.",
    plan=("Redirect every address of the other host name to the site's own, with a 301.",),
)
def host_variants_live(crawl: Crawl) -> Iterator[Fault]:
    home = crawl.home
    for twin in crawl.twins:
        is_page = twin.is_live and twin.media_type == home.media_type
        yields = (
            twin.noindex or twin.refreshes or twin.canonical_elsewhere or home.canonical_elsewhere
        )
        if host_of(twin.url) != host_of(home.url) and is_page and not yields:
            yield Fault(twin.url, f"It answers 200, with no redirect or canonical to {home.url}.")
