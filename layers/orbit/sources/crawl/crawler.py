"""Walks one site and hands over its pages as they arrive."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Coroutine, Iterator, Sequence
from contextlib import AsyncExitStack, aclosing, suppress
from functools import partial
from itertools import islice

from orbit.core.answers import Failure, NoAnswer
from orbit.core.clock import unix_time
from orbit.core.errors import OrbitError
from orbit.core.guard import sounds_public
from orbit.core.http import Http
from orbit.core.scope import Scope
from orbit.core.urls import host_of, origin_of, path_of, without_index_file
from orbit.core.words import counted
from orbit.sources.crawl.choice import Choice
from orbit.sources.crawl.copies import Copies, Shelf
from orbit.sources.crawl.fetch import Fetcher
from orbit.sources.crawl.frontier import Frontier
from orbit.sources.crawl.outside import Outside
from orbit.sources.crawl.pace import Pace
from orbit.sources.crawl.pages import MAX_HOPS, SLOW_SECONDS, Page, Role
from orbit.sources.crawl.plan import EDITION, Plan
from orbit.sources.crawl.render import open_renderer
from orbit.sources.crawl.robots import Robots
from orbit.sources.crawl.sitemaps import Sitemaps, read_sitemaps
from orbit.sources.crawl.supplier import Supplier
from orbit.sources.crawl.survey import Survey
from orbit.sources.crawl.visitor import MAX_PAGE_MEGABYTES, Visitor

MAX_SILENCES_IN_A_ROW = 8
"""After this many timeouts or rate limits with no answer between, the crawl gives up."""
PAGES_TIMED_ALONE = 5
AI_SEARCH_CRAWLERS = ("OAI-SearchBot", "Claude-SearchBot", "PerplexityBot")

_LONGEST_QUIET_SECONDS = 0.5

Request = Coroutine[None, None, Page]
Batches = AsyncGenerator[list[Page], None]


class SiteUnreadable(OrbitError):
    """The start page gave nothing to crawl."""

    def __init__(self, survey: Survey, way_in: list[Page], *, had_login: bool) -> None:
        self.survey, self.way_in = survey, way_in
        last = way_in[-1]
        what, advice = last.answer(), "Check the address and that the site is up, then try again."
        self.refused_login = had_login and last.status == 401
        if self.refused_login:
            advice = f"Check the login. It goes only to {origin_of(survey.address)}."
        elif last.status == 401:
            advice = f"Give Orbit a login for {origin_of(last.url)}, then try again."
        elif last.disallowed or last.blocked:
            advice = "Let the crawler OrbitBot in, then try again."
        elif last.redirect and any(page.url == last.redirect for page in way_in):
            what = "redirects in a loop"
        elif last.redirect:
            what, advice = f"redirects to {last.redirect}", "Give Orbit that address instead."
        elif last.is_live:
            what, advice = "is not an HTML page", "Give Orbit the address of the home page."
        way = "" if last.url == survey.address else f"leads to {last.url}, which "
        survey.cut_short = f"{survey.address} {way}{what}"
        super().__init__(f"Orbit could not read the site: {survey.cut_short}. {advice}")


class Crawler:
    def __init__(
        self, http: Http, plan: Plan, copies: Copies | None = None, shelf: Shelf | None = None
    ) -> None:
        copies = copies or Copies()
        self.survey = Survey(
            plan.address,
            EDITION,
            unix_time(),
            checked_outside=plan.external and plan.explores,
            rendered=plan.render,
        )
        self.done = 0
        self.total = 1
        self._http = http
        self._plan = plan
        self._pace = Pace(plan.concurrency, plan.rate)
        self._fetcher = Fetcher(http, self._pace, plan, shelf or Shelf())
        self._scope = Scope(plan.address)
        self._choice = Choice(plan)
        self._visitor = Visitor(self._fetcher, self._scope, copies)
        self._outside = Outside(http, plan, self._scope, copies, self._visitor)
        self._fetched: set[str] = set()
        self._slow: list[str] = []
        self._silences = 0

    async def batches(self, saved: Sequence[Page] = ()) -> Batches:
        """Yield the pages not yet saved, and an empty batch whenever the site is slow to answer."""
        async with AsyncExitStack() as stack:
            if self._plan.render:
                load = Supplier(
                    self._http, self._plan, self._scope, self._fetcher, self._visitor
                ).load
                renderer = open_renderer(load, self._plan.user_agent)
                self._visitor.render = await stack.enter_async_context(renderer)
            for stage in (self._walk(saved), self._time_slow_pages(), self._look_outside()):
                async for batch in await stack.enter_async_context(aclosing(stage)):
                    self.done += len(batch)
                    yield batch

    async def _walk(self, saved: Sequence[Page]) -> Batches:
        plan = self._plan
        way_in = await self._enter()
        home = way_in[-1]
        sitemaps = await self._read_sitemaps() if plan.explores else Sitemaps()
        files = {f"{self._scope.origin}/robots.txt", *sitemaps.files}
        frontier = Frontier(
            self._scope,
            self._choice,
            listed=dict.fromkeys(plan.only) if plan.only and plan.explores else sitemaps.pages,
            probes=self._probes(home) if plan.explores else (),
            revisits=(url for url in plan.revisits if url not in files),
            max_pages=plan.max_pages,
        )
        for page in saved:
            self._absorb(frontier, page)
        self.done = len(saved)
        entered = [page for page in way_in if page.url not in self._fetched]
        async with aclosing(_answers(partial(self._next, frontier), entered)) as answers:
            async for answered in answers:
                batch = [_in_context(page, home, sitemaps, self._choice) for page in answered]
                for page in batch:
                    self._absorb(frontier, page)
                    self._heed(page)
                self.total = self.done + len(batch) + len(frontier)
                yield batch
        problem = "is left out by the crawl's options"
        yield [
            Page(url, role, problem=problem, failure=Failure.WITHHELD, disallowed=True)
            for url, role in frontier.left_out.items()
        ]
        self.survey.traps = list(frontier.traps.found.values())
        if frontier.hit_limit:
            self.survey.cut_short = f"it reached its limit of {counted(plan.max_pages, 'page')}"

    async def _time_slow_pages(self) -> Batches:
        """Time them one by one, since the crawl's own load may be what slowed them."""
        for url in self._slow if self._plan.explores and not self._silences else ():
            with suppress(NoAnswer):
                response = await self._fetcher.get(
                    url, max_megabytes=MAX_PAGE_MEGABYTES, wants_body=lambda reply: False
                )
                if response.status == 200:
                    self.survey.seconds_alone[url] = round(response.seconds, 1)
            yield []

    async def _look_outside(self) -> Batches:
        self._outside.start(self._fetched)
        async with aclosing(_answers(self._outside.next, [])) as answers:
            async for batch in answers:
                for page in batch:
                    self._outside.absorb(page)
                self.total = self.done + len(batch) + len(self._outside)
                yield batch

    async def _enter(self) -> list[Page]:
        """Follow the address to the home page, whose origin becomes the crawl's own."""
        role = Role.PAGE if self._plan.explores else Role.REVISIT
        way_in: dict[str, Page] = {}
        url: str | None = self._plan.address
        while url and url not in way_in and self._scope.holds(url) and len(way_in) <= MAX_HOPS:
            self._scope.origin = origin_of(url)
            page = way_in[url] = await self._visitor.visit(url, role)
            url = page.redirect
        await self._survey_origin(page)
        if not page.is_html:
            raise SiteUnreadable(
                self.survey, list(way_in.values()), had_login=bool(self._plan.login)
            )
        return list(way_in.values())

    async def _survey_origin(self, home: Page) -> None:
        survey, robots = self.survey, await self._visitor.robots_of(self._scope.origin)
        survey.certificate = self._fetcher.certificates.get(self._scope.origin)
        if not isinstance(robots, Robots):
            survey.robots_status = None if robots.blocked else robots.status
            return
        survey.read_robots = not robots.is_walled
        survey.robots_flaws = "; ".join(islice(robots.flaws(), 3))
        rules = {agent: robots.rule_against(home.url, agent) for agent in AI_SEARCH_CRAWLERS}
        survey.barred_ai_crawlers = {agent: rule[:200] for agent, rule in rules.items() if rule}

    async def _read_sitemaps(self) -> Sitemaps:
        robots = await self._visitor.robots_of(self._scope.origin)
        assert isinstance(robots, Robots), "the home page was read"
        return await read_sitemaps(
            self._fetcher, self._scope, robots, self.survey, self._plan.max_pages
        )

    def _probes(self, home: Page) -> Iterator[str]:
        if home.icon and self._scope.folder == f"{self._scope.origin}/":
            yield home.icon
        if sounds_public(host_of(home.url)):
            yield from (twin[:-1] + path_of(home.url) for twin in self._scope.origins)

    def _next(self, frontier: Frontier, open_requests: int) -> Request | None:
        may_send = open_requests < self._pace.window and not self.survey.cut_short
        visit = frontier.next(open_requests) if may_send else None
        return self._visitor.visit(visit.url, visit.role) if visit else None

    def _absorb(self, frontier: Frontier, page: Page) -> None:
        self._fetched.add(page.url)
        if page.role is not Role.EXTERNAL:
            frontier.absorb(page)
        if self.survey.checked_outside:
            self._outside.gather(page)
        if page.is_html and page.seconds > SLOW_SECONDS and len(self._slow) < PAGES_TIMED_ALONE:
            self._slow.append(page.url)

    def _heed(self, page: Page) -> None:
        """Give up on a site that has stopped answering, or has asked Orbit to stay away."""
        if page.disallowed or origin_of(page.url) != self._scope.origin:
            return
        is_silence = page.problem is not None and page.status in (None, 429, 503)
        self._silences = self._silences + 1 if is_silence else 0
        if seconds := self._fetcher.asked_to_wait_seconds:
            self.survey.cut_short = f"the site asked Orbit to wait {seconds:,.0f} seconds"
        elif self._silences >= MAX_SILENCES_IN_A_ROW:
            self.survey.cut_short = f"the site stopped answering ({page.url} {page.problem})"


async def _answers(next_request: Callable[[int], Request | None], first: list[Page]) -> Batches:
    """Keep as many requests open as are offered, until none is."""
    requests: set[asyncio.Task[Page]] = set()
    try:
        yield first
        while True:
            while request := next_request(len(requests)):
                requests.add(asyncio.create_task(request))
            if not requests:
                return
            answered, requests = await asyncio.wait(
                requests, timeout=_LONGEST_QUIET_SECONDS, return_when=asyncio.FIRST_COMPLETED
            )
            yield [task.result() for task in answered]
    finally:
        for task in requests:
            task.cancel()


def _in_context(page: Page, home: Page, sitemaps: Sitemaps, choice: Choice) -> Page:
    """Add what the rest of the site says about a page."""
    if (
        page.role is Role.REVISIT
        and page.is_html
        and (page.title, page.text_hash) == (home.title, home.text_hash)
        and without_index_file(page.url) != without_index_file(home.url)
    ):
        return Page(page.url, page.role, page.status, echoes_home=True)
    page.in_sitemap, page.is_asked_for = page.url in sitemaps.pages, page.url in choice.only
    page.alternates += sitemaps.pages.get(page.url, ())
    return page
