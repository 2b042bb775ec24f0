"""Structured data: whether it earns a rich result, and whether it is true to the page."""

import re
from collections import defaultdict
from collections.abc import Iterator

from orbit.board.faults import Effort, Fault, Severity
from orbit.core.words import quoted
from orbit.detectors.causes import Cause
from orbit.detectors.check import check, is_no_shell, page_check, seen
from orbit.sources.crawl.crawl import Crawl
from orbit.sources.crawl.pages import Page
from orbit.sources.crawl.signs import Sign


@page_check(
    severity=Severity.WARNING,
    titles=(
        "1 page has structured data that Google cannot use",
        "{n} pages have structured data that Google cannot use",
    ),
    why="The page loses its rich result, such as stars, a price or a date.",
    unknown="Orbit reads JSON-LD, and not microdata or RDFa.",
    plan=(
        "Correct the JSON or add the property that is named, then run Google's Rich Results Test.",
    ),
)
def invalid_structured_data(page: Page) -> str | None:
    return seen(page, Sign.INVALID_DATA, "In its structured data, {}.")


@page_check(
    severity=Severity.OPPORTUNITY,
    cause=Cause.STRUCTURED_DATA,
    titles=(
        "1 page marks up a price that it does not show",
        "{n} pages mark up a price that they do not show",
    ),
    why="Google withdraws rich results whose markup differs from what visitors see.",
    plan=("Build the marked-up price from the same value as the one that is shown.",),
    can_tell=is_no_shell,
)
def structured_data_mismatch(page: Page) -> str | None:
    return seen(page, Sign.UNSHOWN_PRICE, "Its Offer says {}.", if_listable=True)


@page_check(
    severity=Severity.INFO,
    cause=Cause.STRUCTURED_DATA,
    titles=(
        "1 page marks up ratings of the business itself",
        "{n} pages mark up ratings of the business itself",
    ),
    why="Google shows no stars for ratings that a business publishes of itself.",
    plan=(
        "Remove the rating from the business's markup, and collect reviews on its Google profile.",
    ),
)
def self_serving_rating(page: Page) -> str | None:
    return seen(page, Sign.OWN_RATING, "It rates the site's own business, {}.", if_listable=True)


@page_check(
    severity=Severity.OPPORTUNITY,
    effort=Effort.MEDIUM,
    cause=Cause.STRUCTURED_DATA,
    titles=("1 product page has no Product markup", "{n} product pages have no Product markup"),
    why="Without it, results cannot show the price, the stock or the stars.",
    unknown="Unless it renders, Orbit does not see markup that a script adds.",
    plan=("Add JSON-LD for a Product, with its name and an Offer.",),
    can_tell=is_no_shell,
)
def structured_data_absent(page: Page) -> str | None:
    sentence = "Its og:type says that it is a product, and it has no Product markup."
    return seen(page, Sign.UNMARKED_PRODUCT, sentence, if_listable=True)


@page_check(
    severity=Severity.INFO,
    cause=Cause.STRUCTURED_DATA,
    titles=("1 page gives dates that disagree", "{n} pages give dates that disagree"),
    why="Google may show the wrong date beside the result, or none.",
    plan=("Build all of a page's dates from the same two: published, and last changed.",),
)
def dates_disagree(page: Page) -> str | None:
    return seen(page, Sign.CLASHING_DATES, "Its markup says that it was {}.", if_listable=True)


@check(
    severity=Severity.OPPORTUNITY,
    cause=Cause.STRUCTURED_DATA,
    is_between_pages=True,
    titles=(
        "1 page gives the business another phone number",
        "{n} pages give the business another phone number",
    ),
    why="Callers may get an old number, and search engines trust details less when they differ.",
    plan=("Mark up one phone number for each place of business, on every page.",),
)
def business_details_differ(crawl: Crawl) -> Iterator[Fault]:
    places: defaultdict[str, defaultdict[str, list[Page]]] = defaultdict(lambda: defaultdict(list))
    for page in (page for page in crawl.listable if Sign.BUSINESS in page.signs):
        # The end of a number is the same with and without its country code.
        ending = re.sub(r"\D", "", page.signs[Sign.TELEPHONE])[-7:]
        places[page.signs[Sign.BUSINESS]][ending].append(page)
    for place, by_number in places.items():
        [usual, *_], *others = sorted(by_number.values(), key=len, reverse=True)
        for page in (page for pages in others for page in pages):
            ours, theirs = (quoted(each.signs[Sign.TELEPHONE]) for each in (page, usual))
            evidence = f"It gives {ours} for {place}, where {usual.url} gives {theirs}."
            yield Fault(page.url, evidence, [usual.url])
