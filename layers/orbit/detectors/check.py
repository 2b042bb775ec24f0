"""What a check is: a pure function over a crawl, with its wording beside it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from orbit.board.faults import Effort, Fault, Severity
from orbit.detectors.causes import Cause, Titles
from orbit.sources.crawl.crawl import Crawl
from orbit.sources.crawl.pages import Page
from orbit.sources.crawl.signs import Sign

RELATED_SHOWN = 5

Find = Callable[[Crawl], Iterable[Fault]]
FindOnPage = Callable[[Page], str | None]


class About(Enum):
    """What a fault's URL is. That decides what must be seen before the fault counts as gone."""

    PAGE = auto()
    """A live page."""
    TARGET = auto()
    """An address that the site links to, loads or lists."""
    OBSTACLE = auto()
    """An address that got in the crawler's way. Barring it in robots.txt is a fair fix."""
    SITE = auto()
    """The home page, robots.txt or a sitemap, standing for the whole site."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Details:
    severity: Severity
    effort: Effort = Effort.SMALL
    titles: Titles
    why: str
    plan: tuple[str, ...]
    unknown: str = ""
    """What the check cannot know."""
    about: About = About.PAGE
    cause: Cause | None = None
    """Checks with one cause share a card."""
    covered_by: tuple[str, ...] = ()
    """Checks whose fault, at the same URL or for the whole site, explains this one's."""
    on_key_pages: Titles | None = None
    """If given, the fault is critical on a key page, and has a card of its own there."""
    needs: Callable[[Crawl], str | None] = lambda crawl: None
    """Says what is not set up for the check."""
    abstains: Callable[[Crawl], str | None] = lambda crawl: None
    """Says why a crawl saw too little for the check to run at all."""
    can_tell: Callable[[Crawl, Page], bool] = lambda crawl, page: True
    """Whether a crawl saw enough for the check's silence on a page to clear it."""
    is_between_pages: bool = False
    """The fault lies between a page and its related ones, and so ends when they go."""
    sees_from_the_door: bool = False
    """It may fire even when Orbit could not enter the site."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Check(Details):
    id: str
    find: Find
    find_on_page: FindOnPage | None = None
    """Set where one page is all that the check needs."""
    is_for_key_pages: bool = False

    @property
    def subject(self) -> str:
        """Its card's fingerprint."""
        if self.cause:
            return f"cause:{self.cause.name.lower()}"
        return f"check:{self.id}{':key' if self.is_for_key_pages else ''}"

    def forms(self) -> list["Check"]:
        """Itself, after the form that it takes on key pages if it has one."""
        if self.on_key_pages is None:
            return [self]
        critical = replace(self, severity=Severity.CRITICAL, titles=self.on_key_pages, cause=None)
        return [replace(critical, is_for_key_pages=True), self]

    def why_not_run(self, crawl: Crawl) -> str | None:
        return self.needs(crawl) or self.abstains(crawl)

    def faults(self, crawl: Crawl) -> list[Fault]:
        """One for each URL, the best linked first."""
        found = () if self.why_not_run(crawl) else self.find(crawl)
        if self.on_key_pages:
            found = (f for f in found if (f.url in crawl.key_pages) == self.is_for_key_pages)
        faults = [*{fault.url: fault for fault in found}.values()]
        for fault in faults:
            fault.weight = crawl.weight(fault.url)
            fault.check = self.id if self.cause else ""
        return sorted(faults, key=lambda fault: (-fault.weight, fault.url))

    def title(self, count: int) -> str:
        return title_for(self.titles, count)


class check(Details):
    """Makes a check of a function over the whole crawl. The function's name is the check's id."""

    def __call__(self, find: Find) -> Check:
        return Check(id=find.__name__, find=find, **vars(self))


class page_check(Details):
    """Makes a check of a function that gives one HTML page's evidence, or None."""

    def __call__(self, find_on_page: FindOnPage) -> Check:
        def find(crawl: Crawl) -> Iterator[Fault]:
            for page in crawl.documents:
                if evidence := find_on_page(page):
                    yield Fault(page.url, evidence)

        return Check(id=find_on_page.__name__, find=find, find_on_page=find_on_page, **vars(self))


def title_for(titles: Titles, count: int) -> str:
    return titles[count != 1].format(n=f"{count:,}")


def seen(page: Page, sign: Sign, sentence: str, *, if_listable: bool = False) -> str | None:
    """The sentence with a sign's examples in it, if the page has that sign."""
    if sign not in page.signs or (if_listable and not page.is_listable):
        return None
    return sentence.format(page.signs[sign])


def is_no_shell(crawl: Crawl, page: Page) -> bool:
    return not page.script_only
