"""Main text: copied, thin, unfinished or planted."""

from collections.abc import Iterator

from orbit.board.faults import Effort, Fault, Severity
from orbit.core.words import counted
from orbit.detectors.causes import Cause
from orbit.detectors.check import check, is_no_shell, page_check, seen
from orbit.detectors.families import families_of, is_later_page, twins_by
from orbit.sources.crawl.crawl import Crawl
from orbit.sources.crawl.likeness import alike
from orbit.sources.crawl.pages import FEW_WORDS, Page
from orbit.sources.crawl.purposes import is_contact_page, is_utility
from orbit.sources.crawl.signs import Sign


def _with_text(crawl: Crawl) -> list[Page]:
    return [page for page in crawl.listable if page.words and Sign.NOTHING_HERE not in page.signs]


def _text_of(page: Page) -> object:
    """Pages with a few words, such as photos with one caption, may differ in their images."""
    is_slight = (page.words or 0) < FEW_WORDS
    return page.text_hash, page.sketch, tuple(page.images) if is_slight else ()


@check(
    severity=Severity.OPPORTUNITY,
    effort=Effort.MEDIUM,
    cause=Cause.COPIES,
    covered_by=("canonical_missing",),
    is_between_pages=True,
    titles=("1 page has the same text as another", "{n} pages have the same text as another"),
    why="Search engines list only one of them, and it may not be the one that you would choose.",
    plan=("Keep one page of each group, and redirect the copies or point their canonical to it.",),
    can_tell=is_no_shell,
)
def duplicate_content(crawl: Crawl) -> Iterator[Fault]:
    for page, others, named in twins_by(_with_text(crawl), _text_of):
        words = counted(page.words or 0, "word")
        yield Fault(page.url, f"Its main text ({words}) is the same as that of {named}.", others)


@check(
    severity=Severity.OPPORTUNITY,
    effort=Effort.LARGE,
    cause=Cause.COPIES,
    covered_by=("duplicate_content",),
    is_between_pages=True,
    titles=(
        "1 page has nearly the same text as another",
        "{n} pages have nearly the same text as another",
    ),
    why="Search engines take such pages for copies, and list only one.",
    plan=("Merge pages that are nearly alike, or give each what only it can say.",),
    can_tell=is_no_shell,
)
def near_duplicate_content(crawl: Crawl) -> Iterator[Fault]:
    pages = {
        page.url: page for page in _with_text(crawl) if not is_utility(page.url.partition("?")[0])
    }
    framed = {url for url, page in pages.items() if Sign.NO_MAIN_LANDMARK in page.signs}
    told = set()
    for one, other, share in alike({url: page.sketch for url, page in pages.items()}, framed):
        pair = [pages[one], pages[other]]
        if pair[0].text_hash == pair[1].text_hash or len(families_of(pair)) == 1:
            continue
        for url, twin in ((one, other), (other, one)):
            if url not in told:
                told.add(url)
                percent = min(5 * round(20 * share), 95)
                evidence = f"By a sample of its wording, it is about {percent}% the same as {twin}."
                yield Fault(url, evidence, [twin])


@page_check(
    severity=Severity.INFO,
    effort=Effort.LARGE,
    titles=("1 page has next to no text", "{n} pages have next to no text"),
    why="Search engines have little to match such a page with, and often leave it out.",
    plan=("Say more on each page, merge it into another, or mark it noindex.",),
    can_tell=is_no_shell,
)
def thin_content(page: Page) -> str | None:
    if not (page.is_listable and page.words and page.words < FEW_WORDS):
        return None
    has_other_worth = {Sign.MORE_THAN_TEXT, Sign.NOTHING_HERE, Sign.OFFER} & page.signs.keys()
    if (
        has_other_worth
        or is_contact_page(page.url)
        or is_utility(page.url)
        or is_later_page(page.url)
    ):
        return None
    return f"Its main text has {counted(page.words, 'word')}."


@page_check(
    severity=Severity.WARNING,
    cause=Cause.UNFINISHED,
    titles=("1 page shows placeholder text", "{n} pages show placeholder text"),
    why="Visitors take the site for unfinished, and the text may show in search results.",
    plan=("Replace the placeholder with real text, or unpublish the page.",),
    can_tell=is_no_shell,
)
def placeholder_text(page: Page) -> str | None:
    return seen(page, Sign.PLACEHOLDER, "It holds placeholder text: {}.", if_listable=True)


@page_check(
    severity=Severity.WARNING,
    effort=Effort.MEDIUM,
    cause=Cause.UNFINISHED,
    titles=("1 page shows garbled characters", "{n} pages show garbled characters"),
    why="The words are hard to read, and match no search.",
    plan=("Save the text as UTF-8, and declare UTF-8 in the database, the page and its header.",),
    can_tell=is_no_shell,
)
def garbled_text(page: Page) -> str | None:
    return seen(page, Sign.GARBLED, "It has garbled characters in {}.", if_listable=True)


@page_check(
    severity=Severity.OPPORTUNITY,
    covered_by=("hacked_content",),
    titles=(
        "1 page has text that is placed off the screen",
        "{n} pages have text that is placed off the screen",
    ),
    why="Google counts text that only search engines can see as spam.",
    unknown="Orbit reads only the styles that are written on the element itself.",
    plan=("Show the text to visitors, or remove it.",),
    can_tell=is_no_shell,
)
def hidden_text(page: Page) -> str | None:
    return seen(page, Sign.OFF_SCREEN_TEXT, "Its style moves {} off the screen.", if_listable=True)


@page_check(
    severity=Severity.CRITICAL,
    effort=Effort.LARGE,
    titles=("1 page holds hidden spam links", "{n} pages hold hidden spam links"),
    why="This is the mark of a break-in. Google warns searchers off hacked sites, or removes them.",
    unknown="Spam that is shown only to Google's own addresses cannot be seen from here.",
    plan=(
        "Change the site's passwords and keys, and update its software and plugins.",
        "Restore a clean copy, or remove the planted code.",
        "Look under Security issues in Search Console, and ask for a review.",
    ),
)
def hacked_content(page: Page) -> str | None:
    return seen(page, Sign.HIDDEN_SPAM, "A hidden element links {}.")
