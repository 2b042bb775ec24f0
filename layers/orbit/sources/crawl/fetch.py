"""One site's requests: paced, tried again when they fail, and told apart from walls."""

import asyncio
from collections.abc import Callable, Mapping

from orbit.core.answers import Failure, NoAnswer, Response, Validity
from orbit.core.http import Http
from orbit.core.scope import Scope
from orbit.core.urls import origin_of, resolve
from orbit.sources.crawl.copies import Shelf
from orbit.sources.crawl.pace import MAX_WAIT_SECONDS, Pace, retry_after_seconds
from orbit.sources.crawl.pages import MAX_HOPS
from orbit.sources.crawl.plan import Plan

_REDIRECTS = (301, 302, 303, 307, 308)
_WALL_STATUSES = (401, 403, 407, 429, 451)
_CHALLENGE_HEADERS = ("cf-mitigated", "x-vercel-mitigated", "x-amzn-waf-action", "sg-captcha")
_SECOND_TRY_SECONDS = 0.2


class Fetcher:
    def __init__(self, http: Http, pace: Pace, plan: Plan, shelf: Shelf) -> None:
        self._plan = plan
        self._shelf = shelf
        self._http = http
        self._pace = pace
        self.certificates: dict[str, Validity] = {}
        self.asked_to_wait_seconds = 0.0
        """Set once the site asks for a longer wait than a crawl can give; nothing is sent after."""

    async def get(
        self,
        url: str,
        headers: Mapping[str, str] = {},
        *,
        max_megabytes: int,
        wants_body: Callable[[Response], bool],
    ) -> Response:
        """A failure counts only when it happens twice; a rate limit gets a third try."""
        tries = 0
        while True:
            tries += 1
            try:
                response = await self._get_once(url, headers, max_megabytes, wants_body)
            except NoAnswer as failure:
                if tries > 1 or not failure.may_pass:
                    raise
            else:
                most_tries = 3 if _is_rate_limit(response) else 2
                if response.status < 400 or tries >= most_tries or self.asked_to_wait_seconds:
                    return response
                if response.status < 500:
                    continue
            await asyncio.sleep(_SECOND_TRY_SECONDS)

    async def get_file(self, url: str, scope: Scope, *, max_megabytes: int) -> Response:
        """Fetch robots.txt or a sitemap, following redirects that stay on the site's hosts."""
        for _ in range(MAX_HOPS):
            response = await self.get(
                url,
                self._shelf.conditions(url),
                max_megabytes=max_megabytes,
                wants_body=lambda reply: reply.status == 200,
            )
            self._shelf.settle(url, response)
            target = redirect_of(url, response)
            if target is None or not scope.hosts(target):
                break
            url = target
        return response

    async def _get_once(
        self,
        url: str,
        headers: Mapping[str, str],
        max_megabytes: int,
        wants_body: Callable[[Response], bool],
    ) -> Response:
        started = await self._pace.turn()
        if self.asked_to_wait_seconds:
            raise NoAnswer(Failure.WITHHELD, "was not fetched, as the site asked Orbit to wait")
        response = await self._http.get(
            url,
            {**headers, **self._plan.headers_for(url)},
            max_megabytes=max_megabytes,
            wants_body=wants_body,
        )
        if response.certificate:
            self.certificates[origin_of(url)] = response.certificate
        if response.status not in (429, 503):
            self._pace.answered(started)
        elif (
            wait := retry_after_seconds(response.headers.get("Retry-After", ""))
        ) > MAX_WAIT_SECONDS:
            self.asked_to_wait_seconds = wait
        else:
            self._pace.refused(started, wait)
        return response


def redirect_of(url: str, response: Response) -> str | None:
    locations = response.header("Location") if response.status in _REDIRECTS else []
    return resolve(url, locations[0]) if locations else None


def wall_of(response: Response) -> str | None:
    """How the site kept Orbit out, if it did; it completes "the address …"."""
    if any(header in response.headers for header in _CHALLENGE_HEADERS):
        return challenged(response)
    if _is_rate_limit(response):
        return f"answers {response.status}, asking Orbit to come back later"
    if response.status in _WALL_STATUSES:
        return f"refuses Orbit with {response.status}"
    return None


def challenged(response: Response) -> str:
    return f"answers {response.status} with a bot challenge"


def _is_rate_limit(response: Response) -> bool:
    return response.status == 429 or (response.status == 503 and "Retry-After" in response.headers)
