"""Turns one URL into one Page."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from functools import partial

from orbit.core.answers import NoAnswer, Response, as_text
from orbit.core.clock import unix_time
from orbit.core.scope import Scope
from orbit.core.urls import normalise, origin_of
from orbit.core.words import quoted
from orbit.sources.crawl.copies import Copies, conditions, renewed
from orbit.sources.crawl.fetch import Fetcher, challenged, redirect_of, wall_of
from orbit.sources.crawl.pages import Content, Page, Pair, Role
from orbit.sources.crawl.reading import html, serving
from orbit.sources.crawl.robots import Robots, Unreadable, fetch_robots

MAX_PAGE_MEGABYTES = 15

_READ_ROLES = (Role.PAGE, Role.REVISIT)
_CHALLENGE_TITLES = (
    "just a moment...",
    "attention required! | cloudflare",
    "checking your browser...",
    "ddos-guard",
    "pardon our interruption",
    "vercel security checkpoint",
    "sucuri website firewall - access denied",
    "one moment, please...",
)

Render = Callable[[Page, Response], Awaitable[Page]]


class Visitor:
    def __init__(self, fetcher: Fetcher, scope: Scope, copies: Copies) -> None:
        self.render: Render | None = None
        self._fetcher = fetcher
        self._scope = scope
        self._copies = copies
        self._robots: dict[str, asyncio.Task[Robots | Unreadable]] = {}

    async def robots_of(self, origin: str) -> Robots | Unreadable:
        if origin not in self._robots:
            reading = fetch_robots(self._fetcher, origin, self._scope)
            self._robots[origin] = asyncio.create_task(reading)
        return await asyncio.shield(self._robots[origin])

    async def visit(self, url: str, role: Role) -> Page:
        robots = await self.robots_of(origin_of(url))
        if isinstance(robots, Unreadable):
            return Page(
                url, role, problem=robots.problem, failure=robots.failure, blocked=robots.blocked
            )
        rule, google_rule = robots.rules_against(url)
        if rule:
            problem = f"is barred by robots.txt, which says {quoted(rule)}"
            page = Page(url, role, problem=problem, disallowed=True, fetched_at=unix_time())
        else:
            try:
                page = await self._fetch(url, role)
            except NoAnswer as failure:
                page = Page(url, role, problem=str(failure), failure=failure.failure)
        page.google_rule = google_rule
        return page

    async def _fetch(self, url: str, role: Role) -> Page:
        copy = self._copies.take(url)
        asked = conditions(copy.etag, copy.modified) if copy and self._fits(copy, role) else {}
        response = await self._get(url, role, asked)
        if copy and asked and response.status == 304:
            if serving.steering_headers(response) == copy.steering_headers:
                return renewed(copy)
            response = await self._get(url, role)
        target = redirect_of(url, response)
        if target and target != url and normalise(target) == url:
            # The same page under another spelling, which must not look like a loop.
            response = await self._get(target, role)
            target = redirect_of(target, response)
        page = Page(url, role, response.status, redirect=target and normalise(target))
        page.fetched_at, page.seconds = unix_time(), round(response.seconds, 2)
        if page.redirect:
            is_same = copy and (copy.status, copy.redirect) == (page.status, page.redirect)
            page.redirects_since = (copy and is_same and copy.redirects_since) or page.fetched_at
        self._read(page, response)
        return await self.render(page, response) if self.render and page.is_document else page

    def _fits(self, copy: Page, role: Role) -> bool:
        is_read_alike = copy.media_type not in serving.HTML_TYPES or (
            copy.is_html == self._is_read(copy.url, role)
        )
        # What a script builds can change while its page does not.
        is_built = self.render is not None and copy.is_html
        return copy.role is role and is_read_alike and not is_built and self._copies.may_stand(copy)

    def _is_read(self, url: str, role: Role) -> bool:
        return role in _READ_ROLES and origin_of(url) == self._scope.origin

    async def _get(self, url: str, role: Role, headers: Mapping[str, str] = {}) -> Response:
        return await self._fetcher.get(
            url, headers, max_megabytes=MAX_PAGE_MEGABYTES, wants_body=partial(_wants, url, role)
        )

    def _read(self, page: Page, response: Response) -> None:
        page.content = Content(
            headers=[
                Pair(as_text(name).lower(), as_text(value))
                for name, value in response.headers.items()
                if name.lower() != "set-cookie"
            ]
        )
        if wall := wall_of(response):
            page.problem, page.blocked, page.redirect = wall, True, None
            return
        if response.status == 200:
            serving.read_serving(page, response)
        if response.media_type not in serving.HTML_TYPES or page.redirect:
            return
        if html.nests_too_deep(response.body):
            page.problem = f"nests its tags more than the limit of {html.MAX_NESTING:,} deep"
            return
        tree = html.parse(response)
        title = html.title_of(tree).lower().replace("…", "...")
        if title in _CHALLENGE_TITLES or (not title and b"/_Incapsula_Resource" in response.body):
            page.problem, page.blocked = challenged(response), True
        elif response.status == 200 and self._is_read(page.url, page.role):
            html.read_page(page, page.content, tree, response)
        elif response.status == 200:
            # Of a twin origin's page, all that matters is whether it yields to the site's own.
            twin = Page(page.url, page.role)
            html.read_page(twin, Content([]), tree, response)
            page.canonicals, page.noindex, page.refreshes = (
                twin.canonicals,
                twin.noindex,
                twin.refreshes,
            )


def _wants(url: str, role: Role, response: Response) -> bool:
    if role in (Role.IMAGE, Role.EXTERNAL):
        return False
    return (
        response.media_type in serving.HTML_TYPES
        or serving.is_script(response.media_type)
        or (role is Role.PAGE and serving.may_be_mislabelled(url, response))
    )
