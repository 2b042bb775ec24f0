"""Titles, descriptions and headings. They matter only on pages that search engines may list."""

from collections import Counter
from collections.abc import Iterator
from unicodedata import category, east_asian_width

from orbit.board.faults import Effort, Fault, Severity
from orbit.core.words import quoted
from orbit.detectors.causes import Cause
from orbit.detectors.check import check, is_no_shell, page_check, seen
from orbit.detectors.families import twins_by
from orbit.sources.crawl.crawl import Crawl
from orbit.sources.crawl.pages import Page
from orbit.sources.crawl.signs import Sign

TITLE_PIXELS = 600
DESCRIPTION_PIXELS = 1500
"""Two lines of a result, as wide as they would be at the size of a title."""
SHORTEST_TITLE_PIXELS = 70
SHORTEST_DESCRIPTION_PIXELS = 250
# Widths are estimated, so only a text that is this far over is surely cut.
_MARGIN = 1.15

_NARROW, _WIDE = frozenset("iljtfrI .,:;!|'’()[]-/"), frozenset("mwMW@—")


def _pixels(text: str) -> int:
    """About how wide a text is in Arial at 20 pixels, in which results show their titles."""
    return sum(_character_pixels(character) * count for character, count in Counter(text).items())


def _character_pixels(character: str) -> int:
    if east_asian_width(character) in "WF":
        return 20
    if category(character) == "Mn":
        return 0
    return (
        5
        if character in _NARROW
        else 16
        if character in _WIDE
        else 13
        if character.isupper()
        else 11
    )


def _length_fault(name: str, text: str, shortest: int, longest: int) -> str | None:
    if not text or shortest / 5 <= len(text) <= longest / 20:
        return None
    if (width := _pixels(text)) > _MARGIN * longest:
        return f"Its {name}, of {len(text):,} characters, is cut off in results: {quoted(text)}."
    return f"Its {name} is only {quoted(text)}." if width < shortest else None


@page_check(
    severity=Severity.WARNING,
    titles=("1 page has no title", "{n} pages have no title"),
    why="The title is a page's headline in search results. Without one, search engines guess.",
    plan=("Give each page a `<title>` that says what it offers, in the words people search with.",),
    can_tell=is_no_shell,
)
def missing_title(page: Page) -> str | None:
    return "It has no <title> with text." if page.is_listable and not page.title else None


@check(
    severity=Severity.OPPORTUNITY,
    effort=Effort.MEDIUM,
    covered_by=("canonical_missing",),
    is_between_pages=True,
    titles=("1 page shares its title with another", "{n} pages share their title with another"),
    why="Searchers cannot tell these pages apart, and search engines may list the wrong one.",
    plan=(
        "Give each page a title of its own.",
        "Where two addresses show the same page, point one's canonical to the other.",
    ),
    can_tell=is_no_shell,
)
def duplicate_title(crawl: Crawl) -> Iterator[Fault]:
    for page, others, named in twins_by(crawl.listable, lambda page: page.title):
        yield Fault(page.url, f"{quoted(page.title)} is also the title of {named}.", others)


@page_check(
    severity=Severity.OPPORTUNITY,
    effort=Effort.MEDIUM,
    titles=("1 page has no description", "{n} pages have no description"),
    why="A description is the page's pitch in search results. Without one, any passage may show.",
    plan=(
        "Write a meta description for each page, starting with those at the top of this list.",
        "Where pages come from one template, build the description from their content there.",
    ),
    can_tell=is_no_shell,
)
def missing_description(page: Page) -> str | None:
    is_missing = page.is_listable and not page.description
    return 'It has no <meta name="description"> with text.' if is_missing else None


@page_check(
    severity=Severity.OPPORTUNITY,
    titles=("1 page has no main heading", "{n} pages have no main heading"),
    why="The main heading tells visitors, screen readers and search engines what a page is about.",
    plan=("Mark each page's headline as an `<h1>`. One change to a template often fixes many.",),
    can_tell=is_no_shell,
)
def missing_h1(page: Page) -> str | None:
    return "It has no <h1> with text." if page.is_listable and not page.has_h1 else None


@page_check(
    severity=Severity.OPPORTUNITY,
    cause=Cause.SNIPPETS,
    titles=("1 page has several titles", "{n} pages have several titles"),
    why="Browsers show the first, and search engines may take either.",
    plan=("Keep one `<title>`. Often a theme and a plugin each add one.",),
    can_tell=is_no_shell,
)
def multiple_titles(page: Page) -> str | None:
    return seen(page, Sign.SEVERAL_TITLES, "It has several titles: {}.", if_listable=True)


@page_check(
    severity=Severity.INFO,
    effort=Effort.MEDIUM,
    cause=Cause.SNIPPETS,
    titles=(
        "1 page has a title that is too long or too short",
        "{n} pages have a title that is too long or too short",
    ),
    why="Results show about 600 pixels of a title, some 60 letters. A single word says too little.",
    plan=("Rewrite each title so that its first 60 letters say what the page offers.",),
    can_tell=is_no_shell,
)
def title_length(page: Page) -> str | None:
    title = page.title if page.is_listable else ""
    return _length_fault("title", title, SHORTEST_TITLE_PIXELS, TITLE_PIXELS)


@check(
    severity=Severity.OPPORTUNITY,
    effort=Effort.MEDIUM,
    cause=Cause.SNIPPETS,
    covered_by=("duplicate_title", "duplicate_content", "canonical_missing"),
    is_between_pages=True,
    titles=(
        "1 page shares its description with another",
        "{n} pages share their description with another",
    ),
    why="A description that fits many pages sells none of them, and Google tends to replace it.",
    plan=("Write a description for each page, or build it from the page's own content.",),
    can_tell=is_no_shell,
)
def duplicate_description(crawl: Crawl) -> Iterator[Fault]:
    for page, others, named in twins_by(crawl.listable, lambda page: page.description):
        yield Fault(page.url, f"{quoted(page.description, 60)} also describes {named}.", others)


@page_check(
    severity=Severity.OPPORTUNITY,
    cause=Cause.SNIPPETS,
    titles=("1 page has several descriptions", "{n} pages have several descriptions"),
    why="Search engines may take either, or join them.",
    plan=("Keep one meta description. Often a theme and a plugin each add one.",),
    can_tell=is_no_shell,
)
def multiple_descriptions(page: Page) -> str | None:
    return seen(
        page, Sign.SEVERAL_DESCRIPTIONS, "It has several descriptions: {}.", if_listable=True
    )


@page_check(
    severity=Severity.INFO,
    effort=Effort.MEDIUM,
    cause=Cause.SNIPPETS,
    titles=(
        "1 page has a description that is too long or too short",
        "{n} pages have a description that is too long or too short",
    ),
    why="Results show about 160 letters of a description, and replace one that says too little.",
    plan=("Rewrite each description as one or two sentences, with the main point first.",),
    can_tell=is_no_shell,
)
def description_length(page: Page) -> str | None:
    text = page.description if page.is_listable else ""
    return _length_fault("description", text, SHORTEST_DESCRIPTION_PIXELS, DESCRIPTION_PIXELS)
