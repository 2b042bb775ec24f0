"""Runs a page's scripts in a local Chromium, which reaches nothing but what Orbit hands it."""

import asyncio
import os
import shutil
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from orbit.core.answers import Response, as_text
from orbit.core.errors import OrbitError
from orbit.core.http import USER_AGENT
from orbit.core.urls import normalise
from orbit.sources.crawl.pages import Page
from orbit.sources.crawl.reading.rendered import Rendering, with_rendering
from orbit.sources.crawl.reading.resources import TRACKER
from orbit.sources.crawl.visitor import Render

if TYPE_CHECKING:
    from playwright.async_api import Browser, BrowserContext, Route

TABS_AT_ONCE = 4
SETTLE_SECONDS = 10
RENDER_SECONDS = 20
MAX_REQUESTS_A_PAGE = 200

_PROGRAMS = (
    *("chromium", "chromium-browser", "google-chrome"),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
# No name or address resolves, so nothing leaves the browser by itself.
_SEALED = [
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--no-proxy-server",
]
_NEEDED = ("script", "stylesheet", "xhr", "fetch")
_UNPASSED_HEADERS = ("content-encoding", "content-length", "transfer-encoding", "set-cookie")
_PHONE_SIZE = (412, 915)

Load = Callable[[str, Mapping[str, str]], Awaitable[Response | None]]
"""Fetches what a page asks for, or gives None where Orbit may not."""


@asynccontextmanager
async def open_renderer(load: Load, user_agent: str) -> AsyncIterator[Render]:
    try:
        from playwright.async_api import Error, async_playwright
    except ImportError:
        raise OrbitError(
            "Rendering needs Playwright, and works only on one machine. "
            "Run `pip install playwright` there, or crawl without rendering."
        ) from None
    async with async_playwright() as playwright:
        try:
            browser = await playwright.chromium.launch(
                executable_path=next(filter(None, map(shutil.which, _PROGRAMS)), None),
                args=_SEALED,
                chromium_sandbox=os.geteuid() != 0,  # Chromium has none for root.
            )
        except Error as error:
            raise OrbitError(
                f"Orbit could not start Chromium: {error.message.splitlines()[0]}. "
                "Install it, as with `playwright install chromium`, or crawl without rendering."
            ) from None
        yield _Renderer(browser, load, user_agent or USER_AGENT).render


@dataclass
class _Tab:
    page: Page
    response: Response
    rendering: Rendering = field(default_factory=Rendering)
    requests: int = 0


class _Renderer:
    def __init__(self, browser: "Browser", load: Load, user_agent: str) -> None:
        self._browser = browser
        self._load = load
        self._user_agent = user_agent
        self._tabs = asyncio.Semaphore(TABS_AT_ONCE)

    async def render(self, page: Page, response: Response) -> Page:
        """A page that cannot be rendered in time stays as it was sent."""
        from playwright.async_api import Error

        tab = _Tab(page, response)
        if b"<script" not in response.body.lower():
            return with_rendering(page, response, None)
        width, height = _PHONE_SIZE
        async with self._tabs:
            with suppress(Error, TimeoutError):
                async with (
                    await self._browser.new_context(
                        user_agent=self._user_agent,
                        viewport={"width": width, "height": height},
                        service_workers="block",
                        accept_downloads=False,
                    ) as context,
                    asyncio.timeout(RENDER_SECONDS),
                ):
                    await self._run(context, tab)
                    return with_rendering(page, response, tab.rendering)
        if not self._browser.is_connected():
            raise OrbitError("Chromium stopped. Check the machine's memory, then try again.")
        return page

    async def _run(self, context: "BrowserContext", tab: _Tab) -> None:
        from playwright.async_api import TimeoutError as Unsettled

        await context.route("**/*", partial(self._answer, tab))
        window = await context.new_page()
        window.on("pageerror", lambda error: tab.rendering.errors.append(as_text(error.message)))
        await window.goto(tab.page.url, wait_until="commit")
        with suppress(Unsettled):
            await window.wait_for_load_state("networkidle", timeout=SETTLE_SECONDS * 1000)
        tab.rendering.html = as_text(await window.content())

    async def _answer(self, tab: _Tab, route: "Route") -> None:
        from playwright.async_api import Error

        with suppress(Error):  # The tab has closed meanwhile.
            if response := await self._response_to(tab, route):
                headers = {
                    as_text(name): as_text(value)
                    for name, value in response.headers.items()
                    if name.lower() not in _UNPASSED_HEADERS
                }
                await route.fulfill(status=response.status, headers=headers, body=response.body)
            elif route.request.is_navigation_request():
                await route.fulfill(status=204)  # This leaves the page where it is.
            else:
                await route.abort()

    async def _response_to(self, tab: _Tab, route: "Route") -> Response | None:
        request, rendering = route.request, tab.rendering
        tab.requests += 1
        if tab.requests == 1:
            return tab.response
        if request.is_navigation_request() and request.frame == request.frame.page.main_frame:
            target = normalise(request.url.partition("#")[0])
            is_onward = target != tab.page.url and request.frame.url != "about:blank"
            rendering.leads_to = target if is_onward else None
        # Trackers are left out so that a crawl counts as no visit.
        if request.resource_type not in _NEEDED or TRACKER.search(request.url):
            return None
        may_send = request.method == "GET" and tab.requests <= MAX_REQUESTS_A_PAGE
        response = await self._load(request.url, request.headers) if may_send else None
        rendering.is_whole &= response is not None
        return response
