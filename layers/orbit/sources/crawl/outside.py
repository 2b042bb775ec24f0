"""The addresses outside a site that it links to or loads. Their hosts did not ask to be crawled."""

from collections import Counter, defaultdict, deque
from collections.abc import Coroutine, Iterable, Iterator

from orbit.core.answers import Failure
from orbit.core.clock import unix_time
from orbit.core.guard import sounds_public
from orbit.core.http import Http
from orbit.core.scope import Scope
from orbit.core.urls import host_of, origin_of
from orbit.sources.crawl.choice import Choice
from orbit.sources.crawl.copies import HOUR, Copies, Shelf
from orbit.sources.crawl.fetch import Fetcher
from orbit.sources.crawl.pace import Pace
from orbit.sources.crawl.pages import MAX_HOPS, Page, Role
from orbit.sources.crawl.plan import Plan
from orbit.sources.crawl.visitor import Visitor

HOSTS_AT_ONCE = 16
REQUESTS_A_SECOND = 2
"""To one host, one at a time."""
MAX_URLS_A_HOST = 100
MAX_URLS = 10_000
"""These two count for a day. Later crawls take up the rest, the longest unchecked first."""
MAX_SILENCES = 3
ANSWER_LASTS = 7 * 24 * HOUR


class Outside:
    def __init__(self, http: Http, plan: Plan, scope: Scope, copies: Copies, own: Visitor) -> None:
        self._own = own
        self._choice = Choice(plan)
        self._http = http
        self._plan = plan
        self._scope = scope
        self._copies = copies
        self._hops: dict[str, int] = {}
        """Every URL that has been named, with the redirects that led to it."""
        self._done: set[str] = set()
        self._lines: defaultdict[str, deque[str]] = defaultdict(deque)
        self._free_hosts: deque[str] = deque()
        self._visitors: dict[str, Visitor] = {}
        self._asked: Counter[str] = Counter()
        self._asked_in_all = 0
        self._silences: Counter[str] = Counter()

    def __len__(self) -> int:
        return len(self._hops) - len(self._done)

    def gather(self, page: Page) -> None:
        """Note what one of the site's pages names, or that an earlier attempt has checked a URL."""
        if page.role is Role.EXTERNAL:
            self._note_answer(page)
        if page.redirect and self._hops.get(page.url, 0) < MAX_HOPS:
            self._name(self._beyond([page.redirect]), self._hops.get(page.url, 0) + 1)
        elif page.role is Role.PAGE:
            alternates = (alternate.url for alternate in page.alternates)
            self._name(self._beyond((*page.links, *page.canonicals, *alternates)), 0)
            files = (*page.images, *page.styles, *page.scripts)
            self._name((url for url in files if not self._scope.hosts(url)), 0)

    def start(self, fetched: Iterable[str]) -> None:
        self._done.update(url for url in fetched if url in self._hops)
        for url in sorted(self._hops.keys() - self._done, key=self._urgency):
            self._line_up(url)

    def next(self, open_requests: int) -> Coroutine[None, None, Page] | None:
        if open_requests >= HOSTS_AT_ONCE or not self._free_hosts:
            return None
        return self._visit(self._free_hosts.popleft())

    def absorb(self, page: Page) -> None:
        is_new = page.redirect not in self._hops
        self.gather(page)
        if page.redirect and is_new and page.redirect in self._hops:
            self._line_up(page.redirect)

    async def _visit(self, host: str) -> Page:
        line = self._lines[host]
        page = self._without_asking(host, line[0]) or await self._ask(host, line[0])
        line.popleft()
        self._free_hosts.extend([host] if line else [])
        return page

    def _without_asking(self, host: str, url: str) -> Page | None:
        copy = self._copies.get(url)
        is_good = (
            copy
            and copy.role is Role.EXTERNAL
            and copy.fetched_at
            and not self._led_to_failure(url)
        )
        if copy and is_good and unix_time() - copy.fetched_at < ANSWER_LASTS:
            return copy
        has_had_enough = self._asked[host] >= MAX_URLS_A_HOST or self._asked_in_all >= MAX_URLS
        if not (has_had_enough or self._silences[host] >= MAX_SILENCES):
            return None
        problem = "was left for a later crawl, to spare its host"
        spared = Page(url, Role.EXTERNAL, problem=problem, failure=Failure.WITHHELD)
        return copy if is_good else spared

    async def _ask(self, host: str, url: str) -> Page:
        if host not in self._visitors:
            fetcher = Fetcher(self._http, Pace(1, REQUESTS_A_SECOND), self._plan, Shelf())
            self._visitors[host] = Visitor(fetcher, Scope(origin_of(url) + "/"), Copies())
        # The rest of the site's own host is owed the same pace as the site.
        visitor = self._own if self._scope.hosts(url) else self._visitors[host]
        page = await visitor.visit(url, Role.EXTERNAL)
        is_silence = page.status in (429, 503) or page.failure is Failure.NO_REPLY
        self._silences[host] += is_silence or page.failure is Failure.NO_CONNECTION
        return page

    def _note_answer(self, page: Page) -> None:
        self._hops.setdefault(page.url, 0)
        self._done.add(page.url)
        if page.status and unix_time() - page.fetched_at < 24 * HOUR:
            self._asked[host_of(page.url)] += 1
            self._asked_in_all += 1

    def _beyond(self, urls: Iterable[str]) -> Iterator[str]:
        return (url for url in urls if url not in self._hops and not self._scope.holds(url))

    def _name(self, urls: Iterable[str], hops: int) -> None:
        for url in urls:
            if url not in self._hops and self._is_fair_to_ask(url):
                self._hops[url] = hops

    def _is_fair_to_ask(self, url: str) -> bool:
        """A link to the visitor's own machine, or with a password in it, is never followed."""
        is_local = not sounds_public(host_of(url)) and sounds_public(host_of(self._plan.address))
        is_excluded = self._scope.hosts(url) and self._choice.excludes(url)
        return not is_local and not is_excluded and "@" not in origin_of(url)

    def _line_up(self, url: str) -> None:
        line = self._lines[host := host_of(url)]
        self._free_hosts.extend([] if line else [host])
        line.append(url)

    def _urgency(self, url: str) -> tuple[bool, int, str]:
        copy = self._copies.get(url)
        return not self._led_to_failure(url), copy.fetched_at if copy else 0, url

    def _led_to_failure(self, url: str) -> bool:
        page = self._copies.get(url)
        for _ in range(MAX_HOPS):
            page = self._copies.get(page.redirect) if page and page.redirect else page
        is_unanswered = page and (page.status == 429 or page.failure is Failure.NO_HOST)
        return bool(page and (page.is_dead or page.is_server_error or is_unanswered))
