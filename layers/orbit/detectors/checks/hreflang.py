"""A page's language, and the translations that it names in tags, headers and sitemaps."""

from collections import defaultdict
from collections.abc import Iterator

from orbit.board.faults import Fault, Severity
from orbit.core.urls import without_index_file
from orbit.core.words import quoted, some_of
from orbit.detectors.causes import Cause
from orbit.detectors.check import RELATED_SHOWN, check, is_no_shell, page_check, seen
from orbit.detectors.languages import is_hreflang_code, is_language_tag, language_of
from orbit.detectors.targets import outcome
from orbit.sources.crawl.crawl import Crawl
from orbit.sources.crawl.pages import Page
from orbit.sources.crawl.signs import Sign

_DEFAULT = "x-default"


def _read_alternates(crawl: Crawl, page: Page) -> bool:
    return crawl.survey.saw_all_sitemaps or not crawl.survey.unread_sitemaps


def _translated(crawl: Crawl) -> Iterator[Page]:
    return (page for page in crawl.documents if page.alternates and page.is_indexable)


def _own_codes(crawl: Crawl, page: Page) -> list[str]:
    """The languages under which a page names itself."""
    here = without_index_file(page.url)
    named = ((each.language, crawl.journey(each.url).urls[-1]) for each in page.alternates)
    return [code.lower() for code, url in named if without_index_file(url) == here]


def _is_chooser(crawl: Crawl, page: Page) -> bool:
    """A home page that lists the languages, and is none of them."""
    others = {each.url for each in page.alternates}
    return page.url == crawl.home_url and len(others) > 1 and not _own_codes(crawl, page)


def _unread_return_links(crawl: Crawl) -> str | None:
    if crawl.survey.unread_sitemaps and any(page.alternates for page in crawl.fetched):
        return "Orbit did not judge hreflang, as the return links may be in a sitemap."
    return None


@check(
    severity=Severity.WARNING,
    titles=(
        "1 page names a translation that does not name it back",
        "{n} pages name a translation that does not name them back",
    ),
    why="Google ignores an hreflang link that is not returned, so it may show the wrong language.",
    plan=("Give every language version the same hreflang links, each naming all the versions.",),
    abstains=_unread_return_links,
    is_between_pages=True,
    can_tell=lambda crawl, page: not (crawl.survey.unread_sitemaps and page.alternates),
)
def hreflang_no_return(crawl: Crawl) -> Iterator[Fault]:
    translated = [*_translated(crawl)]
    others = {each.url for page in translated for each in page.alternates}
    read = (page for url in others if (page := crawl.pages.get(url)) and page.is_listable)
    named = {page.url: _named_pages(crawl, page) for page in read}
    for url in (page.url for page in translated):
        alternates = dict.fromkeys(alternate.url for alternate in crawl.pages[url].alternates)
        if silent := [
            other
            for other in alternates
            if other in named and without_index_file(url) not in named[other]
        ]:
            evidence = f"It names {some_of(silent)} by hreflang, and no hreflang there names it."
            yield Fault(url, evidence, silent[:RELATED_SHOWN])


def _named_pages(crawl: Crawl, page: Page) -> set[str]:
    ends = (crawl.journey(other.url).urls[-1] for other in page.alternates)
    return {*map(without_index_file, (page.url, *ends))}


@check(
    severity=Severity.WARNING,
    cause=Cause.HREFLANG,
    titles=(
        "1 page has an hreflang code that Google rejects",
        "{n} pages have hreflang codes that Google rejects",
    ),
    why="Google takes a language, with a script or a country: en-GB, not en-UK or es-419.",
    plan=("Correct each code to an ISO 639-1 language, with an ISO 3166-1 country if needed.",),
    can_tell=_read_alternates,
)
def hreflang_invalid_code(crawl: Crawl) -> Iterator[Fault]:
    for page in _translated(crawl):
        codes = dict.fromkeys(each.language for each in page.alternates)
        if wrong := [quoted(code, 30) for code in codes if not is_hreflang_code(code)]:
            yield Fault(page.url, f"Google does not accept the hreflang {some_of(wrong)}.")


@check(
    severity=Severity.WARNING,
    cause=Cause.HREFLANG,
    covered_by=("site_noindex",),
    titles=(
        "1 page names a translation that cannot be listed",
        "{n} pages name translations that cannot be listed",
    ),
    why="Google ignores an hreflang link to a page that fails, redirects or is not canonical.",
    plan=("Point each hreflang link to the translation's own indexable address, or remove it.",),
    can_tell=lambda crawl, page: (
        _read_alternates(crawl, page)
        and all(crawl.was_seen(each.url) for each in page.alternates if each.url in crawl.pages)
    ),
)
def hreflang_bad_target(crawl: Crawl) -> Iterator[Fault]:
    for page in _translated(crawl):
        flaws = {
            f"{each.url} ({flaw})": None
            for each in page.alternates
            if (flaw := _flaw_of_target(crawl, each.url, each.language.lower()))
        }
        if flaws:
            yield Fault(page.url, f"Its hreflang names {some_of([*flaws])}.")


def _flaw_of_target(crawl: Crawl, url: str, code: str) -> str | None:
    journey = crawl.journey(url)
    if journey.fails:
        return f"it {outcome(journey)}"
    # The default may choose a language by redirect, and another domain may steer by country.
    if journey.hops:
        is_fair = code == _DEFAULT or not crawl.hosts(url)
        return None if is_fair else f"it redirects to {journey.urls[-1]}"
    if journey.end and journey.end.noindex:
        return "it is noindex"
    other = journey.end and code != _DEFAULT and journey.end.canonical_elsewhere
    return f"its canonical is {other}" if other else None


@check(
    severity=Severity.WARNING,
    cause=Cause.HREFLANG,
    titles=(
        "1 page names two addresses for one language",
        "{n} pages name two addresses for one language",
    ),
    why="Google cannot tell which of them to show.",
    plan=("Keep one address for each code, the same in the tags, the headers and the sitemap.",),
    can_tell=_read_alternates,
)
def hreflang_conflict(crawl: Crawl) -> Iterator[Fault]:
    for page in _translated(crawl):
        by_code: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for each in page.alternates:
            by_code[each.language.lower()][each.url] = None
        for code, urls in by_code.items():
            if len(urls) > 1:
                yield Fault(page.url, f"Its hreflang {quoted(code, 30)} names {some_of([*urls])}.")


@page_check(
    severity=Severity.WARNING,
    cause=Cause.HREFLANG,
    titles=("1 page has relative hreflang links", "{n} pages have relative hreflang links"),
    why="Google asks for full addresses in hreflang, and may ignore others.",
    plan=("Write each hreflang link as a full address, from https:// on.",),
)
def hreflang_relative(page: Page) -> str | None:
    sentence = "Its hreflang link to {} is not a full address."
    return seen(page, Sign.RELATIVE_HREFLANG, sentence) if page.is_indexable else None


@check(
    severity=Severity.OPPORTUNITY,
    cause=Cause.HREFLANG,
    titles=(
        "1 page leaves itself out of its hreflang links",
        "{n} pages leave themselves out of their hreflang links",
    ),
    why="Google asks each version to list itself too, so as to know its language.",
    plan=("Add an hreflang link from each page to itself.",),
    can_tell=_read_alternates,
)
def hreflang_no_self(crawl: Crawl) -> Iterator[Fault]:
    for page in () if crawl.survey.unread_sitemaps else _translated(crawl):
        if not (_own_codes(crawl, page) or _is_chooser(crawl, page)):
            others = some_of([*dict.fromkeys(each.url for each in page.alternates)])
            yield Fault(page.url, f"Its hreflang names {others}, but not itself.")


@check(
    severity=Severity.OPPORTUNITY,
    cause=Cause.HREFLANG,
    titles=("The page that offers the languages is not the x-default",) * 2,
    why="x-default tells Google where to send searchers whose language the site does not have.",
    plan=('Name the page that offers the languages as `hreflang="x-default"`, on every version.',),
    can_tell=_read_alternates,
)
def hreflang_no_default(crawl: Crawl) -> Iterator[Fault]:
    for page in () if crawl.survey.unread_sitemaps else _translated(crawl):
        codes = [*dict.fromkeys(each.language.lower() for each in page.alternates)]
        if _is_chooser(crawl, page) and _DEFAULT not in codes:
            yield Fault(
                page.url, f"It offers {some_of(codes)} and is none of them, with no x-default."
            )


@check(
    severity=Severity.INFO,
    cause=Cause.TEMPLATE,
    titles=(
        "1 page does not state its language correctly",
        "{n} pages do not state their language correctly",
    ),
    why="Screen readers choose their voice by it, and browsers whether to offer a translation.",
    plan=('Set `<html lang="…">` to the code of the page\'s language, such as `en` or `pt-BR`.',),
    can_tell=is_no_shell,
)
def lang_attribute(crawl: Crawl) -> Iterator[Fault]:
    for page in crawl.listable:
        stated = quoted(page.language, 30)
        own = [
            code for code in _own_codes(crawl, page) if code != _DEFAULT and is_hreflang_code(code)
        ]
        if Sign.NO_LANGUAGE in page.signs:
            yield Fault(page.url, "Its <html> has no lang.")
        elif page.language and not is_language_tag(page.language):
            yield Fault(page.url, f"Its lang {stated} is no language code.")
        elif page.language and own and language_of(page.language) not in map(language_of, own):
            yield Fault(page.url, f"Its lang is {stated}, but its hreflang says {quoted(own[0])}.")
