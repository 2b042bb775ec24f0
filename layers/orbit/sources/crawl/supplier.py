"""Fetches what a page's scripts ask for, under the same rules as the crawl."""

import asyncio
from collections.abc import Mapping

from orbit.core.answers import MEGABYTE, NoAnswer, Response
from orbit.core.http import Http
from orbit.core.scope import Scope
from orbit.core.urls import origin_of, resolve
from orbit.sources.crawl.choice import Choice
from orbit.sources.crawl.copies import Copies, Shelf
from orbit.sources.crawl.fetch import Fetcher, redirect_of
from orbit.sources.crawl.pace import Pace
from orbit.sources.crawl.pages import MAX_HOPS
from orbit.sources.crawl.plan import Plan
from orbit.sources.crawl.reading.serving import is_script
from orbit.sources.crawl.robots import Robots
from orbit.sources.crawl.visitor import MAX_PAGE_MEGABYTES, Visitor

_KEPT_MEGABYTES = 100
_UNPASSED_HEADERS = ("user-agent", "cookie", "host", "accept-encoding", "authorization")


class Supplier:
    def __init__(
        self, http: Http, plan: Plan, scope: Scope, fetcher: Fetcher, visitor: Visitor
    ) -> None:
        self._plan = plan
        self._scope = scope
        self._own = fetcher
        self._foreign = Fetcher(http, Pace(plan.concurrency), plan, Shelf())
        self._visitor = visitor
        self._stranger = Visitor(self._foreign, scope, Copies())
        self._choice = Choice(plan)
        self._turns = asyncio.Semaphore(plan.concurrency)
        self._kept: dict[str, Response] = {}
        self._kept_bytes = 0

    async def load(self, asked: str, headers: Mapping[str, str]) -> Response | None:
        passed = {name: text for name, text in headers.items() if name not in _UNPASSED_HEADERS}
        url = resolve(asked, asked)
        for _ in range(MAX_HOPS):
            if url is None or not await self._may_fetch(url):
                break
            try:
                response = self._kept.get(url) or await self._get(url, passed)
            except NoAnswer:
                break
            if (url := redirect_of(url, response)) is None:
                return None if 300 <= response.status < 400 else response
        return None

    async def _may_fetch(self, url: str) -> bool:
        is_own = self._scope.hosts(url)
        if self._choice.excludes(url) if is_own else not self._plan.external:
            return False
        robots = await (self._visitor if is_own else self._stranger).robots_of(origin_of(url))
        return isinstance(robots, Robots) and not robots.rule_against(url)

    async def _get(self, url: str, headers: Mapping[str, str]) -> Response:
        fetcher = self._own if self._scope.hosts(url) else self._foreign
        async with self._turns:
            response = await fetcher.get(
                url, headers, max_megabytes=MAX_PAGE_MEGABYTES, wants_body=lambda reply: True
            )
        is_code = response.media_type == "text/css" or is_script(response.media_type)
        if is_code and self._kept_bytes < _KEPT_MEGABYTES * MEGABYTE:
            self._kept[url] = response
            self._kept_bytes += len(response.body)
        return response
