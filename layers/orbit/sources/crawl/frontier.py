"""What to fetch next. It follows from the pages fetched so far, so replaying them restores it."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace

from orbit.core.scope import Scope
from orbit.sources.crawl.choice import Choice
from orbit.sources.crawl.pages import MAX_HOPS, Page, Role
from orbit.sources.crawl.traps import Traps

FILES_PER_PAGE = 10
"""A crawl checks up to this many images for each page of its limit; so too scripts and styles."""

_FILE_ROLES = (Role.STYLE, Role.SCRIPT, Role.IMAGE, Role.PROBE)


@dataclass(slots=True)
class Visit:
    url: str
    role: Role
    source: str = ""
    """The page whose link led here; empty for a URL that was listed."""
    hops: int = 0
    echoes: int = 0


class Frontier:
    """Linked pages come first, then listed ones, then files, then what only cards name."""

    def __init__(
        self,
        scope: Scope,
        choice: Choice,
        *,
        listed: Collection[str],
        probes: Iterable[str],
        revisits: Iterable[str],
        max_pages: int,
    ) -> None:
        self.traps = Traps()
        self.hit_limit = False
        self.left_out: dict[str, Role] = {}
        """What the crawl's options kept it from, unless a redirect or a tag led there after all."""
        self._scope = scope
        self._choice = choice
        self._listed = listed
        self._seen: set[str] = set()
        self._waiting: dict[str, Visit] = {}
        self._line: deque[Visit] = deque()
        self._files: dict[str, Role] = dict.fromkeys(probes, Role.PROBE)
        self._later = [
            (Visit(url, Role.PAGE) for url in listed),
            self._file_visits(),
            (Visit(url, Role.REVISIT) for url in revisits),
        ]
        self._room = dict.fromkeys(Role, max_pages)
        self._room |= dict.fromkeys(_FILE_ROLES, max_pages * FILES_PER_PAGE)

    def __len__(self) -> int:
        return len(self._waiting)

    def next(self, open_requests: int) -> Visit | None:
        """The next URL to fetch, unless that depends on the answers to the open requests."""
        while self._line or (self._later and not open_requests):
            if not self._line:
                self._add(self._later.pop(0))
                continue
            visit = self._line[0]
            if visit.url not in self._waiting:
                self._line.popleft()
            elif self._is_trapped(visit):
                self._skip(visit)
            elif self._room[visit.role] > open_requests:
                return self._line.popleft()
            elif open_requests:
                break
            else:
                self.hit_limit = True
                self._line.clear()
                self._waiting.clear()
                self._later = [self._file_visits()] if visit.role is Role.PAGE else []
        return None

    def absorb(self, page: Page) -> None:
        self._seen.add(page.url)
        self.left_out.pop(page.url, None)
        visit = self._waiting.pop(page.url, None) or Visit(page.url, page.role)
        self._room[page.role] -= not page.disallowed
        if page.redirect:
            if visit.hops < MAX_HOPS:
                self._add([replace(visit, url=page.redirect, hops=visit.hops + 1)])
        elif page.role is Role.PAGE and page.is_html:
            echoes = self.traps.note(page, visit.source, visit.echoes)
            self._add(
                Visit(url, Role.PAGE, page.url, echoes=echoes)
                for url in _named_by(page)
                if url not in self._seen and url not in self.left_out
            )
            for role, urls in zip(
                _FILE_ROLES, (page.styles, page.scripts, page.images), strict=False
            ):
                self._files |= dict.fromkeys(urls, role)
        elif page.role is Role.PAGE and page.is_live:
            # A twin origin that does not redirect serves the site's page of the same path.
            self._add([replace(visit, url=self._scope.on_own_origin(page.url))])

    def _file_visits(self) -> Iterator[Visit]:
        for url, role in list(self._files.items()):
            yield Visit(url, role)

    def _is_trapped(self, visit: Visit) -> bool:
        is_only_linked = bool(visit.source) and not visit.hops and visit.url not in self._listed
        return is_only_linked and self.traps.catch(visit.url, visit.source, visit.echoes)

    def _skip(self, visit: Visit) -> None:
        """Forget a visit, so that a link from outside the trap can still lead to its page."""
        del self._waiting[visit.url]
        self._seen.remove(visit.url)
        self._line.popleft()

    def _add(self, visits: Iterable[Visit]) -> None:
        for visit in visits:
            belongs = self._scope.holds if visit.role is Role.PAGE else self._scope.hosts
            if visit.url in self._seen or not belongs(visit.url):
                continue
            if self._choice.leaves_out(visit.url, visit.role, is_redirect_target=bool(visit.hops)):
                self.left_out.setdefault(visit.url, visit.role)
            else:
                self._seen.add(visit.url)
                self._waiting[visit.url] = visit
                self._line.append(visit)


def _named_by(page: Page) -> Iterator[str]:
    yield from page.links
    yield from page.neighbours
    yield from page.canonicals
    yield from (alternate.url for alternate in page.alternates)
